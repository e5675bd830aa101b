//! The built-in bots.

use std::fmt;
use std::str::FromStr;

use fearless_simd::prelude::*;

use crate::kernel::{LANES, MAX_BLOCKS};
use crate::notation::ParseError;
use crate::rules::error::require;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::width::{with_full_state, with_state};
use crate::rules::{Game, Move, SetupError};
use crate::search::eval::quick;
use crate::search::{Budget, DEFAULT_ITERATIONS, Search};
use crate::support::cpu::{accelerated, vectorized};
use crate::support::rng::{SplitMix64, below, bot_bits};

/// A bot whose move is a function of the position and of 64 random bits, unless it has a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bot {
    /// Plays any legal move with equal chance.
    Random,
    /// Completes the most tasks, then pays the lowest cost, then picks at random. It never
    /// refills by choice, and ends the solo phase as soon as it may.
    Greedy,
    /// An opponent for people.
    Level(Level),
    /// Plays the first move of [`Search::analyze`].
    Search(Search),
}

/// A level of play from 1 to 10. Each wins about 7 games in 10 against the one below.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

impl Level {
    /// The level of this number, if there is one.
    pub fn new(number: u8) -> Option<Self> {
        (1..=10).contains(&number).then_some(Self(number))
    }
}

/// How a bot finds its moves. A level between two methods leaves each move to one of them.
#[derive(Clone, Copy)]
pub(crate) enum Method {
    Plain(Plain),
    /// So many percent of the moves are the networks', and the others are greedy.
    Quick(usize),
    Search(Search),
}

/// So many percent of the moves are greedy, and the others are random.
#[derive(Clone, Copy)]
pub(crate) struct Plain(usize);

/// Whether a move falls to the stronger method. That gets the same bits, and must not go with this.
#[inline(always)]
fn is_among(percent: usize, bits: u64) -> bool {
    percent > 0 && (percent == 100 || below(SplitMix64::output(bits, 0), 100) < percent)
}

fn search(iterations: u64) -> Search {
    Search { budget: Budget::Iterations(iterations), workers: 1 }
}

impl Bot {
    /// `benchmarks/levels.py` measures the steps. Run it after any change to the search.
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

    /// Whether a game takes it microseconds, so that nobody needs to stop it.
    pub fn is_instant(self) -> bool {
        matches!(self.method(), Method::Plain(_))
    }

    /// The bot's move, or `None` in a finished game.
    pub fn choose(self, game: &Game, bits: u64) -> Option<Move> {
        self.try_choose(game, bits, &mut || false)
    }

    /// Like [`Bot::choose`], but also gives up with `None` when `stop` returns true. A bot that
    /// [is instant](Bot::is_instant) never asks.
    pub fn try_choose(
        self,
        game: &Game,
        bits: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Move> {
        let plain = match self.method() {
            _ if game.table().is_over() => return None,
            Method::Plain(plain) => plain,
            _ if stop() => return None,
            Method::Quick(percent) if is_among(percent, bits) => {
                return Some(with_full_state!(&game.state, state => quick::best_move(state)));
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
    /// The number of its move among the legal ones, in a game that is not over.
    #[inline(always)]
    pub fn pick<M: Mask>(self, state: &State<M>, bits: u64) -> usize {
        if is_among(self.0, bits) { greedy(state, bits) } else { below(bits, state.num_moves()) }
    }
}

impl Game {
    /// Plays to the end, with a bot for each seat. Their random bits follow from `seed` and from
    /// the length of the history.
    pub fn play_out(&mut self, bots: &[Bot], seed: u64) -> Result<(), SetupError> {
        self.try_play_out(bots, seed, &mut || false).map(drop)
    }

    /// Like [`Game::play_out`], but gives up with `None`, between two moves, when `stop` says so.
    pub fn try_play_out(
        &mut self,
        bots: &[Bot],
        seed: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>, SetupError> {
        check_seats(bots, self)?;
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
                        _ => bot.try_choose(self, bits, stop)?,
                    };
                    self.play_unchecked(chosen);
                }
                Some(())
            },
        ))
    }
}

pub(crate) fn check_seats(bots: &[Bot], game: &Game) -> Result<(), SetupError> {
    require(bots.len() == game.table().num_players(), "a run has one bot for each seat")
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

/// `search` has the default budget.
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
    // For each tile and block in the order of the legal moves: its best score, and the cells with it.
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
