//! One player's move sequences, stored as a prefix tree. Each represents a display in a few bytes.

use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::{Cell, Deck, Move, Tile};
use crate::support::cpu::accelerated;

/// A sequence in [`Variations`]: the index of its last move, or `None` for the empty sequence.
pub type Variation = Option<u32>;

#[derive(Default)]
pub struct Variations {
    moves: Vec<(Variation, Move)>,
}

impl Variations {
    /// The variation with one more move.
    pub fn extend(&mut self, variation: Variation, chosen: Move) -> Variation {
        self.moves.push((variation, chosen));
        Some(self.moves.len() as u32 - 1)
    }

    /// The moves of a variation, in order.
    pub fn moves(&self, variation: Variation) -> Vec<Move> {
        let at = |variation: Variation| Some(self.moves[variation? as usize]);
        let steps = std::iter::successors(at(variation), |&(before, _)| at(before));
        let mut moves: Vec<Move> = steps.map(|(_, chosen)| chosen).collect();
        moves.reverse();
        moves
    }

    /// Plays a variation's placements on the display that it starts from.
    pub fn replay<M: Mask>(&self, variation: Variation, deck: &Deck, display: &mut Display<M>) {
        if let Some(index) = variation {
            let (before, chosen) = self.moves[index as usize];
            self.replay(before, deck, display);
            if let Move::Place(tile, cell) = chosen {
                place(display, &deck[tile], cell);
            }
        }
    }
}

/// [`Display::place`], compiled with the CPU's extensions.
pub fn place<M: Mask>(display: &mut Display<M>, tile: &Tile, cell: Cell) {
    accelerated(
        #[inline(always)]
        || display.place(tile, cell),
    );
}

/// A copy of `display` with one more tile.
#[inline(always)]
pub fn placed<M: Mask>(display: &Display<M>, tile: &Tile, cell: Cell) -> Display<M> {
    let mut display = *display;
    place(&mut display, tile, cell);
    display
}
