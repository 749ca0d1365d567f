//! What the daemon says of itself. The fields are those of `GET /api/status`.

use calibrate::doctor::Check;
use geometry::{Bed, Point};
use player::Summary;
use puzzle::Puzzle;
use serde::Serialize;
use serde_json::Value;

use super::Refusal;

/// What the rig is being used for.
///
/// ```text
/// Unavailable <-> Connecting <-> Idle <-> Calibrating, Checking, Moving
///                                 ^
///                                 v
///                    Paused <-> Playing <-> NeedsOwner
/// ```
///
/// Stop takes any job through `Stopping` to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    /// The settings or the motors are at fault. All that needs no motors still works.
    #[default]
    Unavailable,
    /// The rig is being closed and opened again.
    Connecting,
    Idle,
    Playing,
    Paused,
    /// A run is waiting for something that only a person can do.
    NeedsOwner,
    Calibrating,
    /// The doctor's checks.
    Checking,
    /// A short job: homing, a jog, a tap, or getting out of the camera's way.
    Moving,
    /// The motors have been stopped, and the job has yet to notice.
    Stopping,
}

impl State {
    pub fn has_job(self) -> bool {
        !matches!(self, Self::Unavailable | Self::Idle)
    }

    pub fn has_run(self) -> bool {
        matches!(self, Self::Playing | Self::Paused | Self::NeedsOwner)
    }
}

#[derive(Default, Serialize)]
pub struct Status {
    pub state: State,
    pub activity: Option<Activity>,
    pub problems: Vec<Problem>,
    pub position: Option<Point<Bed>>,
    pub calibration: Option<Measured>,
    pub buttons: KnownButtons,
    pub tablet_url: Option<String>,
    pub level: Option<Level>,
    pub overlay: Option<Value>,
    pub checks: Vec<Check>,
    pub last_run: Option<FinishedRun>,
    pub last_job: Option<FinishedJob>,
}

#[derive(Serialize)]
pub struct Activity {
    pub kind: Kind,
    pub text: String,
    /// How much of the job is done, from 0 to 1.
    pub share: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Working,
    Waiting,
    Recovering,
}

impl Kind {
    pub fn on(self, text: impl Into<String>) -> Activity {
        Activity { kind: self, text: text.into(), share: None }
    }
}

#[derive(Serialize)]
pub struct Problem {
    pub part: Part,
    pub text: String,
}

/// In the order in which they must be put right.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    Settings,
    Motors,
    Camera,
    Calibration,
    Buttons,
}

#[derive(Serialize)]
pub struct Measured {
    pub mean_error_mm: f64,
    pub worst_error_mm: f64,
    pub backlash_mm: [f64; 2],
    pub skew_degrees: f64,
    pub camera_lag_ms: u128,
    pub touch_ms: u128,
}

#[derive(Default, Serialize)]
pub struct KnownButtons {
    pub restart: bool,
    pub next: bool,
}

/// The level being played.
#[derive(Default, Serialize)]
pub struct Level {
    pub pours: usize,
    pub pours_left: usize,
    pub seconds_left: Option<f64>,
    pub levels_won: u32,
    pub colours: Vec<(String, [u8; 3])>,
    pub board: Option<Puzzle>,
    pub doubtful: Vec<[usize; 2]>,
}

#[derive(Serialize)]
pub struct FinishedRun {
    #[serde(flatten)]
    pub summary: Summary,
    pub id: Option<String>,
}

#[derive(Serialize)]
pub struct FinishedJob {
    pub number: u64,
    pub job: &'static str,
    pub error: Option<String>,
}

impl Status {
    pub fn problem(&self, part: Part) -> Option<&str> {
        self.problems.iter().find(|problem| problem.part == part).map(|problem| problem.text.as_str())
    }

    pub fn set_problem(&mut self, part: Part, text: Option<String>) {
        self.problems.retain(|problem| problem.part != part);
        self.problems.extend(text.map(|text| Problem { part, text }));
        self.problems.sort_by_key(|problem| problem.part);
    }

    /// Refuses with the first problem, which is the one to put right first.
    pub fn why_not(&self, otherwise: &str) -> Refusal {
        Refusal::NotNow(self.problems.first().map_or(otherwise, |problem| &problem.text).to_owned())
    }

    pub fn busy(&self) -> Refusal {
        let doing = if self.state.has_run() { "playing".into() } else { format!("{:?}", self.state).to_lowercase() };
        Refusal::NotNow(format!("the robot is {doing}: wait for it, or press Stop"))
    }

    pub fn is_recovering(&self) -> bool {
        matches!(self.activity, Some(Activity { kind: Kind::Recovering, .. }))
    }

    pub fn begin_run(&mut self) {
        (self.level, self.last_run) = (Some(Level::default()), None);
    }

    pub fn come_to_rest(&mut self, state: State) {
        (self.state, self.activity, self.tablet_url, self.level, self.overlay) = (state, None, None, None, None);
    }
}
