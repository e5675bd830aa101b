//! The valid numbers of players and discs.

use super::SetupError;
use super::error::require;
use super::solo::SOLO_DISCS;
use super::track::MAX_PLAYERS;

/// The discs that each player starts with, or `None` for an invalid setup. A first game uses fewer
/// discs with three or four players, and does not exist for solo.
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
    require((1..=MAX_PLAYERS).contains(&num_players), "a game must have 1 to 4 players")?;
    require((1..=99).contains(&discs), "a player must have 1 to 99 discs")?;
    require(num_players > 1 || discs == SOLO_DISCS, "a solo game must have 21 discs")
}

/// Validates a handicap, which is either empty or has one entry per player, and pads it to four
/// seats.
pub(crate) fn check_handicap(
    num_players: usize,
    discs: u8,
    handicap: &[u8],
) -> Result<[u8; MAX_PLAYERS], SetupError> {
    require(
        [0, num_players].contains(&handicap.len()),
        "a handicap must have one entry per player",
    )?;
    require(
        handicap.iter().all(|&fewer| fewer < discs),
        "a handicap must leave at least one disc",
    )?;
    require(
        num_players > 1 || handicap.iter().all(|&fewer| fewer == 0),
        "a solo game cannot have a handicap",
    )?;
    Ok(std::array::from_fn(|seat| handicap.get(seat).copied().unwrap_or(0)))
}
