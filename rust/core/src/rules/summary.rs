//! Applies the rules to a display outside of a game.

use std::sync::Arc;

use super::display::Display;
use super::mask::{Mask, Narrow, Wide};
use super::{Cell, Deck, SetupError, Tile, TileId};

/// The chains, support, completed tasks and free cells of a display.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DisplaySummary {
    /// For each tile, the index of the first tile of its chain.
    pub chains: Vec<usize>,
    /// For each tile, its support by color.
    pub support: Vec<[usize; 4]>,
    /// The completed tasks as sorted pairs of tile and task index.
    pub completed: Vec<(TileId, usize)>,
    /// The free cells in reading order.
    pub free_cells: Vec<Cell>,
}

impl DisplaySummary {
    /// Summarizes up to 128 tiles, which must be in a legal order of placement.
    pub fn of(tiles: &[(Tile, Cell)]) -> Result<Self, SetupError> {
        if tiles.len() <= Narrow::CAPACITY {
            summarize::<Narrow>(tiles)
        } else {
            summarize::<Wide>(tiles)
        }
    }
}

/// The deck of these tiles, or `None` if there are none. Fails if there are too many or one is
/// repeated.
pub(crate) fn deck_of(tiles: &[(Tile, Cell)]) -> Result<Option<Arc<Deck>>, SetupError> {
    (!tiles.is_empty())
        .then(|| Deck::new(tiles.iter().map(|&(tile, _)| tile).collect()))
        .transpose()
}

fn summarize<M: Mask>(tiles: &[(Tile, Cell)]) -> Result<DisplaySummary, SetupError> {
    let deck = deck_of(tiles)?;
    let display = Display::<M>::of(tiles.iter().copied())?;
    let support = |index| display.count_colors(display.tiles[index].reach & !M::bit(index));
    Ok(DisplaySummary {
        chains: (0..display.len).map(|index| display.chain(index).lowest()).collect(),
        support: (0..display.len).map(support).collect(),
        completed: deck.map(|deck| display.completed(&deck)).unwrap_or_default(),
        free_cells: display.grid.free_cells().collect(),
    })
}
