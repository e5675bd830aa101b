//! Works out what a tile would do on every free cell of a display at once, with SIMD.
//!
//! A [`Block`] is up to 32 free cells in reading order, one to each byte of a vector. Its loops run
//! over tiles and never over cells. Most displays fit in one block, and larger ones take several.
//! The bots, the features and the networks all use it. [`Display::contact`] answers the same
//! questions for a single cell, and the tests check that the two agree.
//!
//! No count overflows a byte. A display has at most 128 tiles, and only chains of up to four tiles
//! leave dots unserved, so one placement serves at most 204 dots and completes at most 123 tasks.

mod effect;
mod gains;
mod lanes;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use effect::Effect;
pub(crate) use gains::{OwnTasks, colors_of};
pub(crate) use lanes::{LANES, Lanes, count, keep, max_of_pairs, nonzero, times, transposed};

use arrayvec::ArrayVec;
use fearless_simd::mask8x32;
use fearless_simd::prelude::*;

use crate::rules::deck::MAX_TILES;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::{Cell, Tile};

/// The most blocks that a display needs. A line of tiles has the most free cells.
pub(crate) const MAX_BLOCKS: usize = (2 * MAX_TILES + 2).div_ceil(LANES);

/// Up to [`LANES`] free cells of a display. Every vector is 0 in the lanes past the last cell.
pub(crate) struct Block<'a, S: Simd, M: Mask> {
    pub simd: S,
    pub display: &'a Display<M>,
    /// The index of the block's first cell in reading order.
    pub first: usize,
    pub len: usize,
    /// The number of tiles that share an edge with each cell.
    pub neighbors: Lanes<S>,
    /// For each color, the support that a tile on each cell would have.
    pub support: [Lanes<S>; 4],
    cells: &'a Cells,
    x: Lanes<S>,
    y: Lanes<S>,
    /// The lanes that hold a cell.
    used: mask8x32<S>,
    /// The oldest tile of each chain.
    roots: M,
    /// An entry for each tile of the display, and then one that is empty.
    tiles: ArrayVec<Touch<S>, { MAX_TILES + 1 }>,
}

/// How the cells of a block touch one tile.
#[derive(Clone, Copy)]
struct Touch<S: Simd> {
    /// The cells that share an edge with the tile.
    beside: mask8x32<S>,
    /// For a root, the length of its chain on the cells that touch the chain. Otherwise 0.
    chain: Lanes<S>,
}

/// The low bytes of the coordinates of all free cells. No display spans 256 rows or columns.
struct Cells {
    xs: [[u8; LANES]; MAX_BLOCKS],
    ys: [[u8; LANES]; MAX_BLOCKS],
}

/// Visits the free cells of a display, a block at a time.
#[inline(always)]
pub(crate) fn for_each_block<S: Simd, M: Mask>(
    simd: S,
    display: &Display<M>,
    mut visit: impl FnMut(&Block<S, M>),
) {
    let mut cells = Cells { xs: [[0; LANES]; MAX_BLOCKS], ys: [[0; LANES]; MAX_BLOCKS] };
    let (xs, ys) = (cells.xs.as_flattened_mut(), cells.ys.as_flattened_mut());
    for (index, cell) in display.grid.free_cells().enumerate() {
        (xs[index], ys[index]) = (cell.x as u8, cell.y as u8);
    }
    let (num_cells, zero) = (display.grid.num_free(), Lanes::splat(simd, 0));
    for number in 0..num_cells.div_ceil(LANES) {
        let len = (num_cells - number * LANES).min(LANES);
        let mut block = Block {
            simd,
            display,
            first: number * LANES,
            len,
            neighbors: zero,
            support: [zero; 4],
            cells: &cells,
            x: Lanes::load_array(simd, cells.xs[number]),
            y: Lanes::load_array(simd, cells.ys[number]),
            used: mask8x32::from_bitmask(simd, (1 << len) - 1),
            roots: M::EMPTY,
            tiles: ArrayVec::new(),
        };
        block.add_tiles();
        visit(&block);
    }
}

impl<S: Simd, M: Mask> Block<'_, S, M> {
    #[inline(always)]
    fn add_tiles(&mut self) {
        let (mut neighbors, mut roots) = (self.neighbors, M::EMPTY);
        for index in 0..self.display.len {
            let (placed, chain) = (&self.display.tiles[index], self.display.chain(index));
            let touching = self.touching(placed.cell.x as u8, placed.cell.y as u8);
            self.tiles.push(Touch { beside: touching, chain: self.splat(0) });
            neighbors = count(neighbors, touching);
            // A chain counts once, however many of its tiles a cell touches.
            let before = self.tiles[chain.lowest()].chain;
            let after = before.max(keep(touching, self.splat(chain.count() as u8)));
            self.tiles[chain.lowest()].chain = after;
            self.support[placed.color as usize] += after - before;
            roots |= M::bit(chain.lowest());
        }
        self.tiles.push(Touch { beside: mask8x32::splat(self.simd, false), chain: self.splat(0) });
        (self.neighbors, self.roots) = (neighbors, roots);
    }

    /// The cells that share an edge with the cell at these coordinates.
    #[inline(always)]
    fn touching(&self, x: u8, y: u8) -> mask8x32<S> {
        let across = (self.x - x).cast_signed().unsigned_abs();
        let down = (self.y - y).cast_signed().unsigned_abs();
        across.saturating_add(down).simd_eq(1) & self.used
    }

    #[inline(always)]
    pub fn splat(&self, value: u8) -> Lanes<S> {
        Lanes::splat(self.simd, value)
    }

    /// The cell in a lane. Its coordinates fit in a byte as long as a tile is left to place.
    #[inline(always)]
    pub fn cell(&self, lane: usize) -> Cell {
        Cell { x: self.x[lane].cast_signed().into(), y: self.y[lane].cast_signed().into() }
    }

    /// A bit for each lane that holds a cell.
    #[inline(always)]
    pub fn used(&self) -> u32 {
        u32::MAX >> (LANES - self.len)
    }

    /// A bit for each cell that shares an edge with a tile of the display.
    #[inline(always)]
    pub fn beside(&self, tile: usize) -> u32 {
        self.tiles[tile].beside.to_bitmask() as u32
    }

    /// For each cell, the sums of the `weights` of its neighbors among `tiles`.
    #[inline(always)]
    pub fn sum_neighbors(&self, tiles: M, weights: impl Fn(usize) -> [u8; 4]) -> [Lanes<S>; 4] {
        let mut sums = [self.splat(0); 4];
        for tile in tiles.members() {
            let touching = self.tiles[tile].beside;
            for (sum, weight) in sums.iter_mut().zip(weights(tile)) {
                *sum += keep(touching, self.splat(weight));
            }
        }
        sums
    }

    /// The support on each cell in all colors together.
    #[inline(always)]
    pub fn total_support(&self) -> Lanes<S> {
        let [a, b, c, d] = self.support;
        a + b + c + d
    }

    /// The number of free cells that a tile on each cell would add.
    #[inline(always)]
    pub fn opened(&self) -> Lanes<S> {
        let (mut taken, len) = (self.neighbors, self.display.grid.num_free());
        for (&x, &y) in self.cells.xs.as_flattened()[..len].iter().zip(self.cells.ys.as_flattened())
        {
            taken = count(taken, self.touching(x, y));
        }
        keep(self.used, 4 - taken)
    }

    /// What a tile of `color` on each cell would do for one tile of the display.
    #[inline(always)]
    pub fn effect(&self, tile: usize, color: usize) -> Effect<S> {
        let placed = &self.display.tiles[tile];
        // The chains that support the tile already. Few tiles have more than two in one color, so
        // the first two are added without a branch. The empty entry stands in for a missing one.
        let (mut roots, none) =
            (placed.reach & self.display.colors[color] & self.roots, M::bit(self.display.len));
        let mut shared = self.splat(0);
        loop {
            for _ in 0..2 {
                shared += self.tiles[(roots | none).lowest()].chain;
                roots = roots.without_lowest();
            }
            if roots.is_empty() {
                break;
            }
        }
        let is_beside = self.tiles[tile].beside;
        let added = (self.support[color] - shared).min(3) + 1;
        Effect::of(placed.missing, color, keep(is_beside | shared.simd_ne(0), added))
    }

    /// For a tile of each color, adds up the `parts` of its effects on all tiles of the display.
    /// `colors` has a bit for each color to work out, and the others get zeros.
    #[inline(always)]
    pub fn sum_effects<const N: usize>(
        &self,
        colors: u8,
        parts: impl Fn(Effect<S>) -> [Lanes<S>; N],
    ) -> [[Lanes<S>; N]; 4] {
        let mut sums = [[self.splat(0); N]; 4];
        // One loop over pairs of a color and a tile is mispredicted less often than four loops.
        for first in (0..self.display.len).step_by(16) {
            let mut pairs = 0;
            for (color, wanting) in self.display.wanting.iter().enumerate() {
                let tiles = wanting.rotated(first).low_bits() & 0xFFFF;
                pairs |= tiles.only_if(colors >> color & 1 == 1) << (16 * color);
            }
            for pair in pairs.members() {
                let (color, tile) = (pair / 16 % 4, first + pair % 16);
                for (sum, part) in sums[color].iter_mut().zip(parts(self.effect(tile, color))) {
                    *sum += part;
                }
            }
        }
        sums
    }

    /// The cells on which `tile` would still be missing a dot of its own color.
    #[inline(always)]
    pub fn misses_own_color(&self, tile: &Tile) -> mask8x32<S> {
        let ([a, b, c], color) = (&tile.needs, tile.color as usize);
        self.support[color].simd_lt(a[color].max(b[color]).max(c[color]))
    }
}
