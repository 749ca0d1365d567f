//! Connected regions of a mask.

use imageproc::union_find::DisjointSetForest;

/// A connected set of pixels, known by where each of its rows begins and ends, so that holes do not matter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// Its first row.
    pub top: usize,
    /// For each row, the first column and the one after the last.
    pub spans: Vec<(usize, usize)>,
    /// How many pixels it has, holes apart.
    pub pixels: usize,
}

/// The 4-connected regions of a row-major mask that are at least `least_rows` tall.
///
/// It works on runs, which is several times faster than labelling each pixel.
pub fn regions(mask: &[bool], width: usize, least_rows: usize) -> Vec<Region> {
    let mut runs: Vec<(usize, usize, usize)> = Vec::new();
    for (y, row) in mask.chunks_exact(width.max(1)).enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            if run[0] {
                runs.push((y, x, x + run.len()));
            }
            x += run.len();
        }
    }
    let mut sets = DisjointSetForest::new(runs.len());
    let mut above = 0;
    for (index, &(y, start, end)) in runs.iter().enumerate() {
        while (runs[above].0 + 1, runs[above].2) <= (y, start) {
            above += 1;
        }
        for touching in (above..index).take_while(|&other| runs[other].0 < y && runs[other].1 < end) {
            sets.union(index, touching);
        }
    }
    let mut number_of_root = vec![usize::MAX; runs.len()];
    let mut found: Vec<Region> = Vec::new();
    for (index, &(y, start, end)) in runs.iter().enumerate() {
        let number = &mut number_of_root[sets.root(index)];
        if *number == usize::MAX {
            *number = found.len();
            found.push(Region { top: y, spans: Vec::new(), pixels: 0 });
        }
        let region = &mut found[*number];
        region.pixels += end - start;
        match region.spans.get_mut(y - region.top) {
            Some(span) => span.1 = end,
            None => region.spans.push((start, end)),
        }
    }
    found.retain(|region| region.spans.len() >= least_rows);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cup_is_one_region_and_a_corner_does_not_connect() {
        let mask: Vec<bool> = ["#.#..", "###..", "...##"].concat().chars().map(|mark| mark == '#').collect();
        let cup = Region { top: 0, spans: vec![(0, 3), (0, 3)], pixels: 5 };
        assert_eq!(regions(&mask, 5, 1), [cup.clone(), Region { top: 2, spans: vec![(3, 5)], pixels: 2 }]);
        assert_eq!(regions(&mask, 5, 2), [cup]);
    }
}
