//! The calibration page, served to the tablet's browser.
//!
//! The page asks for the next pattern and is kept waiting until there is one. Each request also says what it has drawn.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use geometry::{Page, Point};
use rig::{Pattern, Tablet, TabletError, Touch};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Notify;

/// How long the owner has to open the page.
const TIME_TO_OPEN: Duration = Duration::from_secs(10 * 60);
/// A token dies with its job, or at this age. The slowest rig needs a fraction of it.
const TOKEN_LIFE: Duration = Duration::from_secs(60 * 60);
/// How long a request for the next pattern is held.
const HOLD: Duration = Duration::from_secs(3);
/// A page that is silent for this long has been closed, or the tablet has locked itself.
const SILENCE: Duration = Duration::from_secs(12);
const LARGEST_BODY_BYTES: usize = 512;
const MOST_UNREAD_TOUCHES: usize = 256;
/// The sides of a page in CSS pixels, from a small phone's to far past any tablet's.
const PAGE_SIDES: std::ops::RangeInclusive<f64> = 100.0..=10_000.0;
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; connect-src 'self'; \
    img-src data:; frame-ancestors 'none'";

/// The page's routes, which answer only while an [`Invitation`] is alive.
#[derive(Clone, Default)]
pub struct TabletPage(Arc<Shared>);

/// One job's use of the page. Dropping it kills its token.
pub struct Invitation {
    page: TabletPage,
    token: String,
}

#[derive(Default)]
struct Shared {
    visit: Mutex<Option<Visit>>,
    /// Wakes the job.
    reported: Condvar,
    /// Wakes held requests.
    changed: Notify,
}

struct Visit {
    token: String,
    began: Instant,
    browser: Option<Browser>,
    /// The size that the job was last told, and is relying on.
    promised_size: Option<Point<Page>>,
    pattern: Option<Pattern>,
    serial: u64,
    touches: Vec<Touch>,
}

struct Browser {
    report: Report,
    heard: Instant,
}

#[derive(Clone, Copy, Deserialize)]
struct Report {
    /// Which copy of the page speaks. The last to be opened is the one in use.
    copy: u32,
    size: Point<Page>,
    /// The serial number of the pattern on the glass; none from a page just opened.
    shown: Option<u64>,
}

#[derive(Deserialize)]
struct TouchReport {
    copy: u32,
    down: bool,
    at: Point<Page>,
}

impl TabletPage {
    /// Everything under `/tablet/`. It checks its own token, so mount it outside any other check.
    pub fn router<S: Clone + Send + Sync + 'static>(&self) -> Router<S> {
        let script = ([(header::CONTENT_TYPE, "text/javascript")], include_str!("../../../calibration/page.js"));
        Router::new()
            .route("/tablet/page.js", get(script))
            .route("/tablet/{token}", get(page))
            .route("/tablet/{token}/next", post(next))
            .route("/tablet/{token}/touch", post(touch))
            .layer(DefaultBodyLimit::max(LARGEST_BODY_BYTES))
            .with_state(self.clone())
    }

    /// Makes a new token, and ends any earlier invitation.
    pub fn invite(&self) -> std::io::Result<Invitation> {
        let token = format!("{:016x}", getrandom::u64().map_err(|cause| std::io::Error::other(cause.to_string()))?);
        *self.lock() = Some(Visit {
            token: token.clone(),
            began: Instant::now(),
            browser: None,
            promised_size: None,
            pattern: None,
            serial: 0,
            touches: Vec::new(),
        });
        self.wake();
        Ok(Invitation { page: self.clone(), token })
    }

    /// Ends the invitation, so that a job waiting for the page returns at once. For Stop.
    pub fn cancel(&self) {
        *self.lock() = None;
        self.wake();
    }

    fn wake(&self) {
        self.0.reported.notify_all();
        self.0.changed.notify_waiters();
    }

    fn lock(&self) -> MutexGuard<'_, Option<Visit>> {
        self.0.visit.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<T>(&self, token: &str, act: impl FnOnce(&mut Visit) -> Result<T, StatusCode>) -> Result<T, StatusCode> {
        act(self.lock().as_mut().filter(|visit| visit.admits(token)).ok_or(StatusCode::NOT_FOUND)?)
    }
}

impl Visit {
    /// Compares every byte, so that the time taken says nothing of the token.
    fn admits(&self, token: &str) -> bool {
        let difference = self.token.bytes().zip(token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
        difference == 0 && token.len() == self.token.len() && self.began.elapsed() < TOKEN_LIFE
    }

    fn is_shown_by(&self, copy: u32) -> bool {
        self.browser.as_ref().is_some_and(|browser| browser.report.copy == copy)
    }

    /// The page's last report, if it is still there and the size that it was.
    fn latest(&self) -> Result<Report, TabletError> {
        let browser = self.browser.as_ref().ok_or(TabletError::NeverOpened)?;
        if browser.heard.elapsed() > SILENCE {
            return Err(TabletError::Lost);
        }
        let resized = self.promised_size.is_some_and(|size| size != browser.report.size);
        if resized { Err(TabletError::Resized) } else { Ok(browser.report) }
    }
}

impl Invitation {
    /// The page's address on the server, token included.
    pub fn path(&self) -> String {
        format!("/tablet/{}", self.token)
    }

    /// Asks `answer` again after each report from the page, until it gives one.
    fn wait<T>(&self, mut answer: impl FnMut(&mut Visit) -> Result<Option<T>, TabletError>) -> Result<T, TabletError> {
        let mut guard = self.page.lock();
        loop {
            if let Some(value) =
                answer(guard.as_mut().filter(|visit| visit.admits(&self.token)).ok_or(TabletError::Lost)?)?
            {
                return Ok(value);
            }
            guard = self.page.0.reported.wait_timeout(guard, HOLD).unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Drop for Invitation {
    fn drop(&mut self) {
        self.page.lock().take_if(|visit| visit.token == self.token);
        self.page.wake();
    }
}

impl Tablet for Invitation {
    fn size(&self) -> Result<Point<Page>, TabletError> {
        self.wait(|visit| {
            if visit.browser.is_none() && visit.began.elapsed() < TIME_TO_OPEN {
                return Ok(None);
            }
            visit.promised_size = None;
            visit.promised_size = Some(visit.latest()?.size);
            Ok(visit.promised_size)
        })
    }

    fn show(&self, pattern: &Pattern) -> Result<(), TabletError> {
        self.wait(|visit| {
            (visit.pattern, visit.serial) = (Some(pattern.clone()), visit.serial + 1);
            Ok(Some(()))
        })?;
        self.page.wake();
        let asked = Instant::now();
        self.wait(|visit| match visit.latest()?.shown {
            Some(shown) if shown == visit.serial => Ok(Some(())),
            _ if asked.elapsed() > SILENCE => Err(TabletError::Lost),
            _ => Ok(None),
        })
    }

    fn touches(&self) -> Result<Vec<Touch>, TabletError> {
        self.wait(|visit| visit.latest().map(|_| Some(std::mem::take(&mut visit.touches))))
    }
}

async fn page(State(page): State<TabletPage>, Path(token): Path<String>) -> Response {
    if let Err(status) = page.with(&token, |_| Ok(())) {
        return (status, "This calibration link has expired. Start calibration again for a new one.").into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    (headers, Html(include_str!("../../../calibration/page.html"))).into_response()
}

async fn next(
    State(page): State<TabletPage>,
    Path(token): Path<String>,
    Json(report): Json<Report>,
) -> Result<Json<serde_json::Value>, StatusCode> {
    page.with(&token, |visit| {
        if !PAGE_SIDES.contains(&report.size.x) || !PAGE_SIDES.contains(&report.size.y) {
            return Err(StatusCode::UNPROCESSABLE_ENTITY);
        }
        if report.shown.is_some() && !visit.is_shown_by(report.copy) {
            return Err(StatusCode::CONFLICT);
        }
        visit.browser = Some(Browser { report, heard: Instant::now() });
        Ok(())
    })?;
    page.0.reported.notify_all();
    let changed = page.0.changed.notified();
    if page.with(&token, |visit| Ok(report.shown == Some(visit.serial)))? {
        // Running out of time is the usual end of a wait, and is answered like any other.
        let _ = tokio::time::timeout(HOLD, changed).await;
    }
    page.with(&token, |visit| {
        let pattern = visit.pattern.as_ref().filter(|_| report.shown != Some(visit.serial));
        Ok(Json(json!({"serial": visit.serial, "pattern": pattern})))
    })
}

async fn touch(
    State(page): State<TabletPage>,
    Path(token): Path<String>,
    Json(report): Json<TouchReport>,
) -> Result<StatusCode, StatusCode> {
    page.with(&token, |visit| {
        if !visit.is_shown_by(report.copy) {
            return Err(StatusCode::CONFLICT);
        }
        if visit.touches.len() >= MOST_UNREAD_TOUCHES {
            return Err(StatusCode::TOO_MANY_REQUESTS);
        }
        visit.touches.push(if report.down { Touch::Down(report.at) } else { Touch::Up(report.at) });
        Ok(StatusCode::NO_CONTENT)
    })
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};
    use std::net::{SocketAddr, TcpStream};

    use super::*;

    struct Served {
        page: TabletPage,
        address: SocketAddr,
        _runtime: tokio::runtime::Runtime,
    }

    impl Served {
        fn new() -> Self {
            let runtime = tokio::runtime::Runtime::new().unwrap();
            let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
            let (page, address) = (TabletPage::default(), listener.local_addr().unwrap());
            runtime.spawn(axum::serve(listener, page.router()).into_future());
            Self { page, address, _runtime: runtime }
        }

        fn ask(&self, method: &str, path: &str, body: &str) -> (u16, String) {
            let mut stream = TcpStream::connect(self.address).unwrap();
            let head =
                format!("{method} {path} HTTP/1.0\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
            stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
            let mut reply = String::new();
            stream.read_to_string(&mut reply).unwrap();
            (reply[9..12].parse().unwrap(), reply)
        }

        fn report(&self, invitation: &Invitation, copy: u32, width: u32, shown: Option<u64>) -> (u16, String) {
            let body = json!({"copy": copy, "size": [width, 1000], "shown": shown});
            self.ask("POST", &format!("{}/next", invitation.path()), &body.to_string())
        }
    }

    #[test]
    fn only_a_live_token_opens_the_page_or_reports_a_touch() {
        let served = Served::new();
        let invitation = served.page.invite().unwrap();
        let (path, touch) = (invitation.path(), r#"{"copy": 1, "down": true, "at": [3, 4.5]}"#);
        assert_eq!(served.ask("GET", &path, "").0, 200);
        served.report(&invitation, 1, 800, None);
        for wrong in [&path[..path.len() - 1], "/tablet/0123456789abcdef"] {
            assert_eq!(served.ask("GET", wrong, "").0, 404);
            assert_eq!(served.ask("POST", &format!("{wrong}/touch"), touch).0, 404);
        }
        assert_eq!(served.ask("POST", &format!("{path}/touch"), &" ".repeat(LARGEST_BODY_BYTES + 1)).0, 413);
        assert_eq!(served.ask("POST", &format!("{path}/touch"), touch).0, 204);
        assert_eq!(invitation.touches(), Ok(vec![Touch::Down(Point::new(3.0, 4.5))]));
        drop(invitation);
        assert_eq!(served.ask("GET", &path, "").0, 404);
    }

    #[test]
    fn a_pattern_counts_as_shown_once_the_page_says_so() {
        let served = Served::new();
        let invitation = served.page.invite().unwrap();
        served.report(&invitation, 1, 800, None);
        std::thread::scope(|scope| {
            let job =
                scope.spawn(|| (invitation.show(&Pattern { ground: [1, 2, 3], marks: vec![] }), served.page.cancel()));
            assert!(served.report(&invitation, 1, 800, Some(0)).1.contains("[1,2,3]"));
            assert!(!job.is_finished());
            served.report(&invitation, 1, 800, Some(1));
            assert_eq!(job.join().unwrap().0, Ok(()));
        });
    }

    #[test]
    fn the_last_copy_opened_takes_over_and_its_new_size_is_noticed() {
        let served = Served::new();
        let invitation = served.page.invite().unwrap();
        assert_eq!(served.report(&invitation, 1, 0, None).0, 422);
        served.report(&invitation, 1, 400, None);
        assert_eq!(invitation.size(), Ok(Point::new(400.0, 1000.0)));
        served.report(&invitation, 2, 800, None);
        assert_eq!(served.report(&invitation, 1, 400, Some(0)).0, 409);
        assert_eq!(invitation.touches(), Err(TabletError::Resized));
        assert_eq!(invitation.size(), Ok(Point::new(800.0, 1000.0)));
    }

    #[test]
    fn cancelling_frees_a_job_that_waits_for_the_page() {
        let page = TabletPage::default();
        let invitation = page.invite().unwrap();
        let job = std::thread::spawn(move || invitation.size());
        page.cancel();
        assert_eq!(job.join().unwrap(), Err(TabletError::Lost));
    }
}
