//! The token, and where the daemon last listened: all that is needed to make its link.

use std::fs;
use std::io;
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::link;

const VERSION: u32 = 1;
/// 128 bits cannot be guessed, and still make a small QR code.
const TOKEN_BYTES: usize = 16;
const OWNER_ONLY: u32 = 0o600;

/// The stored `access.json`.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Access {
    version: u32,
    pub token: String,
    pub listen: SocketAddr,
}

fn path_in(state_dir: &Path) -> PathBuf {
    state_dir.join("access.json")
}

impl Access {
    /// The stored access, or none before the first start.
    pub fn load(state_dir: &Path) -> anyhow::Result<Option<Self>> {
        let path = path_in(state_dir);
        let text = match fs::read_to_string(&path) {
            Ok(text) => text,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                bail!("{} is for its owner alone: run this with sudo", path.display())
            }
            Err(error) => return Err(error).with_context(|| format!("{} cannot be read", path.display())),
        };
        let damaged = || format!("{} is damaged; remove it, and the next start makes a new token", path.display());
        let access: Self = serde_json::from_str(text.trim_start_matches('\u{feff}')).with_context(damaged)?;
        ensure!(access.version <= VERSION, "{} is from a later release: upgrade Tubebot", path.display());
        let plain = access.token.bytes().all(|byte| byte.is_ascii_alphanumeric());
        ensure!(plain && access.token.len() >= TOKEN_BYTES, damaged());
        Ok(Some(access))
    }

    /// The access of a daemon at `listen`, with the stored token or else a new one.
    pub fn for_daemon(state_dir: &Path, listen: SocketAddr) -> anyhow::Result<Self> {
        if let Some(stored) = Self::load(state_dir)? {
            return Ok(Self { listen, ..stored });
        }
        let mut random = [0; TOKEN_BYTES];
        getrandom::fill(&mut random).map_err(|cause| anyhow::anyhow!("no token could be made: {cause}"))?;
        Ok(Self { version: VERSION, token: random.map(|byte| format!("{byte:02x}")).concat(), listen })
    }

    /// Stores it for the owner alone. An unchanged file is left as it is, so that a full disk does not matter.
    pub fn save(&self, state_dir: &Path) -> anyhow::Result<()> {
        let path = path_in(state_dir);
        let write = || {
            if Self::load(state_dir).ok().flatten().as_ref() != Some(self) {
                fs::create_dir_all(state_dir)?;
                rig::write_atomically(&path, &serde_json::to_vec(self)?)?;
            }
            fs::set_permissions(&path, fs::Permissions::from_mode(OWNER_ONLY))
        };
        write().with_context(|| format!("{} cannot be written", path.display()))
    }

    /// The server's address.
    pub fn url(&self) -> String {
        link::origin(self.listen)
    }

    /// The address with the token, which a browser keeps to itself because it follows the `#`.
    pub fn link(&self) -> String {
        format!("{}/#token={}", self.url(), self.token)
    }

    /// The link for a person, with its QR code if a phone can open it.
    pub fn invitation(&self) -> String {
        let link = self.link();
        if self.listen.ip().is_loopback() {
            return format!(
                "Open {link}\nOnly this computer can. To let a phone in, listen on 0.0.0.0:{}.",
                self.listen.port()
            );
        }
        format!(
            "{}\nScan this, or open {link}\nAnyone with the link can see the camera and move the rig.",
            link::qr_text(&link)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stored(text: &str) -> anyhow::Result<Option<Access>> {
        let folder = tempfile::tempdir().unwrap();
        fs::write(path_in(folder.path()), text).unwrap();
        Access::load(folder.path())
    }

    #[test]
    fn version_1_is_read() {
        let access = stored(r#"{"version":1,"token":"0123456789abcdef","listen":"127.0.0.1:8080"}"#);
        assert_eq!(access.unwrap().unwrap().link(), "http://127.0.0.1:8080/#token=0123456789abcdef");
    }

    #[test]
    fn a_blanked_token_lets_nobody_in() {
        let error = stored(r#"{"version":1,"token":"","listen":"127.0.0.1:8080"}"#).unwrap_err();
        assert!(error.to_string().contains("damaged"));
    }
}
