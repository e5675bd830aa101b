//! A 64-bit hash of a position. Users store keys, so the hash must never change.

use super::mask::Mask;
use super::state::State;
use crate::support::rng::SplitMix64;

/// The XOR of a hash for each placed tile, each tile on the wheel, and the rest of the table.
#[inline(always)]
pub(crate) fn of<M: Mask>(State { table, displays, .. }: &State<M>) -> u64 {
    let mut order = 0;
    let mut key = table.resigned.map_or(0, |player| hash([7, player.into(), 0, 0]));
    for (player, display) in displays.iter().enumerate() {
        order |= (table.track.players_ahead(player) as u16) << (2 * player);
        if table.handicap[player] > 0 {
            key ^= hash([6, player as u16, table.handicap[player].into(), 0]);
        }
        for placed in display.placed() {
            key ^= hash([player as u16, placed.id.0, placed.cell.x as u16, placed.cell.y as u16]);
        }
    }
    for (slot, tile) in (0..).zip(table.wheel.slots()) {
        key ^= tile.map_or(0, |id| hash([4, id.0, slot, 0]));
    }
    let setup = u16::from(table.num_players) << 8 | u16::from(table.discs);
    key ^ hash([5, setup, (table.wheel.moon() as u16) << 8 | order, table.note().unwrap_or(0)])
}

#[inline(always)]
fn hash(fields: [u16; 4]) -> u64 {
    SplitMix64::output(fields.into_iter().fold(0, |word, field| word << 16 | u64::from(field)), 0)
}
