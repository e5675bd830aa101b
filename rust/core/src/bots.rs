//! The built-in bots.

use std::fmt;
use std::str::FromStr;

use fearless_simd::prelude::*;

use crate::kernel::{LANES, MAX_BLOCKS};
use crate::notation::ParseError;
use crate::rules::error::require;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::width::with_state;
use crate::rules::{Game, Move, SetupError};
use crate::search::eval::quick;
use crate::search::{Budget, DEFAULT_ITERATIONS, Search};
use crate::support::cpu::{accelerated, vectorized};
use crate::support::rng::{SplitMix64, below, bot_bits};

/// A built-in bot. Its move depends only on the position and 64 random bits, unless it has a time
/// limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bot {
    /// Plays a uniformly random legal move.
    Random,
    /// Completes as many tasks as possible, breaking ties by lowest cost and then at random. It
    /// never refills by choice, and ends phase 1 of a solo game as soon as it can.
    Greedy,
    /// An opponent of a chosen strength.
    Level(Level),
    /// Plays the first move of [`Search::analyze`].
    Search(Search),
}

/// A level of play from 1 to 10. Each wins about 7 games in 10 against the one below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

impl Level {
    /// The level with this number, or `None` if it is out of range.
    pub fn new(number: u8) -> Option<Self> {
        (1..=10).contains(&number).then_some(Self(number))
    }
}

/// How a bot chooses its moves. Intermediate levels pick one of two methods at random for each
/// move.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    Plain(Plain),
    /// The networks choose this percentage of the moves, and the rest are greedy.
    Quick(usize),
    Search(Search),
}

/// This percentage of the moves is greedy, and the rest are random.
#[derive(Clone, Copy)]
pub(crate) struct Plain(usize);

/// Whether to use the stronger method for this move. The bits are hashed first, because the method
/// gets the same bits and must not be correlated with this choice.
#[inline(always)]
fn uses_stronger(percent: usize, bits: u64) -> bool {
    percent > 0 && (percent == 100 || below(SplitMix64::output(bits, 0), 100) < percent)
}

fn search(iterations: u64) -> Search {
    Search { budget: Budget::Iterations(iterations), workers: 1 }
}

impl Bot {
    /// `benchmarks/levels.py` measures the gaps between levels. Run it after any change to the
    /// search.
    #[inline(always)]
    pub(crate) fn method(self) -> Method {
        match self {
            Self::Random => Method::Plain(Plain(0)),
            Self::Greedy => Method::Plain(Plain(100)),
            Self::Level(Level(n @ ..=3)) => Method::Plain(Plain([50, 73, 100][usize::from(n - 1)])),
            Self::Level(Level(n @ ..=8)) => {
                Method::Quick([23, 44, 65, 84, 100][usize::from(n - 4)])
            }
            Self::Level(Level(9)) => Method::Search(search(20)),
            Self::Level(_) => Method::Search(search(DEFAULT_ITERATIONS)),
            Self::Search(search) => Method::Search(search),
        }
    }

    /// Whether the bot plays a whole game in microseconds, so that it never needs to be stopped.
    pub fn is_instant(self) -> bool {
        matches!(self.method(), Method::Plain(_))
    }

    /// The bot's move, or `None` in a finished game.
    pub fn choose(self, game: &Game, bits: u64) -> Option<Move> {
        self.try_choose(game, bits, &mut || false)
    }

    /// Like [`Bot::choose`], but also returns `None` when `stop` returns true. An
    /// [instant](Bot::is_instant) bot never calls `stop`.
    pub fn try_choose(
        self,
        game: &Game,
        bits: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Move> {
        self.choose_cached(game, bits, &mut quick::Cache::default(), stop)
    }

    fn choose_cached(
        self,
        game: &Game,
        bits: u64,
        cache: &mut quick::Cache,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Move> {
        let plain = match self.method() {
            _ if game.table().is_over() => return None,
            Method::Plain(plain) => plain,
            _ if stop() => return None,
            Method::Quick(percent) if uses_stronger(percent, bits) => {
                return Some(with_state!(&game.state, state => quick::best_move(state, cache)));
            }
            Method::Quick(_) => Plain(100),
            Method::Search(search) => return Some(search.analyze(game, bits, stop)?[0].0),
        };
        Some(accelerated(
            #[inline(always)]
            || with_state!(&game.state, state => state.nth_move(plain.pick(state, bits))),
        ))
    }
}

impl Plain {
    /// The index of the bot's move among the legal moves. The game must not be over.
    #[inline(always)]
    pub fn pick<M: Mask>(self, state: &State<M>, bits: u64) -> usize {
        if uses_stronger(self.0, bits) {
            greedy(state, bits)
        } else {
            below(bits, state.num_moves())
        }
    }
}

impl Game {
    /// Plays to the end, with one bot per seat. Their random bits are derived from `seed` and the
    /// length of the history.
    pub fn play_out(&mut self, bots: &[Bot], seed: u64) -> Result<(), SetupError> {
        self.try_play_out(bots, seed, &mut || false).map(drop)
    }

    /// Like [`Game::play_out`], but stops between moves and returns `None` when `stop` returns
    /// true.
    pub fn try_play_out(
        &mut self,
        bots: &[Bot],
        seed: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>, SetupError> {
        check_seats(bots, self)?;
        let mut cache = quick::Cache::default();
        Ok(accelerated(
            #[inline(always)]
            || {
                while !self.table().is_over() {
                    let bot = bots[self.table().current_player()];
                    let bits = bot_bits(seed, self.history().len());
                    let chosen = match bot.method() {
                        Method::Plain(plain) => {
                            with_state!(&self.state, state => state.nth_move(plain.pick(state, bits)))
                        }
                        _ => bot.choose_cached(self, bits, &mut cache, stop)?,
                    };
                    self.play_unchecked(chosen);
                }
                Some(())
            },
        ))
    }
}

pub(crate) fn check_seats(bots: &[Bot], game: &Game) -> Result<(), SetupError> {
    require(bots.len() == game.table().num_players(), "there must be one bot per player")
}

impl fmt::Display for Bot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.pad("random"),
            Self::Greedy => f.pad("greedy"),
            Self::Level(Level(number)) => f.pad(&format!("level-{number}")),
            Self::Search(_) => f.pad("search"),
        }
    }
}

/// The name `search` gives a search with the default budget.
impl FromStr for Bot {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let level = || Level::new(text.strip_prefix("level-")?.parse().ok()?);
        match text {
            "random" => Ok(Self::Random),
            "greedy" => Ok(Self::Greedy),
            "search" => Ok(Self::Search(search(DEFAULT_ITERATIONS))),
            _ => level().map(Self::Level).ok_or(ParseError {
                expected: "one of the bots random, greedy, search, and level-1 to level-10",
            }),
        }
    }
}

/// The index of the greedy move among the legal moves.
fn greedy<M: Mask>(state: &State<M>, bits: u64) -> usize {
    vectorized!(simd => greedy_with(simd, state, bits))
}

#[inline(always)]
fn greedy_with<S: Simd, M: Mask>(simd: S, state: &State<M>, bits: u64) -> usize {
    if state.table.check_end_phase().is_ok() {
        return state.num_moves() - 1;
    }
    // For each tile and block, in legal move order: the best score, and the cells that reach it.
    let cells = state.display().grid.num_free();
    let (blocks, mut best) = (cells.div_ceil(LANES), 0);
    let mut groups = [(0, 0); 3 * MAX_BLOCKS];
    state.for_each_gain(
        simd,
        #[inline(always)]
        |block, offered, tile, tasks| {
            let most = tasks.reduce_max();
            let score = u16::from(most) << 8 | u16::from(!tile.cost);
            let ties = tasks.simd_eq(most).to_bitmask() as u32 & block.used();
            groups[offered * blocks + block.first / LANES] = (score, ties);
            best = best.max(score);
        },
    );
    let ties = |group: usize| u64::from(groups[group].1).only_if(groups[group].0 == best);
    let mut skipped = below(bits, (0..3 * blocks).map(|group| ties(group).count()).sum());
    for offered in 0..3 {
        for block in 0..blocks {
            let ties = ties(offered * blocks + block);
            if skipped < ties.count() {
                return offered * cells + block * LANES + ties.nth(skipped);
            }
            skipped -= ties.count();
        }
    }
    unreachable!("one of the moves has the best score")
}
