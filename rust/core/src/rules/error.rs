//! Why a tile, a deck or a game cannot be set up.

use std::fmt;

use super::{Cell, TileId};

/// An argument that is out of range, or in conflict with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SetupError {
    /// A value breaks the limit that the text states.
    Limit(&'static str),
    /// A tile appears twice, or is not among those that may be named here.
    Tile(TileId),
    /// A tile is put on a cell that is not free.
    Cell(Cell),
    /// The rules allow no such position.
    Layout(LayoutError),
}

/// Why the rules allow no position with some [`Layout`](super::Layout).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayoutError {
    /// No turn order is given, and players with tiles share this time.
    SharedTime(u16),
    /// The turn order contradicts these times, which are by seat.
    AgainstTimes([u16; 4]),
    /// A game of several players has a note.
    NoteWithoutSolo,
    /// The note is 0, or above this, the highest that the display allows.
    NoteOutOfRange(u16),
    /// Two players have no discs left.
    TwoWinners,
    /// The wheel is empty where the rules would have refilled it.
    WheelNotRefilled,
    /// A finished solo game has no note.
    NoteMissing,
    /// A player has resigned a solo game, or one that is over without that.
    CannotResign,
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::SharedTime(time) => {
                return write!(f, "a turn order is required, since players share the time {time}");
            }
            Self::NoteOutOfRange(most) => {
                return write!(f, "with this display, the note must be from 1 to {most}");
            }
            Self::AgainstTimes(_) => "the turn order is against the players' times",
            Self::NoteWithoutSolo => "only a solo game has a note",
            Self::TwoWinners => "two players have no discs left, but the game ends with the first",
            Self::WheelNotRefilled => {
                "the wheel is empty, but the rules would have refilled it from the pile"
            }
            Self::NoteMissing => "a finished solo game needs its note",
            Self::CannotResign => "neither a solo game nor a finished one can be resigned",
        };
        f.write_str(sentence)
    }
}

impl std::error::Error for LayoutError {}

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
            Self::Layout(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SetupError {}
