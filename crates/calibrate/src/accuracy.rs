//! The closing test of a calibration: its verdict, and its picture.

use std::fmt::Write;

use geometry::{Glass, Point, Rect};
use serde::{Deserialize, Serialize};

/// How many times longer than life the errors are drawn.
const MAGNIFICATION: f64 = 10.0;

/// Where taps landed on fresh points, which the camera found and no fit had used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Accuracy {
    /// The page's corners, clockwise from its top left.
    pub(crate) page: [Point<Glass>; 4],
    pub(crate) taps: Vec<TestTap>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestTap {
    pub aimed: Point<Glass>,
    pub landed: Point<Glass>,
}

impl Accuracy {
    /// The furthest that a tap may land from its point: half the way to the edge of a target 6 mm wide.
    pub const PASS_MARK_MM: f64 = 1.5;

    /// The greatest error.
    pub fn worst_mm(&self) -> f64 {
        self.errors().fold(0.0, f64::max)
    }

    /// The mean error.
    pub fn mean_mm(&self) -> f64 {
        self.errors().sum::<f64>() / self.taps.len().max(1) as f64
    }

    /// Whether every tap was within the pass mark.
    pub fn passed(&self) -> bool {
        self.errors().all(|error| error <= Self::PASS_MARK_MM)
    }

    fn errors(&self) -> impl Iterator<Item = f64> {
        self.taps.iter().map(|tap| tap.aimed.distance(tap.landed))
    }

    /// An SVG picture of the page, with each point, its pass mark and its magnified error.
    pub fn picture(&self) -> String {
        let (pass, fail) = ("#12733a", "#c0261c");
        let [left, right, ..] = self.page;
        let area = Rect::around(self.page).unwrap_or(Rect { min: left, max: right }).grown(10.0);
        let (x, y, width, height) = (area.min.x, area.min.y - 16.0, area.size().x, area.size().y + 16.0);
        let (verdict, ink) = if self.passed() { ("Passed", pass) } else { ("Failed", fail) };
        let (mean, worst, mark) = (self.mean_mm(), self.worst_mm(), Self::PASS_MARK_MM);
        let outline = self.page.map(|corner| format!("{:.1},{:.1}", corner.x, corner.y)).join(" ");
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{x:.1} {y:.1} {width:.1} {height:.1}" width="{pixels:.0}" role="img" font-family="sans-serif" font-size="4" text-anchor="middle" fill="#333">
<title>Tap errors</title>
<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="#fff"/>
<text x="{middle:.1}" y="{first:.1}" font-size="5" font-weight="bold" fill="{ink}">{verdict}: mean {mean:.2} mm, worst {worst:.2} mm</text>
<text x="{middle:.1}" y="{second:.1}" font-size="3.5">Errors are magnified {MAGNIFICATION} times. Rings are the pass mark, {mark} mm.</text>
<polygon points="{outline}" fill="#f3f5f7" stroke="#667" stroke-width=".5"/>
"##,
            pixels = width * 4.0,
            middle = area.centre().x,
            first = y + 11.0,
            second = y + 18.0,
        );
        for (tap, error) in self.taps.iter().zip(self.errors()) {
            let (from, to) = (tap.aimed, tap.aimed.lerp(tap.landed, MAGNIFICATION));
            let ink = if error <= mark { pass } else { fail };
            // Writing to a string cannot fail.
            let _ = writeln!(
                svg,
                r##"<g transform="translate({:.2} {:.2})"><circle r="{ring}" fill="none" stroke="#aab" stroke-width=".3"/><path d="M-2 0h4M0-2v4" stroke="#667" stroke-width=".25"/><path d="M0 0L{dx:.2} {dy:.2}" stroke="{ink}" stroke-width=".6"/><circle cx="{dx:.2}" cy="{dy:.2}" r=".9" fill="{ink}"/><text y="11">{error:.2}</text></g>"##,
                from.x,
                from.y,
                ring = mark * MAGNIFICATION,
                dx = to.x - from.x,
                dy = to.y - from.y,
            );
        }
        svg + "</svg>\n"
    }
}
