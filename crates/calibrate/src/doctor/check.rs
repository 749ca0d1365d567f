//! The result of one check.

use std::fmt;

use serde::Serialize;

/// What is checked, in order. Each check relies on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Subject {
    /// The computer or plotter that the rig file needs is there.
    Board,
    /// This user may open its devices.
    Permissions,
    /// Frames arrive, often enough and neither black nor burnt out.
    Camera,
    /// The calibration page is open and in view.
    Page,
    /// Edges are sharp.
    Focus,
    /// Reflections leave the screen readable.
    Glare,
    /// The light is steady.
    Flicker,
    /// Each home switch opens and closes.
    Switches,
    /// Each motor turns, slowly and at speed.
    Motors,
    /// Each motor runs towards its switch when told to.
    MotorDirection,
    /// The screen feels every tap, once.
    StylusContact,
    /// The tip leaves the glass.
    StylusLift,
}

impl Subject {
    /// Every subject, in order.
    pub const ALL: [Self; 12] = [
        Self::Board,
        Self::Permissions,
        Self::Camera,
        Self::Page,
        Self::Focus,
        Self::Glare,
        Self::Flicker,
        Self::Switches,
        Self::Motors,
        Self::MotorDirection,
        Self::StylusContact,
        Self::StylusLift,
    ];

    /// The check has begun.
    pub(super) fn running(self, doing: &str) -> Check {
        self.check(Verdict::Running, doing.into(), None)
    }

    /// The check found nothing wrong.
    pub fn passed(self, found: impl Into<String>) -> Check {
        self.check(Verdict::Passed, found.into(), None)
    }

    /// The rig will work, but could work better.
    pub fn warning(self, found: impl Into<String>, fix: impl Into<String>) -> Check {
        self.check(Verdict::Warning, found.into(), Some(fix.into()))
    }

    /// The rig will not work until this is fixed.
    pub fn failed(self, found: impl Into<String>, fix: impl Into<String>) -> Check {
        self.check(Verdict::Failed, found.into(), Some(fix.into()))
    }

    /// The check could not be made.
    pub fn skipped(self, reason: impl Into<String>) -> Check {
        self.check(Verdict::Skipped, reason.into(), None)
    }

    fn check(self, verdict: Verdict, found: String, fix: Option<String>) -> Check {
        Check { name: self, verdict, found, fix }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Board => "Board",
            Self::Permissions => "Permissions",
            Self::Camera => "Camera",
            Self::Page => "Page",
            Self::Focus => "Focus",
            Self::Glare => "Glare",
            Self::Flicker => "Flicker",
            Self::Switches => "Switches",
            Self::Motors => "Motors",
            Self::MotorDirection => "Motor direction",
            Self::StylusContact => "Stylus contact",
            Self::StylusLift => "Stylus lift",
        })
    }
}

/// How a check came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It is under way. A result with the same name follows.
    Running,
    /// Nothing is wrong.
    Passed,
    /// The rig will work, but could work better.
    Warning,
    /// The rig will not work until this is fixed.
    Failed,
    /// It could not be made.
    Skipped,
}

/// One check.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What was checked.
    pub name: Subject,
    /// How it came out.
    pub verdict: Verdict,
    /// What was seen, what is being done, or why it was skipped.
    pub found: String,
    /// What to do about a warning or a failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}
