//! What the X server can tell of one window, and do in it.

use image::RgbImage;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt, ImageFormat, ImageOrder, KeyButMask, MOTION_NOTIFY_EVENT,
    Window,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::error::{WindowError, unless_closed};
use super::find::{Found, on_show};

/// A button of the mouse, as programs number it.
#[derive(Clone, Copy)]
pub enum Button {
    Primary = 1,
    Secondary = 3,
}

/// Programs keep helper windows of a few pixels on show, which cover nothing.
const LEAST_COVER_PIXELS: i32 = 25;

/// A rectangle of the desktop, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub min: [i32; 2],
    pub size: [i32; 2],
}

impl Rect {
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let min = [0, 1].map(|axis| self.min[axis].max(other.min[axis]));
        let end = |axis: usize| (self.min[axis] + self.size[axis]).min(other.min[axis] + other.size[axis]);
        let size = [0, 1].map(|axis| end(axis) - min[axis]);
        (size[0] > 0 && size[1] > 0).then_some(Self { min, size })
    }

    pub fn contains(&self, pixel: [i32; 2]) -> bool {
        self.overlap(&Self { min: pixel, size: [1, 1] }).is_some()
    }
}

/// How a window lies on the desktop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub whole: Rect,
    /// The part that is on the desktop; none of a minimised window.
    pub shown: Option<Rect>,
    /// Whether another window lies over any of that part.
    pub is_covered: bool,
}

/// The mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub at: [i32; 2],
    pub is_pressed: bool,
}

impl Found {
    pub fn placement(&self) -> Result<Placement, WindowError> {
        let whole = self.rect(self.window)?;
        let is_mapped = !on_show(&self.server, &[self.window])?.is_empty();
        let shown = whole.overlap(&self.rect(self.root)?).filter(|_| is_mapped);
        let is_covered = shown.map_or(Ok(false), |shown| self.is_covered(&shown))?;
        Ok(Placement { whole, shown, is_covered })
    }

    fn rect(&self, window: Window) -> Result<Rect, WindowError> {
        let (size, corner) =
            (self.server.get_geometry(window)?, self.server.translate_coordinates(window, self.root, 0, 0)?);
        let (size, corner) = (size.reply()?, corner.reply()?);
        Ok(Rect { min: [corner.dst_x, corner.dst_y].map(i32::from), size: [size.width, size.height].map(i32::from) })
    }

    /// Whatever is stacked above the window's outermost frame may cover it.
    fn is_covered(&self, shown: &Rect) -> Result<bool, WindowError> {
        let mut frame = self.window;
        loop {
            match self.server.query_tree(frame)?.reply()?.parent {
                parent if parent == self.root || parent == NONE => break,
                parent => frame = parent,
            }
        }
        let bottom_up = self.server.query_tree(self.root)?.reply()?.children;
        let above: Vec<_> = bottom_up.into_iter().skip_while(|&window| window != frame).skip(1).collect();
        for window in on_show(&self.server, &above)? {
            let cover = unless_closed(self.rect(window))?.and_then(|rect| rect.overlap(shown));
            if cover.is_some_and(|cover| cover.size[0] * cover.size[1] >= LEAST_COVER_PIXELS) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The whole window, black where it is off the desktop.
    pub fn capture(&self, placement: &Placement) -> Result<RgbImage, WindowError> {
        let Placement { whole, shown, .. } = placement;
        let mut picture = RgbImage::new(whole.size[0] as u32, whole.size[1] as u32);
        let Some(shown) = shown else { return Ok(picture) };
        let ([left, top], [width, height]) = ([0, 1].map(|axis| shown.min[axis] - whole.min[axis]), shown.size);
        let asked = self.server.get_image(
            ImageFormat::Z_PIXMAP,
            self.window,
            left as i16,
            top as i16,
            width as u16,
            height as u16,
            !0,
        )?;
        let image = asked.reply()?;
        if ![24, 32].contains(&image.depth) || image.data.len() != 4 * width as usize * height as usize {
            return Err(WindowError::Depth(image.depth));
        }
        let is_big_endian = self.server.setup().image_byte_order == ImageOrder::MSB_FIRST;
        let rows = picture.as_chunks_mut::<3>().0.chunks_exact_mut(whole.size[0] as usize).skip(top as usize);
        for (row, source) in rows.zip(image.data.as_chunks::<4>().0.chunks_exact(width as usize)) {
            for (pixel, &[a, b, c, d]) in row[left as usize..].iter_mut().zip(source) {
                *pixel = if is_big_endian { [b, c, d] } else { [c, b, a] };
            }
        }
        Ok(picture)
    }

    pub fn pointer(&self) -> Result<Pointer, WindowError> {
        let pointer = self.server.query_pointer(self.root)?.reply()?;
        let is_pressed = pointer.mask.intersects(KeyButMask::BUTTON1 | KeyButMask::BUTTON2 | KeyButMask::BUTTON3);
        Ok(Pointer { at: [pointer.root_x, pointer.root_y].map(i32::from), is_pressed })
    }

    /// Whether a click would now reach the window. An invisible window may be in the way.
    pub fn is_under_pointer(&self) -> Result<bool, WindowError> {
        let mut under = self.root;
        while under != self.window && under != NONE {
            under = self.server.query_pointer(under)?.reply()?.child;
        }
        Ok(under == self.window)
    }

    pub fn move_pointer(&self, [x, y]: [i32; 2]) -> Result<(), WindowError> {
        self.fake(MOTION_NOTIFY_EVENT, 0, [x as i16, y as i16])
    }

    pub fn set_button(&self, button: Button, is_down: bool) -> Result<(), WindowError> {
        self.fake(if is_down { BUTTON_PRESS_EVENT } else { BUTTON_RELEASE_EVENT }, button as u8, [0, 0])
    }

    fn fake(&self, event: u8, detail: u8, [x, y]: [i16; 2]) -> Result<(), WindowError> {
        Ok(self.server.xtest_fake_input(event, detail, CURRENT_TIME, self.root, x, y, 0)?.check()?)
    }
}
