//! Moves in every row.

use super::{BLOCK, Batch, LengthError, Row, StepError};
use crate::bots::Bot;
use crate::encoding::{decode, encode, is_legal};
use crate::rules::Move;
use crate::support::cpu::accelerated;
use crate::support::rng::bot_bits;
use crate::support::threads;

/// Roughly the nanoseconds that one row takes, to judge how many threads are worth starting.
const STEP_TIME: usize = 200;

fn bot_time(bot: Bot) -> usize {
    match bot {
        Bot::Random => 80,
        Bot::Greedy => 550,
    }
}

impl Row {
    fn choose(&self, bot: Bot) -> Option<Move> {
        bot.choose(&self.game, bot_bits(self.seed, self.game.history().len()))
    }
}

impl Batch {
    /// Plays an action in each unfinished row, or in those of them that are `chosen`. If one is
    /// illegal, it plays none.
    pub fn step(&mut self, actions: &[i64], chosen: Option<&[bool]>) -> Result<(), StepError> {
        self.fit("actions", actions, 1)?;
        chosen.map_or(Ok(()), |chosen| self.fit("chosen", chosen, 1))?;
        let mut actions = actions.to_vec();
        for (index, (game, action)) in self.games().zip(&mut actions).enumerate() {
            if chosen.is_some_and(|chosen| !chosen[index]) || game.table().is_over() {
                *action = -1;
            } else if !is_legal(game, *action) {
                return Err(StepError::Illegal(index));
            }
        }
        Ok(self.step_legal(&actions, &mut vec![false; actions.len()])?)
    }

    /// Plays the actions that are legal, and marks their rows.
    pub fn step_legal(&mut self, actions: &[i64], played: &mut [bool]) -> Result<(), LengthError> {
        self.fit("actions", actions, 1).and(self.fit("played", played, 1))?;
        let nanoseconds = self.rows.len() * STEP_TIME;
        let blocks =
            self.rows.chunks_mut(BLOCK).zip(actions.chunks(BLOCK).zip(played.chunks_mut(BLOCK)));
        threads::for_each(blocks, nanoseconds, self.workers, |(rows, (actions, played))| {
            accelerated(
                #[inline(always)]
                || {
                    for (index, (&action, played)) in actions.iter().zip(played).enumerate() {
                        if let Some(next) = rows.get(index + 2) {
                            next.game.prefetch_move();
                        }
                        let game = &mut rows[index].game;
                        let chosen = decode(game, action);
                        *played = chosen.is_some();
                        if let Some(chosen) = chosen {
                            game.play_unchecked(chosen);
                        }
                    }
                },
            );
        });
        Ok(())
    }

    /// Writes the action that `bot` chooses in each row, or -1 in a finished one.
    pub fn bot_actions(&self, bot: Bot, actions: &mut [i64]) -> Result<(), LengthError> {
        self.fit("actions", actions, 1)?;
        let blocks = self.rows.chunks(BLOCK).zip(actions.chunks_mut(BLOCK));
        threads::for_each(
            blocks,
            self.rows.len() * bot_time(bot),
            self.workers,
            |(rows, actions)| {
                for (row, action) in rows.iter().zip(actions) {
                    *action =
                        row.choose(bot).and_then(|chosen| encode(&row.game, chosen)).unwrap_or(-1);
                }
            },
        );
        Ok(())
    }

    /// Lets `bot` move in each row until the game ends or it is the turn of that row's seat.
    pub fn play_until(&mut self, bot: Bot, seats: &[i64]) -> Result<(), LengthError> {
        self.fit("seats", seats, 1)?;
        let nanoseconds = self.rows.len() * (bot_time(bot) + STEP_TIME);
        let blocks = self.rows.chunks_mut(BLOCK).zip(seats.chunks(BLOCK));
        threads::for_each(blocks, nanoseconds, self.workers, |(rows, seats)| {
            for (index, &seat) in seats.iter().enumerate() {
                if let Some(next) = rows.get(index + 1) {
                    next.game.prefetch_move();
                }
                let row = &mut rows[index];
                while row.game.table().current_player() as i64 != seat
                    && let Some(chosen) = row.choose(bot)
                {
                    accelerated(
                        #[inline(always)]
                        || row.game.play_unchecked(chosen),
                    );
                }
            }
        });
        Ok(())
    }
}
