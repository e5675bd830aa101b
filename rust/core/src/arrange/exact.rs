//! Tries every display of a small set, by branch and bound.
//!
//! Support depends only on where the colors are, not on which tile is where. So each shape is
//! painted one color at a time, and only promising paintings are filled with tiles.

use super::best::Best;
use super::budget::{Budget, Halt};
use super::cells::{Cells, MAX_CELLS, subsets};
use super::paint::{Feasible, Paint};
use super::shape::Shape;
use crate::rules::{Cell, Color, Tile};
use crate::support::cpu::accelerated;

/// Improves `best` until no display of up to [`MAX_CELLS`] tiles completes more.
pub(super) fn search(tiles: &[Tile], best: &mut Best, budget: &mut Budget) -> Result<(), Halt> {
    let shapes = Shape::covering_all(tiles.len(), budget)?;
    let mut painter = Painter::new(tiles);
    accelerated(
        #[inline(always)]
        || {
            for shape in &shapes {
                for paint in &mut painter.paints {
                    paint.prepare(shape, budget)?;
                }
                painter.paint(shape, best, budget)?;
            }
            Ok(())
        },
    )
}

struct Painter<'a> {
    tiles: &'a [Tile],
    /// One entry per color, rarest first.
    paints: [Paint; 4],
    /// For each set of cells, its index among the sets of the same size.
    ranks: Vec<u16>,
    /// Scratch space for [`Painter::fill`]: the most tasks possible on each set of cells.
    most: Vec<u8>,
}

impl<'a> Painter<'a> {
    fn new(tiles: &'a [Tile]) -> Self {
        let mut paints = Color::ALL.map(|color| Paint::new(tiles, color));
        paints.sort_by_key(|paint| paint.tiles.len());
        let mut seen = [0; MAX_CELLS + 1];
        let rank = |cells: usize| {
            let seen = &mut seen[cells.count_ones() as usize];
            *seen += 1;
            *seen - 1
        };
        let num_sets = 1 << tiles.len();
        Self { tiles, paints, ranks: (0..num_sets).map(rank).collect(), most: vec![0; num_sets] }
    }

    #[inline(always)]
    fn feasible(&self, paint: usize, cells: Cells) -> &Feasible {
        &self.paints[paint].feasible[usize::from(self.ranks[usize::from(cells)])]
    }

    /// Tries every painting of the shape that might beat `best`.
    #[inline(always)]
    fn paint(&mut self, shape: &Shape, best: &mut Best, budget: &mut Budget) -> Result<(), Halt> {
        let sizes = self.paints.each_ref().map(|paint| paint.tiles.len());
        for first in subsets(shape.all(), sizes[0]) {
            let feasible = *self.feasible(0, first);
            if feasible.bound() <= best.completed() {
                continue;
            }
            for second in subsets(shape.all() ^ first, sizes[1]) {
                budget.spend(1)?;
                let feasible = feasible.and(self.feasible(1, second));
                if feasible.bound() <= best.completed() {
                    continue;
                }
                let rest = shape.all() ^ first ^ second;
                for third in subsets(rest, sizes[2]) {
                    budget.spend(1)?;
                    let feasible =
                        feasible.and(self.feasible(2, third)).and(self.feasible(3, rest ^ third));
                    if feasible.bound() > best.completed() {
                        budget.spend(1 << sizes[3])?;
                        self.fill(shape, [first, second, third, rest ^ third], &feasible, best)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Assigns each tile a cell of its color so as to complete the most tasks.
    ///
    /// The colors are independent. For each color, dynamic programming finds the best assignment to
    /// a set of cells from the best assignments to the sets with one cell fewer.
    #[inline(always)]
    fn fill(
        &mut self,
        shape: &Shape,
        painting: [Cells; 4],
        feasible: &Feasible,
        best: &mut Best,
    ) -> Result<(), Halt> {
        let mut completed = 0;
        for (paint, cells) in self.paints.iter().zip(painting) {
            for size in 1..=paint.tiles.len() {
                for used in subsets(cells, size) {
                    self.most[usize::from(used)] = paint.last_tile(used, feasible, &self.most).0;
                }
            }
            completed += usize::from(self.most[usize::from(cells)]);
        }
        if completed <= best.completed() {
            return Ok(());
        }
        let mut display: Vec<(Tile, Cell)> = Vec::new();
        for (paint, mut cells) in self.paints.iter().zip(painting) {
            for &tile in paint.tiles.iter().rev() {
                let (_, cell) = paint.last_tile(cells, feasible, &self.most);
                display.push((self.tiles[tile], shape.cells[cell]));
                cells ^= 1 << cell;
            }
        }
        best.improve(display)
    }
}
