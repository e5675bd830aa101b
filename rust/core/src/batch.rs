//! Many games that take their steps together.

use crate::cpu::accelerated;
use crate::encoding::{action_mask, decode, encode, num_actions, observation_size, observe};
use crate::rng::bot_bits;
use crate::{Bot, Game, Move, SplitMix64};

#[derive(Clone)]
struct Row {
    game: Game,
    /// The seed of the game's deal and of its bots.
    seed: u64,
    /// How often the row has been reset.
    resets: u64,
}

impl Row {
    #[inline(always)]
    fn decode(&self, action: i64) -> Option<Move> {
        decode(&self.game, usize::try_from(action).ok()?)
    }

    fn choose(&self, bot: Bot) -> Option<Move> {
        bot.choose(&self.game, bot_bits(self.seed, self.game.history().len()))
    }
}

/// Games of one deck, a row each. Methods panic on a row or a slice that does not fit.
#[derive(Clone)]
pub struct Batch {
    rows: Vec<Row>,
    seed: u64,
}

impl Batch {
    /// A batch of these games. Row `i` has the seed of game `i` of the run with this `seed`.
    pub fn new(games: impl IntoIterator<Item = Game>, seed: u64) -> Self {
        let row = |(i, game)| Row { game, seed: SplitMix64::output(seed, i), resets: 0 };
        Self { rows: (0..).zip(games).map(row).collect(), seed }
    }

    /// A batch of the first `size` games of a run, set up like `model`.
    pub fn dealt(model: &Game, size: usize, seed: u64) -> Self {
        let mut batch = Self::new(std::iter::repeat_n(model.clone(), size), seed);
        for row in &mut batch.rows {
            row.game.restart(row.seed);
        }
        batch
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
        row.resets += 1;
        let number = row.resets.wrapping_mul(size).wrapping_add(index as u64);
        row.seed = seed.unwrap_or(SplitMix64::output(self.seed, number));
        row.game.restart(row.seed);
    }

    /// Plays an action in each unfinished row. If one is illegal, it plays none and names its row.
    pub fn step(&mut self, actions: &[i64]) -> Result<(), usize> {
        assert_eq!(actions.len(), self.rows.len());
        let mut moves = vec![None; actions.len()];
        accelerated(
            #[inline(always)]
            || {
                for (index, row) in self.rows.iter().enumerate() {
                    if !row.game.table().is_over() {
                        moves[index] = Some(row.decode(actions[index]).ok_or(index)?);
                    }
                }
                for (row, chosen) in self.rows.iter_mut().zip(moves) {
                    if let Some(chosen) = chosen {
                        row.game.play_unchecked(chosen);
                    }
                }
                Ok(())
            },
        )
    }

    /// Plays the actions that are legal, and marks their rows.
    pub fn step_legal(&mut self, actions: &[i64], played: &mut [bool]) {
        accelerated(
            #[inline(always)]
            || {
                for ((row, &action), played) in self.rows.iter_mut().zip(actions).zip(played) {
                    let chosen = row.decode(action);
                    *played = chosen.is_some();
                    if let Some(chosen) = chosen {
                        row.game.play_unchecked(chosen);
                    }
                }
            },
        );
    }

    /// Writes the action that `bot` chooses in each row, or -1 in a finished one.
    pub fn bot_actions(&self, bot: Bot, actions: &mut [i64]) {
        for (row, action) in self.rows.iter().zip(actions) {
            let chosen = row.choose(bot).and_then(|chosen| encode(&row.game, chosen));
            *action = chosen.map_or(-1, |action| action as i64);
        }
    }

    /// Lets `bot` move in each row until the game ends or it is the turn of that row's seat.
    pub fn play_until(&mut self, bot: Bot, seats: &[i64]) {
        for (row, &seat) in self.rows.iter_mut().zip(seats) {
            while row.game.table().current_player() as i64 != seat
                && let Some(chosen) = row.choose(bot)
            {
                row.game.play_unchecked(chosen);
            }
        }
    }

    /// Writes each row's action mask.
    pub fn action_mask(&self, masks: &mut [bool]) {
        let Some(first) = self.games().next() else { return };
        for (game, mask) in self.games().zip(masks.chunks_mut(num_actions(first.deck()))) {
            action_mask(game, mask);
        }
    }

    /// Writes each row's observation, as that row's seat sees it, or else the player to move.
    pub fn observe(&self, seats: Option<&[i64]>, out: &mut [i8]) {
        let Some(first) = self.games().next() else { return };
        let outs = out.chunks_mut(observation_size(first.deck()));
        for (index, (game, out)) in self.games().zip(outs).enumerate() {
            observe(game, seats.map_or(game.table().current_player(), |s| s[index] as usize), out);
        }
    }
}
