//! The window's promises, one call at a time.

use std::sync::Arc;
use std::time::Duration;

use drivers::window::{Desktop, Window, WindowError};
use engine::{ScreenError, Touch, Touchscreen};
use geometry::Point;
use rig::{Camera, Clock};
use x11rb::protocol::xproto::{ConnectionExt, WindowClass};

use crate::desktop::TestDesktop;
use crate::toy::BubbleApp;

const SECOND: Duration = Duration::from_secs(1);

/// A window of two pixels a millimetre that has been looked at, with a bubble at 40, 50 mm.
fn game() -> Option<(Arc<TestDesktop>, u32, Window)> {
    let desktop = TestDesktop::start()?;
    let id = desktop.add_plain("Bubbles", [50, 60, 300, 400]);
    desktop.run(id, BubbleApp(vec![[40.0, 50.0], [100.0, 150.0]]));
    let mut window = desktop.open("bubbles").unwrap();
    window.look(true).unwrap();
    Some((desktop, id, window))
}

fn tap(window: &mut Window, x: f64, y: f64) -> Result<(), ScreenError> {
    window.touch(&Touch::at(Point::new(x, y)))
}

#[test]
fn it_is_seen_in_true_colours_and_clicked_at_the_same_pixel_after_it_moves() {
    let Some((desktop, id, mut window)) = game() else { return };
    desktop.place(id, [400, 150, 300, 400]);
    assert_eq!(window.look(true).unwrap().colour(Point::new(40.0, 50.0)), Some([240, 40, 230]));
    desktop.place(id, [10, 20, 300, 400]);
    tap(&mut window, 40.0, 50.0).unwrap();
    assert_eq!(desktop.clicks(), [(id, [80, 100])]);
    let pointer = desktop.server.query_pointer(id).unwrap().reply().unwrap();
    assert_eq!([pointer.win_x, pointer.win_y], [6, 393], "the pointer waits in the corner");
}

#[test]
fn a_touch_that_was_aimed_before_a_resize_is_not_made() {
    let Some((desktop, id, mut window)) = game() else { return };
    desktop.place(id, [50, 60, 150, 200]);
    assert!(matches!(tap(&mut window, 40.0, 50.0), Err(ScreenError::InUse(_))));
    desktop.sleep(2 * SECOND);
    assert!(tap(&mut window, 40.0, 50.0).is_err());
    window.look(true).unwrap();
    tap(&mut window, 40.0, 50.0).unwrap();
    assert_eq!(desktop.clicks(), [(id, [40, 50])]);
}

#[test]
fn a_long_press_is_a_right_click() {
    let Some((desktop, _, mut window)) = game() else { return };
    for (clicks, hold, button) in [(1, SECOND / 5, 1), (2, SECOND, 3)] {
        window.look(true).unwrap();
        window.touch(&Touch::at(Point::new(40.0, 50.0)).held_for(hold)).unwrap();
        assert_eq!((desktop.clicks().len(), *rig::lock(&desktop.button)), (clicks, button));
    }
}

#[test]
fn nothing_is_clicked_outside_it_or_off_the_desktop() {
    let Some((desktop, id, mut window)) = game() else { return };
    for [x, y] in [[-0.1, 50.0], [150.0, 50.0], [40.0, 200.0], [f64::NAN, 50.0], [1e30, -1e30]] {
        assert_eq!(tap(&mut window, x, y), Err(ScreenError::OutOfReach), "{x} {y}");
    }
    desktop.place(id, [-120, 250, 300, 400]);
    let look = window.look(true).unwrap();
    assert_eq!([[40.0, 50.0], [100.0, 150.0]].map(|at| look.colour(at.into())), [Some([0; 3]), Some([240, 40, 230])]);
    assert!(matches!(tap(&mut window, 40.0, 50.0), Err(ScreenError::Unavailable(_))));
    assert_eq!(desktop.clicks(), []);
}

#[test]
fn nothing_is_clicked_while_it_is_covered_or_minimised() {
    let Some((desktop, id, mut window)) = game() else { return };
    let mut is_held_up = || matches!(tap(&mut window, 40.0, 50.0), Err(ScreenError::Unavailable(_)));
    // Over a far corner, and invisible over the spot itself.
    for (class, place) in
        [(WindowClass::INPUT_OUTPUT, [330, 440, 99, 99]), (WindowClass::INPUT_ONLY, [120, 150, 20, 20])]
    {
        let cover = desktop.add(desktop.root, class, "", place);
        assert!(is_held_up(), "{class:?}");
        desktop.server.destroy_window(cover).unwrap().check().unwrap();
    }
    desktop.server.unmap_window(id).unwrap().check().unwrap();
    assert!(is_held_up());
    assert_eq!(desktop.clicks(), []);

    desktop.server.map_window(id).unwrap();
    desktop.add_plain("Beside it", [350, 60, 99, 99]);
    assert!(!is_held_up());
    assert_eq!(desktop.clicks().len(), 1);
}

#[test]
fn it_waits_until_the_mouse_has_lain_still_for_three_seconds() {
    let Some((desktop, _, mut window)) = game() else { return };
    for x in [700, 701] {
        desktop.move_mouse([x, 20]);
        assert!(matches!(tap(&mut window, 40.0, 50.0), Err(ScreenError::InUse(_))));
        desktop.sleep(2 * SECOND);
        assert!(matches!(window.look(true), Err(ScreenError::InUse(_))));
    }
    assert_eq!(desktop.clicks(), []);
    desktop.sleep(SECOND);
    assert_eq!(tap(&mut window, 40.0, 50.0), Ok(()));
}

#[test]
fn a_watcher_sees_it_until_it_is_closed_which_is_a_fault() {
    let Some((desktop, id, mut window)) = game() else { return };
    assert_eq!(window.frame_after(desktop.now()).unwrap().image.dimensions(), (300, 400));
    desktop.server.destroy_window(id).unwrap().check().unwrap();
    assert!(!window.is_open() && window.frame_after(Duration::ZERO).is_err());
    assert!(matches!(window.look(true), Err(ScreenError::Fault(_))));
}

#[test]
fn no_match_and_several_matches_list_the_titles() {
    let Some((desktop, ..)) = game() else { return };
    desktop.add_plain("Bubbles – règles", [400, 0, 99, 99]);
    let titles = vec!["Bubbles – règles".to_owned(), "Bubbles".to_owned()];
    let error = |title| desktop.open(title).err();
    assert_eq!(
        error("mines"),
        Some(WindowError::NoMatch { wanted: "mines".into(), open: titles.clone(), is_wayland: false })
    );
    assert_eq!(error("bub"), Some(WindowError::SeveralMatches { wanted: "bub".into(), found: titles }));
    assert_eq!([error(" "), error("RÈGLES")], [Some(WindowError::BlankTitle), None]);
}

#[test]
fn in_a_wayland_session_a_nested_server_is_played_in_and_xwayland_is_not() {
    let Some((desktop, ..)) = game() else { return };
    let mut session = Desktop::x11(&desktop.display);
    session.is_wayland = true;
    let error = || Window::open_on(&session, "Bubbles", desktop.clone()).err();
    assert_eq!(error(), None);
    desktop.atom("_XWAYLAND_ALLOW_COMMITS");
    assert_eq!(error(), Some(WindowError::Wayland));
}

#[test]
fn under_a_window_manager_the_game_is_found_inside_its_frame() {
    let Some(desktop) = TestDesktop::start() else { return };
    let frame = desktop.add_plain("Bubbles", [50, 60, 310, 430]);
    let id = desktop.add(frame, WindowClass::INPUT_OUTPUT, "Bubbles", [5, 25, 300, 400]);
    desktop.manage(&[id]);
    let mut window = desktop.open("Bubbles").unwrap();
    window.look(true).unwrap();
    tap(&mut window, 0.0, 0.0).unwrap();
    assert_eq!(desktop.clicks(), [(id, [0, 0])]);
    desktop.add_plain("Mail", [100, 100, 99, 99]);
    assert!(matches!(window.look(true), Err(ScreenError::Unavailable(_))));
}
