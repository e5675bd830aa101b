//! Batches of games, which read and write numpy arrays.

use std::collections::TryReserveError;

use nova_luna::encoding::decode;
use nova_luna::{Bot, LengthError, StepError, features_v2};
use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::columns::Arrays;
use crate::convert::{self, invalid, require, sized};
use crate::deck::Deck;
use crate::game::Game;
use crate::interrupt::interruptible;

/// Calls on fewer rows than this finish too quickly for releasing the GIL to be worthwhile.
const HEAVY: usize = 64;

/// Games with the same deck and number of players, one per row.
///
/// Expensive calls release the GIL. The Python layer holds a lock so that only one thread uses a
/// batch at a time.
#[pyclass(module = "nova_luna._native")]
pub struct Batch {
    rows: nova_luna::Batch,
    deck: Deck,
    /// The seeds of a deferred `determinize`. Most calls read neither piles nor seeds, so the
    /// shuffle often never has to happen.
    pending_seeds: Option<Vec<u64>>,
}

pub(crate) fn run<T: Send>(py: Python<'_>, rows: usize, work: impl Send + FnOnce() -> T) -> T {
    if rows < HEAVY { work() } else { py.detach(work) }
}

/// Like [`run`], for work by a bot, which can take long enough that Ctrl-C must interrupt it.
fn run_bot(
    (py, rows, bot): (Python<'_>, usize, Bot),
    work: impl Send + FnOnce(&mut dyn FnMut() -> bool) -> Result<Option<()>, LengthError>,
) -> PyResult<()> {
    if bot.is_instant() {
        return run(py, rows, || work(&mut || false)).map(drop).map_err(invalid);
    }
    interruptible(py, |stop| work(stop).transpose())?.map_err(invalid)
}

fn memory_error(_: TryReserveError) -> PyErr {
    PyMemoryError::new_err(())
}

impl Batch {
    fn of(rows: Result<nova_luna::Batch, TryReserveError>, deck: &Deck) -> PyResult<Self> {
        let rows = rows.map_err(memory_error)?;
        require(rows.games().len() > 0, "a batch needs at least one game")?;
        Ok(Self { rows, deck: deck.clone(), pending_seeds: None })
    }

    /// Runs a pending `determinize`. Call it before changing rows, or reading piles or seeds.
    fn settle(&mut self) -> PyResult<()> {
        self.pending_seeds
            .take()
            .map_or(Ok(()), |seeds| self.rows.determinize(&seeds))
            .map_err(invalid)
    }

    fn prepare_moves(&mut self) -> PyResult<()> {
        self.settle()?;
        self.rows.reserve().map_err(memory_error)
    }

    /// The rows, for a caller that reads neither their piles nor their seeds.
    pub(crate) fn rows(&self) -> &nova_luna::Batch {
        &self.rows
    }

    fn size(&self) -> usize {
        self.rows.games().len()
    }

    fn first(&self) -> &nova_luna::Game {
        self.rows.row(0).0
    }

    fn check_rows(&self, rows: &[usize]) -> PyResult<()> {
        require(rows.iter().all(|&row| row < self.size()), "no such row")
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(games: Vec<PyRef<'_, Game>>, seed: u64) -> PyResult<Self> {
        let deck = &games.first().ok_or_else(|| invalid("a batch needs at least one game"))?.deck;
        let mut rows = nova_luna::Batch::new([], seed);
        let pushed = games.iter().try_for_each(|game| rows.push(&game.lock()));
        let batch = Self::of(pushed.map(|()| rows), deck)?;
        require(
            batch.rows.games().all(|game| batch.first().is_like(game)),
            "the games differ in deck or number of players",
        )?;
        Ok(batch)
    }

    #[staticmethod]
    fn dealt(py: Python<'_>, model: &Game, size: usize, seed: u64) -> PyResult<Self> {
        let game = model.lock().clone();
        Self::of(run(py, size, || nova_luna::Batch::dealt(&game, size, seed)), &model.deck)
    }

    fn __len__(&self) -> usize {
        self.size()
    }

    fn set_workers(&mut self, workers: usize) {
        self.rows.set_workers(workers);
    }

    fn row(&mut self, index: usize) -> PyResult<(Game, u64, u64)> {
        self.settle()?;
        self.check_rows(&[index])?;
        let (game, seed) = self.rows.row(index);
        Ok((Game::of(game.clone(), &self.deck), seed, self.rows.resets(index)))
    }

    fn resume(&mut self, index: usize, seed: u64, resets: u64) -> PyResult<()> {
        self.settle()?;
        self.check_rows(&[index]).map(|()| self.rows.resume(index, seed, resets))
    }

    fn take(&mut self, py: Python<'_>, rows: Vec<usize>) -> PyResult<Self> {
        self.settle()?;
        self.check_rows(&rows)?;
        Self::of(run(py, rows.len(), || self.rows.take(&rows)), &self.deck)
    }

    fn copy(&mut self, py: Python<'_>) -> PyResult<Self> {
        self.take(py, Vec::from_iter(0..self.size()))
    }

    fn put(&mut self, py: Python<'_>, rows: Vec<usize>, other: &mut Self) -> PyResult<()> {
        self.settle().and(other.settle())?;
        self.check_rows(&rows)?;
        require(
            self.first().is_like(other.first()),
            "the games differ in deck or number of players",
        )?;
        self.rows.reserve_for(&rows, &other.rows).map_err(memory_error)?;
        run(py, rows.len(), || self.rows.put(&rows, &other.rows)).map_err(invalid)
    }

    fn determinize(&mut self, seeds: Vec<u64>) -> PyResult<()> {
        require(seeds.len() == self.size(), "wrong shape")
            .map(|()| self.pending_seeds = Some(seeds))
    }

    fn reset(&mut self, py: Python<'_>, rows: Vec<usize>, seeds: Option<Vec<u64>>) -> PyResult<()> {
        self.settle()?;
        self.check_rows(&rows)?;
        require(seeds.as_ref().is_none_or(|seeds| seeds.len() == rows.len()), "wrong shape")?;
        run(py, rows.len(), || {
            for (index, &row) in rows.iter().enumerate() {
                self.rows.reset(row, seeds.as_ref().map(|seeds| seeds[index]));
            }
        });
        Ok(())
    }

    fn step(
        &mut self,
        actions: PyReadonlyArray1<'_, i64>,
        chosen: Option<PyReadonlyArray1<'_, bool>>,
    ) -> PyResult<Option<usize>> {
        self.prepare_moves()?;
        let (py, size, actions) = (actions.py(), self.size(), actions.as_slice()?);
        let chosen = chosen.as_ref().map(PyReadonlyArray1::as_slice).transpose()?;
        match run(py, size, || self.rows.step(actions, chosen)) {
            Ok(()) => Ok(None),
            Err(StepError::Illegal(row)) => Ok(Some(row)),
            Err(error) => Err(invalid(error)),
        }
    }

    fn step_legal(
        &mut self,
        actions: PyReadonlyArray1<'_, i64>,
        mut played: PyReadwriteArray1<'_, bool>,
    ) -> PyResult<()> {
        self.prepare_moves()?;
        let (py, actions, played) = (actions.py(), actions.as_slice()?, played.as_slice_mut()?);
        run(py, self.size(), || self.rows.step_legal(actions, played)).map_err(invalid)
    }

    fn bot_actions(
        &mut self,
        kind: &Bound<'_, PyAny>,
        mut out: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        self.settle()?;
        let (bot, out) = (convert::bot(kind)?, out.as_slice_mut()?);
        run_bot((kind.py(), self.size(), bot), |stop| self.rows.bot_actions(bot, out, stop))
    }

    fn play_for(
        &mut self,
        kind: &Bound<'_, PyAny>,
        seats: PyReadonlyArray1<'_, u8>,
    ) -> PyResult<()> {
        self.prepare_moves()?;
        let (bot, seats) = (convert::bot(kind)?, seats.as_slice()?);
        run_bot((kind.py(), self.size(), bot), |stop| self.rows.play_for(bot, seats, stop))
    }

    fn action_values(
        &mut self,
        kind: &Bound<'_, PyAny>,
        bits: Option<u64>,
        mut out: PyReadwriteArray2<'_, f32>,
    ) -> PyResult<()> {
        self.settle()?;
        let (bot, out) = (convert::bot(kind)?, out.as_slice_mut()?);
        let Bot::Search(search) = bot else { return Err(invalid("the bot is not a search")) };
        run_bot((kind.py(), self.size(), bot), |stop| {
            self.rows.action_values(search, bits, out, stop)
        })
    }

    fn num_legal_moves(&self) -> usize {
        self.rows.num_legal_moves()
    }

    fn features(
        &self,
        mut states: PyReadwriteArray2<'_, f32>,
        mut moves: PyReadwriteArray2<'_, f32>,
        mut row: PyReadwriteArray1<'_, i64>,
        mut action: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        let (py, states, moves) = (row.py(), states.as_slice_mut()?, moves.as_slice_mut()?);
        let (states, moves) = (states.as_chunks_mut().0, moves.as_chunks_mut().0);
        let (row, action) = (row.as_slice_mut()?, action.as_slice_mut()?);
        run(py, self.size(), || self.rows.features(states, moves, row, action)).map_err(invalid)
    }

    fn states_v2(&self, mut out: PyReadwriteArray2<'_, f32>) -> PyResult<()> {
        let (py, out) = (out.py(), out.as_slice_mut()?);
        run(py, self.size(), || features_v2::states(&self.rows, out)).map_err(invalid)
    }

    fn num_draws(
        &self,
        actions: PyReadonlyArray1<'_, i64>,
        mut out: PyReadwriteArray1<'_, i64>,
    ) -> PyResult<()> {
        let (py, actions, out) = (actions.py(), actions.as_slice()?, sized(&mut out, self.size())?);
        run(py, self.size(), || {
            for ((game, &action), count) in self.rows.games().zip(actions).zip(out) {
                let draws = decode(game, action).and_then(|chosen| game.num_draws(chosen).ok());
                *count = draws.map_or(if game.table().is_over() { 0 } else { -1 }, |n| n as i64);
            }
        });
        Ok(())
    }

    fn seeds(&mut self, mut out: PyReadwriteArray1<'_, u64>) -> PyResult<()> {
        self.settle()?;
        let seeds = sized(&mut out, self.size())?.iter_mut().enumerate();
        seeds.for_each(|(index, seed)| *seed = self.rows.row(index).1);
        Ok(())
    }

    fn action_mask(&self, mut out: PyReadwriteArray2<'_, bool>) -> PyResult<()> {
        let (py, out) = (out.py(), out.as_slice_mut()?);
        run(py, self.size(), || self.rows.action_mask(out)).map_err(invalid)
    }

    fn action_gains(&self, mut out: PyReadwriteArray2<'_, i8>) -> PyResult<()> {
        let (py, out) = (out.py(), out.as_slice_mut()?);
        run(py, self.size(), || self.rows.action_gains(out)).map_err(invalid)
    }

    fn observe(
        &self,
        seats: Option<PyReadonlyArray1<'_, i64>>,
        mut out: PyReadwriteArray2<'_, i8>,
    ) -> PyResult<()> {
        // Copy the seats, so that no other thread can change them after they are checked.
        let seats = seats.map(|seats| seats.as_array().to_vec());
        let players = 0..self.first().table().num_players() as i64;
        require(seats.iter().flatten().all(|seat| players.contains(seat)), "no such player")?;
        let (py, out) = (out.py(), out.as_slice_mut()?);
        run(py, self.size(), || self.rows.observe(seats.as_deref(), out)).map_err(invalid)
    }

    fn write_columns(&self, skipped: usize, out: &Bound<'_, PyDict>) -> PyResult<()> {
        let mut arrays = Arrays::of(out, self.size(), self.first())?;
        let mut columns = arrays.columns()?;
        let games = self.rows.games().enumerate();
        games.for_each(|(row, game)| columns.write_game(row, game, skipped));
        Ok(())
    }
}
