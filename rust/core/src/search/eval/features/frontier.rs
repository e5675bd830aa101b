//! What the free cells of a display offer, in arrays that the compiler turns into vectors.

use crate::rules::Tile;
use crate::rules::tasks::{Dots, Gain};

/// The cells that are worked on at once. Few displays have more.
pub const LANES: usize = 32;
/// The cells and the tasks that count, so a huge display is judged by a part of it.
pub const MAX_CELLS: usize = 2 * LANES;
pub const MAX_TASKS: usize = 32;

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

    /// The dots that those miss.
    #[inline(always)]
    pub fn open_dots(self) -> usize {
        usize::from(self.0 & 15)
    }
}

/// A number for each color and free cell. It is 0 beyond the last cell.
pub type ByCell = [[u8; MAX_CELLS]; 4];

#[derive(Clone)]
pub struct Frontier {
    pub num_cells: usize,
    /// The support on a cell, up to 4.
    pub supports: ByCell,
    /// The tasks of older tiles that a tile there would complete, and the dots that it would serve.
    pub tasks: ByCell,
    pub dots: ByCell,
    /// The missing dots of the tasks within reach, each as a first task.
    pub open: [Dots; MAX_TASKS],
    pub num_open: usize,
    /// For each color, the longest support on any free cell.
    pub support: [usize; 4],
    /// For each color, the most that a tile on any free cell would do for older tiles.
    pub demand: [Gain; 4],
    /// For each color, the tasks within reach that miss it.
    pub wanted: [usize; 4],
}

impl Default for Frontier {
    #[inline(always)]
    fn default() -> Self {
        let (none, (open, support, demand, wanted)) = ([[0; MAX_CELLS]; 4], Default::default());
        let (supports, tasks, dots) = (none, none, none);
        Self { num_cells: 0, supports, tasks, dots, open, num_open: 0, support, demand, wanted }
    }
}

impl Frontier {
    /// How well a tile fits on its best cell.
    #[inline(always)]
    pub fn fit(&self, tile: &Tile) -> Fit {
        let first = self.fit_among::<0>(tile);
        Fit(if self.num_cells > LANES { first.max(self.fit_among::<LANES>(tile)) } else { first })
    }

    #[inline(always)]
    fn fit_among<const FIRST: usize>(&self, tile: &Tile) -> u16 {
        let needs = [tile.dots.counts(0), tile.dots.counts(1), tile.dots.counts(2)];
        let (tasks, dots) = (tile.dots.num_tasks() as u8, tile.dots.count() as u8);
        let (color, mut best) = (tile.color as usize, 0);
        for cell in FIRST..FIRST + LANES {
            let (mut open_tasks, mut open_dots) = (0, 0);
            for need in needs {
                let mut missing = 0;
                for (need, support) in need.into_iter().zip(&self.supports) {
                    missing += need.saturating_sub(support[cell]);
                }
                open_tasks += missing.min(1);
                open_dots += missing;
            }
            let tasks = self.tasks[color][cell].min(12) + (tasks - open_tasks);
            let dots = self.dots[color][cell].min(51) + (dots - open_dots);
            let open = open_tasks << 4 | open_dots;
            best = best.max(u16::from(tasks) << 12 | u16::from(dots) << 6 | u16::from(open));
        }
        best
    }

    /// The missing dots of each task within reach.
    #[inline(always)]
    pub fn open_tasks(&self) -> &[Dots] {
        &self.open[..self.num_open]
    }
}
