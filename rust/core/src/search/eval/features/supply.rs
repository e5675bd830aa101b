//! The colors that a wheel has, and asks for.

use super::frontier::Frontier;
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

    /// 0 if the wheel lacks a tile for a missing dot of a first task, 1 if it has just enough, and
    /// so on up to 3.
    #[inline(always)]
    pub fn slack(&self, task: Dots) -> usize {
        const HIGH: u32 = 0x8080_8080;
        let tiles = u32::from_le_bytes(self.tiles.map(|tiles| tiles as u8));
        let (spare, missed) = ((tiles | HIGH) - u32::from_le_bytes(task.counts(0)), task.colors());
        (0..3).map(|extra| usize::from((spare - extra * missed) & HIGH == HIGH)).sum()
    }

    /// For a tile of each color, the support that the other tiles would add up to with the
    /// longest chains of a display.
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
