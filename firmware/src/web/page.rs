//! The page's own files, built into the program. They hold no secret, so they need no token.

use axum::Router;
use axum::http::header;
use axum::routing::get;

/// Nothing from outside, no inline script, no markup made from strings, and no framing by another site.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

macro_rules! files {
    ($($path:literal)*) => { &[$(($path, include_str!(concat!("../../page/", $path)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "icon.svg"
    "css/base.css" "css/board.css" "css/camera.css" "css/setup.css" "css/shell.css" "css/views.css"
    "js/api.js" "js/board.js" "js/camera.js" "js/colours.js" "js/dom.js" "js/fields.js" "js/icons.js" "js/locked.js"
    "js/main.js" "js/memory.js" "js/overlay.js" "js/picture.js" "js/play.js" "js/problems.js" "js/runs.js"
    "js/settings.js" "js/setup.js" "js/simulator.js" "js/steps.js" "js/upload.js" "js/widgets.js" "js/words.js"
};

pub fn router() -> Router {
    FILES.iter().fold(Router::new(), |router, &(name, text)| {
        let kind = match name.rsplit('.').next() {
            Some("html") => "text/html; charset=utf-8",
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        let headers = [
            (header::CONTENT_TYPE, kind),
            (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "same-origin"),
            (header::CACHE_CONTROL, "no-cache"),
        ];
        router.route(&format!("/{}", name.trim_end_matches("index.html")), get((headers, text)))
    })
}
