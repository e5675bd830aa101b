//! Why a tile, a deck or a game cannot be set up.

use std::fmt;

use crate::{Cell, TileId};

/// An argument that is out of range, or in conflict with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// A value breaks the limit that the text states.
    Limit(&'static str),
    /// A tile appears twice, or is not among those that may be named here.
    Tile(TileId),
    /// A tile is put on a cell that is not free.
    Cell(Cell),
}

/// Fails with `limit` unless `holds`.
pub(crate) fn require(holds: bool, limit: &'static str) -> Result<(), SetupError> {
    holds.then_some(()).ok_or(SetupError::Limit(limit))
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Limit(limit) => f.write_str(limit),
            Self::Tile(id) => write!(f, "tile {id} is repeated or unknown"),
            Self::Cell(cell) => write!(f, "cell {cell} is not free"),
        }
    }
}

impl std::error::Error for SetupError {}
