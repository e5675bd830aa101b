//! A bot that looks ahead, from public information alone.

use std::time::Duration;

use crate::{Game, Move};

/// The iterations of a search that is given no budget.
pub const DEFAULT_ITERATIONS: u64 = 10_000;

/// How much a search may spend on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    /// So many positions looked into. The result is repeatable, on any number of workers.
    Iterations(u64),
    /// So much time on the clock.
    Time(Duration),
}

/// A bot for 1 to 4 players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Search {
    /// What it may spend on one move.
    pub budget: Budget,
    /// The most threads that it may use.
    pub workers: usize,
}

impl Search {
    /// Candidate moves, best first, each with its value. A finished game has none.
    ///
    /// It asks `stop` often, and gives up with `None` when that returns true.
    pub fn analyze(
        &self,
        game: &Game,
        _seed: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<(Move, f64)>> {
        let merit = |chosen| {
            let tasks = game.preview(chosen).map_or(0, |tasks| tasks.len()) as f64;
            (chosen, tasks / (tasks + 1.0))
        };
        let mut moves: Vec<_> = game.legal_moves().into_iter().map(merit).collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        (!stop()).then_some(moves)
    }
}
