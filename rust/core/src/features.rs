//! Input features for small networks. The Python manual defines each one.
//!
//! They are from the point of view of the player to move, and do not identify tiles, colors or
//! coordinates. Each is a count divided by a unit, capped at [`LIMIT`].

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u8x16};

use crate::encoding::max_cells;
use crate::kernel::{self, Block, Lanes, OwnTasks, count};
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::tasks::Dots;
use crate::rules::width::with_state;
use crate::rules::{Color, Game, Move, Tile};
use crate::support::cpu::{accelerated, vectorized};

/// The maximum value of a feature. The minimum is 0.
pub const LIMIT: f32 = 4.0;

/// The features of a position.
pub type StateRow = [f32; 16];
/// The features of a legal move: first its kind and tile, then its placement.
pub type MoveRow = [f32; TILE + PLACEMENT];

const TILE: usize = 8;
const PLACEMENT: usize = 16;
/// The divisor for each count of a placement.
const UNITS: [u8; PLACEMENT] = [2, 2, 4, 2, 2, 1, 4, 2, 2, 2, 2, 4, 2, 2, 2, 1];

/// Returns the features of the position, and writes the features and action of each legal move.
/// Panics unless both slices have one item per legal move.
pub fn features(game: &Game, moves: &mut [MoveRow], actions: &mut [i64]) -> StateRow {
    assert!(moves.len() == num_moves(game) && actions.len() == moves.len());
    with_state!(&game.state, state => {
        if !state.table.is_over {
            write_moves(state, moves, actions);
        }
        accelerated(#[inline(always)] || state_row(state))
    })
}

/// Writes the features and the action of each legal move of a game that is not over.
pub(crate) fn write_moves<M: Mask>(state: &State<M>, moves: &mut [MoveRow], actions: &mut [i64]) {
    vectorized!(simd => write_move_rows(simd, state, moves, actions));
}

/// The number of legal moves.
pub fn num_moves(game: &Game) -> usize {
    with_state!(&game.state, state => state.num_moves())
}

/// Each count divided by its unit.
#[inline(always)]
fn scaled<const N: usize>(counts: [(usize, usize); N]) -> [f32; N] {
    let mut row = [0.0; N];
    for (feature, (count, unit)) in row.iter_mut().zip(counts) {
        *feature = (count as i32 as f32 / unit as i32 as f32).min(LIMIT);
    }
    row
}

/// How many of a tile's tasks are missing one dot, two dots, and more.
#[inline(always)]
fn backlog(missing: Dots) -> [usize; 3] {
    let (open, several) = (missing.num_tasks(), missing.without_one().num_tasks());
    let more = missing.without_one().without_one().num_tasks();
    [open - several, several - more, more]
}

#[inline(always)]
fn backlog_of<M: Mask>(display: &Display<M>) -> [usize; 3] {
    let mut totals = [0; 3];
    for placed in display.placed() {
        let [one, two, more] = backlog(placed.missing);
        totals = [totals[0] + one, totals[1] + two, totals[2] + more];
    }
    totals
}

/// The time that the mover can spend and still move again.
#[inline(always)]
fn head_start<M: Mask>(State { table, .. }: &State<M>) -> Option<usize> {
    let mover = table.current_player();
    let others = (0..table.num_players()).filter(|&player| player != mover);
    others.map(|player| usize::from(table.track.time(player) - table.track.time(mover))).min()
}

#[inline(always)]
pub(crate) fn state_row<M: Mask>(state: &State<M>) -> StateRow {
    let State { table, deck, displays, .. } = state;
    let (mover, max_cost) = (table.current_player(), usize::from(deck.highest_cost()));
    let others = (0..table.num_players()).filter(|&player| player != mover);
    let rival = others.min_by_key(|&p| (table.discs_left[p], table.track.players_ahead(p)));
    let own = backlog_of(state.display());
    let rivals = rival.map_or([0; 3], |rival| backlog_of(&displays[rival]));
    let rival_time = rival.map_or(0, |rival| table.track.time(rival) - table.track.time(mover));
    let points = table.solo.map_or(0, |solo| solo.cost + solo.note.unwrap_or(solo.cost));
    scaled([
        (table.num_players() - 1, 2),
        (table.wheel.num_tiles(), 8),
        (table.pile_size(), deck.tiles().len()),
        (head_start(state).unwrap_or(0), max_cost),
        (table.discs_left[mover].into(), 16),
        (state.display().grid.num_free(), 16),
        (own[0], 4),
        (own[1], 4),
        (own[2], 4),
        (rival_time.into(), max_cost),
        (rival.map_or(0, |rival| table.discs_left[rival]).into(), 16),
        (rivals[0], 4),
        (rivals[1], 4),
        (rivals[2], 4),
        (table.note().is_some().into(), 1),
        (points.into(), 16 * max_cost),
    ])
}

#[inline(always)]
fn write_move_rows<S: Simd, M: Mask>(
    simd: S,
    state: &State<M>,
    moves: &mut [MoveRow],
    actions: &mut [i64],
) {
    let (table, display, stride) = (&state.table, state.display(), max_cells(&state.deck));
    let offer = &state.offer()[..table.wheel.offer_size()];
    let mut asking = 0;
    for (_, id) in table.wheel.clockwise() {
        asking += state.deck[id].dots.colors();
    }
    kernel::for_each_block(
        simd,
        display,
        #[inline(always)]
        |block| {
            let placements = Placements::of(state, block, offer);
            for (offered, tile) in offer.iter().enumerate() {
                let tile_row = tile_row(state, tile, offered, asking);
                let counts = kernel::transposed(placements.counts(block, tile));
                let first = offered * display.grid.num_free() + block.first;
                for (row, counts) in moves[first..][..block.len].iter_mut().zip(&counts) {
                    row[..TILE].copy_from_slice(&tile_row);
                    scaled_counts(simd, counts).store_slice(&mut row[TILE..]);
                }
                let numbers = (offered * stride + block.first) as i64..;
                for (action, number) in actions[first..][..block.len].iter_mut().zip(numbers) {
                    *action = number;
                }
            }
        },
    );
    if let Some(other) = table.other_move() {
        let (last, kind) = (moves.len() - 1, usize::from(other == Move::EndPhase));
        moves[last].fill(0.0);
        (moves[last][kind], actions[last]) = (1.0, (3 * stride + kind) as i64);
    }
}

/// `asking` has one byte per color, counting the tiles on the wheel with a dot of that color.
#[inline(always)]
fn tile_row<M: Mask>(state: &State<M>, tile: &Tile, offered: usize, asking: u32) -> [f32; TILE] {
    let wanting = |display: &Display<M>| display.wanting[tile.color as usize].count();
    let (wanted, mut everywhere) = (wanting(state.display()), 0);
    for display in &state.displays {
        everywhere += wanting(display);
    }
    let asked = usize::from((asking - tile.dots.colors()).to_le_bytes()[tile.color as usize]);
    let cost = usize::from(tile.cost);
    scaled([
        (0, 1),
        (0, 1),
        (cost, state.deck.highest_cost().into()),
        (offered, 2),
        (head_start(state).is_none_or(|time| cost <= time).into(), 1),
        (wanted, 4),
        (everywhere - wanted, 4 * (state.displays.len() - 1).max(1)),
        (asked, 4),
    ])
}

/// The counts of a placement, each divided by its unit.
#[inline(always)]
fn scaled_counts<S: Simd>(simd: S, counts: &[u8; PLACEMENT]) -> f32x16<S> {
    let (low, high) = u8x16::load_array_ref(simd, counts).widen();
    let (low, high) = low.combine(high).widen();
    let counts: f32x16<S> = low.combine(high).cast_signed().to_float();
    (counts * f32x16::load_array(simd, UNITS.map(|unit| f32::from(unit).recip()))).min(LIMIT)
}

/// The values shared by all placements on one block of cells.
struct Placements<S: Simd> {
    discs_left: u8,
    opened: Lanes<S>,
    /// For each color, the effects on older tiles: tasks, dots, primed tasks and waiting tiles.
    older: [[Lanes<S>; 4]; 4],
    /// A tile needs a free side for each color that it is missing and does not touch. For each
    /// color of the new tile, the low four bits count the neighbors that need a side for another
    /// color. The high four bits count how many of them would have too few sides left.
    blocked: [Lanes<S>; 4],
}

impl<S: Simd> Placements<S> {
    #[inline(always)]
    fn of<M: Mask>(state: &State<M>, block: &Block<S, M>, offer: &[&Tile]) -> Self {
        let (display, table) = (state.display(), &state.table);
        let blocked = block.sum_neighbors(
            display.unfinished(),
            #[inline(always)]
            |index| {
                let placed = &display.tiles[index];
                let support = display.count_colors(placed.reach & !M::bit(index));
                let apart = placed.missing.without(Dots::supports(support).saturated());
                let (free, mut weights) = (display.free_sides(index), [0; 4]);
                for (weight, color) in weights.iter_mut().zip(Color::ALL) {
                    let others = apart.num_colors() - usize::from(apart.has_color(color));
                    *weight = u8::from(others > 0) | u8::from(others >= free) << 4;
                }
                weights
            },
        );
        Self {
            discs_left: table.discs_left[table.current_player()],
            opened: block.opened(),
            older: block.sum_effects(
                kernel::colors_of(offer),
                #[inline(always)]
                |on| [on.tasks(), on.dots(), on.primed(), on.waiting()],
            ),
            blocked,
        }
    }

    /// The counts of `tile` on each cell, in the order of [`UNITS`].
    #[inline(always)]
    fn counts<M: Mask>(&self, block: &Block<S, M>, tile: &Tile) -> [Lanes<S>; PLACEMENT] {
        let (color, own) = (tile.color as usize, OwnTasks::of(tile, &block.support));
        let [tasks, dots, primed, waiting] = self.older[color];
        let (completes, zero) = (tasks + own.completed(), block.splat(0));
        let (mut one, mut two, mut apart) = (zero, zero, zero);
        for missing in own.missing {
            (one, two) = (count(one, missing.simd_eq(1)), count(two, missing.simd_eq(2)));
        }
        for (is_asked, support) in tile.dots.colors().to_le_bytes().into_iter().zip(block.support) {
            apart += block.splat(is_asked).saturating_sub(support);
        }
        [
            block.neighbors,
            self.opened,
            block.total_support(),
            block.support[color],
            completes,
            count(zero, completes.simd_ge(self.discs_left)),
            own.served_dots(),
            one,
            two,
            own.open() - one - two,
            apart,
            dots,
            primed,
            count(waiting, block.misses_own_color(tile)),
            self.blocked[color] & 15,
            self.blocked[color] >> 4,
        ]
    }
}
