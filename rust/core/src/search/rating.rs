//! The search's result for one move.

use crate::rules::Move;

/// A move, with its value and the play expected after it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// The move.
    pub chosen: Move,
    /// The mover's chance of winning, or minus the final score in solo. A chance is 0 or 1 only if
    /// it is proven.
    pub value: f64,
    /// Whether one player can force the win after the move, whatever the others play and whatever
    /// is drawn. In solo: whether the value is the best that can be reached after the move.
    pub proven: bool,
    /// The move and the play expected after it, up to the first draw.
    pub line: Vec<Move>,
    /// Each player's chance of winning after the move. It is empty in solo.
    pub chances: Vec<f64>,
}
