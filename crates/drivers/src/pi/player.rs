//! Plays timed edges from a thread of its own, against absolute deadlines.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rig::{Clock, EdgePlayer, EdgeSource};

/// Sleeping costs more than this, so a step pulse is waited out awake.
const SHORTEST_SLEEP: Duration = Duration::from_micros(20);
/// Above ordinary programs, and below the kernel's interrupt threads at 50.
const REAL_TIME_PRIORITY: i32 = 20;

pub struct ThreadPlayer {
    clock: Arc<dyn Clock>,
    thread: OnceLock<JoinHandle<()>>,
}

impl ThreadPlayer {
    pub fn new(clock: Arc<dyn Clock>) -> Self {
        Self { clock, thread: OnceLock::new() }
    }
}

impl EdgePlayer for ThreadPlayer {
    fn attach(&self, source: Weak<dyn EdgeSource>) {
        let clock = self.clock.clone();
        self.thread.get_or_init(|| thread::spawn(move || play(&source, clock.as_ref())));
    }

    fn wake(&self) {
        if let Some(handle) = self.thread.get() {
            handle.thread().unpark();
        }
    }
}

impl Drop for ThreadPlayer {
    /// The source owns its player, so the thread now finds it gone.
    fn drop(&mut self) {
        self.wake();
    }
}

fn play(source: &Weak<dyn EdgeSource>, clock: &dyn Clock) {
    ask_for_real_time();
    // After a panic the thread is still needed, to lift the stylus for the stop that follows.
    let play_once = |source: Arc<dyn EdgeSource>| catch_unwind(AssertUnwindSafe(|| source.play(clock.now())));
    while let Some(next) = source.upgrade().map(play_once) {
        match next.ok().flatten().map(|due| due.saturating_sub(clock.now())) {
            None => thread::park(),
            Some(wait) if wait > SHORTEST_SLEEP => thread::park_timeout(wait),
            Some(_) => std::hint::spin_loop(),
        }
    }
}

/// Without the right to it, steps are less even while the processor is busy, but never early.
#[allow(unsafe_code)]
fn ask_for_real_time() {
    // SAFETY: the call only reads the plain struct that it is lent.
    unsafe {
        let mut priority: libc::sched_param = std::mem::zeroed();
        priority.sched_priority = REAL_TIME_PRIORITY;
        libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_FIFO, &priority);
    }
}
