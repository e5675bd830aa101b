//! How far each task of a display has come.

use super::display::Display;
use super::mask::{Mask, Wide};
use super::summary::deck_of;
use super::{Cell, Color, SetupError, Tile, TileId};

/// A task in a display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TaskStatus {
    /// The tile that carries it.
    pub tile: TileId,
    /// Which of that tile's tasks it is.
    pub index: usize,
    /// The dots of each color that its support does not serve yet.
    pub missing: [u8; 4],
    /// Whether it misses no dot.
    pub completed: bool,
    /// Whether it misses a color in which its support can never rise.
    pub blocked: bool,
}

impl TaskStatus {
    /// Every task, by tile and index, of tiles in an order in which they could have been placed.
    pub fn of(tiles: &[(Tile, Cell)]) -> Result<Vec<Self>, SetupError> {
        deck_of(tiles)?;
        let display = Display::<Wide>::of(tiles.iter().copied())?;
        let exposed = exposed(&display);
        let mut tasks = Vec::new();
        for (number, ((tile, _), placed)) in tiles.iter().zip(display.placed()).enumerate() {
            for index in 0..tile.dots.num_tasks() {
                let missing = placed.missing.counts(index);
                let is_stuck = |color: Color| {
                    let sources = placed.reach & display.colors[color as usize] | Wide::bit(number);
                    missing[color as usize] > 0 && (sources & exposed).is_empty()
                };
                let (completed, blocked) =
                    (missing == [0; 4], Color::ALL.into_iter().any(is_stuck));
                tasks.push(Self { tile: tile.id, index, missing, completed, blocked });
            }
        }
        tasks.sort_by_key(|task| (task.tile, task.index));
        Ok(tasks)
    }
}

/// The tiles that share an edge with a free cell.
fn exposed<M: Mask>(display: &Display<M>) -> M {
    display.grid.free_cells().fold(M::EMPTY, |tiles, cell| tiles | display.grid.neighbor_set(cell))
}
