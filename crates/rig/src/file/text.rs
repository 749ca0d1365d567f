//! From the bytes that an editor saved to text that TOML can read.

use super::{RigFile, RigFileError};

pub fn decode(bytes: &[u8]) -> Result<String, RigFileError> {
    let refuse = |message: String| Err(RigFileError { line: None, message });
    if bytes.len() > RigFile::MOST_BYTES {
        return refuse(format!("it is over {} KB, far too long for a rig file", RigFile::MOST_BYTES / 1024));
    }
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
        _ => str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), String::from),
    };
    if text.contains('\0') {
        return refuse("it is not a text file".into());
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').replace("\r\n", "\n");
    // What a word processor or a web page puts in place of the plain characters. No setting has a use for them.
    let text = text.replace('\r', "\n").replace('\u{a0}', " ").replace(['“', '”'], "\"").replace('−', "-");
    // The fences of a pasted Markdown block become blank lines, which keeps the line numbers.
    Ok(text.split_inclusive('\n').map(|line| if line.starts_with("```") { "\n" } else { line }).collect())
}
