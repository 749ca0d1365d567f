//! Figures from frames. Only the green channel is used: a sensor has most of its pixels there.

use image::RgbImage;

/// Blocks along the picture's shorter side: about 4 mm each, well under the stylus's carriage.
const BLOCKS: u32 = 60;
/// The least step, in levels, that counts as an edge.
const LEAST_EDGE: i32 = 60;
/// The least change, in levels, of a pixel that shows the page as its squares swap.
const LEAST_SWING: u8 = 25;
/// The change of a block's mean, in levels, that means something moved.
const LEAST_CHANGE: f32 = 16.0;

fn green(image: &RgbImage, x: u32, y: u32) -> u8 {
    image.get_pixel_checked(x, y).map_or(0, |pixel| pixel[1])
}

/// The value that this share of `values` lie below.
pub fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    let rank = (values.len().checked_sub(1)? as f32 * share) as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// A picture cut into square blocks.
#[derive(Clone, Copy)]
struct Blocks {
    side: u32,
    columns: u32,
    rows: u32,
}

impl Blocks {
    fn of(image: &RgbImage) -> Self {
        let side = (image.width().min(image.height()) / BLOCKS).max(1);
        Self { side, columns: image.width() / side, rows: image.height() / side }
    }

    fn all(self) -> impl Iterator<Item = [u32; 2]> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| [column, row]))
    }

    /// Every other pixel of a block, both ways.
    fn pixels(self, block: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
        let along = move |axis: usize| (block[axis] * self.side..(block[axis] + 1) * self.side).step_by(2);
        along(1).flat_map(move |y| along(0).map(move |x| (x, y)))
    }
}

/// The mean level of each block, row by row.
pub struct Thumbnail(Vec<Vec<f32>>);

impl Thumbnail {
    pub fn of(image: &RgbImage) -> Self {
        let blocks = Blocks::of(image);
        let mean = |block| {
            let sum: u32 = blocks.pixels(block).map(|(x, y)| u32::from(green(image, x, y))).sum();
            sum as f32 / blocks.side.div_ceil(2).pow(2) as f32
        };
        Self((0..blocks.rows).map(|row| (0..blocks.columns).map(|column| mean([column, row])).collect()).collect())
    }

    /// The level that this share of the picture is darker than.
    pub fn level(&self, share: f32) -> f32 {
        quantile(self.0.concat(), share).unwrap_or(0.0)
    }

    /// How many blocks differ from `other`'s, once each row's flicker and the exposure are taken out.
    pub fn changed_blocks(&self, other: &Self) -> usize {
        let in_row = |(before, after): (&Vec<f32>, &Vec<f32>)| {
            let pairs = || before.iter().zip(after);
            // Capped, so that a beam which fills the row is not taken for a change of light.
            let gain = quantile(pairs().map(|(a, b)| (b + 1.0) / (a + 1.0)).collect(), 0.5).unwrap_or(1.0);
            pairs().filter(|&(a, b)| (a * gain.clamp(0.75, 1.33) - b).abs() > LEAST_CHANGE).count()
        };
        self.0.iter().zip(&other.0).map(in_row).sum()
    }
}

/// How far a usual row's brightness swings over some frames, as a share of it. The two extremes are left out.
pub fn flicker(frames: &[Thumbnail]) -> f32 {
    /// Rows darker than this are mostly noise.
    const DARK: f32 = 30.0;
    let swing = |row: usize| {
        let means = frames.iter().filter_map(|frame| frame.0.get(row));
        let mut means: Vec<f32> = means.map(|row| row.iter().sum::<f32>() / row.len() as f32).collect();
        means.sort_by(f32::total_cmp);
        let [_, low, .., high, _] = means[..] else { return None };
        (high > DARK).then(|| (high - low) / high)
    };
    quantile((0..frames.first().map_or(0, |frame| frame.0.len())).filter_map(swing).collect(), 0.5).unwrap_or(0.0)
}

/// The width in pixels of the sharper edges: a step's height over its steepest slope. None without enough edges.
pub fn edge_width(image: &RgbImage) -> Option<f32> {
    const LEAST_EDGES: usize = 50;
    const LINE_SPACING: usize = 5;
    let reach = Blocks::of(image).side.max(2) as usize;
    let (across, down) = (0..image.width(), 0..image.height());
    let rows = down.clone().step_by(LINE_SPACING).map(|y| across.clone().map(|x| green(image, x, y)).collect());
    let columns = across.clone().step_by(LINE_SPACING).map(|x| down.clone().map(|y| green(image, x, y)).collect());
    let width = |window: &[u8]| {
        let rise = |from: usize, to: usize| (i32::from(window[to]) - i32::from(window[from])).abs();
        let (step, slope) = (rise(0, 2 * reach), rise(reach - 1, reach + 1));
        let steepest = || (1..2 * reach).all(|at| rise(at - 1, at + 1) <= slope);
        (step >= LEAST_EDGE && steepest()).then(|| 2.0 * step as f32 / slope.max(1) as f32)
    };
    let in_line = |line: Vec<u8>| line.windows(2 * reach + 1).filter_map(width).collect::<Vec<_>>();
    let widths: Vec<f32> = rows.chain(columns).flat_map(in_line).collect();
    if widths.len() < LEAST_EDGES { None } else { quantile(widths, 0.4) }
}

/// A block of the picture that shows the page.
pub struct Patch {
    /// Its middle, in shares of the picture.
    pub at: [f32; 2],
    /// The light that comes from black, as a share of that from white.
    pub veil: f32,
}

/// The page as two frames of a chequer and its opposite show it. A chequer leaves automatic exposure as it is.
pub struct Contrast {
    pub patches: Vec<Patch>,
    /// The page's area in the picture.
    pub pixels: f32,
}

impl Contrast {
    pub fn between(one: &RgbImage, other: &RgbImage) -> Self {
        let blocks = Blocks::of(one);
        let light = |level: u8| (f32::from(level) / 255.0).powf(2.2);
        let patch = |block: [u32; 2]| {
            // The widest swing is that of the pixel furthest from any blurred edge.
            let levels = blocks.pixels(block).map(|(x, y)| (green(one, x, y), green(other, x, y)));
            let (a, b) = levels.max_by_key(|(a, b)| a.abs_diff(*b)).filter(|(a, b)| a.abs_diff(*b) >= LEAST_SWING)?;
            let at = [(block[0] as f32 + 0.5) / blocks.columns as f32, (block[1] as f32 + 0.5) / blocks.rows as f32];
            Some((Patch { at, veil: light(a.min(b)) / light(a.max(b)) }, block))
        };
        let found: Vec<_> = blocks.all().filter_map(patch).collect();
        let pixels = found.len() as f32 * blocks.side.pow(2) as f32;
        // A block on the rim of the page or of the gantry may hold only a blurred sliver of the page.
        let is_page: std::collections::HashSet<[u32; 2]> = found.iter().map(|&(_, block)| block).collect();
        let is_inner = |[x, y]: [u32; 2]| {
            [[x + 1, y], [x.wrapping_sub(1), y], [x, y + 1], [x, y.wrapping_sub(1)]].iter().all(|b| is_page.contains(b))
        };
        Self {
            patches: found.into_iter().filter(|&(_, block)| is_inner(block)).map(|(patch, _)| patch).collect(),
            pixels,
        }
    }
}
