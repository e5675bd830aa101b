//! Decks, and displays outside of a game.

use std::sync::Arc;

use nova_luna::{Cell, DisplaySummary, TaskStatus, Tile};
use pyo3::prelude::*;

use crate::convert::{self, invalid};
use crate::moves::Cache;

/// The tiles that games are played with.
#[pyclass(frozen, module = "nova_luna._native")]
#[derive(Clone)]
pub struct Deck {
    pub tiles: Arc<nova_luna::Deck>,
    pub moves: Arc<Cache>,
}

#[pymethods]
impl Deck {
    #[new]
    fn new(tiles: Vec<Bound<'_, PyAny>>) -> PyResult<Self> {
        let tiles = tiles.iter().map(convert::tile).collect::<PyResult<_>>()?;
        let tiles = nova_luna::Deck::new(tiles).map_err(invalid)?;
        Ok(Self { moves: Arc::new(Cache::new(&tiles)), tiles })
    }

    fn worst_score(&self) -> u16 {
        self.tiles.worst_score()
    }

    fn most_moves(&self) -> usize {
        self.tiles.most_moves()
    }
}

type SummaryRows = (Vec<usize>, Vec<[usize; 4]>, Vec<(u16, usize)>, Vec<(i16, i16)>);

/// The chains, support, completed tasks and free cells of a display.
#[pyfunction]
pub fn summarize(tiles: Vec<(Bound<'_, PyAny>, i16, i16)>) -> PyResult<SummaryRows> {
    let tiles = placed(tiles)?;
    let DisplaySummary { chains, support, completed, free_cells } =
        DisplaySummary::of(&tiles).map_err(invalid)?;
    let free_cells = free_cells.into_iter().map(|cell| (cell.x, cell.y)).collect();
    Ok((chains, support, convert::task_rows(completed), free_cells))
}

type StatusRow = (u16, usize, [usize; 4], bool, bool);

/// The progress of each task in a display.
#[pyfunction]
pub fn statuses(tiles: Vec<(Bound<'_, PyAny>, i16, i16)>) -> PyResult<Vec<StatusRow>> {
    let row = |TaskStatus { tile, index, missing, completed, blocked, .. }| {
        (tile.0, index, missing.map(usize::from), completed, blocked)
    };
    Ok(TaskStatus::of(&placed(tiles)?).map_err(invalid)?.into_iter().map(row).collect())
}

fn placed(tiles: Vec<(Bound<'_, PyAny>, i16, i16)>) -> PyResult<Vec<(Tile, Cell)>> {
    tiles.into_iter().map(|(tile, x, y)| Ok((convert::tile(&tile)?, Cell { x, y }))).collect()
}
