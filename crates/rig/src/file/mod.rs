//! The rig file: what is wired where.
//!
//! The settings serialise to the same keys that they are read from.

mod read;
mod section;
mod text;

use std::collections::BTreeMap;
use std::io::Read;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// Why a rig file was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{message}", .line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct RigFileError {
    /// The line at fault, from 1, unless the fault is of the whole file.
    pub line: Option<usize>,
    /// What is wrong, and what to write instead.
    pub message: String,
}

/// A rig's settings, with every default filled in.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RigFile {
    /// The version of the format.
    pub version: u32,
    /// `[camera]`
    pub camera: CameraSettings,
    /// `[motion]`
    pub motion: MotionSettings,
    /// `[stylus]`
    pub stylus: StylusSettings,
    /// `[panel]`
    pub panel: PanelSettings,
    /// `[server]`
    pub server: ServerSettings,
}

/// Where frames come from.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum CameraSettings {
    /// A Pi camera through `rpicam-vid`.
    Rpicam(PiCameraSettings),
    /// Motion JPEG over HTTP.
    Mjpeg {
        /// The stream's `http://` address.
        url: String,
    },
    /// A Pi camera through the legacy stack.
    Rascam {
        /// Pixels across.
        width: u32,
        /// Pixels down.
        height: u32,
    },
}

/// The settings of `rpicam-vid`. The robot chooses any of the last four that is left out.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PiCameraSettings {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// Frames a second.
    pub fps: u32,
    /// The sensor mode, as `--mode` takes it.
    pub mode: Option<String>,
    /// The frequency of the mains, at twice which lamps flicker.
    pub mains_hz: Option<u32>,
    /// The exposure time.
    pub shutter_us: Option<u32>,
    /// The analogue gain.
    pub gain: Option<f64>,
    /// The red and blue gains.
    pub awb_gains: Option<[f64; 2]>,
    /// One over the distance in focus, in metres.
    pub lens_position: Option<f64>,
}

/// What moves the carriage.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum MotionSettings {
    /// Four-coil motors such as the 28BYJ-48, half-stepped from GPIO.
    Coils(StepperSettings),
    /// Step and direction drivers on GPIO.
    StepDir(StepperSettings),
    /// A Grbl 1.1 or grblHAL plotter.
    Grbl {
        /// Its serial port.
        port: PathBuf,
        /// The port's speed.
        baud: u32,
    },
}

/// Two steppers on GPIO.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct StepperSettings {
    /// How long the motors stay powered at rest.
    pub idle_release_ms: u32,
    /// `[motion.x]`
    pub x: AxisSettings,
    /// `[motion.y]`
    pub y: AxisSettings,
}

/// One stepper. Its home is the low end, and a step of a four-coil motor is a half-step.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AxisSettings {
    /// Its pins.
    #[serde(flatten)]
    pub wiring: Wiring,
    /// Unless set, the carriage leaves home when the coils fire in the order given, or when DIR is high.
    pub reverse: bool,
    /// Nominal: calibration measures the rest.
    pub steps_per_mm: f64,
    /// How far it may go from the origin, which is 2 mm from the switch or the end stop.
    pub travel_mm: f64,
    /// Steps a second at which it can start and stop dead.
    pub start_rate: f64,
    /// Steps a second at the top of the ramp.
    pub max_rate: f64,
    /// Steps a second, each second.
    pub acceleration: f64,
    /// A switch to ground at the home end. Without one, the motor homes against the end stop.
    pub switch_pin: Option<u8>,
    /// Whether pressing the switch opens it.
    pub switch_normally_closed: bool,
}

/// The pins of one stepper.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Wiring {
    /// A ULN2003 board.
    Coils {
        /// IN1 to IN4.
        pins: [u8; 4],
    },
    /// An A4988, DRV8825 or TMC2209.
    StepDir {
        /// Steps on the rising edge.
        step_pin: u8,
        /// The direction.
        dir_pin: u8,
        /// Low powers the motor. The x and y drivers may share it.
        enable_pin: u8,
    },
}

/// What lowers the tip.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum StylusSettings {
    /// A hobby servo on hardware PWM.
    Servo {
        /// 12, 13, 18 or 19.
        pin: u8,
        /// The pulse that holds the tip clear.
        up_us: u32,
        /// The pulse that rests it on the glass.
        down_us: u32,
        /// The time from one to the other.
        travel_ms: u32,
        /// The N of `/sys/class/pwm/pwmchipN`, if it is not to be found by looking.
        pwm_chip: Option<u8>,
    },
    /// A solenoid that pushes the tip down while its pin is high.
    Solenoid {
        /// The pin of its transistor.
        pin: u8,
        /// The time of its stroke.
        travel_ms: u32,
        /// After this it is switched off, whatever the job.
        longest_on_ms: u32,
    },
    /// A third stepper, which homes upwards and presses at the end of its travel.
    Stepper(AxisSettings),
    /// The plotter's own Z axis.
    ZAxis {
        /// The height for travel, in machine coordinates.
        up_mm: f64,
        /// The height that touches.
        down_mm: f64,
    },
}

/// Optional buttons, each closing to ground, and a lamp.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct PanelSettings {
    /// Stops the rig.
    pub stop_pin: Option<u8>,
    /// Asks the daemon to play a level.
    pub solve_pin: Option<u8>,
    /// Shows the daemon's state; lit when high.
    pub led_pin: Option<u8>,
}

/// The daemon, and the calibration page.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct ServerSettings {
    /// The address to listen on.
    pub listen: Option<SocketAddr>,
}

/// How a pin must be set up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinUse {
    /// An input, pulled up.
    Input,
    /// An output.
    Output {
        /// The level at which it powers nothing.
        safe_high: bool,
    },
}

impl RigFile {
    /// The newest version of the format.
    pub const VERSION: u32 = 1;
    /// The most that is read.
    pub const MOST_BYTES: usize = 64 * 1024;

    /// Reads the text of a rig file, in UTF-8, UTF-16 or Latin-1.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, RigFileError> {
        read::rig_file(&Self::text(bytes.as_ref())?)
    }

    /// The text that [`RigFile::parse`] finds in these bytes, with the same line numbers.
    pub fn text(bytes: &[u8]) -> Result<String, RigFileError> {
        text::decode(bytes)
    }

    /// Reads the rig file at `path`.
    pub fn load(path: &Path) -> Result<Self, RigFileError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(Self::MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| RigFileError { line: None, message: format!("it cannot be read: {error}") })?;
        Self::parse(bytes)
    }

    /// The values that a calibration depends on, by their keys. Pins, speeds, addresses and ports are not among them.
    pub fn geometry(&self) -> BTreeMap<String, String> {
        let mut values = BTreeMap::new();
        let mut note = |key: &str, value: &dyn ToString| drop(values.insert(key.to_owned(), value.to_string()));
        match &self.camera {
            CameraSettings::Rpicam(camera) => {
                note("camera.kind", &"rpicam");
                note("camera.width", &camera.width);
                note("camera.height", &camera.height);
                camera.mode.iter().for_each(|mode| note("camera.mode", mode));
                camera.lens_position.iter().for_each(|position| note("camera.lens_position", position));
            }
            CameraSettings::Mjpeg { .. } => note("camera.kind", &"mjpeg"),
            CameraSettings::Rascam { width, height } => {
                note("camera.kind", &"rascam");
                note("camera.width", width);
                note("camera.height", height);
            }
        }
        note("motion.kind", &self.motion.kind());
        for (name, axis) in self.motion.steppers().into_iter().flat_map(|both| [("x", &both.x), ("y", &both.y)]) {
            note(&format!("motion.{name}.steps_per_mm"), &axis.steps_per_mm);
            note(&format!("motion.{name}.travel_mm"), &axis.travel_mm);
            note(&format!("motion.{name}.reverse"), &axis.reverse);
            note(&format!("motion.{name}.homing"), &axis.switch_pin.map_or("end stop", |_| "switch"));
        }
        note("stylus.kind", &self.stylus.kind());
        values
    }

    /// The plain pins of the motors and the stylus. The servo's pin belongs to PWM, and the panel's are apart.
    pub fn pins(&self) -> BTreeMap<u8, PinUse> {
        let (low, high) = (PinUse::Output { safe_high: false }, PinUse::Output { safe_high: true });
        let mut pins = BTreeMap::new();
        let mut axes: Vec<_> = self.motion.steppers().into_iter().flat_map(|both| [&both.x, &both.y]).collect();
        match &self.stylus {
            StylusSettings::Solenoid { pin, .. } => pins.extend([(*pin, low)]),
            StylusSettings::Stepper(axis) => axes.push(axis),
            StylusSettings::Servo { .. } | StylusSettings::ZAxis { .. } => {}
        }
        for axis in axes {
            pins.extend(axis.switch_pin.map(|pin| (pin, PinUse::Input)));
            match axis.wiring {
                Wiring::Coils { pins: coils } => pins.extend(coils.map(|pin| (pin, low))),
                Wiring::StepDir { step_pin, dir_pin, enable_pin } => {
                    pins.extend([(step_pin, low), (dir_pin, low), (enable_pin, high)]);
                }
            }
        }
        pins
    }
}

impl MotionSettings {
    /// The two steppers, unless a plotter does the moving.
    pub fn steppers(&self) -> Option<&StepperSettings> {
        match self {
            Self::Coils(both) | Self::StepDir(both) => Some(both),
            Self::Grbl { .. } => None,
        }
    }

    /// Its `kind` as the file spells it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Coils(_) => "coils",
            Self::StepDir(_) => "step-dir",
            Self::Grbl { .. } => "grbl",
        }
    }
}

impl StylusSettings {
    /// Its `kind` as the file spells it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Servo { .. } => "servo",
            Self::Solenoid { .. } => "solenoid",
            Self::Stepper(_) => "stepper",
            Self::ZAxis { .. } => "z-axis",
        }
    }
}
