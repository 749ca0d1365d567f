//! Reading and changing the rig file. A change is checked before it is stored, and keeps the owner's comments.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use drivers::attached::{self, Attached};
use rig::RigConfig;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use toml::de::DeTable;
use ts_rs::TS;

use super::status::State;
use super::toml_changes::changed;
use super::{Daemon, Refusal};

const EXAMPLES: [(&str, &str); 4] = [
    ("28BYJ-48 motors", include_str!("../../../calibration/28byj48.toml")),
    ("NEMA 17 motors", include_str!("../../../calibration/nema17.toml")),
    ("Pen plotter", include_str!("../../../calibration/grbl.toml")),
    ("Servo plotter and webcam", include_str!("../../../calibration/servo-plotter.toml")),
];

/// The body of `PUT /api/settings`: a whole file, changes to the stored one, or changes to the one given.
#[derive(Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct SettingsEdit {
    #[ts(optional)]
    text: Option<String>,
    /// By dotted key. Null takes a key or a whole section out.
    #[serde(default)]
    #[ts(type = "Record<string, Setting>", optional)]
    changes: Option<BTreeMap<String, Value>>,
    /// That of the file which was edited. If another has been stored since, nothing is.
    #[ts(optional)]
    revision: Option<u32>,
}

/// The stored rig file.
#[derive(Serialize, TS)]
pub struct Settings {
    path: String,
    #[serde(flatten)]
    file: StoredText,
    #[ts(type = "Section | null")]
    values: Option<RigConfig>,
    error: Option<String>,
    /// Where the daemon listens until it is started again.
    listening: String,
    examples: Vec<Example>,
}

#[derive(Serialize, TS)]
pub struct StoredText {
    text: String,
    /// Changes with the text.
    revision: u32,
}

#[derive(Serialize, TS)]
pub struct Example {
    name: &'static str,
    text: &'static str,
    #[ts(type = "Section")]
    values: Option<RigConfig>,
}

/// What an edit would store.
#[derive(Serialize, TS)]
pub struct Draft {
    text: String,
    #[ts(type = "Section | null")]
    values: Option<RigConfig>,
    error: Option<String>,
    /// The setting at fault, and what is said of it.
    key: Option<String>,
    complaint: Option<String>,
    /// The file as it is stored now.
    from: StoredText,
}

/// What is plugged in.
#[derive(Serialize, TS)]
pub struct Devices {
    pi_cameras: Vec<String>,
    cameras: Vec<Device>,
    ports: Vec<Device>,
    phones: Vec<Phone>,
}

#[derive(Serialize, TS)]
pub struct Phone {
    name: String,
    serial: String,
}

#[derive(Serialize, TS)]
pub struct Device {
    name: String,
    path: String,
}

impl Daemon {
    /// The rig file, as text and as values.
    pub fn settings(&self) -> Settings {
        let text = text_of(&self.rig_path);
        let parsed = text.clone().and_then(|text| RigConfig::parse(text).map_err(|error| error.to_string()));
        Settings {
            path: self.rig_path.to_string_lossy().into(),
            file: StoredText::of(text.unwrap_or_default()),
            error: parsed.as_ref().err().cloned(),
            values: parsed.ok(),
            listening: self.listen.to_string(),
            examples: EXAMPLES.map(|(name, text)| Example { name, text, values: RigConfig::parse(text).ok() }).into(),
        }
    }

    /// Applies an edit and checks the result, but stores nothing.
    pub fn draft_settings(&self, edit: SettingsEdit) -> Result<Draft, Refusal> {
        let stored = text_of(&self.rig_path);
        let typed = edit.text.map(|text| RigConfig::text(text.as_bytes()).map_err(|error| error.to_string()));
        let text = typed.unwrap_or_else(|| stored.clone());
        let text = text.and_then(|text| changed(text, &edit.changes.unwrap_or_default())).map_err(Refusal::Invalid)?;
        let parsed = RigConfig::parse(&text);
        let fault = parsed.as_ref().err();
        Ok(Draft {
            error: fault.map(ToString::to_string),
            key: fault.and_then(|fault| fault.key.clone()),
            complaint: fault.map(|fault| fault.complaint.clone()),
            values: parsed.ok(),
            text,
            from: StoredText::of(stored.unwrap_or_default()),
        })
    }

    /// Stores an edit if the result is a good rig file, and starts to open the rig with it.
    pub fn edit_settings(self: &Arc<Self>, edit: SettingsEdit) -> Result<(), Refusal> {
        let (job, revision) = (self.begin("settings", State::Connecting)?, edit.revision);
        let Draft { text, values, error, from, .. } = self.draft_settings(edit)?;
        if revision.is_some_and(|revision| revision != from.revision) {
            return Err(Refusal::NotNow("the rig file has changed since it was read: read it again".into()));
        }
        error.map_or(Ok(()), |error| Err(Refusal::Invalid(error)))?;
        let folder = self.rig_path.parent().map_or(Ok(()), std::fs::create_dir_all);
        folder.and_then(|()| rig::write_atomically(&self.rig_path, text.as_bytes())).map_err(|cause| {
            Refusal::Failed(format!("{} cannot be written, so it is unchanged: {cause}", self.rig_path.display()))
        })?;
        if RigConfig::parse(from.text).ok() != values {
            self.change(|core| core.status.checks_stale = !core.status.checks.is_empty());
        }
        job.reconnect()
    }
}

impl StoredText {
    fn of(text: String) -> Self {
        Self { revision: crc32fast::hash(text.as_bytes()), text }
    }
}

pub fn devices() -> Devices {
    let listed = |found: Vec<Attached>| {
        found.into_iter().map(|one| Device { path: one.path.to_string_lossy().into(), name: one.name }).collect()
    };
    let dev = Path::new("/dev");
    Devices {
        pi_cameras: attached::pi_cameras(Path::new("/sys")),
        cameras: listed(attached::webcams(dev)),
        ports: listed(attached::serial_ports(dev)),
        phones: attached::android_devices(Path::new("/sys"))
            .into_iter()
            .map(|[name, serial]| Phone { name, serial })
            .collect(),
    }
}

/// The address in a rig file, even one with mistakes elsewhere: the page must be reachable to mend them.
pub fn listen_address(rig_path: &Path) -> Option<SocketAddr> {
    let text = text_of(rig_path).ok()?;
    if let Ok(config) = RigConfig::parse(&text) {
        return config.server.listen;
    }
    let (table, _mistakes) = DeTable::parse_recoverable(&text);
    table.get_ref().get("server")?.get_ref().get("listen")?.get_ref().as_str()?.parse().ok()
}

fn text_of(path: &Path) -> Result<String, String> {
    RigConfig::load_text(path).map_err(|error| format!("{}: {error}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_address_is_found_in_a_file_with_a_mistake() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "[camera]\nkind = rpicam\n[server]\nlisten = \"0.0.0.0:81\"\n").unwrap();
        assert_eq!(listen_address(file.path()), "0.0.0.0:81".parse().ok());
    }
}
