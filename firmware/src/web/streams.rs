//! Answers that take their time: events, the camera, and a run's download.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde_json::json;

use super::reply::{Problem, Reply};
use crate::daemon::feed::Shot;
use crate::daemon::{Daemon, runs};

/// The longest silence on the event stream, so that both ends notice a dead connection.
const HEARTBEAT: Duration = Duration::from_secs(5);
/// Longer than a camera takes to start, or to say that it cannot.
const FRAME_WAIT: Duration = Duration::from_secs(10);

/// Server-sent events: the status at once and after each change, and everything that happens.
pub fn events(daemon: Arc<Daemon>) -> Response {
    let (mut changes, events) = daemon.subscribe();
    changes.mark_changed();
    let lines = stream::unfold((daemon, changes, events), |(daemon, mut changes, mut events)| async move {
        let line = tokio::select! {
            biased;
            event = events.recv() => event.map_or(": events were missed\n\n".into(), |event| format!("data: {event}\n\n")),
            _ = changes.changed() => {
                let mut status = daemon.status();
                status["event"] = json!("status");
                format!("data: {status}\n\n")
            }
            () = tokio::time::sleep(HEARTBEAT) => ":\n\n".into(),
        };
        Some((Ok::<_, Infallible>(line), (daemon, changes, events)))
    });
    ([(header::CONTENT_TYPE, "text/event-stream")], Body::from_stream(lines)).into_response()
}

async fn shot_after(daemon: &Daemon, seen: u64) -> Result<Shot, Problem> {
    let shot = tokio::time::timeout(FRAME_WAIT, daemon.feed.after(seen)).await;
    shot.unwrap_or_else(|_| Err("the camera sends no pictures".into()))
        .map_err(|why| Problem::new(StatusCode::SERVICE_UNAVAILABLE, why))
}

/// One live frame, other than the one that `after=N` in the query names.
pub async fn still(daemon: &Daemon, query: &str) -> Reply {
    let seen = query.split('&').find_map(|pair| pair.strip_prefix("after=")?.parse().ok());
    let shot = shot_after(daemon, seen.unwrap_or(0)).await?;
    Ok(([("content-type", "image/jpeg"), ("frame-number", &shot.number.to_string())], shot.jpeg).into_response())
}

/// Motion JPEG, until the camera fails. A viewer that does not read is simply not asked for more.
pub async fn video(daemon: Arc<Daemon>) -> Reply {
    shot_after(&daemon, 0).await?;
    let parts = stream::unfold((daemon, 0), |(daemon, seen)| async move {
        let Shot { number, jpeg, .. } = shot_after(&daemon, seen).await.ok()?;
        let head = format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
        Some((stream::iter([head.into(), jpeg, Bytes::from_static(b"\r\n")]), (daemon, number)))
    });
    let body = Body::from_stream(parts.flatten().map(Ok::<_, Infallible>));
    Ok(([(header::CONTENT_TYPE, "multipart/x-mixed-replace; boundary=frame")], body).into_response())
}

/// A run's files as a tar archive.
pub fn archive(id: String, files: Vec<std::path::PathBuf>) -> Response {
    let name = format!("attachment; filename=\"tubebot-run-{id}.tar\"");
    let members = stream::iter(files).then(move |file| {
        let id = id.clone();
        async move { tokio::task::spawn_blocking(move || runs::tar_member(&id, &file)).await? }
    });
    let body = Body::from_stream(members.chain(stream::iter([Ok(runs::TAR_END.to_vec())])));
    ([(header::CONTENT_TYPE, "application/x-tar"), (header::CONTENT_DISPOSITION, &name)], body).into_response()
}
