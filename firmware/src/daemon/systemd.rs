//! Telling systemd that the daemon is up, and that it still answers.

use std::os::unix::net::UnixDatagram;
use std::sync::Arc;
use std::time::Duration;

use super::Daemon;

/// Whether systemd started this process, which then writes to the journal and not to its owner.
pub fn is_service() -> bool {
    std::env::var_os("NOTIFY_SOCKET").is_some()
}

/// Reports that the daemon is ready, then feeds the watchdog for as long as Stop would work.
pub async fn keep_alive(daemon: Arc<Daemon>) {
    notify("READY=1");
    let Some(limit) = std::env::var("WATCHDOG_USEC").ok().and_then(|text| text.parse().ok()) else { return };
    loop {
        tokio::time::sleep(Duration::from_micros(limit) / 3).await;
        // This needs what Stop needs: a free thread of the server, and the daemon's lock.
        daemon.status();
        notify("WATCHDOG=1");
    }
}

fn notify(message: &str) {
    let Some(path) = std::env::var_os("NOTIFY_SOCKET") else { return };
    let sent = UnixDatagram::unbound().and_then(|socket| {
        socket.set_nonblocking(true)?;
        socket.send_to(message.as_bytes(), path)
    });
    if let Err(cause) = sent {
        crate::output::note(&format!("tubebot: systemd could not be told {message}: {cause}"));
    }
}
