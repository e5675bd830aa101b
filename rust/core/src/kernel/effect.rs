//! How extra support in one color affects the tasks of a placed tile.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::Lanes;
use crate::rules::Color;
use crate::rules::tasks::Dots;

/// For each cell, the effect that a new tile there would have on one placed tile.
#[derive(Clone, Copy)]
pub struct Effect<S: Simd> {
    /// From the lowest bits up: 4 bits of dots, 2 of completed tasks, and 2 of primed tasks.
    packed: Lanes<S>,
    /// The placed tile's missing dots in the new tile's color.
    missing: u8,
}

/// The packed effect on one task, indexed by its missing dots in the color and in total. Byte `n`
/// of an entry is for `n` more tiles of support, up to 4. The entries for three tasks can be added.
static ON_TASK: [[u64; 8]; 8] = {
    let (mut table, mut index) = ([[0; 8]; 8], 0);
    while index < 8 * 8 * 4 {
        let (in_color, in_all, added) = (index / 32, index / 4 % 8, index % 4 + 1);
        let dots = if in_color < added { in_color } else { added };
        let is_completed = in_all > 0 && dots == in_all;
        let is_primed = in_all >= 2 && in_all <= dots + 1;
        let packed = dots | (is_completed as usize) << 4 | (is_primed as usize) << 6;
        table[in_color][in_all] |= (packed as u64) << (8 * added);
        index += 1;
    }
    table
};

impl<S: Simd> Effect<S> {
    /// The effect of 0 to 4 tiles of `added` support on a tile with these `missing` dots.
    #[inline(always)]
    pub(super) fn of(missing: Dots, color: usize, added: Lanes<S>) -> Self {
        let (in_color, mut table) = (missing.of_color(Color::ALL[color]), 0);
        for task in 0..3 {
            table += ON_TASK[in_color.of_task(task).count() % 8][missing.of_task(task).count() % 8];
        }
        let table: Lanes<S> = u64x4::splat(added.simd, table.to_le()).bitcast();
        Self { packed: table.swizzle_dyn_within_blocks(added), missing: in_color.count() as u8 }
    }

    /// The dots that are served.
    #[inline(always)]
    pub fn dots(self) -> Lanes<S> {
        self.packed & 15
    }

    /// The tasks that are completed.
    #[inline(always)]
    pub fn tasks(self) -> Lanes<S> {
        self.packed >> 4 & 3
    }

    /// The tasks that go from several missing dots to at most one.
    #[inline(always)]
    pub fn primed(self) -> Lanes<S> {
        self.packed >> 6
    }

    /// 1 where the tile gains a dot.
    #[inline(always)]
    pub fn served(self) -> Lanes<S> {
        self.dots().min(1)
    }

    /// 1 where the tile gains a dot and still needs the color afterwards.
    #[inline(always)]
    pub fn waiting(self) -> Lanes<S> {
        self.served().min(self.missing - self.dots())
    }
}
