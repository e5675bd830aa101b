//! A sequence of moves in a solo game, up to the refill at most.

use crate::rules::{Move, Table};
use crate::search::eval::{POINT, Points};
use crate::search::variations::Variation;

#[derive(Clone, Copy)]
pub struct Line {
    /// The expected final score.
    pub score: Points,
    /// A penalty in the beam that grows with the number of better lines that took the same tiles.
    pub crowding: Points,
    /// The first move, or `None` for the empty line.
    pub first: Option<Move>,
    pub table: Table,
    /// Its placements.
    pub variation: Variation,
    /// The number of placements before the line ends phase 1 by choice, if it does.
    pub phase_end: Option<u8>,
}

impl Line {
    pub fn has_ended(&self) -> bool {
        self.table.is_over || self.table.awaits_draw
    }

    /// The line's value, on the scale of a rating.
    pub fn value(&self) -> f64 {
        -f64::from(self.score) / f64::from(POINT)
    }
}
