//! Why a game ended.

use std::fmt;

/// What decided a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// A player placed their last disc.
    LastDisc,
    /// The tiles ran out, and one player had the fewest discs left.
    FewestDiscs,
    /// The tiles ran out, and turn order broke a tie for the fewest discs left.
    TieBreak,
    /// The tiles of a solo game ran out.
    OutOfTiles,
    /// A player resigned.
    Resigned,
}

impl Ending {
    /// The ending of a game that was played to the end, given the discs that each player has left.
    pub fn of(discs_left: &[u8]) -> Self {
        let fewest = discs_left.iter().min();
        match discs_left.iter().filter(|&left| Some(left) == fewest).count() {
            _ if fewest == Some(&0) => Self::LastDisc,
            _ if discs_left.len() == 1 => Self::OutOfTiles,
            1 => Self::FewestDiscs,
            _ => Self::TieBreak,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::LastDisc => "last_disc",
            Self::FewestDiscs => "fewest_discs",
            Self::TieBreak => "tie_break",
            Self::OutOfTiles => "out_of_tiles",
            Self::Resigned => "resigned",
        })
    }
}
