//! The order in which tiles are drawn.

use super::deck::MAX_TILES;
use super::{Deck, SetupError, TileId};
use crate::support::rng::SplitMix64;

/// Every tile of the deck, starting with those already drawn. The table tracks how many have been
/// drawn, so undoing a refill puts its tiles back on top.
#[derive(Clone, Copy)]
pub(crate) struct Pile {
    tiles: [TileId; MAX_TILES],
    len: usize,
}

impl Pile {
    /// The deck by ascending id.
    #[inline(always)]
    pub fn sorted(deck: &Deck) -> Self {
        let mut tiles = [TileId::default(); MAX_TILES];
        for (id, tile) in tiles.iter_mut().zip(deck.tiles()) {
            *id = tile.id;
        }
        Self { tiles, len: deck.tiles().len() }
    }

    #[inline(always)]
    pub fn tiles(&self) -> &[TileId] {
        &self.tiles[..self.len]
    }

    /// Moves the tiles in `top` to the positions starting at `drawn`, keeping the other tiles in
    /// order.
    pub fn deal(&mut self, drawn: usize, top: &[TileId]) -> Result<(), SetupError> {
        let mut tiles = self.tiles;
        for (place, &id) in (drawn..).zip(top) {
            let rest = &mut tiles[place..self.len];
            let depth = rest.iter().position(|&other| other == id).ok_or(SetupError::Tile(id))?;
            rest[..=depth].rotate_right(1);
        }
        self.tiles = tiles;
        Ok(())
    }

    /// Sorts the tiles from `drawn` on, which erases their order.
    #[inline(always)]
    pub fn sort(&mut self, drawn: usize) {
        self.tiles[drawn..self.len].sort_unstable();
    }

    /// Shuffles the tiles from `drawn` on.
    #[inline(always)]
    pub fn shuffle(&mut self, drawn: usize, seed: u64) {
        SplitMix64::new(seed).shuffle(&mut self.tiles[drawn..self.len]);
    }
}
