//! Which tasks remain possible once one color is painted, wherever the other colors go.

use std::array::from_fn;

use super::budget::{Budget, Halt};
use super::cells::{Cells, MAX_CELLS, members, subsets};
use super::shape::Shape;
use super::support;
use crate::rules::{Color, Tile};

/// For each task of each tile, the cells where the tile could still complete that task.
#[derive(Clone, Copy)]
pub(super) struct Feasible([[Cells; MAX_CELLS]; 3]);

impl Feasible {
    #[inline(always)]
    pub fn and(mut self, other: &Self) -> Self {
        for (cells, other) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *cells &= other;
        }
        self
    }

    /// An upper bound: the tasks that would be completed if every tile had its best cell.
    #[inline(always)]
    pub fn bound(&self) -> usize {
        let mut bound = 0;
        for tile in 0..MAX_CELLS {
            let (a, b, c) = (self.0[0][tile], self.0[1][tile], self.0[2][tile]);
            let (one, two, three) = (a | b | c, a & b | a & c | b & c, a & b & c);
            bound += u16::from(one != 0) + u16::from(two != 0) + u16::from(three != 0);
        }
        bound.into()
    }

    /// Once all colors are painted, the tasks that a tile completes on a cell.
    #[inline(always)]
    fn completed(&self, tile: usize, cell: usize) -> u8 {
        self.0.iter().map(|task| (task[tile] >> cell & 1) as u8).sum()
    }
}

/// The tiles of one color.
pub(super) struct Paint {
    /// The indexes of the tiles with this color.
    pub tiles: Vec<usize>,
    /// The dots of this color in each task of each tile, or `None` if there is no such task.
    dots: [[Option<u8>; MAX_CELLS]; 3],
    /// What is feasible for each set of cells that the color can take, in ascending order of the
    /// sets.
    pub feasible: Vec<Feasible>,
}

impl Paint {
    pub fn new(tiles: &[Tile], color: Color) -> Self {
        let dots = |task: usize, tile: usize| {
            tiles.get(tile)?.dots.task(task).map(|task| task.dots()[color as usize])
        };
        Self {
            tiles: (0..tiles.len()).filter(|&tile| tiles[tile].color == color).collect(),
            dots: from_fn(|task| from_fn(|tile| dots(task, tile))),
            feasible: Vec::new(),
        }
    }

    /// Computes what is feasible for every way to paint this color on the shape.
    #[inline(always)]
    pub fn prepare(&mut self, shape: &Shape, budget: &mut Budget) -> Result<(), Halt> {
        self.feasible.clear();
        for painted in subsets(shape.all(), self.tiles.len()) {
            let around = |cells: u64| shape.around(cells as Cells).into();
            let levels = support::levels(painted.into(), around);
            let mut allowed = [shape.all() ^ painted; MAX_CELLS];
            for &tile in &self.tiles {
                allowed[tile] = painted;
            }
            let hope = |task: usize, tile: usize| match self.dots[task][tile] {
                None => 0,
                Some(0) => allowed[tile],
                Some(dots) => allowed[tile] & levels[usize::from(dots) - 1] as Cells,
            };
            self.feasible.push(Feasible(from_fn(|task| from_fn(|tile| hope(task, tile)))));
            budget.spend(5)?;
        }
        Ok(())
    }

    /// The most tasks that the first tiles can complete on `cells`, and the cell of the last of
    /// them. `most` holds that maximum for every smaller set of cells.
    #[inline(always)]
    pub fn last_tile(&self, cells: Cells, feasible: &Feasible, most: &[u8]) -> (u8, usize) {
        let tile = self.tiles[cells.count_ones() as usize - 1];
        let on = |cell: usize| {
            (most[usize::from(cells ^ 1 << cell)] + feasible.completed(tile, cell), cell)
        };
        members(cells).map(on).fold((0, 0), Ord::max)
    }
}
