//! A Grbl 1.1 or grblHAL plotter as a gantry, and its Z axis as a stylus.
//!
//! Callers leave orders on a desk and never wait; one thread talks to the plotter.

mod link;
mod reply;
mod settings;
mod track;
mod worker;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::Duration;

use geometry::{Bed, Point, Rect};
use rig::{Clock, Gantry, MachineError, Motion, Stylus, StylusState, lock};

use self::link::Trouble;
use self::settings::Settings;
use self::track::Track;
use self::worker::Worker;

/// The stylus's two heights, in machine coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Heights {
    pub up_mm: f64,
    pub down_mm: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    Home,
    Move(Point<Bed>),
    Jog(Point<Bed>),
    Press(Option<Duration>),
    Lift,
    /// What the worker does when there is no order: check that the plotter is there and content.
    Listen,
}

impl Order {
    fn moves_gantry(&self) -> bool {
        matches!(self, Self::Home | Self::Move(_) | Self::Jog(_))
    }

    fn moves_stylus(&self) -> bool {
        matches!(self, Self::Press(_) | Self::Lift)
    }
}

struct Desk {
    orders: VecDeque<Order>,
    in_hand: Option<Order>,
    /// These two apply to the order in hand.
    halting: bool,
    stopping: bool,
    closing: bool,
    settings: Settings,
    track: Track,
    stylus: StylusState,
    fault: Option<String>,
}

impl Desk {
    fn unfinished(&self) -> impl Iterator<Item = &Order> {
        self.in_hand.iter().chain(&self.orders)
    }

    fn take_fault(&mut self) -> Result<(), MachineError> {
        self.fault.take().map_or(Ok(()), |cause| Err(MachineError::Plotter(cause)))
    }
}

struct Shared {
    desk: Mutex<Desk>,
    news: Condvar,
}

pub struct Plotter {
    shared: Arc<Shared>,
    clock: Arc<dyn Clock>,
    worker: Option<JoinHandle<()>>,
}

impl Plotter {
    /// Connects and reads the plotter's settings. The port's own lock keeps other programs off it.
    pub fn open(port: &Path, baud: u32, heights: Option<Heights>, clock: Arc<dyn Clock>) -> Result<Self, MachineError> {
        let (link, settings) = worker::connect(port, baud, heights).map_err(|trouble| match trouble {
            Trouble::Fault(cause) | Trouble::Gone(cause) => MachineError::Plotter(cause),
            Trouble::Interrupted => MachineError::Stopped,
        })?;
        let desk = Mutex::new(Desk {
            orders: VecDeque::new(),
            in_hand: None,
            halting: false,
            stopping: false,
            closing: false,
            settings,
            track: Track::default(),
            stylus: StylusState::Unknown,
            fault: None,
        });
        let shared = Arc::new(Shared { desk, news: Condvar::new() });
        let (port, link, origin) = (port.into(), Some(link), Point::default());
        let worker = Worker { shared: shared.clone(), clock: clock.clone(), port, baud, heights, link, origin };
        Ok(Self { shared, clock, worker: Some(std::thread::spawn(|| worker.run())) })
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        lock(&self.shared.desk)
    }

    fn order(&self, order: Order) -> Result<(), MachineError> {
        let mut desk = self.desk();
        // A fault that nobody has seen yet has cost the position that this order counts on.
        desk.take_fault()?;
        let under_way = desk.in_hand == Some(order) && desk.orders.is_empty() && !desk.halting && !desk.stopping;
        if !(under_way && matches!(order, Order::Move(_))) {
            desk.orders.retain(|waiting| !(order.moves_gantry() && waiting.moves_gantry()));
            desk.orders.push_back(order);
            self.shared.news.notify_one();
        }
        Ok(())
    }
}

impl Drop for Plotter {
    fn drop(&mut self) {
        Gantry::stop(self);
        self.desk().closing = true;
        self.shared.news.notify_one();
        let _ = self.worker.take().map(JoinHandle::join);
    }
}

impl Gantry for Plotter {
    fn limits(&self) -> Rect<Bed> {
        Rect { min: Point::default(), max: self.desk().settings.span }
    }

    fn start_homing(&self) -> Result<(), MachineError> {
        self.order(Order::Home)
    }

    fn start_move(&self, target: Point<Bed>) -> Result<(), MachineError> {
        self.order(Order::Move(target))
    }

    fn start_jog(&self, offset: Point<Bed>) -> Result<(), MachineError> {
        self.order(Order::Jog(offset))
    }

    fn poll(&self) -> Result<Motion, MachineError> {
        let mut desk = self.desk();
        desk.take_fault()?;
        let position = desk.track.at(self.clock.now()).unwrap_or(desk.track.carriage());
        let moving = desk.unfinished().any(Order::moves_gantry);
        Ok(Motion { position, moving })
    }

    fn halt(&self) {
        let mut desk = self.desk();
        desk.orders.retain(Order::moves_stylus);
        desk.halting = true;
    }

    fn position_at(&self, moment: Duration) -> Option<Point<Bed>> {
        self.desk().track.at(moment)
    }

    fn travel_time(&self, from: Point<Bed>, to: Point<Bed>) -> Duration {
        self.desk().settings.travel_time(to - from)
    }

    fn set_backlash(&self, mm: [f64; 2]) {
        self.desk().track.set_backlash(mm);
    }

    /// Grbl releases idle motors itself, after the time in its `$1`.
    fn release(&self) {}

    fn stop(&self) {
        let mut desk = self.desk();
        desk.orders.retain(|order| *order == Order::Lift);
        desk.stopping = true;
    }
}

impl Stylus for Plotter {
    fn start_press(&self, hold: Option<Duration>) -> Result<(), MachineError> {
        self.order(Order::Press(hold))
    }

    fn start_lift(&self) -> Result<(), MachineError> {
        if Stylus::poll(self)? == StylusState::Up { Ok(()) } else { self.order(Order::Lift) }
    }

    fn poll(&self) -> Result<StylusState, MachineError> {
        let mut desk = self.desk();
        desk.take_fault()?;
        Ok(if desk.unfinished().any(Order::moves_stylus) { StylusState::Moving } else { desk.stylus })
    }

    fn release(&self) {
        let mut desk = self.desk();
        if desk.stylus != StylusState::Up || desk.unfinished().any(Order::moves_stylus) {
            desk.orders.retain(Order::moves_gantry);
            desk.orders.push_back(Order::Lift);
            self.shared.news.notify_one();
        }
    }
}
