//! Simulated annealing: swaps tiles at random, and accepts fewer bad swaps as time goes on.

use std::array::from_fn;

use super::best::Best;
use super::board::{Board, Spot, Support};
use super::budget::{Budget, Halt};
use crate::rules::Tile;
use crate::rules::mask::{Mask, Narrow, Wide};
use crate::rules::tasks::Dots;
use crate::support::cpu::accelerated;
use crate::support::rng::SplitMix64;
use crate::support::rng::below;

/// The penalty for a task that is not completed. Each missing dot adds 1, to reward a near miss.
const TASK_PENALTY: usize = 4;
/// Each round cools from `HOT` to `COLD` in equal steps.
const HOT: f32 = 1.6;
const COLD: f32 = 0.8;
const STAGES: u8 = 32;

/// Improves `best` for the given number of rounds.
///
/// Each round is twice as long as the last, which suits any time limit without knowing it in
/// advance.
pub(super) fn search(
    tiles: &[Tile],
    seed: u64,
    rounds: usize,
    best: &mut Best,
    budget: &mut Budget,
) -> Result<(), Halt> {
    match Annealer::<Narrow>::new(tiles, seed) {
        Some(annealer) => annealer.run(rounds, best, budget),
        None => {
            Annealer::<Wide>::new(tiles, seed).expect("room for any deck").run(rounds, best, budget)
        }
    }
}

/// A lookup table with a score for each tile and each possible support.
struct Scores(Vec<[u8; Support::COUNT]>);

impl Scores {
    /// Tabulates a function of a tile's dots and its missing dots.
    fn new(tiles: &[Tile], score: impl Fn(Dots, Dots) -> usize) -> Self {
        let served: [Dots; Support::COUNT] =
            from_fn(|index| Dots::supports(Support::counts(index)));
        let row = |tile: &Tile| served.map(|dots| score(tile.dots, tile.dots.without(dots)) as u8);
        Self(tiles.iter().map(row).collect())
    }

    #[inline(always)]
    fn on<M: Mask>(&self, board: &Board<M>, tile: usize, spot: Spot) -> i32 {
        self.0[tile][board.support(spot).index()].into()
    }

    #[inline(always)]
    fn total<M: Mask>(&self, board: &Board<M>) -> i32 {
        (0..self.0.len()).map(|tile| self.on(board, tile, board.spot(tile))).sum()
    }
}

struct Annealer<'a, M: Mask> {
    tiles: &'a [Tile],
    penalties: Scores,
    completed: Scores,
    square: Vec<Spot>,
    board: Board<M>,
    /// The total of `penalties` on the board.
    penalty: i32,
    rng: SplitMix64,
}

impl<'a, M: Mask> Annealer<'a, M> {
    /// Returns `None` if the tiles need a wider mask.
    fn new(tiles: &'a [Tile], seed: u64) -> Option<Self> {
        let square = Board::<M>::square(tiles.len())?;
        let board = Board::new(tiles, &square);
        let penalties =
            Scores::new(tiles, |_, missing| TASK_PENALTY * missing.num_tasks() + missing.count());
        let completed = Scores::new(tiles, |dots, missing| dots.num_tasks() - missing.num_tasks());
        let penalty = penalties.total(&board);
        Some(Self {
            tiles,
            penalties,
            completed,
            square,
            board,
            penalty,
            rng: SplitMix64::new(seed),
        })
    }

    fn run(mut self, rounds: usize, best: &mut Best, budget: &mut Budget) -> Result<(), Halt> {
        // The Metropolis rule accepts an increase of up to the temperature times an exponential
        // variate.
        let variates: [f32; 1024] = from_fn(|index| (1024.0 / (index as f32 + 0.5)).ln());
        let mut swaps = 2 * self.tiles.len() as u64;
        for _ in 0..rounds {
            for stage in 0..STAGES {
                let temperature = HOT + (COLD - HOT) * f32::from(stage) / f32::from(STAGES - 1);
                accelerated(
                    #[inline(always)]
                    || {
                        for _ in 0..swaps {
                            let variate = variates[self.draw(variates.len())];
                            if self.try_swap((temperature * variate) as i32) {
                                self.record(best)?;
                            }
                            budget.spend(1)?;
                        }
                        Ok(())
                    },
                )?;
            }
            swaps *= 2;
        }
        Ok(())
    }

    #[inline(always)]
    fn draw(&mut self, bound: usize) -> usize {
        below(self.rng.next_u64(), bound)
    }

    /// Makes a random swap, unless it raises the penalty by more than `allowed`.
    #[inline(always)]
    fn try_swap(&mut self, allowed: i32) -> bool {
        let (tile, target) = (self.draw(self.tiles.len()), self.draw(self.square.len()));
        let (from, to) = (self.board.spot(tile), self.square[target]);
        // Most swaps are bad for the two tiles themselves, and can be rejected without looking at
        // the others.
        let own_rise = self.rise(from, to) + self.rise(to, from);
        if own_rise > allowed || from == to {
            return false;
        }
        if self.board.color(from) == self.board.color(to) {
            self.board.swap(from, to);
            self.penalty += own_rise;
            return true;
        }
        let mut board = self.board;
        board.swap(from, to);
        let penalty = self.penalties.total(&board);
        let is_accepted = penalty - self.penalty <= allowed;
        if is_accepted {
            (self.board, self.penalty) = (board, penalty);
        }
        is_accepted
    }

    /// How much the penalty of the tile on `from` would increase with the current support of `to`.
    #[inline(always)]
    fn rise(&self, from: Spot, to: Spot) -> i32 {
        let Some(tile) = self.board.tile(from) else { return 0 };
        self.penalties.on(&self.board, tile, to) - self.penalties.on(&self.board, tile, from)
    }

    #[inline(always)]
    fn record(&self, best: &mut Best) -> Result<(), Halt> {
        if self.completed.total(&self.board) as usize <= best.completed() {
            return Ok(());
        }
        let cells = (0..).map(|tile| self.board.cell(tile));
        best.improve(self.tiles.iter().copied().zip(cells).collect())
    }
}
