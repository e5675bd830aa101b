//! The tasks that a new tile would complete on each cell.

use fearless_simd::prelude::*;

use super::{Block, Lanes, for_each_block, max_of_pairs};
use crate::rules::Tile;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::tasks::{Dots, Gain};
use crate::support::cpu::vectorized;

/// How far the support on each cell would serve a new tile's own tasks.
#[derive(Clone, Copy)]
pub struct OwnTasks<S: Simd> {
    dots: Dots,
    /// For each task, the dots that would still be missing.
    pub missing: [Lanes<S>; 3],
}

impl<S: Simd> OwnTasks<S> {
    #[inline(always)]
    pub fn of(tile: &Tile, support: &[Lanes<S>; 4]) -> Self {
        let simd = support[0].simd;
        let mut missing = [Lanes::splat(simd, 0); 3];
        for (missing, needs) in missing.iter_mut().zip(&tile.needs) {
            for (&need, &support) in needs.iter().zip(support) {
                *missing += Lanes::splat(simd, need).saturating_sub(support);
            }
        }
        Self { dots: tile.dots, missing }
    }

    /// The number of tasks that stay open.
    #[inline(always)]
    pub fn open(self) -> Lanes<S> {
        let [a, b, c] = self.missing;
        a.min(1) + b.min(1) + c.min(1)
    }

    /// The number of tasks that are completed.
    #[inline(always)]
    pub fn completed(self) -> Lanes<S> {
        self.dots.num_tasks() as u8 - self.open()
    }

    /// The number of dots that stay missing.
    #[inline(always)]
    pub fn missing_dots(self) -> Lanes<S> {
        let [a, b, c] = self.missing;
        a + b + c
    }

    /// The number of dots that are served.
    #[inline(always)]
    pub fn served_dots(self) -> Lanes<S> {
        self.dots.count() as u8 - self.missing_dots()
    }
}

/// A bit for the color of each of these tiles.
#[inline(always)]
pub fn colors_of(tiles: &[&Tile]) -> u8 {
    tiles.iter().fold(0, |colors, tile| colors | 1 << tile.color as u8)
}

impl<S: Simd, M: Mask> Block<'_, S, M> {
    /// Raises each of `best` to its tile's gain on the best cell of this block: the one with the
    /// most tasks, and then the most dots.
    #[inline(always)]
    pub fn raise_gains(&self, tiles: &[&Tile], best: &mut [Gain]) {
        let older = self.sum_effects(
            colors_of(tiles),
            #[inline(always)]
            |on| [on.tasks(), on.dots()],
        );
        for (tile, best) in tiles.iter().zip(best) {
            let ([tasks, dots], own) =
                (older[tile.color as usize], OwnTasks::of(tile, &self.support));
            let found = max_of_pairs(tasks + own.completed(), dots + own.served_dots());
            let found = usize::from(found).max(best.tasks << 8 | best.dots);
            *best = Gain { tasks: found >> 8, dots: found & 255 };
        }
    }
}

impl<M: Mask> Display<M> {
    /// Writes the gain of each tile on its best cell: the most tasks, and then the most dots.
    pub fn best_gains(&self, tiles: &[&Tile], out: &mut [Gain]) {
        out.fill(Gain::default());
        vectorized!(simd => {
            for_each_block(simd, self, #[inline(always)] |block| block.raise_gains(tiles, out));
        });
    }
}

impl<M: Mask> State<M> {
    /// Visits each block of the mover's free cells with each tile of the offer: the tile's index in
    /// the offer, the tile, and the tasks that it would complete. The game must not be over.
    #[inline(always)]
    pub fn for_each_gain<S: Simd>(
        &self,
        simd: S,
        mut visit: impl FnMut(&Block<S, M>, usize, &Tile, Lanes<S>),
    ) {
        let (offer, offer_size) = (self.offer(), self.table.wheel.offer_size());
        for_each_block(
            simd,
            self.display(),
            #[inline(always)]
            |block| {
                let older = block.sum_effects(
                    colors_of(&offer),
                    #[inline(always)]
                    |on| [on.tasks()],
                );
                for (offered, tile) in offer[..offer_size].iter().enumerate() {
                    let own = OwnTasks::of(tile, &block.support).completed();
                    visit(block, offered, tile, older[tile.color as usize][0] + own);
                }
            },
        );
    }
}
