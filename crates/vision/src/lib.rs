//! Decoding pictures, finding and flattening a screen, and colour.

mod colour;
mod decode;

pub use colour::{Lab, linear_from_srgb, srgb_from_linear};
pub use decode::{DecodeError, MAX_PIXELS, decode, looks_like_picture};
