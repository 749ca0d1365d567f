//! The thread that owns the port and carries out one order at a time.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use geometry::{Bed, Point, Rect};
use rig::{Clock, StylusState, lock};

use super::link::{ANSWER_TIME, JOG_CANCEL, Link, NEVER, QUICK_QUERY_PERIOD, Status, Trouble};
use super::reply::State;
use super::settings::Settings;
use super::{Desk, Heights, Order, Shared};

/// Grbl's manual asks for no more than 5 to 10 status queries a second.
const QUERY_PERIOD: Duration = Duration::from_millis(100);
/// How often an idle plotter is asked whether it is still there.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// Grbl bounds homing itself, but at its default 500 mm/min a large plotter takes this long.
const LONGEST_HOMING: Duration = Duration::from_secs(240);
/// Added to twice the time that a move should take.
const MOVE_ALLOWANCE: Duration = Duration::from_secs(10);
/// A plotter may report Idle for a moment between accepting a jog and starting it.
const START_ALLOWANCE: Duration = Duration::from_millis(500);
/// Over half a step of the coarsest plotter.
const ARRIVED_MM: f64 = 0.15;
const BLIND_JOG_MM_PER_MINUTE: f64 = 600.0;
/// More than any plotter can do: the planner cuts it down to the axes' own rates.
const FULL_SPEED_MM_PER_MINUTE: f64 = 100_000.0;

pub struct Worker {
    pub shared: Arc<Shared>,
    pub clock: Arc<dyn Clock>,
    pub port: PathBuf,
    pub baud: u32,
    pub heights: Option<Heights>,
    pub link: Option<Link>,
    /// The machine coordinates of the bed's origin, once homed.
    pub origin: Point<Bed>,
}

impl Worker {
    pub fn run(mut self) {
        while let Some(order) = self.next_order() {
            // The thread must outlive a panic of its own, because nobody else can lift the stylus.
            let done = catch_unwind(AssertUnwindSafe(|| self.obey(order)))
                .unwrap_or_else(|_| Err(Trouble::Fault("was stopped by a fault in this program".into())));
            if let Err(trouble) = done {
                self.recover(order, trouble);
            }
            self.desk().in_hand = None;
        }
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        lock(&self.shared.desk)
    }

    fn next_order(&self) -> Option<Order> {
        let idle = |desk: &mut Desk| desk.orders.is_empty() && !desk.closing;
        let waited = self.shared.news.wait_timeout_while(self.desk(), HEARTBEAT, idle);
        let (mut desk, _) = waited.unwrap_or_else(|poisoned| poisoned.into_inner());
        let order = desk.orders.pop_front().or((!desk.closing).then_some(Order::Listen))?;
        (desk.in_hand, desk.halting, desk.stopping) = (Some(order), false, false);
        Some(order)
    }

    fn obey(&mut self, order: Order) -> Result<(), Trouble> {
        match order {
            Order::Listen if self.link.is_none() => Ok(()),
            Order::Listen => self.link()?.status(NEVER).map(drop),
            Order::Home => self.home(),
            Order::Move(target) => self.travel(target),
            Order::Jog(offset) => self.jog(offset),
            Order::Press(hold) => self.press(hold),
            Order::Lift => self.lift(),
        }
    }

    /// Brings the plotter to rest with its queues empty. A hold freezes Z too, so the stylus is lifted afterwards.
    fn recover(&mut self, order: Order, trouble: Trouble) {
        self.desk().stylus = StylusState::Unknown;
        if matches!(trouble, Trouble::Gone(_)) {
            self.link = None;
        }
        let settled = match &mut self.link {
            None => Ok(()),
            // Homing ignores a hold.
            Some(link) if order == Order::Home => link.reset(),
            Some(link) => link.brake().and_then(|()| link.reset()),
        };
        let lifted = settled.and_then(|()| if self.link.is_some() { self.lift() } else { Ok(()) });
        if lifted.is_err() {
            self.link = None;
        }
        let mut desk = self.desk();
        desk.track.forget();
        for trouble in lifted.err().into_iter().chain([trouble]) {
            if let Trouble::Fault(cause) | Trouble::Gone(cause) = trouble {
                desk.fault = Some(cause);
                desk.orders.clear();
            }
        }
    }

    /// The link, opened again if it was lost.
    fn link(&mut self) -> Result<&mut Link, Trouble> {
        let link = match self.link.take() {
            Some(link) => link,
            None => {
                let (link, settings) = connect(&self.port, self.baud, self.heights)?;
                self.desk().settings = settings;
                link
            }
        };
        Ok(self.link.insert(link))
    }

    /// Runs lines, unless a stop comes first or meanwhile.
    fn run_lines(&mut self, lines: &[&str], patience: Duration) -> Result<(), Trouble> {
        let shared = self.shared.clone();
        let link = self.link()?;
        let interrupt = || {
            let desk = lock(&shared.desk);
            desk.stopping || (desk.halting && desk.in_hand == Some(Order::Home))
        };
        if interrupt() { Err(Trouble::Interrupted) } else { link.run(lines, patience, &interrupt) }
    }

    fn home(&mut self) -> Result<(), Trouble> {
        self.desk().track.forget();
        self.run_lines(&["$H"], LONGEST_HOMING)?;
        // Grbl answers a query from before or during homing only at its end, so the first report may be that one.
        let link = self.link()?;
        link.listen(QUICK_QUERY_PERIOD, NEVER)?;
        let Status { position: [x, y, _], .. } = link.status(NEVER)?;
        let (settings, now) = (self.desk().settings, self.clock.now());
        self.origin = Point::new(x, y) - settings.home();
        self.desk().track.homed(settings.home(), settings.pull_off_heading(), now);
        Ok(())
    }

    /// Travel is by jogs, which can be cancelled without a reset and which soft limits refuse without an alarm.
    fn travel(&mut self, target: Point<Bed>) -> Result<(), Trouble> {
        let desk = self.desk();
        let reach = Rect { min: Point::default(), max: desk.settings.span }.grown(0.75 * desk.settings.margin_mm);
        let (from, to, settings) = (desk.track.motors(), reach.clamp(desk.track.aim(target)), desk.settings);
        drop(desk);
        if from.distance(to) < 0.001 {
            return Ok(());
        }
        let (machine, began) = (self.origin + to, self.clock.now());
        self.desk().track.set_off(to, settings.pace(to - from), began);
        let line = format!("$J=G21G90G53X{:.3}Y{:.3}F{FULL_SPEED_MM_PER_MINUTE}", machine.x, machine.y);
        self.run_lines(&[&line], ANSWER_TIME)?;
        self.follow_jog(self.origin + from, machine, settings.pace(to - from).mm_per_second)
    }

    fn jog(&mut self, offset: Point<Bed>) -> Result<(), Trouble> {
        let Status { state, position: [x, y, _] } = self.link()?.status(NEVER)?;
        if state == State::Alarm {
            self.run_lines(&["$X"], ANSWER_TIME)?;
        }
        self.desk().track.forget();
        let line = format!("$J=G21G91X{:.3}Y{:.3}F{BLIND_JOG_MM_PER_MINUTE}", offset.x, offset.y);
        self.run_lines(&[&line], ANSWER_TIME)?;
        self.follow_jog(Point::new(x, y), Point::new(x, y) + offset, BLIND_JOG_MM_PER_MINUTE / 60.0)
    }

    /// Watches a jog between machine coordinates to its end, and cancels it for a halt or a new order.
    fn follow_jog(&mut self, mut at: Point<Bed>, target: Point<Bed>, mm_per_second: f64) -> Result<(), Trouble> {
        let (shared, began) = (self.shared.clone(), self.clock.now());
        let time_to_go = |at: Point<Bed>| Duration::from_secs_f64(at.distance(target) / mm_per_second);
        let deadline = began + 2 * time_to_go(at).max(self.desk().settings.travel_time(target - at)) + MOVE_ALLOWANCE;
        let stopping = || lock(&shared.desk).stopping;
        let unwanted = || {
            let desk = lock(&shared.desk);
            desk.stopping || desk.halting || !desk.orders.is_empty()
        };
        let mut cancelled = false;
        loop {
            // Asking just as it should arrive saves most of a query period on every move.
            let pause = if cancelled { Duration::ZERO } else { time_to_go(at) + QUICK_QUERY_PERIOD / 4 };
            let link = self.link()?;
            link.listen(pause.clamp(QUICK_QUERY_PERIOD, QUERY_PERIOD), if cancelled { &stopping } else { &unwanted })?;
            if stopping() {
                return Err(Trouble::Interrupted);
            } else if unwanted() {
                link.send_byte(JOG_CANCEL)?;
                cancelled = true;
            }
            let asked = self.clock.now();
            let Status { state, position: [x, y, _] } = self.link()?.status(&stopping)?;
            at = Point::new(x, y);
            let ended = state == State::Idle && (cancelled || at.distance(target) < ARRIVED_MM);
            self.desk().track.observe(at - self.origin, ended, asked);
            match state {
                _ if ended => return Ok(()),
                State::Idle if asked < began + START_ALLOWANCE => {}
                State::Moving if asked < deadline => {}
                _ => {
                    return Err(Trouble::Fault(
                        "did not finish a move: check its hold and door switches, then home again".into(),
                    ));
                }
            }
        }
    }

    /// A tap goes out whole, so the plotter finishes it even if this program is killed.
    fn press(&mut self, hold: Option<Duration>) -> Result<(), Trouble> {
        let Some(Heights { up_mm, down_mm }) = self.heights else { return Ok(()) };
        let (down, up) = (format!("G21G90G53G0Z{down_mm:.3}"), format!("G53G0Z{up_mm:.3}"));
        // A dwell is answered only once all motion before it is over.
        match hold {
            Some(hold) => {
                self.run_lines(&[&down, &format!("G4P{:.3}", hold.as_secs_f64()), &up, "G4P0"], hold + MOVE_ALLOWANCE)?
            }
            None => self.run_lines(&[&down, "G4P0"], MOVE_ALLOWANCE)?,
        }
        self.desk().stylus = if hold.is_some() { StylusState::Up } else { StylusState::Down };
        Ok(())
    }

    /// Only ever moves up: a plotter that has not homed calls its height zero wherever it is. No stop cuts this short.
    fn lift(&mut self) -> Result<(), Trouble> {
        let Some(Heights { up_mm, .. }) = self.heights else { return Ok(()) };
        let deadline = self.clock.now() + MOVE_ALLOWANCE;
        // Homing that was cut short leaves Z at its pull-off, and X and Y at numbers that soft limits may refuse.
        let pull_off = -self.desk().settings.margin_mm;
        let height = |state| if state == State::Alarm && up_mm <= 0.0 { up_mm.min(pull_off) } else { up_mm };
        let is_up = |status: Status| status.position[2] > height(status.state) - ARRIVED_MM;
        let mut status = self.link()?.status(NEVER)?;
        if !is_up(status) {
            let link = self.link()?;
            if status.state == State::Alarm {
                link.run(&["$X"], ANSWER_TIME, NEVER)?;
            }
            link.run(&[&format!("$J=G21G90G53Z{up_mm:.3}F{FULL_SPEED_MM_PER_MINUTE}")], ANSWER_TIME, NEVER)?;
        }
        while !is_up(status) || status.state == State::Moving {
            if self.clock.now() > deadline {
                return Err(Trouble::Fault("did not lift the stylus: lift it by hand, and check the Z motor".into()));
            }
            let link = self.link()?;
            link.listen(QUICK_QUERY_PERIOD, NEVER)?;
            status = link.status(NEVER)?;
        }
        self.desk().stylus = StylusState::Up;
        Ok(())
    }
}

pub fn connect(port: &std::path::Path, baud: u32, heights: Option<Heights>) -> Result<(Link, Settings), Trouble> {
    let mut link = Link::open(port, baud)?;
    let settings = Settings::new(&link.settings()?, heights).map_err(Trouble::Gone)?;
    link.report_unit_mm = settings.report_unit_mm;
    Ok((link, settings))
}
