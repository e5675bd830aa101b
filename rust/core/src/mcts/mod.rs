//! Monte Carlo tree search over an evaluator that the caller supplies, for a whole batch at once.
//!
//! The method is the Gumbel search of Danihelka et al., "Policy improvement by planning with
//! Gumbel" (2022), with refills as chance nodes. The caller drives it, one round at a time:
//! [`Mcts::descend`] walks every tree to a new leaf, [`Mcts::features`] writes their features, and
//! [`Mcts::back_up`] takes their evaluations. The first round evaluates the roots, and each later
//! one is a simulation.

mod root;
mod row;
mod tree;

use std::collections::TryReserveError;

use crate::batch::Batch;
use crate::features::MoveRow;
use crate::features_v2::width;
use crate::support::threads;
use row::Row;

/// The rows that a thread takes at a time.
const BLOCK: usize = 16;
/// Roughly the nanoseconds that one row takes, to judge how many threads are worth starting.
const DESCEND_TIME: usize = 700;
const FEATURES_TIME: usize = 2000;
const BACK_UP_TIME: usize = 300;

/// A search in every row of a batch. Each row's result depends only on its own position, seed and
/// evaluations.
///
/// Values are chances to win, or in solo minus the final score. They list the player to move first,
/// and then the later seats in a circle. The methods panic if a slice has the wrong length.
pub struct Mcts {
    rows: Vec<Row>,
    num_players: usize,
    workers: usize,
}

/// The size of the feature arrays of some positions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// The number of positions.
    pub positions: usize,
    /// The number of legal moves in all of them together.
    pub moves: usize,
}

impl Size {
    fn of(move_counts: impl Iterator<Item = usize>) -> Self {
        move_counts.fold(Self::default(), |size, moves| Self {
            positions: size.positions + 1,
            moves: size.moves + moves,
        })
    }

    fn of_leaves(rows: &[Row]) -> Self {
        Self::of(rows.iter().filter_map(Row::num_leaf_moves))
    }
}

/// Splits `len` items off the front of a slice.
fn front<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    slice.split_off_mut(..len).expect("a slice of the right length")
}

impl Mcts {
    /// Prepares a search with a seed for each row. With `explore`, it samples its moves.
    pub fn new(
        batch: &Batch,
        seeds: &[u64],
        simulations: usize,
        explore: bool,
    ) -> Result<Self, TryReserveError> {
        assert_eq!(batch.games().len(), seeds.len());
        let mut rows = Vec::new();
        rows.try_reserve_exact(seeds.len())?;
        for (game, &seed) in batch.games().zip(seeds) {
            rows.push(Row::new(game, seed, simulations, explore)?);
        }
        let num_players = batch.games().next().map_or(1, |game| game.table().num_players());
        Ok(Self { rows, num_players, workers: batch.workers() })
    }

    /// The number of players in each row.
    pub fn num_players(&self) -> usize {
        self.num_players
    }

    /// The size of the arrays that [`Mcts::results`] fills.
    pub fn roots(&self) -> Size {
        Size::of(self.rows.iter().map(Row::num_root_moves))
    }

    /// The size of the leaves that are waiting to be evaluated.
    pub fn leaves(&self) -> Size {
        Size::of_leaves(&self.rows)
    }

    /// Starts a round. A row whose line reaches a known result finishes it at once, without a leaf.
    pub fn descend(&mut self) {
        let nanoseconds = self.rows.len() * DESCEND_TIME;
        threads::for_each(self.rows.chunks_mut(BLOCK), nanoseconds, self.workers, |rows| {
            rows.iter_mut().for_each(Row::descend);
        });
    }

    /// Writes version 2 of each leaf's features, and the features, leaf and action of each move.
    pub fn features(
        &self,
        mut states: &mut [f32],
        mut moves: &mut [MoveRow],
        mut leaves: &mut [i64],
        mut actions: &mut [i64],
    ) {
        let (width, mut count) = (width(self.num_players), 0);
        let blocks = Vec::from_iter(self.rows.chunks(BLOCK).map(|rows| {
            let (size, first) = (Size::of_leaves(rows), count);
            count += size.positions;
            let (states, moves) =
                (front(&mut states, size.positions * width), front(&mut moves, size.moves));
            let indexes = (front(&mut leaves, size.moves), front(&mut actions, size.moves));
            (rows, first, states, moves, indexes)
        }));
        threads::for_each(blocks.into_iter(), count * FEATURES_TIME, self.workers, |block| {
            let (rows, first, states, mut moves, (mut leaves, mut actions)) = block;
            let waiting = rows.iter().filter_map(|row| Some((row, row.num_leaf_moves()?)));
            for ((leaf, (row, len)), state) in (first..).zip(waiting).zip(states.chunks_mut(width))
            {
                front(&mut leaves, len).fill(leaf as i64);
                row.features(state, front(&mut moves, len), front(&mut actions, len));
            }
        });
    }

    /// Ends a round with a logit for each move of each leaf, and each leaf's values.
    pub fn back_up(&mut self, mut logits: &[f32], mut values: &[f32]) {
        let (players, nanoseconds) = (self.num_players, self.rows.len() * BACK_UP_TIME);
        let blocks = Vec::from_iter(self.rows.chunks_mut(BLOCK).map(|rows| {
            let size = Size::of_leaves(rows);
            let own =
                logits.split_off(..size.moves).zip(values.split_off(..size.positions * players));
            (rows, own.expect("slices of the right length"))
        }));
        threads::for_each(blocks.into_iter(), nanoseconds, self.workers, |block| {
            let (rows, (mut logits, mut values)) = block;
            for row in rows {
                if let Some(len) = row.num_leaf_moves() {
                    row.back_up(&logits[..len], &values[..players]);
                    (logits, values) = (&logits[len..], &values[players..]);
                }
            }
        });
    }

    /// Writes each row's action, the improved probability of each legal move, and each row's
    /// values. A finished row has the action -1, and its result as its values.
    pub fn results(&self, actions: &mut [i64], mut policy: &mut [f32], mut values: &mut [f32]) {
        assert_eq!(actions.len(), self.rows.len());
        for (row, action) in self.rows.iter().zip(actions) {
            let policy = front(&mut policy, row.num_root_moves());
            *action = row.result(policy, front(&mut values, self.num_players));
        }
    }
}
