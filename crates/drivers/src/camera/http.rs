//! Motion JPEG over plain HTTP, as webcam servers send it.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use rig::CameraError;

use super::feed::{Ending, READ_TIMEOUT, Sink, Source};
use crate::printable;

/// For connecting, for the answer, and for each picture.
const PATIENCE: Duration = Duration::from_secs(2);
const MOST_HEADER_BYTES: u64 = 16 << 10;

pub struct Webcam {
    /// Host and port. Messages name only this, because the rest of an address may hold a password.
    server: String,
    request: String,
}

impl Webcam {
    pub fn new(url: &str) -> Self {
        let url = url.trim_start_matches("http://").split('#').next().unwrap_or_default();
        let (authority, path) = url.split_at(url.find(['/', '?']).unwrap_or(url.len()));
        let (login, host) = authority.rsplit_once('@').map_or((None, authority), |(login, host)| (Some(login), host));
        let has_port = host.rsplit(']').next().is_some_and(|end| end.contains(':'));
        let login = login.map(|login| format!("Authorization: Basic {}\r\n", base64(&percent_decoded(login))));
        let path = path.strip_prefix('/').unwrap_or(path);
        Self {
            server: if has_port { host.into() } else { format!("{host}:80") },
            request: format!("GET /{path} HTTP/1.0\r\nHost: {host}\r\n{}\r\n", login.unwrap_or_default()),
        }
    }

    fn connect(&self) -> io::Result<BufReader<TcpStream>> {
        let mut connection = Err(io::Error::from(ErrorKind::NotFound));
        for address in self.server.to_socket_addrs()? {
            connection = connection.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let mut stream = connection?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.write_all(self.request.as_bytes())?;
        Ok(BufReader::new(stream))
    }
}

impl Source for Webcam {
    const RETRY_PAUSE: Duration = Duration::from_millis(100);

    fn stream(&mut self, sink: &Sink) -> Result<(), CameraError> {
        let server = &self.server;
        let unreachable = |error: io::Error| {
            CameraError::Missing(format!("{server} does not answer ({error}); start the stream, or correct camera.url"))
        };
        let mut reader = self.connect().map_err(unreachable)?;
        let head = read_head(&mut reader).map_err(unreachable)?;
        let status = head.first().map_or("", String::as_str);
        match status.split_whitespace().nth(1) {
            Some("200") => {}
            Some(code) if code.starts_with('5') => {
                return Err(CameraError::Stalled(format!("{server} answers \"{status}\"")));
            }
            _ => return Err(CameraError::Missing(format!("{server} answers \"{status}\"; correct camera.url"))),
        }
        reader.get_ref().set_read_timeout(Some(READ_TIMEOUT)).map_err(unreachable)?;
        // Small devices send chunks even to a client that asks in HTTP/1.0.
        let chunked = head.iter().any(|line| line.to_lowercase().replace(' ', "") == "transfer-encoding:chunked");
        let mut body: Box<dyn Read> =
            if chunked { Box::new(Chunks { reader, left: 0, size_line: Vec::new() }) } else { Box::new(reader) };
        let mut pictures = 0_u64;
        let ending = sink.read_pictures(&mut body, [PATIENCE; 2], |picture| {
            // Servers often begin with the last picture that they happen to hold, which may be of any age.
            if pictures > 0 {
                sink.publish(picture, sink.now());
            }
            pictures += 1;
        });
        Err(CameraError::Stalled(match ending {
            Ending::Unwanted => return Ok(()),
            Ending::Closed if pictures <= 1 => {
                format!("{server} sends no motion JPEG; camera.url must be the stream, not a page or a snapshot")
            }
            Ending::Closed => format!("{server} ended the stream"),
            Ending::Stalled => format!("the stream from {server} has stalled"),
        }))
    }
}

fn read_head(reader: &mut impl BufRead) -> io::Result<Vec<String>> {
    let lines = reader.take(MOST_HEADER_BYTES).split(b'\n').map(|line| line.map(|line| printable(&line)));
    lines.take_while(|line| !line.as_ref().is_ok_and(String::is_empty)).collect()
}

/// The body of a chunked response. A read that times out can be tried again.
struct Chunks<R> {
    reader: R,
    left: u64,
    size_line: Vec<u8>,
}

impl<R: BufRead> Read for Chunks<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const LONGEST_SIZE_LINE: u64 = 256;
        // The line that gives a chunk's size follows the line end of the chunk before.
        let mut blank_lines = 0..2;
        while self.left == 0 {
            self.reader.by_ref().take(LONGEST_SIZE_LINE).read_until(b'\n', &mut self.size_line)?;
            let line = printable(&std::mem::take(&mut self.size_line));
            match u64::from_str_radix(line.split(';').next().unwrap_or_default(), 16) {
                Ok(size @ 1..) => self.left = size,
                _ if line.is_empty() && blank_lines.next().is_some() => {}
                _ => return Ok(0),
            }
        }
        let count = self.reader.by_ref().take(self.left).read(buffer)?;
        self.left -= count as u64;
        Ok(count)
    }
}

fn percent_decoded(text: &str) -> Vec<u8> {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    bytes
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let group = |three: &[u8]| {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(three.get(at).copied().unwrap_or(0)));
        [0, 1, 2, 3].map(|at| if at <= three.len() { char::from(DIGITS[bits >> (18 - 6 * at) & 63]) } else { '=' })
    };
    bytes.chunks(3).flat_map(group).collect()
}
