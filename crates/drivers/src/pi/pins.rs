//! Plain inputs and outputs.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rig::{MachineError, PinUse, Pins, lock};
use rppal::gpio::{Error, Gpio, InputPin, OutputPin};

use super::claim::Claim;

#[derive(Default)]
pub struct PiPins {
    /// Each with its safe level.
    outputs: BTreeMap<u8, (Mutex<OutputPin>, bool)>,
    inputs: BTreeMap<u8, InputPin>,
    /// Last, so that the pins are let go first.
    claims: Vec<Claim>,
}

impl PiPins {
    pub fn open(uses: &BTreeMap<u8, PinUse>) -> Result<Self, MachineError> {
        let header = Gpio::new().map_err(explain)?;
        let mut pins = Self::default();
        pins.claims = uses.keys().map(|&pin| Claim::take(pin)).collect::<Result<_, _>>()?;
        for (&number, &usage) in uses {
            let pin = header.get(number).map_err(explain)?;
            if let PinUse::Output { safe_high } = usage {
                let mut output = if safe_high { pin.into_output_high() } else { pin.into_output_low() };
                // Left as an input, a driver's enable line could drift to "on".
                output.set_reset_on_drop(false);
                pins.outputs.insert(number, (Mutex::new(output), safe_high));
            } else {
                pins.inputs.insert(number, pin.into_input_pullup());
            }
        }
        Ok(pins)
    }
}

impl Pins for PiPins {
    fn write(&self, pin: u8, high: bool) {
        if let Some((output, _)) = self.outputs.get(&pin) {
            lock(output).write(high.into());
        }
    }

    fn read(&self, pin: u8) -> bool {
        self.inputs.get(&pin).is_none_or(InputPin::is_high)
    }
}

impl Drop for PiPins {
    fn drop(&mut self) {
        self.outputs.iter().for_each(|(&pin, &(_, safe_high))| self.write(pin, safe_high));
    }
}

fn explain(error: Error) -> MachineError {
    MachineError::Unavailable(match error {
        Error::UnknownModel => "this rig needs the GPIO pins of a Raspberry Pi, and this computer is not one; \
                                `tubebot demo` and `tubebot serve --sim` need no hardware"
            .into(),
        Error::PermissionDenied(path) => {
            format!("GPIO may not be used ({path}): add this user to the group gpio, and log in again")
        }
        error => format!("GPIO cannot be used: {error}"),
    })
}
