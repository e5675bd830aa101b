//! Many games that take their steps together.
//!
//! A large batch outgrows the processor's near caches, so each loop asks for a later row's memory.

mod arrays;
mod error;
mod play;

pub use error::{LengthError, StepError};

use std::collections::TryReserveError;

use crate::rules::Game;
use crate::rules::width::AnyState;
use crate::support::rng::SplitMix64;

/// The rows that a thread takes at a time.
const BLOCK: usize = 32;

#[derive(Clone, Debug)]
struct Row {
    game: Game,
    /// The seed of the game's deal and of its bots.
    seed: u64,
    /// How often the row has been reset.
    resets: u64,
}

/// Games of one deck, a row each.
///
/// A slice that does not fit is an error, and a row that does not exist is a panic.
/// A call that takes `stop` asks it on the calling thread, and gives up with `None` when it says so.
/// Calls that make a batch report it if memory is full. A row grows once if a display gets very large,
/// and [`Batch::reserve`] does that ahead of time.
#[derive(Clone, Debug)]
pub struct Batch {
    rows: Vec<Row>,
    seed: u64,
    workers: usize,
}

impl Batch {
    /// A batch of these games. Row `i` has the seed of game `i` of the run with this `seed`.
    pub fn new(games: impl IntoIterator<Item = Game>, seed: u64) -> Self {
        let row = |(i, game)| Row { game, seed: SplitMix64::output(seed, i), resets: 0 };
        Self { rows: (0..).zip(games).map(row).collect(), seed, workers: usize::MAX }
    }

    /// Adds a row with a copy of a game, and the seed that [`Batch::new`] would give it.
    pub fn push(&mut self, game: &Game) -> Result<(), TryReserveError> {
        let seed = SplitMix64::output(self.seed, self.rows.len() as u64);
        self.rows.try_reserve(1)?;
        self.rows.push(Row { game: game.compact_copy()?, seed, resets: 0 });
        Ok(())
    }

    /// A batch of the first `size` games of a run, set up like `model`.
    pub fn dealt(model: &Game, size: usize, seed: u64) -> Result<Self, TryReserveError> {
        let (mut batch, mut model) = (Self::new([], seed), model.clone());
        model.restart(0);
        let model = &model.compact_copy()?;
        batch.rows.try_reserve_exact(size)?;
        for index in 0..size {
            batch.push(model)?;
            let row = &mut batch.rows[index];
            row.game.restart(row.seed);
        }
        Ok(batch)
    }

    /// A batch of copies of these rows, which may repeat, with the same seed.
    pub fn take(&self, indexes: &[usize]) -> Result<Self, TryReserveError> {
        let mut rows = Vec::new();
        rows.try_reserve_exact(indexes.len())?;
        for &index in indexes {
            let row = &self.rows[index];
            rows.push(Row { game: row.game.compact_copy()?, ..*row });
        }
        Ok(Self { rows, ..*self })
    }

    /// Copies the games and seeds of `other` over these rows. It panics unless they have the same
    /// deck and number of players.
    pub fn put(&mut self, indexes: &[usize], other: &Self) -> Result<(), LengthError> {
        other.fit("indexes", indexes, 1)?;
        for (&index, source) in indexes.iter().zip(&other.rows) {
            let row = &mut self.rows[index];
            assert!(row.game.is_like(&source.game), "the batches differ in deck or players");
            row.game.restore(&source.game);
            row.seed = source.seed;
        }
        Ok(())
    }

    /// Allocates what the next step may need, so that running out of memory is an error here and
    /// not a panic there.
    pub fn reserve(&mut self) -> Result<(), TryReserveError> {
        let states = self.rows.iter_mut().map(|row| &mut row.game.state);
        states.filter(|state| state.is_nearly_full()).try_for_each(AnyState::widen)
    }

    /// Like [`Batch::reserve`], for a [`Batch::put`] with these arguments.
    pub fn reserve_for(&mut self, indexes: &[usize], other: &Self) -> Result<(), TryReserveError> {
        for (&index, source) in indexes.iter().zip(other.games()) {
            if !source.state.fits_small() {
                self.rows[index].game.state.widen()?;
            }
        }
        Ok(())
    }

    /// Gives each row a seed, which shuffles its unseen tiles and feeds its bots.
    pub fn determinize(&mut self, seeds: &[u64]) -> Result<(), LengthError> {
        self.fit("seeds", seeds, 1)?;
        for (row, &seed) in self.rows.iter_mut().zip(seeds) {
            row.game.determinize(seed);
            row.seed = seed;
        }
        Ok(())
    }

    /// Limits the threads that one call uses. Without this, it may use every core.
    pub fn set_workers(&mut self, workers: usize) {
        self.workers = workers;
    }

    /// The most threads that one call may use.
    pub fn workers(&self) -> usize {
        self.workers
    }

    /// How often a row has been reset.
    pub fn resets(&self, index: usize) -> u64 {
        self.rows[index].resets
    }

    /// Gives a row the seed and the count of resets that it had in a batch that was stored.
    pub fn resume(&mut self, index: usize, seed: u64, resets: u64) {
        (self.rows[index].seed, self.rows[index].resets) = (seed, resets);
    }

    /// The game of each row.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &Game> {
        self.rows.iter().map(|row| &row.game)
    }

    /// The game of a row, and its seed.
    pub fn row(&self, index: usize) -> (&Game, u64) {
        (&self.rows[index].game, self.rows[index].seed)
    }

    /// Deals a row a new game. Without a seed, its k-th reset deals game `k * size + index` of
    /// the run, so that no row depends on when the others end.
    pub fn reset(&mut self, index: usize, seed: Option<u64>) {
        let size = self.rows.len() as u64;
        let row = &mut self.rows[index];
        row.resets = row.resets.wrapping_add(1);
        let number = row.resets.wrapping_mul(size).wrapping_add(index as u64);
        row.seed = seed.unwrap_or(SplitMix64::output(self.seed, number));
        row.game.restart(row.seed);
    }
}
