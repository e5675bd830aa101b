//! The value network's features of a single display, for any number of players.
//!
//! The search spends most of its time here, and a mispredicted branch is expensive, so the loops
//! are flat and lists are built without branches.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u16x32, u64x2};

use super::frontier::{BLOCKS, Cells, Frontier, MAX_TASKS, load};
use super::{add_first, only_where};
use crate::kernel::{self, Block, LANES, Lanes, keep, nonzero, times};
use crate::rules::display::Display;
use crate::rules::mask::{Mask, Ring};
use crate::rules::tasks::{Dots, Gain};
use crate::search::eval::network::Features;

families! { 0;
    /// A free cell: its longest support, all its other support, its neighbors beyond the first, its
    /// colors beyond the first.
    CELL[4, 5, 2, 2];
    /// A free cell and a color that is needed there: tasks completed, dots served, support in that
    /// color, other support, tasks left with one missing dot.
    DEMAND[2, 4, 2, 3, 2];
    /// A free cell where colors compete: their number minus two, the most tasks that one color
    /// would complete, the tasks of the other colors.
    CONFLICT[2, 2, 3];
    /// A color: the most tasks and dots that one tile would gain, its longest support.
    COLOR[3, 5, 4];
    /// A color: the tasks within reach that need it, those that need nothing else, the most tasks
    /// that one tile would gain.
    WANTED[6, 3, 2];
    /// A color: the cells that touch it, those where it would serve a dot, those where it would
    /// complete a task.
    ROOM[6, 5, 4];
    /// A tile with open tasks: their number, its free sides, the colors that need such a side.
    TILE[3, 3, 4];
    /// An open task: missing dots that a growing chain can serve, other missing dots, the colors
    /// of those, the tile's free sides.
    TASK[4, 4, 3, 3];
    /// A task within reach: missing dots, missing colors, the longest chain that could join in.
    REACH[4, 4, 3];
    /// The tasks within reach that are missing one dot, two dots, and more.
    BACKLOG[6, 6, 5];
}

/// Adds the features of a display, and overwrites `frontier` with its summary.
///
/// Training adds the weights of features as floats, so the order of the features must not change.
#[inline(always)]
pub fn extract<S: Simd, M: Mask>(
    simd: S,
    display: &Display<M>,
    frontier: &mut Frontier,
    out: &mut impl Features,
) {
    let mut primed = [[Lanes::splat(simd, 0); 4]; BLOCKS];
    // For each tile, its free sides, and the tiles of the chains that can still grow.
    let (mut sides, mut growing) = (Ring::<M, u8>::filled(0), M::EMPTY);
    kernel::for_each_block(
        simd,
        display,
        #[inline(always)]
        |block| {
            let number = block.first / LANES;
            if number < BLOCKS {
                primed[number] = summarize(block, &mut frontier.blocks[number]);
                frontier.num_blocks = number + 1;
                add_cells(block, &frontier.blocks[number], out);
                for index in 0..display.len {
                    sides[index] += block.beside(index).count_ones() as u8;
                    growing |= display.chain(index).only_if(block.beside(index) != 0);
                }
            }
        },
    );
    for (cells, primed) in frontier.blocks[..frontier.num_blocks].iter().zip(&primed) {
        add_demands(simd, cells, primed, out);
    }
    add_colors(simd, frontier, out);
    let mut open = u16x32::splat(simd, 0);
    frontier.num_open = add_tasks(display, &sides, growing, &mut open, out);
    add_reach(open, frontier, out);
}

/// Fills in the summary of a block. Returns the tasks that a tile of each color would prime.
#[inline(always)]
fn summarize<S: Simd, M: Mask>(block: &Block<S, M>, cells: &mut Cells) -> [Lanes<S>; 4] {
    let older = block.sum_effects(
        0b1111,
        #[inline(always)]
        |on| [on.tasks(), on.dots(), on.primed()],
    );
    for (color, [tasks, dots, _]) in older.iter().enumerate() {
        block.support[color].min(4).store_array(&mut cells.support[color]);
        tasks.store_array(&mut cells.tasks[color]);
        dots.store_array(&mut cells.dots[color]);
    }
    [older[0][2], older[1][2], older[2][2], older[3][2]]
}

#[inline(always)]
fn add_cells<S: Simd, M: Mask>(block: &Block<S, M>, cells: &Cells, out: &mut impl Features) {
    let (simd, zero) = (block.simd, block.splat(0));
    let (mut total, mut longest, mut touched) = (zero, zero, zero);
    for support in load(simd, &cells.support) {
        (total, longest, touched) =
            (total + support, longest.max(support), touched + support.min(1));
    }
    let (mut all_tasks, mut most_tasks, mut missed) = (zero, zero, zero);
    for (tasks, dots) in load(simd, &cells.tasks).into_iter().zip(load(simd, &cells.dots)) {
        (all_tasks, most_tasks, missed) =
            (all_tasks + tasks, most_tasks.max(tasks), missed + dots.min(1));
    }
    let (neighbors, touched) = (block.neighbors.saturating_sub(1), touched.saturating_sub(1));
    let features = CELL.of_lanes([longest, total - longest, neighbors, touched]);
    let conflicts = CONFLICT.of_lanes([missed - 2, most_tasks, all_tasks - most_tasks]);
    let conflicts = only_where(missed.saturating_sub(1), conflicts);
    for (&feature, &conflict) in features.iter().zip(conflicts.iter()).take(block.len) {
        out.add(feature.into());
        out.add(conflict.into());
    }
}

/// Adds a feature for each cell and each color that would serve a dot there.
#[inline(always)]
fn add_demands<S: Simd>(simd: S, cells: &Cells, primed: &[Lanes<S>; 4], out: &mut impl Features) {
    let (tasks, dots) = (load(simd, &cells.tasks), load(simd, &cells.dots));
    let support @ [a, b, c, d] = load(simd, &cells.support);
    let (mut features, mut colors) = ([u16x32::splat(simd, 0); 4], Lanes::splat(simd, 0));
    for color in 0..4 {
        let others = a + b + c + d - support[color];
        features[color] =
            DEMAND.of_lanes([tasks[color], dots[color], support[color], others, primed[color]]);
        colors |= times(dots[color].min(1), 1 << color);
    }
    // Packing two cells into each byte gives a set with bit `4 * cell + color` for each demand.
    let pairs: u16x16<S> = colors.bitcast();
    let (low, high) = (pairs | pairs >> 4).split();
    let halves: u64x2<S> = low.narrow(high).bitcast();
    for (half, demands) in halves.to_array().into_iter().enumerate() {
        for demand in demands.members() {
            out.add(features[demand % 4][half * LANES / 2 + demand / 4].into());
        }
    }
}

#[inline(always)]
fn add_colors<S: Simd>(simd: S, frontier: &mut Frontier, out: &mut impl Features) {
    for color in 0..4 {
        // For support, tasks and dots: the most on any cell, and the number of cells with any.
        let (mut most, mut cells) = ([0; 3], [0; 3]);
        for Cells { support, tasks, dots } in &frontier.blocks[..frontier.num_blocks] {
            for (index, numbers) in [support, tasks, dots].into_iter().enumerate() {
                let numbers = Lanes::load_array_ref(simd, &numbers[color]);
                most[index] = usize::from(numbers.reduce_max()).max(most[index]);
                cells[index] += nonzero(numbers).count_ones() as usize;
            }
        }
        let ([support, tasks, dots], [touching, completing, serving]) = (most, cells);
        (frontier.support[color], frontier.demand[color]) = (support, Gain { tasks, dots });
        out.add(COLOR.of([tasks, dots, support]));
        out.add(ROOM.of([touching, serving, completing]));
    }
}

/// Adds the features of the open tasks. Lists those within reach in `open`, and returns how many.
#[inline(always)]
fn add_tasks<M: Mask>(
    display: &Display<M>,
    sides: &Ring<M, u8>,
    growing: M,
    open: &mut [u16; MAX_TASKS],
    out: &mut impl Features,
) -> usize {
    let mut num_open = 0;
    for index in display.unfinished().members() {
        let (missing, sides) = (display.tiles[index].missing, usize::from(sides[index].min(3)));
        let touched = display.count_colors(display.tiles[index].reach & growing);
        let apart = missing.without(Dots::supports(touched).saturated());
        out.add(TILE.of([missing.num_tasks(), sides, apart.num_colors()]));
        for task in 0..3 {
            // A longer chain would serve the dots that are near. The others each need a free side.
            let (is_open, apart) = (missing.has_task(task), apart.of_task(task));
            let (task, colors) = (missing.of_task(task), apart.num_colors());
            let near = task.count() - apart.count();
            out.add_if(is_open, TASK.of([near, apart.count(), colors, sides]));
            open[num_open] = task.first_task_bits();
            num_open = (num_open + usize::from(is_open & (colors <= sides))).min(MAX_TASKS - 1);
        }
    }
    num_open
}

/// Adds the features of the tasks within reach, whose missing dots are packed as in [`Dots`].
#[inline(always)]
fn add_reach<S: Simd>(open: u16x32<S>, frontier: &mut Frontier, out: &mut impl Features) {
    let (low, high) = open.split();
    let bytes = [low.narrow(high), (low >> 8).narrow(high >> 8)];
    let (zero, used) = (Lanes::splat(open.simd, 0), (1 << frontier.num_open) - 1);
    let (mut dots, mut colors, mut longest, mut missing) = (zero, zero, zero, [0; 4]);
    for color in 0..4 {
        let needs = (bytes[color / 2] >> (4 * (color as u32 % 2)) & 15).count_ones();
        let chain = Lanes::splat(open.simd, frontier.support[color] as u8);
        (dots, colors) = (dots + needs, colors + needs.min(1));
        longest = longest.max(keep(needs.simd_ge(2), chain));
        missing[color] = nonzero(needs) & used;
        needs.store_array(&mut frontier.open[color]);
    }
    add_first(frontier.num_open, REACH.of_lanes([dots, colors, longest]), out);
    let count = |tasks: u32| (tasks & used).count_ones() as usize;
    for (color, missing) in missing.into_iter().enumerate() {
        frontier.wanted[color] = count(missing);
        let alone = count(missing & !nonzero(colors - 1));
        out.add(WANTED.of([count(missing), alone, frontier.demand[color].tasks]));
    }
    let (one, two) = (count(!nonzero(dots - 1)), count(!nonzero(dots - 2)));
    out.add(BACKLOG.of([one, two, frontier.num_open - one - two]));
}
