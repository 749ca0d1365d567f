//! The routes of the JSON API, which docs/api.md describes.

use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::reply::{self, MOST_JSON_BYTES, MOST_PICTURE_BYTES, Problem, Reply, parse};
use super::streams;
use crate::daemon::desk::{self, Desk};
use crate::daemon::{Daemon, Refusal};

pub struct Api {
    pub daemon: Arc<Daemon>,
    pub desk: Desk,
}

/// Answers what is in memory or only waits here, and hands the rest to other threads. So Stop never queues.
pub async fn answer(State(api): State<Arc<Api>>, request: Request) -> Reply {
    let (head, body) = request.into_parts();
    let daemon = api.daemon.clone();
    let route = head.uri.path().strip_prefix("/api/").unwrap_or_default();
    match (head.method.as_str(), route) {
        ("POST", "stop") => {
            daemon.stop();
            Ok(Json(daemon.status()).into_response())
        }
        ("GET", "status") => Ok(Json(daemon.status()).into_response()),
        ("GET", "events") => Ok(streams::events(daemon)),
        ("GET", "camera.jpg") => streams::still(&daemon, head.uri.query().unwrap_or_default()).await,
        ("GET", "camera.mjpg") => streams::video(daemon).await,
        ("POST", "read") => at_desk(&api.desk, desk::read, body, MOST_PICTURE_BYTES).await,
        ("POST", "plan") => at_desk(&api.desk, desk::plan, body, MOST_JSON_BYTES).await,
        (method, route) => {
            let (method, route) = (method.to_owned(), route.to_owned());
            let body = reply::bytes_of(body, MOST_JSON_BYTES).await?;
            let work = move || {
                if method == "GET" { look_up(&daemon, &route) } else { command(&daemon, &method, &route, &body) }
            };
            let done = tokio::task::spawn_blocking(work).await;
            Ok(done.unwrap_or_else(|_| Err(Refusal::Failed("this request met a bug: please report it".into())))?)
        }
    }
}

async fn at_desk(desk: &Desk, work: desk::Work, body: Body, most_bytes: usize) -> Reply {
    reply::check_size(&body, most_bytes)?;
    let full =
        || Problem::new(StatusCode::TOO_MANY_REQUESTS, "the robot is busy with other uploads: try again in a moment");
    let place = desk.place().ok_or_else(full)?;
    Ok(Json(place.submit(work, reply::bytes_of(body, most_bytes).await?).await?).into_response())
}

fn look_up(daemon: &Daemon, route: &str) -> Result<Response, Refusal> {
    let svg = |picture: String| ([(header::CONTENT_TYPE, "image/svg+xml")], picture).into_response();
    Ok(match route.split('/').collect::<Vec<_>>()[..] {
        ["settings"] => Json(daemon.settings()).into_response(),
        ["tablet.svg"] => svg(daemon.tablet_code()?),
        ["errors.svg"] => svg(daemon.error_picture()?),
        ["runs"] => Json(daemon.runs()).into_response(),
        ["runs", id] => Json(daemon.run(id)?).into_response(),
        ["runs", id, "frames", name] => {
            ([(header::CONTENT_TYPE, "image/jpeg")], daemon.run_frame(id, name)?).into_response()
        }
        ["runs", id, "download"] => streams::archive(id.into(), daemon.run_files(id)?),
        ["sim"] => Json(daemon.truth()?).into_response(),
        _ => return Err(no_such_route()),
    })
}

fn command(daemon: &Arc<Daemon>, method: &str, route: &str, body: &[u8]) -> Result<Response, Refusal> {
    match (method, route) {
        ("POST", "solve") => daemon.solve(parse(body)?),
        ("POST", "pause") => daemon.pause(),
        ("POST", "resume") => daemon.resume(),
        ("POST", "correct") => daemon.correct(parse(body)?),
        ("POST", "touch") => daemon.touch(parse(body)?),
        ("POST", "connect") => daemon.connect(),
        ("PUT", "settings") => daemon.edit_settings(parse(body)?),
        ("POST", "doctor") => daemon.doctor(parse(body)?),
        ("POST", "home") => daemon.home(),
        ("POST", "jog") => daemon.jog(parse(body)?),
        ("POST", "tap") => daemon.tap(),
        ("POST", "calibrate") => daemon.calibrate(),
        ("PUT", "buttons/restart") => daemon.learn_button(|known| &mut known.restart, parse(body)?),
        ("PUT", "buttons/next") => daemon.learn_button(|known| &mut known.next, parse(body)?),
        ("DELETE", "buttons/restart") => daemon.forget_button(|known| &mut known.restart),
        ("DELETE", "buttons/next") => daemon.forget_button(|known| &mut known.next),
        ("POST", "sim/deal") => daemon.deal(parse(body)?),
        ("POST", "sim/fault") => daemon.spring(parse(body)?),
        ("POST", "sim/pace") => daemon.set_pace(parse(body)?),
        _ => Err(no_such_route()),
    }?;
    Ok(Json(daemon.status()).into_response())
}

fn no_such_route() -> Refusal {
    Refusal::Missing("there is no such route, or it takes another method".into())
}
