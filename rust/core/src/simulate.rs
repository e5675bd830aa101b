//! Whole games between built-in bots. The simplest bots need no move lists and no allocation.

use std::ops::Range;

use crate::bots::{Bot, Method, Plain, check_seats};
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::width::with_full_state;
use crate::rules::{Game, SetupError, Table};
use crate::support::cpu::accelerated;
use crate::support::rng::SplitMix64;
use crate::support::rng::bot_bits;

/// A numbered series of games. Each game depends only on these settings and its number.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// The position to start from. Its unseen tiles are reshuffled for each game.
    pub start: &'a Game,
    /// Whether to deal new games instead, with the deck, players and discs of `start`.
    pub fresh: bool,
    /// A bot for each seat.
    pub bots: &'a [Bot],
    /// The seed that the games' seeds are drawn from.
    pub seed: u64,
    /// Whether to fill [`Outcome::owners`].
    pub owners: bool,
}

/// How a game of a [`Run`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outcome<'a> {
    /// The table at the end.
    pub table: &'a Table,
    /// The number of moves after the start.
    pub num_moves: usize,
    /// For each tile by ascending id, the player who took it, or -1. Empty unless asked for.
    pub owners: &'a [i8],
}

impl Run<'_> {
    /// Plays the games with these numbers, and reports each as it ends.
    pub fn play(
        &self,
        games: Range<u64>,
        mut report: impl FnMut(Outcome<'_>),
    ) -> Result<(), SetupError> {
        check_seats(self.bots, self.start)?;
        let plain = |bot: &Bot| if let Method::Plain(it) = bot.method() { Some(it) } else { None };
        let Some(bots) = self.bots.iter().map(plain).collect::<Option<Vec<_>>>() else {
            return self.record(games, |game| {
                let owners = &if self.owners { game.owners() } else { Vec::new() };
                report(Outcome { table: game.table(), num_moves: game.history().len(), owners });
            });
        };
        with_full_state!(&self.start.position().state, start => accelerated(
            #[inline(always)]
            || self.play_from(start, &bots, games, &mut report),
        ));
        Ok(())
    }

    /// Plays the same games as [`Run::play`], but reports each as a [`Game`] with its moves since
    /// the start.
    pub fn record(&self, games: Range<u64>, report: impl FnMut(&Game)) -> Result<(), SetupError> {
        self.try_record(games, &mut || false, report).map(drop)
    }

    /// Like [`Run::record`], but returns `None` when a bot calls `stop` and it returns true.
    pub fn try_record(
        &self,
        games: Range<u64>,
        stop: &mut dyn FnMut() -> bool,
        mut report: impl FnMut(&Game),
    ) -> Result<Option<()>, SetupError> {
        check_seats(self.bots, self.start)?;
        let start = self.start.position();
        let mut game = start.compact_copy().unwrap_or_else(|_| start.clone());
        for number in games {
            let seed = SplitMix64::output(self.seed, number);
            if self.fresh {
                game.restart(seed);
            } else {
                game.restore(&start);
                game.determinize(seed);
            }
            if game.try_play_out(self.bots, seed, stop)?.is_none() {
                return Ok(None);
            }
            report(&game);
        }
        Ok(Some(()))
    }

    #[inline(always)]
    fn play_from<M: Mask>(
        &self,
        start: &State<M>,
        bots: &[Plain],
        games: Range<u64>,
        report: &mut dyn FnMut(Outcome<'_>),
    ) {
        let mut state = start.clone();
        let mut owners = vec![-1; if self.owners { start.deck.tiles().len() } else { 0 }];
        for number in games {
            let seed = SplitMix64::output(self.seed, number);
            if self.fresh {
                state.restart(seed);
            } else {
                state.restore(start);
                state.determinize(seed);
            }
            let mut num_moves = 0;
            while !state.table.is_over {
                let bot = bots[state.table.current_player()];
                state.play_nth(bot.pick(&state, bot_bits(seed, num_moves)));
                num_moves += 1;
            }
            if self.owners {
                state.owners(&mut owners);
            }
            report(Outcome { table: &state.table, num_moves, owners: &owners });
        }
    }
}
