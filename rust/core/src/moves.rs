//! Moves, and the reasons to refuse one.

use std::fmt;

use crate::{Cell, TileId};

/// What a player can do. It prints as `17@2,-1`, `refill` or `end-phase`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Take a tile of the offer and put it on a free cell.
    Place(TileId, Cell),
    /// Refill a wheel of one or two tiles, by choice.
    Refill,
    /// End phase 1 of a solo game.
    EndPhase,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(tile, cell) => write!(f, "{tile}@{cell}"),
            Self::Refill => f.write_str("refill"),
            Self::EndPhase => f.write_str("end-phase"),
        }
    }
}

/// Why the rules refuse a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The game is over.
    GameOver = 1,
    /// The tile is not on offer.
    NotOnOffer,
    /// The cell is taken, or shares no edge with a tile.
    CellNotFree,
    /// A solo game has no refill by choice.
    RefillInSolo,
    /// The wheel holds more than two tiles.
    WheelTooFull,
    /// The pile is empty.
    PileEmpty,
    /// Only a solo game has phases.
    NotSolo,
    /// Phase 1 has ended already.
    PhaseOver,
    /// Fewer than 8 discs are placed.
    TooFewDiscs,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "illegal move: {self:?}")
    }
}

impl std::error::Error for Refusal {}
