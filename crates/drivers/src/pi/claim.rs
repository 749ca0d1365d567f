//! A lock for each pin, since rppal lets any number of processes drive the same one.

use std::fs::{File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rig::MachineError;

/// The stepping thread of a rig that was closed a moment ago may not yet have let go.
const RETRIES: u32 = 10;
const RETRY_PAUSE: Duration = Duration::from_millis(20);

/// Held until it is dropped or the process ends, however it ends.
pub struct Claim {
    _locked: File,
}

impl Claim {
    pub fn take(pin: u8) -> Result<Self, MachineError> {
        let shared = PathBuf::from("/run/lock");
        Self::take_in(&if shared.is_dir() { shared } else { std::env::temp_dir() }, pin)
    }

    fn take_in(folder: &Path, pin: u8) -> Result<Self, MachineError> {
        let path = folder.join(format!("tubebot-gpio{pin}.lock"));
        let unusable =
            |error| MachineError::Unavailable(format!("the lock {} cannot be taken: {error}", path.display()));
        // Reading is enough to lock, so it does not matter which user made the file.
        let file = File::open(&path).or_else(|_| create(&path)).or_else(|error| File::open(&path).or(Err(error)));
        let file = file.map_err(unusable)?;
        let mut locked = file.try_lock();
        for _ in 0..RETRIES {
            locked = locked.or_else(|_| {
                std::thread::sleep(RETRY_PAUSE);
                file.try_lock()
            });
        }
        match locked {
            Ok(()) => Ok(Self { _locked: file }),
            Err(TryLockError::Error(error)) => Err(unusable(error)),
            Err(TryLockError::WouldBlock) => Err(MachineError::Unavailable(format!(
                "GPIO {pin} is in use by another Tubebot: end it, or `sudo systemctl stop tubebot`"
            ))),
        }
    }
}

fn create(path: &Path) -> io::Result<File> {
    let file = File::create_new(path)?;
    file.set_permissions(Permissions::from_mode(0o644))?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pin_has_one_owner_and_other_pins_stay_free() {
        let folder = tempfile::tempdir().unwrap();
        let _first = Claim::take_in(folder.path(), 17).unwrap();
        assert!(Claim::take_in(folder.path(), 17).err().unwrap().to_string().contains("GPIO 17 is in use"));
        assert!(Claim::take_in(folder.path(), 27).is_ok());
    }
}
