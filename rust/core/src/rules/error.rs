//! Why a tile, a deck or a game cannot be set up.

use std::fmt;

use super::{Cell, TileId};

/// An argument is out of range, or conflicts with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SetupError {
    /// A value is outside the limit described by the message.
    Limit(&'static str),
    /// A tile appears twice, or is not allowed here.
    Tile(TileId),
    /// A tile is put on a cell that is not free.
    Cell(Cell),
    /// The position is impossible under the rules.
    Layout(LayoutError),
}

/// Why a [`Layout`](super::Layout) is impossible under the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LayoutError {
    /// No turn order is given, but several players with tiles are at this time.
    SharedTime(u16),
    /// The turn order contradicts these times, which are listed by seat.
    AgainstTimes([u16; 4]),
    /// A multiplayer game has a note.
    NoteWithoutSolo,
    /// The note is 0, or above this maximum for the display.
    NoteOutOfRange(u16),
    /// Two players have no discs left.
    TwoWinners,
    /// The wheel is empty although the rules would have refilled it.
    WheelNotRefilled,
    /// A finished solo game has no note.
    NoteMissing,
    /// A player has resigned a solo game, or a game that was already over.
    CannotResign,
}

impl fmt::Display for LayoutError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sentence = match self {
            Self::SharedTime(time) => {
                return write!(
                    f,
                    "a turn order is required, since several players are at time {time}"
                );
            }
            Self::NoteOutOfRange(most) => {
                return write!(f, "with this display, the note must be from 1 to {most}");
            }
            Self::AgainstTimes(_) => "the turn order contradicts the players' times",
            Self::NoteWithoutSolo => "only a solo game has a note",
            Self::TwoWinners => {
                "two players have no discs left, but the game ends as soon as one runs out"
            }
            Self::WheelNotRefilled => {
                "the wheel is empty, but the rules would have refilled it from the pile"
            }
            Self::NoteMissing => "a finished solo game must have a note",
            Self::CannotResign => "a solo game or a finished game cannot be resigned",
        };
        f.write_str(sentence)
    }
}

impl std::error::Error for LayoutError {}

/// Returns a [`SetupError::Limit`] with this message unless the condition holds.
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
