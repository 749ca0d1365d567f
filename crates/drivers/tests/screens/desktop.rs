//! An X server of the test's own, and windows on it that show simulated apps.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use drivers::window::{Desktop, Window, WindowError};
use image::imageops::{FilterType, resize};
use rig::{Clock, lock};
use sim::screen::SCREEN_MM;
use sim::{App, BareTablet};
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ConfigureWindowAux, ConnectionExt, CreateGCAux, CreateWindowAux, EventMask,
    ImageFormat, PropMode, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// The left, top, width and height of a window.
pub type Place = [i32; 4];

/// It is also the robot's clock. A sleep takes no real time, and lets the game answer its clicks and repaint.
pub struct TestDesktop {
    xvfb: Child,
    pub display: String,
    pub server: RustConnection,
    pub root: u32,
    now: Mutex<Duration>,
    game: Mutex<Option<(u32, BareTablet)>>,
    /// The window and the pixel of it that each click reached.
    clicks: Mutex<Vec<(u32, [i16; 2])>>,
    /// The mouse button of the latest.
    pub button: Mutex<u8>,
}

impl TestDesktop {
    /// Nothing where Xvfb is not installed, which it says even while the test's output is captured.
    pub fn start() -> Option<Arc<Self>> {
        let arguments = ["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-terminate"];
        let Ok(mut xvfb) = Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()
        else {
            std::io::Write::write_all(&mut std::io::stderr(), b"SKIPPED: a test of the window needs Xvfb\n").unwrap();
            return None;
        };
        let display = format!(":{}", BufReader::new(xvfb.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let (server, screen) = RustConnection::connect(Some(&display)).unwrap();
        let root = server.setup().roots[screen].root;
        let clicks = EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE;
        server.change_window_attributes(root, &ChangeWindowAttributesAux::new().event_mask(clicks)).unwrap();
        Some(Arc::new(Self {
            xvfb,
            display,
            server,
            root,
            now: Mutex::default(),
            game: Mutex::default(),
            clicks: Mutex::default(),
            button: Mutex::default(),
        }))
    }

    pub fn open(self: &Arc<Self>, title: &str) -> Result<Window, WindowError> {
        self.server.sync().unwrap();
        Window::open_on(&Desktop::x11(&self.display), title, self.clone())
    }

    pub fn add(&self, parent: u32, class: WindowClass, title: &str, [x, y, width, height]: Place) -> u32 {
        let (window, [x, y]) = (self.server.generate_id().unwrap(), [x as i16, y as i16]);
        let wants = CreateWindowAux::new().event_mask(EventMask::BUTTON_PRESS | EventMask::BUTTON_RELEASE);
        self.server.create_window(0, window, parent, x, y, width as u16, height as u16, 0, class, 0, &wants).unwrap();
        let [name, utf8] = ["_NET_WM_NAME", "UTF8_STRING"].map(|name| self.atom(name));
        self.server.change_property8(PropMode::REPLACE, window, name, utf8, title.as_bytes()).unwrap();
        self.server.map_window(window).unwrap().check().unwrap();
        window
    }

    pub fn add_plain(&self, title: &str, place: Place) -> u32 {
        self.add(self.root, WindowClass::INPUT_OUTPUT, title, place)
    }

    /// Lists the windows as a window manager does.
    pub fn manage(&self, windows: &[u32]) {
        let list = self.atom("_NET_CLIENT_LIST");
        self.server.change_property32(PropMode::REPLACE, self.root, list, AtomEnum::WINDOW, windows).unwrap();
    }

    pub fn atom(&self, name: &str) -> u32 {
        self.server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    /// Stretches an app over a window.
    pub fn run(&self, window: u32, app: impl App) {
        *lock(&self.game) = Some((window, BareTablet::new(app, 2.0)));
        self.sleep(Duration::ZERO);
    }

    pub fn tablet<T>(&self, visit: impl FnOnce(&mut BareTablet) -> T) -> T {
        visit(&mut lock(&self.game).as_mut().unwrap().1)
    }

    pub fn place(&self, window: u32, [x, y, width, height]: Place) {
        let place = ConfigureWindowAux::new().x(x).y(y).width(width as u32).height(height as u32);
        self.server.configure_window(window, &place).unwrap().check().unwrap();
    }

    pub fn move_mouse(&self, [x, y]: [i16; 2]) {
        self.server.warp_pointer(x11rb::NONE, self.root, 0, 0, 0, 0, x, y).unwrap().check().unwrap();
    }

    pub fn clicks(&self) -> Vec<(u32, [i16; 2])> {
        self.sleep(Duration::ZERO);
        lock(&self.clicks).clone()
    }
}

impl Clock for TestDesktop {
    fn now(&self) -> Duration {
        *lock(&self.now)
    }

    fn sleep(&self, span: Duration) {
        *lock(&self.now) += span;
        self.server.sync().unwrap();
        let released = std::iter::from_fn(|| self.server.poll_for_event().unwrap()).filter_map(|event| match event {
            Event::ButtonRelease(click) => {
                *lock(&self.button) = click.detail;
                Some((click.event, [click.event_x, click.event_y]))
            }
            _ => None,
        });
        let released: Vec<_> = released.collect();
        lock(&self.clicks).extend(&released);
        let Some((window, tablet)) = &mut *lock(&self.game) else { return };
        let Ok(size) = self.server.get_geometry(*window).unwrap().reply() else { return };
        for (_, [x, y]) in released.into_iter().filter(|click| click.0 == *window) {
            let spot = [
                f32::from(x) / f32::from(size.width) * SCREEN_MM[0],
                f32::from(y) / f32::from(size.height) * SCREEN_MM[1],
            ];
            tablet.tap(spot, Duration::ZERO, self.now(), true);
        }
        let picture =
            resize(&*tablet.screenshot(self.now()), size.width.into(), size.height.into(), FilterType::Nearest);
        let bytes: Vec<u8> = picture.pixels().flat_map(|pixel| [pixel[2], pixel[1], pixel[0], 0]).collect();
        let pen = self.server.generate_id().unwrap();
        self.server.create_gc(pen, *window, &CreateGCAux::new()).unwrap();
        self.server
            .put_image(ImageFormat::Z_PIXMAP, *window, pen, size.width, size.height, 0, 0, 0, 24, &bytes)
            .unwrap();
        self.server.free_gc(pen).unwrap().check().unwrap();
    }
}

impl Drop for TestDesktop {
    fn drop(&mut self) {
        self.xvfb.kill().and_then(|()| self.xvfb.wait()).unwrap();
    }
}
