//! Drawing in screen millimetres. A shape that is empty or not a number draws nothing.

use tiny_skia::{
    Color, FillRule, GradientStop, LineCap, LineJoin, LinearGradient, Paint, Path, PathBuilder, Pixmap, Point, Rect,
    SpreadMode, Stroke, Transform,
};

use super::{Area, PIXELS_PER_MM, Spot};

pub type Rgb = [u8; 3];
pub type Rgba = [u8; 4];

pub const fn faded([r, g, b]: Rgb, alpha: u8) -> Rgba {
    [r, g, b, alpha]
}

pub const fn solid(colour: Rgb) -> Rgba {
    faded(colour, 255)
}

pub struct Pen<'a> {
    pixels: &'a mut Pixmap,
    transform: Transform,
}

impl<'a> Pen<'a> {
    /// A pen for a sprite whose top left is this pixel of the screen.
    pub fn new(pixels: &'a mut Pixmap, [left, top]: [f32; 2]) -> Self {
        Self { pixels, transform: Transform::from_row(PIXELS_PER_MM, 0.0, 0.0, PIXELS_PER_MM, -left, -top) }
    }

    /// A pen whose origin is `at`, turned clockwise.
    pub fn moved(&mut self, at: Spot, degrees: f32) -> Pen<'_> {
        Pen { pixels: self.pixels, transform: self.transform.pre_translate(at[0], at[1]).pre_rotate(degrees) }
    }

    pub fn fill(&mut self, path: Option<Path>, colour: Rgba) {
        if let Some(path) = path {
            self.pixels.fill_path(&path, &paint(colour), FillRule::Winding, self.transform, None);
        }
    }

    pub fn stroke(&mut self, path: Option<Path>, width: f32, colour: Rgba) {
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        if let Some(path) = path {
            self.pixels.stroke_path(&path, &paint(colour), &stroke, self.transform, None);
        }
    }

    pub fn block(&mut self, area: Area, radius: f32, colour: Rgba) {
        self.fill(rounded(area, radius, radius), colour);
    }

    pub fn disc(&mut self, [x, y]: Spot, radius: f32, colour: Rgba) {
        self.fill(PathBuilder::from_circle(x, y, radius), colour);
    }

    pub fn line(&mut self, spots: &[Spot], width: f32, colour: Rgba) {
        let mut path = PathBuilder::new();
        for &[x, y] in spots {
            if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
        }
        self.stroke(path.finish(), width, colour);
    }

    /// Fills `area` with one colour at the top that shades into another at the bottom.
    pub fn gradient(&mut self, area: Area, colours: [Rgb; 2]) {
        let stop = |end: usize| {
            let [r, g, b] = colours[end];
            GradientStop::new(end as f32, Color::from_rgba8(r, g, b, 255))
        };
        let [top, bottom] = [area.min[1], area.max[1]].map(|y| Point::from_xy(0.0, y));
        let shader = LinearGradient::new(top, bottom, vec![stop(0), stop(1)], SpreadMode::Pad, Transform::identity());
        if let Some((shader, rect)) = shader.zip(Rect::from_ltrb(area.min[0], area.min[1], area.max[0], area.max[1])) {
            self.pixels.fill_rect(rect, &Paint { shader, ..Paint::default() }, self.transform, None);
        }
    }
}

fn paint([r, g, b, a]: Rgba) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, a);
    paint
}

/// A rectangle whose upper and lower corners have these radii.
pub fn rounded(area: Area, upper: f32, lower: f32) -> Option<Path> {
    /// Control points this far from a corner, in radii, make a cubic curve a quarter circle.
    const HANDLE: f32 = 0.4477;
    let Area { min: [left, top], max: [right, bottom] } = area;
    if !(left < right && top < bottom) {
        return None;
    }
    let lower = lower.min(bottom - top);
    let (u, l) = (upper * HANDLE, lower * HANDLE);
    let mut path = PathBuilder::new();
    path.move_to(left, top + upper);
    path.cubic_to(left, top + u, left + u, top, left + upper, top);
    path.line_to(right - upper, top);
    path.cubic_to(right - u, top, right, top + u, right, top + upper);
    path.line_to(right, bottom - lower);
    path.cubic_to(right, bottom - l, right - l, bottom, right - lower, bottom);
    path.line_to(left + lower, bottom);
    path.cubic_to(left + l, bottom, left, bottom - l, left, bottom - lower);
    path.close();
    path.finish()
}
