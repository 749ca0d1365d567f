//! The serial conversation: lines out, replies in, and the steps that bring a plotter to rest without an alarm.

use std::collections::BTreeMap;
use std::io::{ErrorKind, Read, Write};
use std::os::fd::AsRawFd;
use std::path::Path;
use std::time::{Duration, Instant};

use serialport::TTYPort;

use super::reply::{Reply, Report, State, explain_alarm, explain_error};
use crate::printable;

pub const JOG_CANCEL: u8 = 0x85;
const STATUS_QUERY: u8 = b'?';
const FEED_HOLD: u8 = b'!';
const SOFT_RESET: u8 = 0x18;

/// The longest that one read blocks, and so the longest that a stop goes unseen.
const READ_TIMEOUT: Duration = Duration::from_millis(4);
/// A live plotter answers within milliseconds.
pub const ANSWER_TIME: Duration = Duration::from_secs(2);
/// Opening the port resets an Uno, whose boot loader then takes up to two seconds.
const BOOT_TIME: Duration = Duration::from_millis(2500);
const BOOT_QUERY_PERIOD: Duration = Duration::from_millis(250);
/// The gap between status queries while waiting for the last moment of a move.
pub const QUICK_QUERY_PERIOD: Duration = Duration::from_millis(25);
/// Even Grbl's default of 10 mm/s² brakes from its default speed within this.
const BRAKING_TIME: Duration = Duration::from_secs(3);
const LONGEST_LINE: usize = 512;

/// Why a conversation ended early. The texts finish the sentence "the plotter ...".
#[derive(Debug)]
pub enum Trouble {
    /// The caller asked to stop.
    Interrupted,
    /// It complained, and can be reset.
    Fault(String),
    /// The port is of no more use.
    Gone(String),
}

/// A status report in millimetres and machine coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Status {
    pub state: State,
    pub position: [f64; 3],
}

/// Says whether to give up waiting.
pub type Interrupt<'a> = &'a dyn Fn() -> bool;
pub const NEVER: Interrupt<'static> = &|| false;

pub struct Link {
    port: TTYPort,
    unread: Vec<u8>,
    work_offset: [f64; 3],
    /// An alarm has come since the last reset. It has ended all motion, and after some the plotter answers nothing.
    alarmed: bool,
    pub report_unit_mm: f64,
}

impl Link {
    /// Opens the port, and brings the plotter to rest and to a fresh start.
    pub fn open(path: &Path, baud: u32) -> Result<Self, Trouble> {
        let port = serialport::new(path.to_string_lossy(), baud).timeout(READ_TIMEOUT).open_native();
        let port = port.map_err(|error| Trouble::Gone(explain_open(path, &error)))?;
        keep_dtr_on_close(&port);
        let mut link = Self { port, unread: Vec::new(), work_offset: [0.0; 3], alarmed: false, report_unit_mm: 1.0 };
        let _ = serialport::SerialPort::clear(&link.port, serialport::ClearBuffer::Input);
        // A killed program may have left it moving. One that is homing or in a critical alarm answers only a reset.
        if link.first_state()? == Some(State::Moving) {
            link.brake()?;
        }
        link.reset().map_err(|trouble| match trouble {
            Trouble::Fault(_) => trouble,
            _ => Trouble::Gone(format!(
                "on {} does not answer as Grbl: check its power, motion.port and motion.baud ({baud})",
                path.display()
            )),
        })?;
        Ok(link)
    }

    pub fn send_byte(&mut self, byte: u8) -> Result<(), Trouble> {
        self.write(&[byte])
    }

    /// Sends lines that together fit the plotter's 128-byte buffer, and waits for the `ok` of each.
    pub fn run(&mut self, lines: &[&str], patience: Duration, interrupt: Interrupt) -> Result<(), Trouble> {
        self.write((lines.join("\n") + "\n").as_bytes())?;
        let mut owed = lines.len();
        self.await_reply(patience, interrupt, |reply| {
            owed -= usize::from(reply == Reply::Ok);
            (owed == 0).then_some(())
        })
    }

    pub fn settings(&mut self) -> Result<BTreeMap<u32, f64>, Trouble> {
        self.write(b"$$\n")?;
        let mut values = BTreeMap::new();
        self.await_reply(ANSWER_TIME, NEVER, |reply| {
            if let Reply::Setting(key, value) = reply {
                values.insert(key, value);
            }
            (reply == Reply::Ok && !values.is_empty()).then_some(())
        })?;
        Ok(values)
    }

    pub fn status(&mut self, interrupt: Interrupt) -> Result<Status, Trouble> {
        self.send_byte(STATUS_QUERY)?;
        let report = self.await_reply(ANSWER_TIME, interrupt, |reply| match reply {
            Reply::Status(report) => Some(report),
            _ => None,
        })?;
        let Report { state, position, in_work_frame, .. } = report;
        let offset = if in_work_frame { self.work_offset } else { [0.0; 3] };
        Ok(Status { state, position: [0, 1, 2].map(|axis| (position[axis] + offset[axis]) * self.report_unit_mm) })
    }

    /// Listens for alarms for `span`, or until `wake` says so.
    pub fn listen(&mut self, span: Duration, wake: Interrupt) -> Result<(), Trouble> {
        let deadline = Instant::now() + span;
        while Instant::now() < deadline && !wake() {
            self.next_reply()?.map(complaint).transpose()?;
        }
        Ok(())
    }

    /// Holds, and waits until nothing moves: a reset before that would raise an alarm and lose the position.
    pub fn brake(&mut self) -> Result<(), Trouble> {
        let deadline = Instant::now() + BRAKING_TIME;
        let mut was_idle = false;
        while Instant::now() < deadline && !self.alarmed {
            self.send_byte(FEED_HOLD)?;
            match self.ask_state(ANSWER_TIME)? {
                Some(State::Moving) => was_idle = false,
                // A cancelled jog ends in Idle, where a line still in the buffer could start another.
                Some(State::Idle) if !was_idle => was_idle = true,
                _ => break,
            }
            std::thread::sleep(QUICK_QUERY_PERIOD);
        }
        Ok(())
    }

    /// Empties the plotter's queues. It keeps its position if it was at rest.
    pub fn reset(&mut self) -> Result<(), Trouble> {
        self.send_byte(SOFT_RESET)?;
        let deadline = Instant::now() + ANSWER_TIME;
        loop {
            match self.next_reply()? {
                Some(Reply::Greeting(version)) if version.starts_with("0.") => {
                    return Err(Trouble::Fault(format!("runs Grbl {version}, which cannot jog: flash Grbl 1.1")));
                }
                Some(Reply::Greeting(_)) => break,
                _ if Instant::now() > deadline => return Err(silent()),
                _ => {}
            }
        }
        // grblHAL follows its greeting with ALARM:11 while it is not homed, which is no news.
        self.ask_state(ANSWER_TIME)?;
        self.alarmed = false;
        Ok(())
    }

    fn first_state(&mut self) -> Result<Option<State>, Trouble> {
        let deadline = Instant::now() + BOOT_TIME;
        loop {
            let state = self.ask_state(BOOT_QUERY_PERIOD)?;
            if state.is_some() || Instant::now() > deadline {
                return Ok(state);
            }
        }
    }

    /// The state, if it is told in time, whatever else the plotter has to say.
    fn ask_state(&mut self, patience: Duration) -> Result<Option<State>, Trouble> {
        self.send_byte(STATUS_QUERY)?;
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            if let Some(Reply::Status(report)) = self.next_reply()? {
                return Ok(Some(report.state));
            }
        }
        Ok(None)
    }

    fn await_reply<T>(
        &mut self,
        patience: Duration,
        interrupt: Interrupt,
        mut wanted: impl FnMut(Reply) -> Option<T>,
    ) -> Result<T, Trouble> {
        let deadline = Instant::now() + patience;
        while !interrupt() {
            if let Some(found) = self.next_reply()?.map(complaint).transpose()?.and_then(&mut wanted) {
                return Ok(found);
            } else if Instant::now() > deadline {
                return Err(silent());
            }
        }
        Err(Trouble::Interrupted)
    }

    /// The next reply, if one comes within [`READ_TIMEOUT`].
    fn next_reply(&mut self) -> Result<Option<Reply>, Trouble> {
        if !self.unread.contains(&b'\n') {
            if self.unread.len() > LONGEST_LINE {
                self.unread.clear();
            }
            let mut chunk = [0; 256];
            match self.port.read(&mut chunk) {
                Ok(0) => return Err(unplugged()),
                Ok(count) => self.unread.extend(&chunk[..count]),
                Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
                Err(_) => return Err(unplugged()),
            }
        }
        let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') else { return Ok(None) };
        let reply = Reply::parse(&printable(self.unread.drain(..=end).as_slice()));
        match reply {
            Some(Reply::Status(Report { work_offset: Some(offset), .. })) => self.work_offset = offset,
            Some(Reply::Alarm(_)) => self.alarmed = true,
            _ => {}
        }
        Ok(reply)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Trouble> {
        self.port.write_all(bytes).map_err(|_| unplugged())
    }
}

/// Turns a reply that ends any job into its trouble.
fn complaint(reply: Reply) -> Result<Reply, Trouble> {
    match reply {
        Reply::Error(code) => Err(Trouble::Fault(explain_error(code))),
        Reply::Alarm(code) => Err(Trouble::Fault(explain_alarm(code))),
        Reply::Greeting(_) => {
            Err(Trouble::Fault("restarted by itself: check its power supply, then home again".into()))
        }
        _ => Ok(reply),
    }
}

fn silent() -> Trouble {
    Trouble::Gone("stopped answering: check its power and cable, then home again".into())
}

fn unplugged() -> Trouble {
    Trouble::Gone("was unplugged or lost power: plug it in, then home again".into())
}

fn explain_open(path: &Path, error: &serialport::Error) -> String {
    let port = path.display();
    match error.kind() {
        _ if !path.exists() => {
            format!("is not at {port}: plug it in, or set motion.port to a name in /dev/serial/by-id")
        }
        serialport::ErrorKind::Io(ErrorKind::PermissionDenied) => {
            format!("on {port} may not be opened: add this user to the group dialout, and log in again")
        }
        serialport::ErrorKind::NoDevice => {
            format!("on {port} is in use by another program: end it, or `sudo systemctl stop tubebot`")
        }
        _ => format!("on {port} cannot be opened ({error}): check that motion.port is its serial port"),
    }
}

/// If DTR fell on closing, the next opening would reset an Uno, perhaps with the stylus down and its height forgotten.
#[allow(unsafe_code)]
fn keep_dtr_on_close(port: &TTYPort) {
    // SAFETY: the descriptor is open, and both calls only use the plain struct that they are lent.
    unsafe {
        let mut modes: libc::termios2 = std::mem::zeroed();
        if libc::ioctl(port.as_raw_fd(), libc::TCGETS2, &mut modes) == 0 {
            modes.c_cflag &= !libc::HUPCL;
            libc::ioctl(port.as_raw_fd(), libc::TCSETS2, &modes);
        }
    }
}
