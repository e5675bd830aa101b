//! The encoding and the features of every row.

use super::{BLOCK, Batch, LengthError};
use crate::encoding::{action_gains, action_mask, num_actions, observation_size, observe};
use crate::features::{MoveRow, StateRow, features, num_moves};
use crate::support::threads;

/// The approximate nanoseconds per row, used to decide how many threads to start.
const MASK_TIME: usize = 40;
const OBSERVE_TIME: usize = 300;
const GAINS_TIME: usize = 500;
const FEATURES_TIME: usize = 1500;

impl Batch {
    pub(super) fn num_actions(&self) -> usize {
        self.games().next().map_or(1, |game| num_actions(game.deck()))
    }

    /// Writes each row's action mask.
    pub fn action_mask(&self, masks: &mut [bool]) -> Result<(), LengthError> {
        let size = self.num_actions();
        self.check_len("masks", masks, size)?;
        let blocks = self.rows.chunks(4 * BLOCK).zip(masks.chunks_mut(4 * BLOCK * size));
        threads::for_each(blocks, self.rows.len() * MASK_TIME, self.workers, |(rows, masks)| {
            for (index, mask) in masks.chunks_mut(size).enumerate() {
                if let Some(later) = rows.get(index + 8) {
                    later.game.prefetch_mask();
                }
                action_mask(&rows[index].game, mask);
            }
        });
        Ok(())
    }

    /// Writes the number of tasks that each action would complete, for each row.
    pub fn action_gains(&self, gains: &mut [i8]) -> Result<(), LengthError> {
        let size = self.num_actions();
        self.check_len("gains", gains, size)?;
        let blocks = self.rows.chunks(BLOCK).zip(gains.chunks_mut(BLOCK * size));
        threads::for_each(blocks, self.rows.len() * GAINS_TIME, self.workers, |(rows, gains)| {
            rows.iter()
                .zip(gains.chunks_mut(size))
                .for_each(|(row, out)| action_gains(&row.game, out));
        });
        Ok(())
    }

    /// Writes each row's observation for its entry in `seats`, or by default for the player to
    /// move.
    pub fn observe(&self, seats: Option<&[i64]>, out: &mut [i8]) -> Result<(), LengthError> {
        let size = self.games().next().map_or(1, |game| observation_size(game.deck()));
        seats
            .map_or(Ok(()), |seats| self.check_len("seats", seats, 1))
            .and(self.check_len("out", out, size))?;
        let seat = |index: usize| match seats {
            Some(seats) => seats[index] as usize,
            None => self.rows[index].game.table().current_player(),
        };
        let blocks = (0..self.rows.len()).step_by(BLOCK).zip(out.chunks_mut(BLOCK * size));
        threads::for_each(blocks, self.rows.len() * OBSERVE_TIME, self.workers, |(first, outs)| {
            for (index, out) in (first..).zip(outs.chunks_mut(size)) {
                if let Some(next) = self.rows.get(index + 1) {
                    next.game.prefetch_view(seat(index + 1));
                }
                observe(&self.rows[index].game, seat(index), out);
            }
        });
        Ok(())
    }

    /// The number of legal moves in all rows together.
    pub fn num_legal_moves(&self) -> usize {
        self.games().map(num_moves).sum()
    }

    /// Writes the features of each row, and the features, row and action of every legal move. The
    /// last three slices need [`Batch::num_legal_moves`] items.
    pub fn features(
        &self,
        states: &mut [StateRow],
        mut moves: &mut [MoveRow],
        mut rows: &mut [i64],
        mut actions: &mut [i64],
    ) -> Result<(), LengthError> {
        self.check_len("states", states, 1)?;
        let expected = self.num_legal_moves();
        for (name, found) in
            [("moves", moves.len()), ("rows", rows.len()), ("actions", actions.len())]
        {
            if found != expected {
                return Err(LengthError { name, expected, found });
            }
        }
        let blocks =
            self.rows.chunks(BLOCK).zip(states.chunks_mut(BLOCK)).map(|(games, states)| {
                let own = ..games.iter().map(|row| num_moves(&row.game)).sum::<usize>();
                let whose = rows.split_off_mut(own).zip(actions.split_off_mut(own));
                (games, states, moves.split_off_mut(own).zip(whose).expect("room for all moves"))
            });
        let blocks = Vec::from_iter(blocks).into_iter().enumerate();
        threads::for_each(
            blocks,
            self.rows.len() * FEATURES_TIME,
            self.workers,
            |(block, parts)| {
                let (games, states, (moves, (rows, actions))) = parts;
                let mut own = 0..0;
                for (index, (row, state)) in (block * BLOCK..).zip(games.iter().zip(states)) {
                    own = own.end..own.end + num_moves(&row.game);
                    rows[own.clone()].fill(index as i64);
                    *state =
                        features(&row.game, &mut moves[own.clone()], &mut actions[own.clone()]);
                }
            },
        );
        Ok(())
    }
}
