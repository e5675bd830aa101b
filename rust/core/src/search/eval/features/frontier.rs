//! A summary of a display's free cells, from which the fit of any tile can be computed.

use fearless_simd::prelude::*;

use crate::kernel::{LANES, Lanes, OwnTasks, max_of_pairs, times};
use crate::rules::Tile;
use crate::rules::tasks::Gain;

/// For a huge display, the networks see only this many blocks of free cells and this many tasks.
pub const BLOCKS: usize = 2;
pub const MAX_TASKS: usize = LANES;

/// What a tile would do on its best cell, packed so that a better fit is a higher number.
#[derive(Clone, Copy, Default)]
pub struct Fit(u16);

impl Fit {
    /// The tasks that it completes, its own and older ones.
    #[inline(always)]
    pub fn tasks(self) -> usize {
        usize::from(self.0 >> 12)
    }

    /// The dots that it serves.
    #[inline(always)]
    pub fn dots(self) -> usize {
        usize::from(self.0 >> 6 & 63)
    }

    /// Its own tasks that stay open.
    #[inline(always)]
    pub fn open_tasks(self) -> usize {
        usize::from(self.0 >> 4 & 3)
    }

    /// The missing dots of its open tasks.
    #[inline(always)]
    pub fn open_dots(self) -> usize {
        usize::from(self.0 & 15)
    }
}

/// A number for each color and for each free cell of a block. It is 0 past the last cell.
pub type ByCell = [[u8; LANES]; 4];

/// What a tile of each color would find on one block of free cells.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Cells {
    /// The support, up to 4.
    pub support: ByCell,
    /// The tasks of older tiles that it would complete.
    pub tasks: ByCell,
    /// The dots of older tiles that it would serve.
    pub dots: ByCell,
}

#[derive(Clone, Default)]
pub struct Frontier {
    pub blocks: [Cells; BLOCKS],
    pub num_blocks: usize,
    /// For each color, the missing dots of each task within reach. Only the first `num_open` lanes
    /// are valid.
    pub open: ByCell,
    pub num_open: usize,
    /// For each color, the longest support on any free cell.
    pub support: [usize; 4],
    /// For each color, the most that a tile on any free cell would do for older tiles.
    pub demand: [Gain; 4],
    /// For each color, the tasks within reach that need it.
    pub wanted: [usize; 4],
}

impl Cells {
    #[inline(always)]
    fn fit<S: Simd>(&self, simd: S, tile: &Tile) -> u16 {
        let (own, color) = (OwnTasks::of(tile, &load(simd, &self.support)), tile.color as usize);
        let tasks = Lanes::load_array_ref(simd, &self.tasks[color]).min(12) + own.completed();
        let dots = Lanes::load_array_ref(simd, &self.dots[color]).min(51) + own.served_dots();
        let low = dots << 6 | times(own.open(), 16) | own.missing_dots();
        max_of_pairs(times(tasks, 16) | dots >> 2, low)
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, [a, b, c, d]: &ByCell) -> [Lanes<S>; 4] {
    let load = Lanes::load_array_ref;
    [load(simd, a), load(simd, b), load(simd, c), load(simd, d)]
}

impl Frontier {
    /// How well a tile fits on its best cell.
    #[inline(always)]
    pub fn fit<S: Simd>(&self, simd: S, tile: &Tile) -> Fit {
        let first = self.blocks[0].fit(simd, tile);
        Fit(if self.num_blocks > 1 { first.max(self.blocks[1].fit(simd, tile)) } else { first })
    }
}
