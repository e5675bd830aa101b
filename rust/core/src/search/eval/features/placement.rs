//! The policy network's features for a placement. They are computed without placing the tile.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::{only_where, solo};
use crate::kernel::{self, Block, LANES, Lanes, OwnTasks, count, nonzero};
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::tasks::Dots;
use crate::rules::{Cell, Table, Tile};
use crate::search::eval::network::Features;
use crate::support::cpu::vectorized;

families! { 0;
    /// In solo: stage, tiles on the wheel.
    WHEEL[2, 11];
    /// The tile: stage in solo, cost minus one, tasks.
    TILE[2, 6, 3];
    /// Discs left, tasks completed.
    GAIN[21, 4];
    /// The cell: support in the tile's color, other support, neighbors.
    CELL[4, 5, 4];
    /// The cell: free cells that it opens, support in the tile's color, neighbors, the tiles that
    /// still wait for its chain.
    OPENED[3, 4, 4, 3];
    /// A task of the tile: missing dots in colors that it touches, other missing dots, the colors
    /// of those, its free sides.
    TASK[4, 4, 3, 3];
    /// An older tile that is served: tasks completed, dots served, dots left, free sides.
    SERVED[2, 3, 5, 2];
    /// A neighbor: free sides left, the missing colors that it does not touch, its open tasks.
    HEMMED[3, 3, 2];
    /// A neighbor: free sides left, length of its chain, tiles that wait for that chain, whether
    /// the tile joins it.
    CHAIN[2, 4, 2, 1];
}

/// Adds the features that are the same on every cell. The table is only used in solo, so a
/// multiplayer ranking is valid for any wheel.
#[inline(always)]
pub fn extract_tile(tile: &Tile, table: &Table, out: &mut impl Features) {
    let mut stage = 0;
    if table.solo.is_some() {
        stage = solo::stage(table);
        out.add(WHEEL.of([stage, table.wheel.num_tiles()]));
    }
    out.add(TILE.of([stage, usize::from(tile.cost) - 1, tile.dots.num_tasks()]));
}

/// The values shared by the placements of all tiles on one block of cells.
pub struct Placements<'a, S: Simd, M: Mask> {
    block: &'a Block<'a, S, M>,
    opened: Lanes<S>,
    /// For each color, the effects on older tiles: tasks, served tiles and waiting tiles.
    older: [[Lanes<S>; 3]; 4],
    /// Each pair of a cell and a tile that share an edge, by ascending tile.
    edges: [Edge; MAX_EDGES],
    num_edges: usize,
}

/// Four for each cell, and room to write four more.
const MAX_EDGES: usize = 4 * LANES + 4;

/// A neighbor of a cell, with the parts of its features that do not depend on the new tile.
#[derive(Clone, Copy, Default)]
struct Edge {
    hemmed: u16,
    chain: u16,
    lane: u8,
    color: u8,
    /// A bit for each color that the neighbor needs and does not touch.
    apart: u8,
}

/// For each cell, the features that every placement of a tile has. Some may be `ABSENT`.
pub type Common<S> = [u16x32<S>; 6];

impl<'a, S: Simd, M: Mask> Placements<'a, S, M> {
    #[inline(always)]
    pub fn of(block: &'a Block<'a, S, M>) -> Self {
        let older = block.sum_effects(
            0b1111,
            #[inline(always)]
            |on| [on.tasks(), on.served(), on.waiting()],
        );
        Self {
            block,
            opened: block.opened(),
            older,
            edges: [Edge::default(); MAX_EDGES],
            num_edges: 0,
        }
    }

    /// Lists the edges. It must be called once, before [`Self::extract`].
    #[inline(always)]
    pub fn find_edges(&mut self) {
        let (display, mut num_edges) = (self.block.display, 0);
        for (index, older) in display.placed().enumerate() {
            let sides = display.free_sides(index).saturating_sub(1);
            let touched = Dots::supports(display.count_colors(older.reach)).saturated();
            let edge = Edge {
                hemmed: HEMMED.of([sides, 0, older.missing.num_tasks()]) as u16,
                chain: CHAIN.of([sides, display.chain(index).count(), 0, 0]) as u16,
                lane: 0,
                color: older.color as u8,
                apart: older.missing.without(touched).color_set(),
            };
            // Writing all four avoids a branch. The next tile overwrites those that do not exist.
            let mut lanes = u64::from(self.block.beside(index));
            for slot in &mut self.edges[num_edges..][..4] {
                (*slot, lanes) =
                    (Edge { lane: lanes.lowest() as u8, ..edge }, lanes.without_lowest());
            }
            num_edges += self.block.beside(index).count_ones() as usize;
        }
        self.num_edges = num_edges;
    }

    /// Finds the features of `tile` on each cell, apart from those of [`extract_tile`].
    ///
    /// Returns the features common to all cells, and the tasks that the tile completes. For every
    /// other feature, `add` is called with its lane and index.
    #[inline(always)]
    pub fn extract(
        &self,
        tile: &Tile,
        discs_left: usize,
        mut add: impl FnMut(usize, usize),
    ) -> (Common<S>, Lanes<S>) {
        let (block, display, color) = (self.block, self.block.display, tile.color as usize);
        for index in display.wanting[color].members() {
            let effect = block.effect(index, color);
            let left = display.tiles[index].missing.count() as u8 - effect.dots();
            let sides = block.splat(display.free_sides(index) as u8);
            let served = SERVED.of_lanes([effect.tasks(), effect.dots(), left, sides]);
            for lane in u64::from(nonzero(effect.dots())).members() {
                add(lane % LANES, served[lane % LANES].into());
            }
        }
        for edge in &self.edges[..self.num_edges] {
            let (lane, own) = (usize::from(edge.lane) % LANES, usize::from(edge.color) % 4);
            let apart = (edge.apart & !(1 << color)).count_ones() as usize;
            add(lane, usize::from(edge.hemmed) + HEMMED.offset([0, apart, 0]));
            let [_, served, _] = &self.older[own];
            let (waiting, joins) = (served[lane].into(), (own == color).into());
            add(lane, usize::from(edge.chain) + CHAIN.offset([0, 0, waiting, joins]));
        }

        let (joined, neighbors) = (block.support[color], block.neighbors);
        let ([tasks, _, waiting], own) = (self.older[color], OwnTasks::of(tile, &block.support));
        let waiting = count(waiting, block.misses_own_color(tile));
        let completed = tasks + own.completed();
        let common = [
            CELL.of_lanes([joined, block.total_support() - joined, neighbors]),
            self.task(&tile.needs[0], own.missing[0]),
            self.task(&tile.needs[1], own.missing[1]),
            self.task(&tile.needs[2], own.missing[2]),
            OPENED.of_lanes([self.opened, joined, neighbors, waiting]),
            GAIN.of_lanes([block.splat(discs_left.min(255) as u8), completed]),
        ];
        (common, completed)
    }

    /// The feature of one of the new tile's tasks, where it would stay open.
    #[inline(always)]
    fn task(&self, needs: &[u8; 4], missing: Lanes<S>) -> u16x32<S> {
        let (block, zero) = (self.block, self.block.splat(0));
        let (mut apart, mut colors) = (zero, zero);
        for (&need, support) in needs.iter().zip(block.support) {
            let dots = kernel::keep(support.simd_eq(0), block.splat(need));
            (apart, colors) = (apart + dots, colors + dots.min(1));
        }
        only_where(missing, TASK.of_lanes([missing - apart, apart, colors, 4 - block.neighbors]))
    }
}

/// All features of one placement, for training.
pub fn list<M: Mask>(
    (table, display): (&Table, &Display<M>),
    (tile, cell): (&Tile, Cell),
    discs_left: usize,
) -> Vec<u16> {
    let (index, mut features) = (display.grid.index_of(cell), Vec::with_capacity(24));
    extract_tile(tile, table, &mut features);
    vectorized!(simd => kernel::for_each_block(simd, display, #[inline(always)] |block| {
        if block.first / LANES != index / LANES {
            return;
        }
        let (mut placements, mut others) = (Placements::of(block), Vec::with_capacity(16));
        placements.find_edges();
        let (common, _) = placements.extract(tile, discs_left, |lane, feature| {
            others.add_if(lane == index % LANES, feature);
        });
        // Training adds the weights of features as floats, so this order must not change.
        let [cell, a, b, c, opened, gain] = common.map(|features| features[index % LANES]);
        let (served, neighbors) = others.split_at(others.partition_point(|&f| f < SERVED.end() as u16));
        for feature in [&[cell, a, b, c], served, &[opened], neighbors, &[gain]].concat() {
            features.add(feature.into());
        }
    }));
    features
}
