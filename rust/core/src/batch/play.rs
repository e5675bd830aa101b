//! Playing moves in every row.

use super::{BLOCK, Batch, LengthError, Row, StepError};
use crate::bots::{Bot, Method};
use crate::encoding::{decode, encode, is_legal};
use crate::rules::Move;
use crate::search::Search;
use crate::support::cpu::accelerated;
use crate::support::rng::bot_bits;
use crate::support::threads;

/// The approximate nanoseconds to step one row, used to decide how many threads to start.
const STEP_TIME: usize = 200;

/// The approximate nanoseconds per move of a bot, and the number of rows that a thread takes at a
/// time.
fn pace(bot: Bot) -> (usize, usize) {
    match bot.method() {
        _ if bot == Bot::Random => (80, BLOCK),
        Method::Plain(_) => (550, BLOCK),
        Method::Quick(_) => (15_000, 1),
        Method::Search(_) => (200_000, 1),
    }
}

impl Row {
    fn bits(&self) -> u64 {
        bot_bits(self.seed, self.game.history().len())
    }

    /// The bot's move, or `None` if it is stopped. The game must not be over.
    fn choose(&self, bot: Bot, stop: &mut dyn FnMut() -> bool) -> Option<Move> {
        bot.try_choose(&self.game, self.bits(), stop)
    }
}

impl Batch {
    /// Plays an action in each unfinished row, or only in the `chosen` ones. If any action is
    /// illegal, none is played.
    pub fn step(&mut self, actions: &[i64], chosen: Option<&[bool]>) -> Result<(), StepError> {
        self.check_len("actions", actions, 1)?;
        chosen.map_or(Ok(()), |chosen| self.check_len("chosen", chosen, 1))?;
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

    /// Plays the actions that are legal, and sets `played` for their rows.
    pub fn step_legal(&mut self, actions: &[i64], played: &mut [bool]) -> Result<(), LengthError> {
        self.check_len("actions", actions, 1).and(self.check_len("played", played, 1))?;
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
    pub fn bot_actions(
        &self,
        bot: Bot,
        actions: &mut [i64],
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>, LengthError> {
        self.check_len("actions", actions, 1)?;
        let (time, block) = pace(bot);
        let blocks = self.rows.chunks(block).zip(actions.chunks_mut(block));
        let nanoseconds = self.rows.len().saturating_mul(time);
        Ok(threads::try_for_each(
            blocks,
            nanoseconds,
            self.workers,
            stop,
            |(rows, actions), stop| {
                actions.fill(-1);
                for (row, action) in rows.iter().zip(actions) {
                    if !row.game.table().is_over() {
                        *action = encode(&row.game, row.choose(bot, stop)?).unwrap_or(-1);
                    }
                }
                Some(())
            },
        ))
    }

    /// Lets `bot` move in each row for as long as one of that row's `seats` (a bit mask) is to
    /// move. If it is stopped, all its moves are undone.
    pub fn play_for(
        &mut self,
        bot: Bot,
        seats: &[u8],
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>, LengthError> {
        self.check_len("seats", seats, 1)?;
        let length = |row: &Row| row.game.history().len();
        let lengths =
            if bot.is_instant() { vec![] } else { self.rows.iter().map(length).collect() };
        let (time, block) = pace(bot);
        let nanoseconds = self.rows.len().saturating_mul(time + STEP_TIME);
        let blocks = self.rows.chunks_mut(block).zip(seats.chunks(block));
        let play = |(rows, seats): (&mut [Row], &[u8]), stop: &mut dyn FnMut() -> bool| {
            for (index, &seats) in seats.iter().enumerate() {
                if let Some(next) = rows.get(index + 1) {
                    next.game.prefetch_move();
                }
                let row = &mut rows[index];
                while let table = row.game.table()
                    && !table.is_over()
                    && seats >> table.current_player() & 1 == 1
                {
                    let chosen = row.choose(bot, stop)?;
                    accelerated(
                        #[inline(always)]
                        || row.game.play_unchecked(chosen),
                    );
                }
            }
            Some(())
        };
        let done = threads::try_for_each(blocks, nanoseconds, self.workers, stop, play);
        if done.is_none() {
            for (row, before) in self.rows.iter_mut().zip(lengths) {
                while length(row) > before {
                    row.game.undo();
                }
            }
        }
        Ok(done)
    }

    /// Writes each action's value from [`Search::analyze`] for each row, or NaN if the action is
    /// illegal. Without a `seed`, each search is seeded like the row's bots.
    pub fn action_values(
        &self,
        search: Search,
        seed: Option<u64>,
        values: &mut [f32],
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>, LengthError> {
        let size = self.num_actions();
        self.check_len("values", values, size)?;
        let nanoseconds = self.rows.len().saturating_mul(pace(Bot::Search(search)).0);
        let rows = self.rows.iter().zip(values.chunks_mut(size));
        Ok(threads::try_for_each(rows, nanoseconds, self.workers, stop, |(row, values), stop| {
            if stop() {
                return None;
            }
            values.fill(f32::NAN);
            for (chosen, value) in search.analyze(&row.game, seed.unwrap_or(row.bits()), stop)? {
                values[encode(&row.game, chosen).expect("a legal move") as usize] = value as f32;
            }
            Some(())
        }))
    }
}
