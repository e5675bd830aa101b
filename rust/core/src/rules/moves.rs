//! Moves, and the reasons why one can be illegal.

use std::fmt;

use super::{Cell, TileId};

/// What a player can do. It prints as `17@2,-1`, `refill` or `end-phase`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Take a tile on offer and put it on a free cell.
    Place(TileId, Cell),
    /// Choose to refill a wheel that has one or two tiles left.
    Refill,
    /// End phase 1 of a solo game.
    EndPhase,
}

/// Why a move or a resignation is illegal.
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
    /// Phase 1 has already ended.
    PhaseOver,
    /// Fewer than 8 discs have been placed.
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
            Self::RefillInSolo => "a solo player cannot choose to refill",
            Self::WheelTooFull => {
                "the wheel can only be refilled when it has one or two tiles left"
            }
            Self::PileEmpty => "cannot refill because the pile is empty",
            Self::NotSolo => "only a solo game has a phase to end",
            Self::PhaseOver => "phase 1 has already ended",
            Self::TooFewDiscs => "the phase can only be ended once 8 discs are placed",
            Self::ResignInSolo => "a solo game cannot be resigned",
        })
    }
}

impl std::error::Error for Refusal {}
