//! A stand-in for a Grbl plotter on a pseudo-terminal. Its time passes only with status queries, so tests need no luck.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use rig::lock;
use serialport::{SerialPort, TTYPort};

/// A jog covers this much between two status queries.
const MM_PER_QUERY: f64 = 40.0;
const TRAVEL: [f64; 3] = [200.0, 150.0, 20.0];

#[derive(Default)]
pub struct Board {
    pub position: [f64; 3],
    /// Every line received.
    pub lines: Vec<String>,
    /// Resets while moving, each of which loses the position.
    pub lost: u32,
    /// Settings that differ from the usual ones.
    pub settings: Vec<&'static str>,
    /// Whether to speak as grblHAL does, with its origin at home and work coordinates in its reports.
    pub hal: bool,
    /// While set, homing and jogs never end.
    pub frozen: bool,
    pub endless_dwell: bool,
    /// Said instead of obeying the next line.
    pub next_answer: Option<&'static str>,
    pub unplugged: bool,
    pub mode: &'static str,
    target: [f64; 3],
    /// Whether it is in the middle of a line, and so reads no other.
    blocked: bool,
}

pub struct Plotter {
    board: Arc<Mutex<Board>>,
    folder: tempfile::TempDir,
}

impl Plotter {
    /// A plotter that has just been switched on, and so is locked.
    pub fn new(set_up: impl FnOnce(&mut Board)) -> Self {
        let plotter = Self { board: Arc::default(), folder: tempfile::tempdir().unwrap() };
        set_up(&mut plotter.board());
        let example = include_str!("../calibration/grbl.toml");
        let port = plotter.folder.path().join("port");
        std::fs::write(plotter.rig_path(), example.replace("/dev/ttyUSB0", port.to_str().unwrap())).unwrap();
        plotter.plug_in();
        plotter
    }

    pub fn rig_path(&self) -> PathBuf {
        self.folder.path().join("rig.toml")
    }

    pub fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    pub fn wait_until(&self, holds: impl Fn(&Board) -> bool) {
        crate::support::eventually(|| holds(&self.board()));
    }

    pub fn plug_in(&self) {
        let mut board = self.board();
        (board.unplugged, board.mode, board.position) = (false, "Alarm", [0.0; 3]);
        self.renew_port();
    }

    /// A real port stops being exclusive when its user is killed; a pseudo-terminal must be replaced.
    pub fn renew_port(&self) {
        let (mut wire, far_end) = TTYPort::pair().unwrap();
        let port = self.folder.path().join("port");
        let _ = std::fs::remove_file(&port);
        std::os::unix::fs::symlink(far_end.name().unwrap(), port).unwrap();
        wire.set_timeout(Duration::from_millis(10)).unwrap();
        let board = Arc::downgrade(&self.board);
        std::thread::spawn(move || {
            let (_far_end, mut line, mut byte) = (far_end, String::new(), [0]);
            while let Some(board) = board.upgrade().filter(|board| !lock(board).unplugged) {
                if matches!(wire.read(&mut byte), Ok(1)) {
                    let answer = lock(&board).receive(byte[0], &mut line);
                    answer.lines().for_each(|line| wire.write_all(format!("{line}\r\n").as_bytes()).unwrap());
                }
            }
        });
    }
}

impl Board {
    fn receive(&mut self, byte: u8, line: &mut String) -> String {
        match (byte, self.mode) {
            (b'?', "Home") => {}
            (b'?', _) => return self.report(),
            (b'!' | 0x85, "Jog") => self.mode = "Cancelling",
            (b'!', "Idle") => self.mode = "Hold:0",
            (b'!' | 0x85, _) => {}
            (0x18, _) => return self.reset(),
            (b'\n', _) if self.blocked => line.clear(),
            (b'\n', _) => return self.obey(std::mem::take(line)),
            _ => line.push(byte.into()),
        }
        String::new()
    }

    fn reset(&mut self) -> String {
        let moving = matches!(self.mode, "Jog" | "Cancelling" | "Home");
        self.lost += u32::from(moving);
        (self.mode, self.blocked) = (if moving || self.mode == "Alarm" { "Alarm" } else { "Idle" }, false);
        let greeting =
            if self.hal { "error:7\nGrblHAL 1.1f ['$' or '$HELP' for help]" } else { "Grbl 1.1h ['$' for help]" };
        let reminder = if self.hal && self.mode == "Alarm" { "ALARM:11" } else { "" };
        format!("{}\n{greeting}\n{reminder}", if moving { "ALARM:3" } else { "" })
    }

    fn report(&mut self) -> String {
        if self.mode == "Jog" && !self.frozen {
            let toward = |axis: usize| {
                self.target[axis].clamp(self.position[axis] - MM_PER_QUERY, self.position[axis] + MM_PER_QUERY)
            };
            self.position = [0, 1, 2].map(toward);
            self.mode = if self.position == self.target { "Idle" } else { "Jog" };
        }
        let mode = self.mode.replace("Cancelling", "Jog");
        if self.mode == "Cancelling" {
            self.mode = "Idle";
        }
        let [x, y, z] = self.position;
        if self.hal {
            format!("<{mode}|WPos:{:.3},{y:.3},{z:.3},0.000|Bf:35,1023|WCO:10.000,0.000,0.000,0.000>", x - 10.0)
        } else {
            format!("<{mode}|MPos:{x:.3},{y:.3},{z:.3}|FS:0,0>")
        }
    }

    fn obey(&mut self, line: String) -> String {
        self.lines.push(line.clone());
        if let Some(answer) = self.next_answer.take() {
            self.mode = if answer.starts_with("ALARM") { "Alarm" } else { self.mode };
            return answer.into();
        }
        let word = |letter| line.split_once(letter)?.1.split(char::is_alphabetic).next()?.parse::<f64>().ok();
        let target = [0, 1, 2].map(|axis| match word(['X', 'Y', 'Z'][axis]) {
            Some(mm) if line.contains("G91") => self.position[axis] + mm,
            mm => mm.unwrap_or(self.position[axis]),
        });
        let low = if self.hal { [-2.0, -2.0, -TRAVEL[2]] } else { TRAVEL.map(|mm| -mm) };
        let inside = (0..3).all(|axis| (0.0..=TRAVEL[axis]).contains(&(target[axis] - low[axis])));
        match line.as_str() {
            "$$" => {
                let usual =
                    "$20=1 $22=1 $23=3 $27=2.000 $110=12000 $111=6000 $120=500 $121=500 $130=200 $131=150 $132=20";
                return usual.split(' ').chain(self.settings.clone()).chain(["ok"]).collect::<Vec<_>>().join("\n");
            }
            "$H" if self.frozen => (self.mode, self.blocked) = ("Home", true),
            "$H" => (self.mode, self.position) = ("Idle", [low[0] + 2.0, low[1] + 2.0, -2.0]),
            "$X" => self.mode = "Idle",
            _ if self.mode != "Idle" => return "error:9".into(),
            _ if !inside => return "error:15".into(),
            _ if line.starts_with("$J=") => (self.mode, self.target) = ("Jog", target),
            _ if line.starts_with("G4") => self.blocked = self.endless_dwell,
            _ => self.position = target,
        }
        if self.blocked { "" } else { "ok" }.into()
    }
}
