//! The searches, which the Python twin does not have.

use std::time::Duration;

use nova_luna::search::{Budget, DEFAULT_ITERATIONS, Rating, Search};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{PlacedRow, invalid, placed_rows};
use crate::deck::Deck;
use crate::game::Game;
use crate::interrupt::interruptible;
use crate::moves::{pack, unpack};

fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(invalid)
}

fn search(iterations: Option<u64>, seconds: Option<f64>, workers: usize) -> PyResult<Search> {
    let budget = match seconds {
        Some(seconds) => Budget::Time(duration(seconds)?),
        None => Budget::Iterations(iterations.unwrap_or(DEFAULT_ITERATIONS)),
    };
    Ok(Search { budget, workers })
}

/// The packed legal moves, best first, each with its value.
#[pyfunction]
pub fn analyze(
    game: &Bound<'_, Game>,
    iterations: Option<u64>,
    seconds: Option<f64>,
    workers: usize,
    seed: u64,
) -> PyResult<Vec<(i64, f64)>> {
    let (search, position) = (search(iterations, seconds, workers)?, game.get().lock().position());
    let values = interruptible(game.py(), |stop| search.analyze(&position, seed, stop))?;
    Ok(values.into_iter().map(|(chosen, value)| (pack(chosen), value)).collect())
}

/// A move's value, whether it is proven, its line, and each player's chance of winning.
type RatingRow<'py> = (f64, bool, Bound<'py, PyTuple>, Vec<f64>);

/// A rating for each packed move, or for each legal one, best first.
#[pyfunction]
pub fn rate<'py>(
    game: &Bound<'py, Game>,
    moves: Option<Vec<i64>>,
    iterations: Option<u64>,
    seconds: Option<f64>,
    workers: usize,
    seed: u64,
) -> PyResult<Vec<RatingRow<'py>>> {
    let (search, position) = (search(iterations, seconds, workers)?, game.get().lock().position());
    let (py, deck) = (game.py(), &game.get().deck);
    let moves =
        moves.map_or_else(|| position.legal_moves(), |all| all.into_iter().map(unpack).collect());
    let rate =
        |stop: &mut dyn FnMut() -> bool| search.rate(&position, &moves, seed, stop).transpose();
    let ratings = interruptible(py, rate)?.map_err(invalid)?;
    let row = |Rating { value, proven, line, chances, .. }| {
        Ok((value, proven, deck.moves.list(py, &deck.tiles, line)?.to_tuple(), chances))
    };
    ratings.into_iter().map(row).collect()
}

/// The best display found for a deck's tiles, and whether it is proven to be the best.
#[pyfunction]
pub fn arrange(
    py: Python<'_>,
    deck: &Deck,
    seconds: f64,
    seed: u64,
) -> PyResult<(Vec<PlacedRow>, bool)> {
    let time = duration(seconds)?;
    let best =
        interruptible(py, |stop| nova_luna::arrange::arrange(&deck.tiles, time, seed, stop))?;
    Ok((placed_rows(best.tiles), best.optimal))
}
