//! Accepting connections, of which only so many are kept.
//!
//! A newcomer is never turned away, because it may be carrying Stop. An old connection is closed to make room.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

const MOST_CONNECTIONS: usize = 96;
/// Past this many, connections that have shown no token make room first.
const MOST_STRANGERS: usize = 32;
/// For a request's head, and so also for an idle connection.
const HEAD_TIME: Duration = Duration::from_secs(20);
/// For a request's head, and for a response that its reader is slow to take.
const BUFFER_BYTES: usize = 64 * 1024;
/// Closing on unread input makes the sender lose the answer, so a refused upload is discarded for this long first.
const LINGER: Duration = Duration::from_secs(2);
const PAUSE_AFTER_ERROR: Duration = Duration::from_millis(20);

/// In every request's extensions. Set once its connection has shown the token.
#[derive(Clone, Default)]
pub struct Trust(Arc<AtomicBool>);

impl Trust {
    pub fn grant(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    fn is_granted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Serves `router` for ever.
pub async fn serve(listener: TcpListener, router: Router) {
    let mut open: Vec<(Trust, JoinHandle<()>)> = Vec::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            tokio::time::sleep(PAUSE_AFTER_ERROR).await;
            continue;
        };
        open.retain(|(_, task)| !task.is_finished());
        if open.len() >= MOST_CONNECTIONS {
            let crowded = open.iter().filter(|(trust, _)| !trust.is_granted()).count() > MOST_STRANGERS;
            let oldest = open.iter().position(|(trust, _)| trust.is_granted() != crowded).unwrap_or(0);
            open.remove(oldest).1.abort();
        }
        let trust = Trust::default();
        open.push((trust.clone(), tokio::spawn(converse(stream, router.clone(), trust))));
    }
}

async fn converse(mut stream: TcpStream, router: Router, trust: Trust) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request| {
        request.extensions_mut().insert(trust.clone());
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(BUFFER_BYTES);
    // An error is the client's going away or talking nonsense, and hyper has answered what it could.
    let _ = http.serve_connection(TokioIo::new(&mut stream), service).await;
    let mut unread = vec![0; BUFFER_BYTES];
    let _ =
        tokio::time::timeout(LINGER, async { while stream.read(&mut unread).await.is_ok_and(|count| count > 0) {} })
            .await;
}
