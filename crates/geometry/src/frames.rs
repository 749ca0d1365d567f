//! The coordinate frames. In every raster frame, pixel `(i, j)` covers `i..i + 1` by `j..j + 1`.

/// Pixels of a camera frame, or of a picture after EXIF rotation. Origin top left, y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Picture;

/// A camera frame with its lens distortion taken out. Origin at the lens's centre, in half-diagonals, y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pinhole;

/// Pixels of a flattened screen. Origin top left, y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flat;

/// The plane of the tablet's glass as seen from above, in millimetres: square, never mirrored, y down.
///
/// Calibration fixes it to the rig, so it stays put when the tablet is laid somewhere else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glass;

/// Where the motors are told to go, in nominal millimetres from the low end of each axis.
///
/// It may be skewed, scaled or mirrored against [`Glass`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bed;

/// CSS pixels of the calibration page. Origin at the page's top left, y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Page;
