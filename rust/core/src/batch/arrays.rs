//! The encoding of every row.

use super::{BLOCK, Batch, LengthError};
use crate::encoding::{action_gains, action_mask, num_actions, observation_size, observe};
use crate::support::threads;

/// Roughly the nanoseconds that one row takes, to judge how many threads are worth starting.
const OBSERVE_TIME: usize = 350;
const GAINS_TIME: usize = 500;

impl Batch {
    /// Writes each row's action mask.
    pub fn action_mask(&self, masks: &mut [bool]) -> Result<(), LengthError> {
        let size = self.games().next().map_or(1, |game| num_actions(game.deck()));
        self.fit("masks", masks, size)?;
        for (index, mask) in masks.chunks_mut(size).enumerate() {
            if let Some(later) = self.rows.get(index + 8) {
                later.game.prefetch_mask();
            }
            action_mask(&self.rows[index].game, mask);
        }
        Ok(())
    }

    /// Writes the tasks that each action of each row would complete.
    pub fn action_gains(&self, gains: &mut [i8]) -> Result<(), LengthError> {
        let size = self.games().next().map_or(1, |game| num_actions(game.deck()));
        self.fit("gains", gains, size)?;
        let blocks = self.rows.chunks(BLOCK).zip(gains.chunks_mut(BLOCK * size));
        threads::for_each(blocks, self.rows.len() * GAINS_TIME, self.workers, |(rows, gains)| {
            rows.iter()
                .zip(gains.chunks_mut(size))
                .for_each(|(row, out)| action_gains(&row.game, out));
        });
        Ok(())
    }

    /// Writes each row's observation, as that row's seat sees it, or else the player to move.
    pub fn observe(&self, seats: Option<&[i64]>, out: &mut [i8]) -> Result<(), LengthError> {
        let size = self.games().next().map_or(1, |game| observation_size(game.deck()));
        seats
            .map_or(Ok(()), |seats| self.fit("seats", seats, 1))
            .and(self.fit("out", out, size))?;
        let seat = |index: usize| match seats {
            Some(seats) => seats[index] as usize,
            None => self.rows[index].game.table().current_player(),
        };
        let blocks = (0usize..).step_by(BLOCK).zip(out.chunks_mut(BLOCK * size));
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
}
