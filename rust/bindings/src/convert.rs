//! Conversions between plain Python values and the core's types.

use std::time::Duration;

use nova_luna::search::{Budget, DEFAULT_ITERATIONS, Search};
use nova_luna::{Bot, Cell, Color, Task, Tile, TileId};
use numpy::ndarray::Dimension;
use numpy::{Element, PyReadwriteArray};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;

/// A placed tile as its id, x and y.
pub type PlacedRow = (u16, i16, i16);

/// An error that the Python layer's own checks should have prevented.
pub fn invalid(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn require(holds: bool, cause: &str) -> PyResult<()> {
    if holds { Ok(()) } else { Err(invalid(cause)) }
}

/// Converts a Python `Tile`.
pub fn tile(tile: &Bound<'_, PyAny>) -> PyResult<Tile> {
    #[derive(FromPyObject)]
    struct Face {
        id: u16,
        color: usize,
        cost: u8,
        tasks: Vec<Dots>,
    }
    #[derive(FromPyObject)]
    struct Dots {
        turquoise: u8,
        blue: u8,
        red: u8,
        yellow: u8,
    }
    let Face { id, color, cost, tasks } = tile.extract()?;
    let color = *Color::ALL.get(color).ok_or_else(|| invalid("no such color"))?;
    let task = |Dots { turquoise, blue, red, yellow }| Task::new([turquoise, blue, red, yellow]);
    let tasks: Vec<Task> =
        tasks.into_iter().map(task).collect::<Result<_, _>>().map_err(invalid)?;
    Tile::new(TileId(id), color, cost, &tasks).map_err(invalid)
}

/// Converts a built-in bot, given as a name or as a search's iterations, seconds and workers.
pub fn bot(kind: &Bound<'_, PyAny>) -> PyResult<Bot> {
    if let Ok(name) = kind.cast::<PyString>() {
        return name.to_str()?.parse().map_err(invalid);
    }
    let (iterations, seconds, workers): (Option<u64>, _, _) = kind.extract()?;
    let budget = match seconds {
        Some(seconds) => Budget::Time(Duration::try_from_secs_f64(seconds).map_err(invalid)?),
        None => Budget::Iterations(iterations.unwrap_or(DEFAULT_ITERATIONS)),
    };
    Ok(Bot::Search(Search { budget, workers }))
}

pub fn bots(kinds: &Bound<'_, PyAny>) -> PyResult<Vec<Bot>> {
    kinds.try_iter()?.map(|kind| bot(&kind?)).collect()
}

pub fn tile_ids(ids: Vec<u16>) -> Vec<TileId> {
    ids.into_iter().map(TileId).collect()
}

pub fn placed((id, x, y): PlacedRow) -> (TileId, Cell) {
    (TileId(id), Cell { x, y })
}

pub fn placed_rows(tiles: Vec<(TileId, Cell)>) -> Vec<PlacedRow> {
    tiles.into_iter().map(|(id, cell)| (id.0, cell.x, cell.y)).collect()
}

pub fn task_rows(tasks: Vec<(TileId, usize)>) -> Vec<(u16, usize)> {
    tasks.into_iter().map(|(id, index)| (id.0, index)).collect()
}

/// Borrows an array as a slice, checking that it has `len` items.
pub fn sized<'a, T: Element, D: Dimension>(
    array: &'a mut PyReadwriteArray<'_, T, D>,
    len: usize,
) -> PyResult<&'a mut [T]> {
    let slice = array.as_slice_mut()?;
    require(slice.len() == len, "wrong shape").map(|()| slice)
}
