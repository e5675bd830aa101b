//! Positions and moves as numbers, for machine learning. The Python manual documents the layout.

use fearless_simd::prelude::*;

use crate::rules::mask::{Mask, Ring};
use crate::rules::state::State;
use crate::rules::track::MAX_PLAYERS;
use crate::rules::width::with_state;
use crate::rules::{Cell, Deck, Game, Move, Tile};
use crate::support::cpu::{accelerated, vectorized};

const TABLE: usize = 9;
const PLAYER: usize = 3;
const OFFERED: usize = 17;
const TILE: usize = 4;
const CELL: usize = 10;

/// The group for refilling and ending the phase. Groups 0 to 2 are the tiles on offer.
const OTHER: usize = 3;
const OTHER_MOVES: [Move; 2] = [Move::Refill, Move::EndPhase];

/// The most free cells that a display can have while a tile is left to take.
#[inline(always)]
pub(crate) fn max_cells(deck: &Deck) -> usize {
    2 * deck.tiles().len()
}

/// The length of an action mask.
#[inline(always)]
pub fn num_actions(deck: &Deck) -> usize {
    OTHER * max_cells(deck) + OTHER_MOVES.len()
}

/// The length of an observation.
pub fn observation_size(deck: &Deck) -> usize {
    TABLE + MAX_PLAYERS * PLAYER + 3 * OFFERED + deck.tiles().len() * TILE + max_cells(deck) * CELL
}

/// The action for a move, or `None` if the move is illegal.
#[inline(always)]
pub fn encode(game: &Game, chosen: Move) -> Option<i64> {
    game.check(chosen).ok()?;
    let (group, index) = match chosen {
        Move::Place(id, cell) => (
            game.table().wheel().offer().position(|other| other == id)?,
            with_state!(&game.state, state => state.display().grid.index_of(cell)),
        ),
        Move::Refill => (OTHER, 0),
        Move::EndPhase => (OTHER, 1),
    };
    Some((group * max_cells(game.deck()) + index) as i64)
}

/// An action's group, which is a tile of the offer or [`OTHER`], and its index in that group.
#[inline(always)]
fn split(game: &Game, action: i64) -> (usize, usize) {
    let (action, cells) = (usize::try_from(action).unwrap_or(usize::MAX), max_cells(game.deck()));
    let group = (1..=OTHER).filter(|group| action >= group * cells).count();
    (group, action - group * cells)
}

/// Whether an action is in the mask.
#[inline(always)]
pub fn is_legal(game: &Game, action: i64) -> bool {
    let table = game.table();
    match split(game, action) {
        (OTHER, index) => OTHER_MOVES.get(index).is_some_and(|&m| table.other_move() == Some(m)),
        (offered, index) => {
            let num_free = with_state!(&game.state, state => state.display().grid.num_free());
            !table.is_over && offered < table.wheel.offer_size() && index < num_free
        }
    }
}

/// The move for an action, or `None` if the action is illegal.
#[inline(always)]
pub fn decode(game: &Game, action: i64) -> Option<Move> {
    if !is_legal(game, action) {
        return None;
    }
    Some(match split(game, action) {
        (OTHER, index) => OTHER_MOVES[index],
        (offered, index) => {
            let cell = with_state!(&game.state, state => state.display().grid.free_cell(index));
            Move::Place(game.table().wheel.offered(offered), cell)
        }
    })
}

/// Marks the legal actions. Panics unless `mask` has the length of [`num_actions`].
#[inline(always)]
pub fn action_mask(game: &Game, mask: &mut [bool]) {
    assert_eq!(mask.len(), num_actions(game.deck()));
    mask.fill(false);
    let (table, cells) = (game.table(), max_cells(game.deck()));
    if table.is_over {
        return;
    }
    let num_free = with_state!(&game.state, state => state.display().grid.num_free());
    for offered in 0..table.wheel.offer_size() {
        mask[offered * cells..][..num_free].fill(true);
    }
    mask[OTHER * cells] = table.check_refill().is_ok();
    mask[OTHER * cells + 1] = table.check_end_phase().is_ok();
}

/// Writes how many tasks each action would complete, and 0 for an illegal one. Panics
/// unless `gains` has the length of [`num_actions`].
pub fn action_gains(game: &Game, gains: &mut [i8]) {
    assert_eq!(gains.len(), num_actions(game.deck()));
    gains.fill(0);
    if game.table().is_over {
        return;
    }
    let cells = max_cells(game.deck());
    with_state!(&game.state, state => vectorized!(simd => {
        state.for_each_gain(simd, #[inline(always)] |block, offered, _, tasks| {
            let (out, tasks) = (&mut gains[offered * cells..][block.first..cells], tasks.cast_signed());
            match out.first_chunk_mut() {
                Some(out) => tasks.store_array(out),
                None => out.copy_from_slice(&tasks.as_slice()[..out.len()]),
            }
        });
    }));
}

/// Writes what `player` sees. Panics unless `out` has the length of [`observation_size`].
pub fn observe(game: &Game, player: usize, out: &mut [i8]) {
    assert_eq!(out.len(), observation_size(game.deck()));
    out.fill(0);
    let (table, out) = out.split_at_mut(TABLE);
    let (players, out) = out.split_at_mut(MAX_PLAYERS * PLAYER);
    let (offer, out) = out.split_at_mut(3 * OFFERED);
    let (tiles, cells) = out.split_at_mut(game.deck().tiles().len() * TILE);
    with_state!(&game.state, state => accelerated(#[inline(always)] || {
        table.copy_from_slice(&table_row(state, player));
        write_players(state, player, players.as_chunks_mut().0, tiles.as_chunks_mut().0);
        write_wheel(state, offer.as_chunks_mut().0, tiles.as_chunks_mut().0);
        write_cells(state, player, cells.as_chunks_mut().0);
    }));
}

#[inline(always)]
fn table_row<M: Mask>(State { table, .. }: &State<M>, seat: usize) -> [i8; TABLE] {
    let note = table.note().unwrap_or(0);
    [
        table.num_players as i8,
        seat as i8,
        table.discs as i8,
        table.wheel.moon() as i8,
        table.pile_size as i8,
        table.phase().unwrap_or(0) as i8,
        (note / 100) as i8,
        (note % 100) as i8,
        table.is_over.into(),
    ]
}

#[inline(always)]
fn write_players<M: Mask>(
    state: &State<M>,
    seat: usize,
    players: &mut [[i8; PLAYER]],
    tiles: &mut [[i8; TILE]],
) {
    let (table, deck) = (&state.table, &*state.deck);
    let lowest_time = table.track.time(table.current_player());
    for (row, player) in (seat..table.num_players()).chain(0..seat).enumerate() {
        let lead = (table.track.time(player) - lowest_time).min(127);
        let turn = table.track.players_ahead(player) + 1;
        players[row] = [turn as i8, table.discs_left[player] as i8, lead as i8];
        for placed in state.displays[player].placed() {
            let Cell { x, y } = placed.cell;
            tiles[deck.rank(placed.id)] = packed([0, row + 1, x as usize, y as usize]);
        }
    }
}

#[inline(always)]
fn write_wheel<M: Mask>(state: &State<M>, offer: &mut [[i8; OFFERED]], tiles: &mut [[i8; TILE]]) {
    let (wheel, deck) = (&state.table.wheel, &*state.deck);
    for (row, id) in offer.iter_mut().zip(wheel.offer()) {
        write_tile(&deck[id], row);
    }
    for (distance, id) in wheel.clockwise() {
        tiles[deck.rank(id)][0] = distance as i8;
    }
}

#[inline(always)]
fn write_tile(tile: &Tile, row: &mut [i8; OFFERED]) {
    row[tile.color as usize] = 1;
    row[4] = tile.cost as i8;
    for task in 0..3 {
        row[5 + 4 * task..][..4].copy_from_slice(&tile.needs[task].map(u8::cast_signed));
    }
}

#[inline(always)]
fn write_cells<M: Mask>(state: &State<M>, seat: usize, cells: &mut [[i8; CELL]]) {
    let display = &state.displays[seat];
    if state.table.is_over {
        return;
    }
    // For each tile, its chain and a byte for each color that it needs. The last entry stands for
    // an empty cell.
    let (mut chains, mut wants) = (Ring::<M, M>::filled(M::EMPTY), Ring::<M, u32>::filled(0));
    for (index, placed) in display.placed().enumerate() {
        (chains[index], wants[index]) = (display.chain(index), placed.missing.colors());
    }
    for (row, cell) in cells.iter_mut().zip(display.grid.free_cells()) {
        let (mut reach, mut wanted) = (M::EMPTY, 0);
        for neighbor in display.grid.neighbors(cell) {
            let index = (neighbor | M::bit(M::BITS - 1)).lowest();
            reach |= chains[index];
            wanted += wants[index];
        }
        let [a, b, c, d] = display.count_colors(reach).map(|count| count as i8);
        row[..6].copy_from_slice(&[cell.x as i8, cell.y as i8, a, b, c, d]);
        row[6..].copy_from_slice(&wanted.to_le_bytes().map(u8::cast_signed));
    }
}

/// Packs the low bytes of four numbers into one word, so that they take a single store.
#[inline(always)]
fn packed([a, b, c, d]: [usize; 4]) -> [i8; 4] {
    let word = (a & 255 | (b & 255) << 8 | (c & 255) << 16 | d << 24) as u32;
    word.to_le_bytes().map(u8::cast_signed)
}
