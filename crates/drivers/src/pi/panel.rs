//! The optional stop button, Solve button and status LED.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::JoinHandle;
use std::time::Duration;

use rig::{Machine, MachineError, PanelSettings, PinUse, Pins};

use super::pins::PiPins;

const POLL_PERIOD: Duration = Duration::from_millis(10);

/// The buttons and the LED. With none in the rig file it needs no GPIO, and does nothing.
pub struct Panel {
    settings: PanelSettings,
    pins: Option<Arc<dyn Pins>>,
    closing: Arc<AtomicBool>,
    watcher: Option<JoinHandle<()>>,
}

impl Panel {
    /// Turns the LED off, and from now on stops `machine` whenever the stop button is down.
    pub fn open(settings: &PanelSettings, machine: &Machine) -> Result<Self, MachineError> {
        let buttons = [settings.stop_pin, settings.solve_pin].into_iter().flatten().map(|pin| (pin, PinUse::Input));
        let uses: BTreeMap<_, _> =
            buttons.chain(settings.led_pin.map(|pin| (pin, PinUse::Output { safe_high: false }))).collect();
        let pins = if uses.is_empty() { None } else { Some(Arc::new(PiPins::open(&uses)?) as Arc<dyn Pins>) };
        let closing = Arc::new(AtomicBool::new(false));
        let watcher = pins.clone().zip(settings.stop_pin).map(|(pins, pin)| {
            let (machine, closing) = (machine.clone(), closing.clone());
            std::thread::spawn(move || {
                let mut was_down = false;
                while !closing.load(SeqCst) {
                    // Two readings in a row, because motor wires put spikes on a long lead.
                    let down = !pins.read(pin);
                    if down && was_down && !machine.is_stopped() {
                        machine.stop();
                    }
                    was_down = down;
                    std::thread::sleep(POLL_PERIOD);
                }
            })
        });
        Ok(Self { settings: settings.clone(), pins, closing, watcher })
    }

    /// Whether the Solve button is down at this moment.
    pub fn solve_pressed(&self) -> bool {
        self.pins.as_ref().zip(self.settings.solve_pin).is_some_and(|(pins, pin)| !pins.read(pin))
    }

    /// Lights the LED or puts it out.
    pub fn set_led(&self, lit: bool) {
        if let Some((pins, pin)) = self.pins.as_ref().zip(self.settings.led_pin) {
            pins.write(pin, lit);
        }
    }
}

impl Drop for Panel {
    fn drop(&mut self) {
        self.closing.store(true, SeqCst);
        let _ = self.watcher.take().map(JoinHandle::join);
    }
}
