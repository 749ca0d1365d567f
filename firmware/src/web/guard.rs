//! Who may ask. Everything but the page's own files and the calibration page passes through here.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::connections::Trust;
use super::reply::Problem;

/// Lets a request in if it carries the token and does not come from another site's page.
pub async fn admit(State(token): State<Arc<str>>, request: Request, next: Next) -> Response {
    if is_from_another_site(request.headers()) {
        return Problem::new(StatusCode::FORBIDDEN, "requests from other sites are refused").into_response();
    }
    if !has_token(request.headers(), &token) {
        let problem = Problem::new(StatusCode::UNAUTHORIZED, "the token is missing or wrong: `tubebot link` gives it");
        return ([(header::WWW_AUTHENTICATE, "Bearer")], problem).into_response();
    }
    request.extensions().get::<Trust>().into_iter().for_each(Trust::grant);
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_from_another_site(headers: &HeaderMap) -> bool {
    // Browsers send `Sec-Fetch-Site` only to HTTPS and loopback. On the local network `Origin` must tell.
    let foreign_origin = text(headers, "origin").is_some_and(|origin| {
        let host = origin.split_once("://").map(|(_, host)| host);
        !host.zip(text(headers, "host")).is_some_and(|(theirs, ours)| theirs.eq_ignore_ascii_case(ours))
    });
    foreign_origin || text(headers, "sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none")
}

fn has_token(headers: &HeaderMap, token: &str) -> bool {
    let offer = text(headers, "authorization").and_then(|value| value.split_once(' '));
    offer
        .is_some_and(|(scheme, offered)| scheme.eq_ignore_ascii_case("bearer") && is_same_secret(offered.trim(), token))
}

/// Compares every byte, so that the time taken says nothing of the secret.
pub fn is_same_secret(offered: &str, secret: &str) -> bool {
    let difference = offered.bytes().zip(secret.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b));
    std::hint::black_box(difference) == 0 && offered.len() == secret.len()
}
