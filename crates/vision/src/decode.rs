//! From the bytes of a file to upright pixels.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb, RgbImage};

/// The largest picture that is decoded.
pub const MAX_PIXELS: u64 = 64_000_000;

/// Why some bytes gave no picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// There are no bytes.
    #[error("the file is empty")]
    Empty,
    /// The bytes are not in a format that is read.
    #[error("this is not a PNG, JPEG or WebP picture")]
    NotAPicture,
    /// The default format of an iPhone's camera.
    #[error(
        "HEIC and AVIF pictures cannot be read: export a JPEG (in Photos, File > Export), \
         or set the iPhone's camera to Settings > Camera > Formats > Most Compatible"
    )]
    Heic,
    /// The header announces more than [`MAX_PIXELS`].
    #[error("the picture is {width} x {height} pixels, over the limit of 64 megapixels: scale it down")]
    TooLarge {
        /// Pixels in a row.
        width: u32,
        /// Rows.
        height: u32,
    },
    /// The file ends before the picture does.
    #[error("the picture is cut off before its end: copy or save it again")]
    CutOff,
    /// The decoder's complaint.
    #[error("the picture is damaged ({0}): copy or save it again")]
    Damaged(String),
}

impl From<ImageError> for DecodeError {
    fn from(error: ImageError) -> Self {
        match error {
            // The bytes are in memory, so the only way that reading fails is by running out of them.
            ImageError::IoError(_) => Self::CutOff,
            other => Self::Damaged(other.to_string().split_whitespace().collect::<Vec<_>>().join(" ")),
        }
    }
}

/// Whether the bytes begin as a picture does, even one that [`decode`] will refuse.
pub fn looks_like_picture(bytes: &[u8]) -> bool {
    format_of(bytes).is_some() || is_heic(bytes) || bytes.starts_with(b"GIF87a") || bytes.starts_with(b"GIF89a")
}

/// Decodes a PNG, JPEG or WebP, told apart by content, and turns it as its EXIF data asks.
pub fn decode(bytes: &[u8]) -> Result<RgbImage, DecodeError> {
    let format = match format_of(bytes) {
        Some(format) => format,
        None if bytes.is_empty() => return Err(DecodeError::Empty),
        None if is_heic(bytes) => return Err(DecodeError::Heic),
        None => return Err(DecodeError::NotAPicture),
    };
    // The JPEG decoder would paint whatever is missing grey and report success.
    let cut_off = format == ImageFormat::Jpeg && !jpeg_is_whole(bytes);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder =
        reader.into_decoder().map_err(|error| if cut_off { DecodeError::CutOff } else { error.into() })?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(DecodeError::TooLarge { width, height });
    }
    if cut_off {
        return Err(DecodeError::CutOff);
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from(opaque(DynamicImage::from_decoder(decoder)?));
    picture.apply_orientation(orientation);
    Ok(picture.into_rgb8())
}

fn format_of(bytes: &[u8]) -> Option<ImageFormat> {
    image::guess_format(bytes).ok().filter(|it| matches!(it, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP))
}

fn is_heic(bytes: &[u8]) -> bool {
    const BRANDS: [&[u8]; 7] = [b"heic", b"heix", b"hevc", b"heim", b"mif1", b"msf1", b"avif"];
    bytes.get(4..8) == Some(b"ftyp") && bytes.get(8..12).is_some_and(|brand| BRANDS.contains(&brand))
}

/// Whether an end marker follows the first scan. Headers are stepped over, since a thumbnail there has its own.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let mut at = 2;
    while let Some(&[lead, marker, high, low]) = bytes.get(at..at + 4) {
        match (lead, marker) {
            (0xFF, START_OF_SCAN) => return bytes[at..].windows(2).rev().any(|pair| pair == END_OF_IMAGE),
            (0xFF, 0xC0..=0xFE) => at += 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => at += 1,
        }
    }
    false
}

/// Lays the picture on white, as a viewer would: the colour under a clear pixel is arbitrary.
fn opaque(picture: DynamicImage) -> RgbImage {
    if !picture.color().has_alpha() {
        return picture.into_rgb8();
    }
    imageproc::map::map_pixels(&picture.into_rgba8(), |pixel| {
        let alpha = u32::from(pixel[3]);
        Rgb([0, 1, 2].map(|channel| ((u32::from(pixel[channel]) * alpha + 255 * (255 - alpha)) / 255) as u8))
    })
}

#[cfg(test)]
mod tests {
    use image::codecs::jpeg::JpegEncoder;
    use image::{ImageEncoder, Rgba, RgbaImage};

    use super::*;

    fn sample() -> RgbImage {
        RgbImage::from_fn(48, 32, |x, y| Rgb([x as u8 * 5, y as u8 * 7, 90]))
    }

    fn encoded(picture: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut bytes = Cursor::new(Vec::new());
        picture.into().write_to(&mut bytes, format).unwrap();
        bytes.into_inner()
    }

    #[test]
    fn deep_grey_and_clear_pixels_all_become_rgb() {
        let deep = DynamicImage::from(sample()).into_rgb16();
        assert_eq!(decode(&encoded(deep, ImageFormat::Png)), Ok(sample()));
        assert_eq!(decode(&encoded(sample(), ImageFormat::WebP)), Ok(sample()));
        let grey = image::GrayImage::from_pixel(4, 4, image::Luma([70]));
        assert_eq!(decode(&encoded(grey, ImageFormat::Png)).unwrap()[(1, 1)], Rgb([70; 3]));
        let clear = RgbaImage::from_pixel(4, 4, Rgba([9, 200, 9, 0]));
        assert_eq!(decode(&encoded(clear, ImageFormat::Png)).unwrap()[(1, 1)], Rgb([255; 3]));
    }

    #[test]
    fn exif_rotation_is_honoured() {
        let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new(&mut bytes);
        encoder.set_exif_metadata(quarter_turn.to_vec()).unwrap();
        encoder.write_image(&sample(), 48, 32, image::ExtendedColorType::Rgb8).unwrap();
        assert_eq!(decode(&bytes).unwrap().dimensions(), (32, 48));
    }

    #[test]
    fn no_cut_off_file_passes_for_a_picture() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
            let bytes = encoded(sample(), format);
            assert!((0..bytes.len() * 3 / 4).all(|length| decode(&bytes[..length]).is_err()), "{format:?}");
        }
        let jpeg = encoded(sample(), ImageFormat::Jpeg);
        assert_eq!(decode(&jpeg[..jpeg.len() - 20]), Err(DecodeError::CutOff));
    }

    #[test]
    fn a_huge_picture_is_refused_from_its_header() {
        let mut bytes = encoded(sample(), ImageFormat::Jpeg);
        let frame = bytes.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
        bytes[frame + 5..frame + 9].copy_from_slice(&[0x23, 0x28, 0x23, 0x28]);
        assert_eq!(decode(&bytes), Err(DecodeError::TooLarge { width: 9000, height: 9000 }));
    }

    #[test]
    fn other_files_are_named_for_what_they_are() {
        assert_eq!(decode(b""), Err(DecodeError::Empty));
        assert_eq!(decode(b"red blue"), Err(DecodeError::NotAPicture));
        assert_eq!(decode(b"\0\0\0\x18ftypheic\0\0\0\0"), Err(DecodeError::Heic));
        assert!(looks_like_picture(b"\0\0\0\x18ftypheic") && !looks_like_picture(b"BM P1 P2"));
    }
}
