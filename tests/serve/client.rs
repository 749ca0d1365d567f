//! A running daemon, and just enough HTTP to talk to it. The load benchmark uses it too.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a hang takes this long, however busy the machine.
const PATIENCE: Duration = Duration::from_secs(180);

/// `tubebot serve` on a free port of loopback. Dropping it kills it.
pub struct Server {
    pub process: Child,
    pub address: String,
    pub token: String,
}

pub struct Answer {
    pub status: u16,
    pub head: String,
    pub body: Vec<u8>,
}

impl Answer {
    pub fn read(mut stream: TcpStream) -> Self {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let end = bytes.windows(4).position(|four| four == b"\r\n\r\n").expect("an answer has a head");
        let head = String::from_utf8_lossy(&bytes[..end]).into_owned();
        Self { status: head[9..12].parse().unwrap(), head, body: bytes.split_off(end + 4) }
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Server {
    /// The command for a daemon whose rig file and state are in `folder`.
    pub fn command(folder: &Path, options: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tubebot"));
        command.args(["serve", "--json", "--listen", "127.0.0.1:0"]).args(options);
        command.arg("--rig").arg(folder.join("rig.toml")).arg("--state-dir").arg(folder);
        command
    }

    pub fn start(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let first: Value = serde_json::from_str(&lines.next().expect("the daemon starts").unwrap()).unwrap();
        std::thread::spawn(move || lines.count());
        assert_eq!(first["event"], "listening");
        let text = |key: &str| first[key].as_str().unwrap().to_owned();
        Self { process, address: text("url").replace("http://", ""), token: text("token") }
    }

    /// Sends the head of a request such as `GET /api/status`. Each of `headers` is a whole line.
    pub fn open(&self, route: &str, headers: &[&str]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let lines: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
        // HTTP/1.0, so that an answer is never in chunks and ends with its connection.
        stream.write_all(format!("{route} HTTP/1.0\r\nHost: {}\r\n{lines}\r\n", self.address).as_bytes()).unwrap();
        stream
    }

    pub fn authorization(&self) -> String {
        format!("Authorization: Bearer {}", self.token)
    }

    pub fn ask(&self, route: &str, body: impl AsRef<[u8]>) -> Answer {
        let length = format!("Content-Length: {}", body.as_ref().len());
        let mut stream = self.open(route, &[&self.authorization(), &length]);
        stream.write_all(body.as_ref()).unwrap();
        Answer::read(stream)
    }

    /// The JSON of a request that must succeed.
    pub fn ok(&self, route: &str, body: &str) -> Value {
        let answer = self.ask(route, body);
        assert_eq!(answer.status, 200, "{route}: {}", answer.json());
        answer.json()
    }

    /// Asks until the answer is as wanted.
    pub fn until(&self, route: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let began = Instant::now();
        loop {
            let answer = self.ok(route, "");
            if wanted(&answer) {
                return answer;
            }
            assert!(began.elapsed() < PATIENCE, "{route} is still {answer}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn until_state(&self, state: &str) -> Value {
        self.until("GET /api/status", |status| status["state"] == state)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}
