//! Many games that are stepped together.
//!
//! A large batch does not fit in the CPU's inner caches, so the loops prefetch later rows.

mod arrays;
mod error;
mod play;

pub use error::{LengthError, StepError};

use std::collections::TryReserveError;
use std::hint::black_box;

use crate::rules::Game;
use crate::rules::width::AnyState;
use crate::support::cpu::prefetch_all;
use crate::support::rng::SplitMix64;

/// The number of rows that a thread takes at a time.
const BLOCK: usize = 32;
/// The address space that must stay free when rows grow. It is never touched, and is large enough
/// that allocators return it to the system afterward.
const SPARE_BYTES: usize = 40 << 20;

#[derive(Clone, Debug)]
struct Row {
    game: Game,
    /// The seed for the game's deal and its bots.
    seed: u64,
    /// The number of times the row has been reset.
    resets: u64,
}

/// Games with the same deck, one per row.
///
/// A slice of the wrong length is an error, and a row index out of range panics. Methods that take
/// `stop` call it on the calling thread, and return `None` if it returns true. Methods that create
/// a batch return an error if memory runs out. A row is reallocated once if a display gets very
/// large, which [`Batch::reserve`] can do ahead of time.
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

    /// A new batch with copies of these rows, which may repeat. It has the same seed.
    pub fn take(&self, indexes: &[usize]) -> Result<Self, TryReserveError> {
        let mut rows = Vec::new();
        rows.try_reserve_exact(indexes.len())?;
        for (at, &index) in indexes.iter().enumerate() {
            self.prefetch_rows(&indexes[at..]);
            let row = &self.rows[index];
            rows.push(Row { game: row.game.compact_copy()?, ..*row });
        }
        Ok(Self { rows, ..*self })
    }

    /// Overwrites these rows with the games and seeds of `other`. Panics if the batches differ in
    /// deck or number of players.
    pub fn put(&mut self, indexes: &[usize], other: &Self) -> Result<(), LengthError> {
        other.check_len("indexes", indexes, 1)?;
        for (at, (&index, source)) in indexes.iter().zip(&other.rows).enumerate() {
            self.prefetch_rows(&indexes[at..]);
            let row = &mut self.rows[index];
            assert!(row.game.is_like(&source.game), "the batches differ in deck or players");
            row.game.restore(&source.game);
            row.seed = source.seed;
        }
        Ok(())
    }

    /// Prefetches rows that will be copied soon. A row must be loaded before what it points to.
    #[inline(always)]
    fn prefetch_rows(&self, upcoming: &[usize]) {
        if let Some(&index) = upcoming.get(4) {
            prefetch_all(&self.rows[index]);
        }
        if let Some(&index) = upcoming.get(1) {
            self.rows[index].game.prefetch_copy();
        }
    }

    /// Allocates any memory that the next step may need, so that running out of memory is an error
    /// here instead of a panic there.
    pub fn reserve(&mut self) -> Result<(), TryReserveError> {
        let mut spare = Vec::new();
        let states = self.rows.iter_mut().map(|row| &mut row.game.state);
        states.filter(|state| state.is_nearly_full()).try_for_each(|state| widen(state, &mut spare))
    }

    /// Like [`Batch::reserve`], for a [`Batch::put`] with these arguments.
    pub fn reserve_for(&mut self, indexes: &[usize], other: &Self) -> Result<(), TryReserveError> {
        let mut spare = Vec::new();
        for (&index, source) in indexes.iter().zip(other.games()) {
            if !source.state.fits_small() {
                widen(&mut self.rows[index].game.state, &mut spare)?;
            }
        }
        Ok(())
    }

    /// Gives each row a new seed, which reshuffles its unseen tiles and seeds its bots.
    pub fn determinize(&mut self, seeds: &[u64]) -> Result<(), LengthError> {
        self.check_len("seeds", seeds, 1)?;
        for (row, &seed) in self.rows.iter_mut().zip(seeds) {
            row.game.determinize(seed);
            row.seed = seed;
        }
        Ok(())
    }

    /// Limits the number of threads per call. By default, a call may use every core.
    pub fn set_workers(&mut self, workers: usize) {
        self.workers = workers;
    }

    /// The most threads that one call may use.
    pub fn workers(&self) -> usize {
        self.workers
    }

    /// The number of times a row has been reset.
    pub fn resets(&self, index: usize) -> u64 {
        self.rows[index].resets
    }

    /// Restores a row's seed and reset count, when loading a stored batch.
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

    /// Deals a new game in a row. Without a seed, the row's k-th reset deals game
    /// `k * size + index` of the run, so no row depends on when the others finish.
    pub fn reset(&mut self, index: usize, seed: Option<u64>) {
        let size = self.rows.len() as u64;
        let row = &mut self.rows[index];
        row.resets = row.resets.wrapping_add(1);
        let number = row.resets.wrapping_mul(size).wrapping_add(index as u64);
        row.seed = seed.unwrap_or(SplitMix64::output(self.seed, number));
        row.game.restart(row.seed);
    }
}

/// Widens a row while `spare` holds some memory back. Otherwise the rows could use up the last
/// bytes, and the next small allocation would abort the process.
fn widen(state: &mut AnyState, spare: &mut Vec<u8>) -> Result<(), TryReserveError> {
    if matches!(state, AnyState::Small(_)) {
        black_box(spare).try_reserve_exact(SPARE_BYTES)?;
    }
    state.widen()
}
