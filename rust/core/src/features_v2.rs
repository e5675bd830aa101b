//! Version 2 of the features of a position. The Python manual says what each column counts.
//!
//! A row has the columns of version 1, then the cost of each tile on the wheel, and then a block
//! for each player: a summary of their display, and what each of those tiles would do for them.

use std::array::from_fn;

use fearless_simd::prelude::*;

use crate::batch::{Batch, LengthError};
use crate::features::{LIMIT, StateRow, state_row};
use crate::kernel::{self, Block, Lanes, OwnTasks, max_of_pairs};
use crate::rules::Tile;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::tasks::{Dots, Gain};
use crate::rules::wheel::SLOTS;
use crate::rules::width::with_state;
use crate::support::cpu::vectorized;
use crate::support::threads;

/// The most tiles on the wheel.
const TILES: usize = SLOTS - 1;
/// The number of columns in version 1, in a player's summary, and for one tile and one player.
const VERSION_1: usize = size_of::<StateRow>() / size_of::<f32>();
const SUMMARY: usize = 24;
const FIT: usize = 4;
const PLAYER: usize = SUMMARY + TILES * FIT;

/// The rows that a thread takes at a time, and roughly the nanoseconds that a row takes.
const BLOCK: usize = 32;
const ROW_TIME: usize = 1000;

/// The number of columns.
pub fn width(num_players: usize) -> usize {
    VERSION_1 + TILES + num_players * PLAYER
}

/// Writes a row of [`width`] columns for each game of a batch.
pub fn states(batch: &Batch, out: &mut [f32]) -> Result<(), LengthError> {
    let size = batch.games().len();
    let width = batch.games().next().map_or(1, |game| width(game.table().num_players()));
    if out.len() != size * width {
        return Err(LengthError { name: "out", expected: size * width, found: out.len() });
    }
    let blocks = (0..size).step_by(BLOCK).zip(out.chunks_mut(BLOCK * width));
    threads::for_each(blocks, size * ROW_TIME, batch.workers(), |(first, rows)| {
        for (index, row) in (first..).zip(rows.chunks_mut(width)) {
            with_state!(&batch.row(index).0.state, state => write_state(state, row));
        }
    });
    Ok(())
}

/// Writes the row of one position.
pub(crate) fn write_state<M: Mask>(state: &State<M>, row: &mut [f32]) {
    vectorized!(simd => write_row(simd, state, row));
}

#[inline(always)]
fn write_row<S: Simd, M: Mask>(simd: S, state: &State<M>, row: &mut [f32]) {
    let (version_1, rest) = row.split_at_mut(VERSION_1);
    version_1.copy_from_slice(&state_row(state));
    rest.fill(0.0);
    let (costs, players) = rest.split_at_mut(TILES);
    let (supply, highest_cost) = (Supply::of(state), state.deck.highest_cost().into());
    for (cost, tile) in costs.iter_mut().zip(supply.tiles()) {
        *cost = scaled(tile.cost.into(), highest_cost);
    }
    let mut player = state.table.current_player();
    for block in players.as_chunks_mut().0 {
        let cells = FreeCells::of(simd, &state.displays[player], supply.tiles());
        write_player(state, player, &supply, &cells, block);
        player = if player + 1 == state.displays.len() { 0 } else { player + 1 };
    }
}

#[inline(always)]
fn scaled(count: usize, unit: usize) -> f32 {
    let value = count as i32 as f32 / unit as i32 as f32;
    if value < LIMIT { value } else { LIMIT }
}

#[inline(always)]
fn write_player<M: Mask>(
    State { table, deck, displays, .. }: &State<M>,
    player: usize,
    supply: &Supply,
    cells: &FreeCells<M>,
    block: &mut [f32; PLAYER],
) {
    let display = &displays[player];
    let tasks = OpenTasks::of(display, cells.exposed, supply);
    let discs_left = usize::from(table.discs_left[player]);
    let time = table.track.time(player) - table.track.time(table.current_player());
    let (mut most, mut second, mut dots, mut on_wheel) = (0, 0, 0, 0);
    for (color, demand) in cells.demand.iter().enumerate() {
        (most, second) = (most.max(demand.tasks), second.max(most.min(demand.tasks)));
        dots += demand.dots;
        on_wheel += demand.tasks * supply.counts[color].min(1);
    }
    let reaching = |support: usize| cells.longest.iter().filter(|&&found| found >= support).count();
    let summary: [f32; SUMMARY] = [
        scaled(discs_left, 16),
        scaled(time.into(), deck.highest_cost().into()),
        scaled(display.grid.num_free(), 16),
        scaled(cells.two_colors, 4),
        scaled(cells.three_colors, 2),
        scaled(cells.best_support, 4),
        scaled(reaching(2), 2),
        scaled(reaching(3), 2),
        scaled(reaching(4), 2),
        scaled(tasks.open[0], 4),
        scaled(tasks.open[1], 4),
        scaled(tasks.open[2], 4),
        scaled(tasks.open[3], 4),
        scaled(tasks.growing[0], 4),
        scaled(tasks.growing[1], 4),
        scaled(tasks.growing[2], 4),
        scaled(tasks.supplied[0], 4),
        scaled(tasks.supplied[1], 4),
        scaled(tasks.supplied[2], 4),
        scaled(tasks.one_color, 4),
        scaled(most, 2),
        scaled(second, 2),
        scaled(dots, 8),
        scaled(on_wheel, 4),
    ];
    block[..SUMMARY].copy_from_slice(&summary);

    // For a tile of each color: the longest supports, extended by the other tiles on the wheel.
    let mut extended = [Dots::default(); 4];
    for (own, support) in extended.iter_mut().enumerate() {
        let others = |color: usize| supply.counts[color].saturating_sub(usize::from(color == own));
        *support = Dots::supports(from_fn(|color| cells.longest[color] + others(color)));
    }
    let fits = block[SUMMARY..].as_chunks_mut::<FIT>().0;
    for ((columns, tile), gain) in fits.iter_mut().zip(supply.tiles()).zip(&cells.gains) {
        let beyond_reach = tile.dots.without(extended[tile.color as usize]).num_tasks();
        *columns = [
            scaled(gain.tasks, 2),
            scaled(gain.dots, 4),
            scaled(tile.dots.num_tasks() - beyond_reach, 2),
            scaled(usize::from(gain.tasks >= discs_left), 1),
        ];
    }
}

/// The tiles on the wheel.
struct Supply<'a> {
    /// The first `len` are the wheel, in order from the moon.
    tiles: [&'a Tile; TILES],
    len: usize,
    /// How many have each color.
    counts: [usize; 4],
}

impl<'a> Supply<'a> {
    #[inline(always)]
    fn of<M: Mask>(State { table, deck, .. }: &'a State<M>) -> Self {
        let mut supply = Self { tiles: [&deck.tiles()[0]; TILES], len: 0, counts: [0; 4] };
        for (_, id) in table.wheel.clockwise() {
            supply.tiles[supply.len] = &deck[id];
            supply.counts[deck[id].color as usize] += 1;
            supply.len += 1;
        }
        supply
    }

    #[inline(always)]
    fn tiles(&self) -> &[&'a Tile] {
        &self.tiles[..self.len]
    }
}

/// What the free cells of a display offer. A support counts up to 4 in each color.
struct FreeCells<M> {
    /// The gain of each tile of the wheel on its best cell.
    gains: [Gain; TILES],
    /// For each color, the gain of a tile without tasks on its best cell.
    demand: [Gain; 4],
    /// The most support on any free cell, in each color and in all colors together.
    longest: [usize; 4],
    best_support: usize,
    /// The free cells that touch at least two colors, and at least three.
    two_colors: usize,
    three_colors: usize,
    /// The tiles that have a free side.
    exposed: M,
}

impl<M: Mask> FreeCells<M> {
    #[inline(always)]
    fn of<S: Simd>(simd: S, display: &Display<M>, tiles: &[&Tile]) -> Self {
        let mut cells = Self {
            gains: Default::default(),
            demand: Default::default(),
            longest: [0; 4],
            best_support: 0,
            two_colors: 0,
            three_colors: 0,
            exposed: M::EMPTY,
        };
        kernel::for_each_block(
            simd,
            display,
            #[inline(always)]
            |block| cells.add(block, tiles),
        );
        cells
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, block: &Block<S, M>, tiles: &[&Tile]) {
        let older = block.sum_effects(
            0b1111,
            #[inline(always)]
            |on| [on.tasks(), on.dots()],
        );
        for (tile, best) in tiles.iter().zip(&mut self.gains) {
            let ([tasks, dots], own) =
                (older[tile.color as usize], OwnTasks::of(tile, &block.support));
            raise(best, tasks + own.completed(), dots + own.served_dots());
        }
        let (mut total, mut colors) = (block.splat(0), block.splat(0));
        for (color, [tasks, dots]) in older.into_iter().enumerate() {
            raise(&mut self.demand[color], tasks, dots);
            let support = block.support[color].min(4);
            self.longest[color] = self.longest[color].max(support.reduce_max().into());
            (total, colors) = (total + support, colors + support.min(1));
        }
        self.best_support = self.best_support.max(total.reduce_max().into());
        self.two_colors += colors.simd_ge(2).to_bitmask().count_ones() as usize;
        self.three_colors += colors.simd_ge(3).to_bitmask().count_ones() as usize;
        for index in 0..block.display.len {
            self.exposed |= M::bit(index).only_if(block.beside(index) != 0);
        }
    }
}

/// Raises a gain to that of the best of these cells: the most tasks, and then the most dots.
#[inline(always)]
fn raise<S: Simd>(best: &mut Gain, tasks: Lanes<S>, dots: Lanes<S>) {
    let pair = usize::from(max_of_pairs(tasks, dots)).max(best.tasks << 8 | best.dots);
    *best = Gain { tasks: pair >> 8, dots: pair & 255 };
}

/// Counts of the unfinished tasks whose tile has enough free sides left to complete them. The
/// arrays count the tasks that miss one dot, two, three and four.
struct OpenTasks {
    open: [usize; 4],
    /// The tasks that only need longer chains, and no new neighbor.
    growing: [usize; 4],
    /// The tasks for which the wheel has a tile for every missing dot.
    supplied: [usize; 4],
    /// The tasks that miss several dots, all of one color.
    one_color: usize,
}

impl OpenTasks {
    #[inline(always)]
    fn of<M: Mask>(display: &Display<M>, exposed: M, supply: &Supply) -> Self {
        // Each of these packs four counts of 16 bits.
        let (mut open, mut growing, mut supplied, mut one_color) = (0_u64, 0, 0, 0);
        for index in display.unfinished().members() {
            let (placed, free_sides) = (&display.tiles[index], display.free_sides(index));
            let mut support = display.count_colors(placed.reach & !M::bit(index));
            let can_grow = display.count_colors(placed.reach & exposed & !M::bit(index));
            let needing_sides = placed.missing.without(Dots::supports(can_grow).saturated());
            for (support, count) in support.iter_mut().zip(supply.counts) {
                *support += count;
            }
            let unsupplied = placed.missing.without(Dots::supports(support));
            for task in 0..3 {
                let (missing, sides) = (placed.missing.of_task(task), needing_sides.of_task(task));
                let is_open = placed.missing.has_task(task) & (sides.num_colors() <= free_sides);
                let one = u64::from(is_open) << (16 * (missing.count().wrapping_sub(1) % 4));
                open += one;
                growing += one.only_if(!needing_sides.has_task(task));
                supplied += one.only_if(!unsupplied.has_task(task));
                one_color += usize::from((one > 1) & (missing.num_colors() == 1));
            }
        }
        let unpack = |counts: u64| from_fn(|size| usize::from((counts >> (16 * size)) as u16));
        Self { open: unpack(open), growing: unpack(growing), supplied: unpack(supplied), one_color }
    }
}
