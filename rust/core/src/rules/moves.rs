//! Moves, and the reasons to refuse one.

use std::fmt;

use super::{Cell, TileId};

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

/// Why the rules refuse a move, or a resignation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    /// A solo game cannot be resigned.
    ResignInSolo,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GameOver => "the game is over",
            Self::NotOnOffer => "the tile is not on offer",
            Self::CellNotFree => "the cell is taken, or shares no edge with a tile",
            Self::RefillInSolo => "a solo game has no refill by choice",
            Self::WheelTooFull => "a refill needs a wheel of one or two tiles",
            Self::PileEmpty => "there is nothing to refill with: the pile is empty",
            Self::NotSolo => "only a solo game has a phase to end",
            Self::PhaseOver => "phase 1 has ended already",
            Self::TooFewDiscs => "ending the phase needs 8 placed discs",
            Self::ResignInSolo => "a solo game cannot be resigned",
        })
    }
}

impl std::error::Error for Refusal {}
