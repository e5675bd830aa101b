//! The players and the discs that a game may start with.

use super::SetupError;
use super::error::require;
use super::solo::SOLO_DISCS;
use super::track::MAX_PLAYERS;

/// The discs that each player gets. A first game is shorter for three and four, and solo has none.
pub fn starting_discs(num_players: usize, first_game: bool) -> Option<u8> {
    match (num_players, first_game) {
        (1, false) => Some(SOLO_DISCS),
        (2, _) | (3 | 4, false) => Some(20),
        (3, true) => Some(17),
        (4, true) => Some(15),
        _ => None,
    }
}

pub(crate) fn check_setup(num_players: usize, discs: u8) -> Result<(), SetupError> {
    require((1..=MAX_PLAYERS).contains(&num_players), "a game has 1 to 4 players")?;
    require((1..=99).contains(&discs), "a player has 1 to 99 discs")?;
    require(num_players > 1 || discs == SOLO_DISCS, "a solo game has 21 discs")
}

/// A handicap for each seat, from none at all or one for each player.
pub(crate) fn check_handicap(
    num_players: usize,
    discs: u8,
    handicap: &[u8],
) -> Result<[u8; MAX_PLAYERS], SetupError> {
    require([0, num_players].contains(&handicap.len()), "a handicap names every player")?;
    require(handicap.iter().all(|&fewer| fewer < discs), "a handicap leaves at least one disc")?;
    require(num_players > 1 || handicap.iter().all(|&fewer| fewer == 0), "solo has no handicap")?;
    Ok(std::array::from_fn(|seat| handicap.get(seat).copied().unwrap_or(0)))
}
