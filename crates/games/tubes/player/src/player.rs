//! Tubes as the engine's [`Game`].

use std::time::Duration;

use engine::{Context, Ending, Game, Judgement, Look, RESTART, Reading, Report, Step};
use geometry::{Glass, Point, Rect};
use puzzle::Rule;
use serde_json::{Map, Value, json};

use crate::boards::may_be_won;
use crate::layout::TubeLayout;
use crate::level::Level;
use crate::overlay::{Overlay, overlay_tubes};
use crate::reread::{Reread, begin, finding};
use crate::scan::{Doubt, Scan, Scanned};
use crate::tracker::{Ways, announce};

/// How long a board that is smaller than the last level's, and of another kind, must stay before it is played.
const ODD_BOARD_SETTLES: Duration = Duration::from_secs(4);
/// Only a game's first level has so few tubes, and an advert's sweets make no more than the second number in doubt.
const FEW_TUBES: (usize, usize) = (3, 5);

/// Plays any tube game, and learns its ways from level to level.
#[derive(Debug, Default)]
pub struct TubePlayer {
    rule: Option<Rule>,
    ways: Ways,
    level: Option<Level>,
    scan: Scan,
    reread: Reread,
    /// Whether the last reading found the board of `level`, and whether the owner has been shown the scan's doubt.
    is_in_view: bool,
    has_shown_doubt: bool,
    /// Since when a board unlike the last level's has been in view.
    odd_since: Option<Duration>,
}

impl TubePlayer {
    /// With no `rule`, the picture suggests one and the pours correct it.
    pub fn new(rule: Option<Rule>) -> Self {
        Self { rule, ..Self::default() }
    }

    fn read_first(&mut self, look: &Look, report: &mut Report) -> Result<Reading, Scanned> {
        let down = if look.is_upright() { Some(Point::new(0.0, 1.0)) } else { self.ways.down };
        let found = match self.scan.read(look, None, down) {
            Scanned::Found(found) if found.reading.board.is_sorted() => return Ok(Reading::Finished),
            Scanned::Found(found) => found,
            refusal => return Err(refusal),
        };
        // Meanwhile a taught button has its turn.
        if self.is_odd(&found.reading, FEW_TUBES.0)
            && look.time() < *self.odd_since.get_or_insert(look.time()) + ODD_BOARD_SETTLES
        {
            return Ok(Reading::Absent);
        }
        self.ways.last_size = Some(size(&found.reading));
        self.ways.habits.begin(self.rule.unwrap_or(found.reading.board.rule), self.rule.is_some());
        report.keep_frame(finding(&found));
        self.level = Some(begin(&found, look, &self.ways, 0, report));
        Ok(Reading::Position)
    }

    /// Whether a board is no likely sequel to the last level. Parts of a win screen or an advert can pass for one.
    fn is_odd(&self, reading: &reader::Reading, few_tubes: usize) -> bool {
        let [tubes, capacity] = size(reading);
        self.ways.last_size.is_some_and(|last| tubes < last[0] && (capacity != last[1] || tubes <= few_tubes))
    }

    /// Whether a doubtful board stands nowhere near the known one, as an advert's sweets do.
    fn is_elsewhere(&self, doubt: &Doubt, look: &Look) -> bool {
        let Some(known) = self.level.as_ref().map(|level| &level.tracker.layout.places) else {
            return self.is_odd(&doubt.best, FEW_TUBES.1);
        };
        let places = TubeLayout::new(&doubt.best.tubes, look).places;
        let in_place = places.iter().filter(|place| known.iter().any(|old| old.overlaps(place))).count();
        places.len() != known.len() && 2 * in_place < known.len()
    }
}

fn size(reading: &reader::Reading) -> [usize; 2] {
    [reading.tubes.len(), reading.board.tubes[0].capacity]
}

impl Game for TubePlayer {
    fn name(&self) -> &'static str {
        "tubes"
    }

    fn move_name(&self) -> &'static str {
        "pour"
    }

    fn begin_level(&mut self) {
        *self = Self { rule: self.rule, ways: std::mem::take(&mut self.ways), ..Self::default() };
    }

    fn read(&mut self, look: &Look, report: &mut Report) -> Reading {
        let result = match &mut self.level {
            Some(level) => self.reread.read((level, &mut self.ways), &mut self.scan, look, report),
            None => self.read_first(look, report),
        };
        self.is_in_view = matches!(result, Ok(Reading::Position));
        self.has_shown_doubt &= self.scan.shown.is_some();
        match result {
            Ok(reading) => reading,
            Err(Scanned::Again) => Reading::Again,
            Err(Scanned::Doubt(doubt)) if !self.is_elsewhere(&doubt, look) => {
                if !std::mem::replace(&mut self.has_shown_doubt, true) {
                    announce(&doubt.best.puzzle(), doubt.best.colours.iter(), report);
                }
                let doubtful = doubt.cells.iter().map(|cell| [cell.tube + 1, cell.level + 1]).collect();
                Reading::Unsure { reason: doubt.why, doubtful }
            }
            Err(_) => Reading::Absent,
        }
    }

    fn next_step(&mut self, context: &Context, report: &mut Report) -> Step {
        self.level.as_mut().map_or(Step::Read, |level| level.next_step(&self.ways, context, report))
    }

    fn touched(&mut self, now: Duration, report: &mut Report) {
        self.level.iter_mut().for_each(|level| level.touched(&self.ways, now, report));
    }

    fn judge(&mut self, look: &Look, report: &mut Report) -> Judgement {
        let judgement = self.level.as_mut().map_or(Judgement::Gone, |level| level.judge(&mut self.ways, look, report));
        self.is_in_view = judgement != Judgement::Gone;
        judgement
    }

    fn moves(&self) -> usize {
        self.level.as_ref().map_or(0, |level| level.pours)
    }

    fn wants_look_at(&self) -> Option<Duration> {
        self.level.as_ref()?.wants_look_at(&self.ways)
    }

    fn board_area(&self) -> Option<Rect<Glass>> {
        self.level.as_ref()?.tracker.layout.area()
    }

    fn down(&self) -> Option<Point<Glass>> {
        Some(self.level.as_ref()?.tracker.layout.down())
    }

    fn pressed(&mut self, button: &str) {
        self.odd_since = None;
        if let Some(level) = self.level.as_mut().filter(|_| button == RESTART) {
            level.planner.note_restart(&mut level.tracker.memory);
            level.wants_reader = true;
        }
    }

    fn interrupted(&mut self) {
        for level in self.level.iter_mut() {
            level.tracker.doubt_selection();
            level.forget_aim();
        }
    }

    fn next_button_appeared(&mut self, report: &mut Report) -> Option<Ending> {
        let level = self.level.as_mut()?;
        let is_ours =
            level.tracker.awaited_win().is_some() || (!level.is_freshly_read && may_be_won(level.tracker.board()));
        is_ours.then(|| level.win(&mut self.ways, report))
    }

    fn absence(&self) -> &'static str {
        match &self.level {
            Some(level) if level.tracker.awaited_win().is_some() => {
                "could not tell whether the level was won: the board went at the last tap, behind a win screen or an advert"
            }
            Some(_) => "no board is in view: an advert may be covering the game, or the level may be finished",
            None => "no board is in view: an advert or another screen may be covering the game",
        }
    }

    fn hear(&mut self, message: &Value) {
        serde_json::from_value(message.clone()).into_iter().for_each(|correction| self.scan.correct(correction));
    }

    fn overlay(&self, _: &Look) -> Value {
        let pours = self.moves();
        json!(match (&self.scan.shown, &self.level) {
            (Some(Doubt { best, .. }), _) if self.has_shown_doubt => {
                Overlay { tubes: overlay_tubes(&best.board, &best.colours, &best.tubes), pours, ..Overlay::default() }
            }
            (_, Some(Level { tracker, planner, .. })) if self.is_in_view => Overlay {
                tubes: overlay_tubes(tracker.board(), &tracker.memory.colours, &tracker.layout.shapes),
                next: planner.pours.front().map(|pour| [pour.from + 1, pour.to + 1]),
                pours,
                pours_left: planner.pours.len(),
            },
            _ => Overlay { pours, ..Overlay::default() },
        })
    }

    fn summary(&self) -> Map<String, Value> {
        Map::from_iter([("pours".into(), self.moves().into())])
    }

    fn save(&self) -> Value {
        json!({"rule": self.rule, "ways": self.ways})
    }

    fn restore(&mut self, saved: &Value) {
        self.rule = serde_json::from_value(saved["rule"].clone()).unwrap_or_default();
        self.ways = serde_json::from_value(saved["ways"].clone()).unwrap_or_default();
    }
}
