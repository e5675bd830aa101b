//! A solo game as seen by self-play. All amounts are in points.

use super::{policy_features, state_of};
use crate::rules::mask::Narrow;
use crate::rules::state::State;
use crate::rules::{Cell, Game, Move, Table, TileId};
use crate::search::eval::{self, Evaluator, POINT, Points, features};
use crate::search::limits::{Budget, Meter};
use crate::search::solo::beam::Beam;
use crate::support::cpu::vectorized;

/// A position, which may have a draw pending.
#[derive(Clone)]
pub struct SoloPosition<'a> {
    evaluator: &'a Evaluator,
    state: State<Narrow>,
}

fn in_points(points: Points) -> f32 {
    points as f32 / POINT as f32
}

impl<'a> SoloPosition<'a> {
    /// The position of a game.
    pub fn new(evaluator: &'a Evaluator, game: Game) -> Self {
        Self { evaluator, state: state_of(game) }
    }

    /// The table.
    pub fn table(&self) -> &Table {
        &self.state.table
    }

    /// The legal moves.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.state.legal_moves()
    }

    /// The position after some legal moves, without the draw that may follow.
    pub fn after(&self, moves: &[Move]) -> Self {
        let mut next = self.clone();
        moves.iter().for_each(|&chosen| next.state.make_move(chosen));
        next
    }

    /// The position after the pending draw, from a pile shuffled by `seed`. Returns `None` if no
    /// draw is pending.
    pub fn refilled(&self, seed: u64) -> Option<Self> {
        self.state.table.awaits_draw.then(|| {
            let mut next = self.clone();
            next.state.determinize(seed);
            next.state.table.draw(next.state.pile.tiles());
            next
        })
    }

    /// The value network's estimate of the final score.
    pub fn expected_score(&self) -> f32 {
        let State { deck, table, .. } = &self.state;
        in_points(self.evaluator.expected_score(deck, table, self.state.display()))
    }

    /// The part of the final score that is already fixed.
    pub fn paid(&self) -> f32 {
        in_points(eval::points_paid(&self.state.table))
    }

    /// The score that the value network's output is added to.
    pub fn baseline(&self) -> f32 {
        self.paid() + in_points(eval::rough_points_left(&self.state.table))
    }

    /// The expected score of the best line that a beam finds, and the moves of up to `count` lines,
    /// best first. Each goes as far as the refill, or the end of the game.
    pub fn search(&self, iterations: u64, count: usize) -> (f32, Vec<Vec<Move>>) {
        let mut beam = Beam::new(self.evaluator, &self.state.deck, self.state.display());
        let (root, mut meter) =
            (beam.root(self.state.table), Meter::start(Budget::Iterations(iterations)));
        let lines = beam.search(vec![root], &mut meter, &mut || false).expect("nothing stops it");
        (in_points(lines[0].score), lines.iter().take(count).map(|line| beam.moves(line)).collect())
    }

    /// The value network's estimate after the pending draw, from a pile shuffled by `seed`.
    pub fn expected_score_after_draw(&self, seed: u64) -> f32 {
        let mut table = self.state.table;
        table.draw(self.state.sampled_pile(seed).tiles());
        in_points(self.evaluator.expected_score(&self.state.deck, &table, self.state.display()))
    }

    /// The policy's best cell for a tile.
    pub fn best_cell(&self, tile: TileId) -> Cell {
        let State { deck, table, .. } = &self.state;
        let (position, discs_left) = ((table, self.state.display()), table.discs_left(0).into());
        let placements = self.evaluator.rank_cells(position, &deck[tile], discs_left);
        placements.iter().min_by_key(|at| at.output).expect("a free cell").cell
    }

    /// The bucket of the value network, and its features.
    pub fn value_features(&self) -> (usize, Vec<u16>) {
        let (State { deck, table, .. }, mut out) = (&self.state, Vec::with_capacity(160));
        vectorized!(simd => features::solo::extract(simd, deck, table, self.state.display(), &mut out));
        (features::solo::stage(table), out)
    }

    /// The features of a legal placement.
    pub fn policy_features(&self, tile: TileId, cell: Cell) -> Vec<u16> {
        policy_features(&self.state, tile, cell)
    }
}
