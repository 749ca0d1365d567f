//! What is too large, too many or too slow.

use std::io::{Read, Write};
use std::net::TcpStream;

use super::client::Answer;
use super::rigless;

#[test]
fn an_oversized_upload_is_refused_before_any_of_it_is_sent() {
    let (server, _folder) = rigless();
    for route in ["POST /api/read", "POST /api/plan", "PUT /api/settings"] {
        let answer = Answer::read(server.open(route, &[&server.authorization(), "Content-Length: 16000001"]));
        assert_eq!(answer.status, 413, "{route}");
        assert!(answer.json()["error"].as_str().unwrap().contains("limit"));
    }
}

#[test]
fn an_upload_of_unstated_length_is_cut_off_at_the_limit() {
    let (server, _folder) = rigless();
    let mut stream = TcpStream::connect(&server.address).unwrap();
    let head = format!(
        "POST /api/plan HTTP/1.1\r\nHost: robot\r\n{}\r\nTransfer-Encoding: chunked\r\n\r\n",
        server.authorization()
    );
    stream.write_all(format!("{head}fffffff\r\n{}", " ".repeat(130_000)).as_bytes()).unwrap();
    assert_eq!(Answer::read(stream).status, 413);
}

#[test]
fn a_picture_with_too_many_pixels_is_refused_from_its_header() {
    let (server, _folder) = rigless();
    let mut jpeg = Vec::new();
    image::codecs::jpeg::JpegEncoder::new(&mut jpeg).encode_image(&image::RgbImage::new(8, 8)).unwrap();
    let frame = jpeg.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[5000_u16.to_be_bytes(); 2].concat());
    let answer = server.ask("POST /api/read", jpeg);
    assert_eq!(answer.status, 422);
    assert!(answer.json()["error"].as_str().unwrap().contains("5000 x 5000"));
}

#[test]
fn stop_is_answered_while_every_place_and_connection_is_taken() {
    let (server, _folder) = rigless();
    let stalled = |_| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        let head = "POST /api/read HTTP/1.1\r\nHost: robot\r\nContent-Length: 100\r\nExpect: 100-continue";
        stream.write_all(format!("{head}\r\n{}\r\n\r\n", server.authorization()).as_bytes()).unwrap();
        // The daemon asks for the body once the upload has a place.
        stream.read_exact(&mut [0; 12]).unwrap();
        stream
    };
    let _uploads = [0; 3].map(stalled);
    let mut silent: Vec<TcpStream> = (0..120).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    assert_eq!(server.ask("POST /api/stop", "").status, 200);
    assert_eq!(server.ask("POST /api/read", "picture").status, 429);
    silent[0].set_read_timeout(Some(std::time::Duration::from_secs(10))).unwrap();
    assert_eq!(silent[0].read(&mut [0]).ok(), Some(0), "the oldest silent connection was closed to make room");
}
