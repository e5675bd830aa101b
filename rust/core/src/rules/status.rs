//! The progress of each task in a display.

use super::display::Display;
use super::mask::{Mask, Wide};
use super::summary::deck_of;
use super::{Cell, Color, SetupError, Tile, TileId};

/// A task in a display.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TaskStatus {
    /// The tile that has the task.
    pub tile: TileId,
    /// The task's index on that tile.
    pub index: usize,
    /// The number of dots still missing, by color.
    pub missing: [u8; 4],
    /// Whether no dots are missing.
    pub completed: bool,
    /// Whether it needs a color in which its support can no longer increase.
    pub blocked: bool,
}

impl TaskStatus {
    /// Every task of a display, sorted by tile and index. The tiles must be in a legal order of
    /// placement.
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
