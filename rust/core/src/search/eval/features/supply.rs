//! The colors of the tiles on the wheel, and the colors that their tasks need.

use fearless_simd::prelude::*;

use super::frontier::{Frontier, load};
use crate::kernel::Lanes;
use crate::rules::tasks::Dots;
use crate::rules::{Deck, Wheel};

pub struct Supply {
    /// The tiles of each color.
    pub tiles: [usize; 4],
    /// For each color, the tiles with a dot of it.
    pub asking: [usize; 4],
}

impl Supply {
    #[inline(always)]
    pub fn of(deck: &Deck, wheel: &Wheel) -> Self {
        let (mut tiles, mut asking) = (0u32, 0u32);
        for (_, id) in wheel.clockwise() {
            tiles += 1 << (8 * deck[id].color as u32);
            asking += deck[id].dots.colors();
        }
        let [tiles, asking] = [tiles, asking].map(|counts| counts.to_le_bytes().map(usize::from));
        Self { tiles, asking }
    }

    /// For each task within reach: its missing dots, and its slack. The slack is 0 if the wheel
    /// lacks a tile for one of those dots, 1 if it has just enough, and so on up to 3.
    #[inline(always)]
    pub fn slack<S: Simd>(&self, simd: S, frontier: &Frontier) -> (Lanes<S>, Lanes<S>) {
        let (mut dots, mut slack) = (Lanes::splat(simd, 0), Lanes::splat(simd, 3));
        for (needs, tiles) in load(simd, &frontier.open).into_iter().zip(self.tiles) {
            let spare = Lanes::splat(simd, tiles as u8 + 1).saturating_sub(needs);
            (dots, slack) = (dots + needs, slack.min(needs.simd_eq(0).select(slack, spare)));
        }
        (dots, slack)
    }

    /// For a tile of each color, the support that it could get from the other tiles on the wheel
    /// plus the display's longest chains.
    #[inline(always)]
    pub fn in_sight(&self, frontier: &Frontier) -> [Dots; 4] {
        let mut supports = [Dots::default(); 4];
        for (own, support) in supports.iter_mut().enumerate() {
            let others = |color: usize| self.tiles[color].saturating_sub(usize::from(color == own));
            *support = Dots::supports(std::array::from_fn(|c| frontier.support[c] + others(c)));
        }
        supports
    }
}
