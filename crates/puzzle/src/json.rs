//! The JSON board format.

use serde::{Serialize, Serializer};

use crate::board::{Rule, Tube};
use crate::puzzle::Puzzle;

/// The version of the format. A file without one is version 1.
const VERSION: u64 = 1;

#[derive(Serialize)]
#[serde(untagged)]
enum Capacity {
    Same(usize),
    Each(Vec<usize>),
}

#[derive(Serialize)]
struct Written<'a> {
    version: u64,
    rule: Rule,
    capacity: Capacity,
    tubes: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    centers: Option<&'a [[f64; 2]]>,
}

impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let each: Vec<usize> = self.board.tubes.iter().map(|tube| tube.capacity).collect();
        let capacity = match each.first() {
            Some(&first) if each.iter().all(|&other| other == first) => Capacity::Same(first),
            _ => Capacity::Each(each),
        };
        let names = |tube: &Tube| tube.cells.iter().map(|&cell| self.name(cell)).collect();
        let tubes = self.board.tubes.iter().map(names).collect();
        Written { version: VERSION, rule: self.board.rule, capacity, tubes, centers: self.centers.as_deref() }
            .serialize(serializer)
    }
}
