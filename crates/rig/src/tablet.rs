//! The tablet while it shows the calibration page.

use geometry::{Page, Point};
use serde::Serialize;

/// A filled shape on the page.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "shape", rename_all = "snake_case")]
pub enum Mark {
    /// A disc.
    Disc {
        /// Its middle.
        centre: Point<Page>,
        /// Its radius in page pixels.
        radius: f64,
        /// Its sRGB colour.
        colour: [u8; 3],
    },
    /// An upright rectangle.
    Block {
        /// Its top left corner.
        min: Point<Page>,
        /// Its bottom right corner.
        max: Point<Page>,
        /// Its sRGB colour.
        colour: [u8; 3],
    },
}

/// Everything that the page shows at one time.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Pattern {
    /// The sRGB colour behind the marks.
    pub ground: [u8; 3],
    /// The shapes, drawn in order.
    pub marks: Vec<Mark>,
}

/// What the page felt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    /// Something came down on the glass here.
    Down(Point<Page>),
    /// It left the glass here.
    Up(Point<Page>),
}

/// Why the page cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TabletError {
    /// Nobody opened the page in time.
    #[error("the calibration page was not opened: open its address on the tablet, on the same network as the robot")]
    NeverOpened,
    /// The page stopped answering.
    #[error("the calibration page stopped answering: keep it in front, and set the tablet's Auto-Lock to Never")]
    Lost,
    /// The page is no longer the size that it was.
    #[error("the calibration page changed size: lock the tablet's rotation and start again")]
    Resized,
}

/// A page that shows patterns and reports touches. It need not fill the screen.
pub trait Tablet: Send + Sync {
    /// The page's width and height. Waits until the page has been opened.
    fn size(&self) -> Result<Point<Page>, TabletError>;

    /// Shows `pattern`, and returns once the page has drawn it.
    fn show(&self, pattern: &Pattern) -> Result<(), TabletError>;

    /// The touches reported since the last call, oldest first. Does not wait.
    fn touches(&self) -> Result<Vec<Touch>, TabletError>;
}
