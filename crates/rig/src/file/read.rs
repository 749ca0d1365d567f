//! The keys of each section, their defaults, and the values that make sense.

use std::net::SocketAddr;
use std::time::Duration;

use toml::de::DeTable;

use super::section::{Document, Result, Section};
use super::{
    AxisSettings, CameraSettings, MotionSettings, PanelSettings, PiCameraSettings, RigFile, RigFileError,
    ServerSettings, StepperSettings, StylusSettings, Wiring,
};

const PWM_PINS: [u8; 4] = [12, 13, 18, 19];
/// A stop must have the stylus up within a second, turning round included.
const LONGEST_STROKE_MS: u32 = 600;
/// Beyond this, Linux cannot time steps from user space.
const HIGHEST_RATE: f64 = 10_000.0;
const AXIS_KEYS: &[&str] = &[
    "reverse",
    "steps_per_mm",
    "travel_mm",
    "start_rate",
    "max_rate",
    "acceleration",
    "switch_pin",
    "switch_normally_closed",
];

pub fn rig_file(text: &str) -> Result<RigFile> {
    let document = Document::new(text);
    let table = DeTable::parse(text).map_err(|error| RigFileError {
        line: error.span().map(|span| document.line_at(span.start)),
        message: format!(
            "{}; write each setting once, as `name = 1.5` or `name = \"text\"`",
            error.message().replace(char::is_control, " ")
        ),
    })?;
    let root = document.root(table.get_ref());
    let version = root.whole("version", 1..=u32::MAX)?.unwrap_or(1);
    if version > RigFile::VERSION {
        return Err(root.refuse("version", format!("{version} is newer than this program reads; update Tubebot")));
    }
    root.allow(&[&["version", "camera", "motion", "stylus", "panel", "server"]])?;
    let camera = camera(&root.need_section("camera")?)?;
    let motion = motion(&root.need_section("motion")?)?;
    let stylus = stylus(&root.need_section("stylus")?, &motion)?;
    let panel = root.section("panel")?.as_ref().map(panel).transpose()?.unwrap_or_default();
    let server = root.section("server")?.as_ref().map(server).transpose()?.unwrap_or_default();
    Ok(RigFile { version, camera, motion, stylus, panel, server })
}

fn camera(section: &Section) -> Result<CameraSettings> {
    let side = |key, default| match section.whole(key, 240..=4608)?.unwrap_or(default) {
        pixels if pixels % 2 == 0 => Ok(pixels),
        pixels => Err(section.refuse(key, format!("must be even; try {}", pixels + 1))),
    };
    match section.kind(&["rpicam", "mjpeg", "rascam"])? {
        "mjpeg" => {
            section.allow(&[&["kind", "url"]])?;
            let url = section.need("url", "\"http://127.0.0.1:8081/stream.mjpg\"", section.text("url"))?;
            match url.split_once("://") {
                Some((scheme, rest))
                    if scheme.eq_ignore_ascii_case("http") && !rest.is_empty() && !rest.contains(' ') =>
                {
                    Ok(CameraSettings::Mjpeg { url: format!("http://{rest}") })
                }
                _ => {
                    Err(section
                        .refuse("url", "must begin with http:// and have no spaces; https and rtsp are not read"))
                }
            }
        }
        "rascam" => {
            section.allow(&[&["kind", "width", "height"]])?;
            Ok(CameraSettings::Rascam { width: side("width", 1280)?, height: side("height", 960)? })
        }
        _ => {
            let exposure = ["mains_hz", "shutter_us", "gain", "awb_gains", "lens_position"];
            section.allow(&[&["kind", "width", "height", "fps", "mode"], &exposure])?;
            let mains_hz = section.whole("mains_hz", 50..=60)?;
            if mains_hz.is_some_and(|hz| hz != 50 && hz != 60) {
                return Err(section.refuse("mains_hz", "must be 50 or 60"));
            }
            Ok(CameraSettings::Rpicam(PiCameraSettings {
                width: side("width", 1536)?,
                height: side("height", 864)?,
                fps: section.whole("fps", 2..=30)?.unwrap_or(10),
                mode: section.text("mode")?.map(String::from),
                mains_hz,
                shutter_us: section.whole("shutter_us", 100..=200_000)?,
                gain: section.number("gain", 1.0..=16.0)?,
                awb_gains: section.numbers("awb_gains", 0.1..=8.0)?,
                lens_position: section.number("lens_position", 0.0..=32.0)?,
            }))
        }
    }
}

fn motion(section: &Section) -> Result<MotionSettings> {
    let kind = section.kind(&["coils", "step-dir", "grbl"])?;
    if kind == "grbl" {
        section.allow(&[&["kind", "port", "baud"]])?;
        let port = section.need("port", "\"/dev/ttyUSB0\"", section.text("port"))?.into();
        return Ok(MotionSettings::Grbl { port, baud: section.whole("baud", 9600..=2_000_000)?.unwrap_or(115_200) });
    }
    section.allow(&[&["kind", "idle_release_ms", "x", "y"]])?;
    let coils = kind == "coils";
    let both = StepperSettings {
        idle_release_ms: section.whole("idle_release_ms", 50..=60_000)?.unwrap_or(if coils { 500 } else { 5000 }),
        x: axis(&section.need_section("x")?, coils, &[], 20.0)?,
        y: axis(&section.need_section("y")?, coils, &[], 20.0)?,
    };
    Ok(if coils { MotionSettings::Coils(both) } else { MotionSettings::StepDir(both) })
}

fn axis(section: &Section, coils: bool, other_keys: &[&str], least_travel_mm: f64) -> Result<AxisSettings> {
    let pin = |key, example| section.need(key, example, section.pin(key));
    let wiring = if coils {
        section.allow(&[other_keys, &["pins"], AXIS_KEYS])?;
        Wiring::Coils { pins: section.need("pins", "[17, 27, 22, 23]", section.pins("pins"))? }
    } else {
        section.allow(&[other_keys, &["step_pin", "dir_pin", "enable_pin"], AXIS_KEYS])?;
        Wiring::StepDir {
            step_pin: pin("step_pin", "17")?,
            dir_pin: pin("dir_pin", "27")?,
            enable_pin: pin("enable_pin", "5")?,
        }
    };
    let switch_pin = section.pin("switch_pin")?;
    if !coils && switch_pin.is_none() {
        let complaint =
            "is missing; a motor this strong must home on a switch, so add a line such as `switch_pin = 20`";
        return Err(section.refuse("switch_pin", complaint));
    }
    // A 28BYJ-48 by its data sheet, and a NEMA 17 at 1/8 steps, each on a 20-tooth GT2 pulley.
    let [per_mm, start, top, acceleration] =
        if coils { [102.4, 600.0, 1000.0, 2000.0] } else { [40.0, 400.0, 4000.0, 24_000.0] };
    let max_rate = section.number("max_rate", 10.0..=HIGHEST_RATE)?.unwrap_or(top);
    let start_rate = section.number("start_rate", 10.0..=HIGHEST_RATE)?.unwrap_or(max_rate.min(start));
    if start_rate > max_rate {
        return Err(section.refuse("start_rate", format!("is above max_rate; use at most {max_rate}")));
    }
    Ok(AxisSettings {
        wiring,
        reverse: section.flag("reverse")?,
        steps_per_mm: section.number("steps_per_mm", 2.0..=5000.0)?.unwrap_or(per_mm),
        travel_mm: section.need("travel_mm", "240", section.number("travel_mm", least_travel_mm..=1000.0))?,
        start_rate,
        max_rate,
        acceleration: section.number("acceleration", 100.0..=1_000_000.0)?.unwrap_or(acceleration),
        switch_pin,
        switch_normally_closed: section.flag("switch_normally_closed")?,
    })
}

fn stylus(section: &Section, motion: &MotionSettings) -> Result<StylusSettings> {
    let travel_ms = |default| Ok(section.whole("travel_ms", 5..=LONGEST_STROKE_MS)?.unwrap_or(default));
    match section.kind(&["servo", "solenoid", "stepper", "z-axis"])? {
        "servo" => {
            section.allow(&[&["kind", "pin", "up_us", "down_us", "travel_ms", "pwm_chip"]])?;
            let pin = section.need("pin", "18", section.pin("pin"))?;
            if !PWM_PINS.contains(&pin) {
                return Err(
                    section.refuse("pin", format!("cannot be {pin}; hardware PWM is on GPIO 12, 13, 18 and 19"))
                );
            }
            let pulse = |key, example| section.need(key, example, section.whole(key, 500..=2500));
            let (up_us, down_us) = (pulse("up_us", "1200")?, pulse("down_us", "1600")?);
            if up_us == down_us {
                return Err(section.refuse("down_us", "equals up_us, so the tip would never move; set them apart"));
            }
            let pwm_chip = section.whole("pwm_chip", 0..=255)?.map(|chip| chip as u8);
            Ok(StylusSettings::Servo { pin, up_us, down_us, travel_ms: travel_ms(120)?, pwm_chip })
        }
        "solenoid" => {
            section.allow(&[&["kind", "pin", "travel_ms", "longest_on_ms"]])?;
            let (pin, travel_ms) = (section.need("pin", "18", section.pin("pin"))?, travel_ms(30)?);
            let longest_on_ms = section.whole("longest_on_ms", travel_ms + 50..=5000)?.unwrap_or(1000);
            Ok(StylusSettings::Solenoid { pin, travel_ms, longest_on_ms })
        }
        "stepper" => {
            let axis = axis(section, !section.has("step_pin"), &["kind"], 0.5)?;
            let stroke = axis.travel_time(axis.travel_mm);
            if stroke > Duration::from_millis(LONGEST_STROKE_MS.into()) {
                let (ms, advice) = (stroke.as_millis(), "shorten it or raise max_rate");
                return Err(section
                    .refuse("travel_mm", format!("takes {ms} ms, and a stop allows {LONGEST_STROKE_MS}; {advice}")));
            }
            Ok(StylusSettings::Stepper(axis))
        }
        _ if motion.steppers().is_some() => {
            Err(section.refuse("kind", "cannot be \"z-axis\" without a Grbl plotter; use servo, solenoid or stepper"))
        }
        _ => {
            section.allow(&[&["kind", "up_mm", "down_mm"]])?;
            let height = |key, example| section.need(key, example, section.number(key, -500.0..=500.0));
            let (up_mm, down_mm) = (height("up_mm", "-5.0")?, height("down_mm", "-9.0")?);
            if !(0.5..=30.0).contains(&(up_mm - down_mm)) {
                let advice = "in machine coordinates, which are usually negative and fall towards the glass";
                return Err(section.refuse("down_mm", format!("must be 0.5 to 30 mm below up_mm, {advice}")));
            }
            Ok(StylusSettings::ZAxis { up_mm, down_mm })
        }
    }
}

fn panel(section: &Section) -> Result<PanelSettings> {
    section.allow(&[&["stop_pin", "solve_pin", "led_pin"]])?;
    Ok(PanelSettings {
        stop_pin: section.pin("stop_pin")?,
        solve_pin: section.pin("solve_pin")?,
        led_pin: section.pin("led_pin")?,
    })
}

fn server(section: &Section) -> Result<ServerSettings> {
    section.allow(&[&["listen"]])?;
    let advice =
        "must be an address and a port, as \"127.0.0.1:8080\" for this computer or \"0.0.0.0:8080\" for the network";
    let listen = section.text("listen")?.map(|text| text.replace("localhost:", "127.0.0.1:").parse::<SocketAddr>());
    Ok(ServerSettings { listen: listen.transpose().map_err(|_| section.refuse("listen", advice))? })
}
