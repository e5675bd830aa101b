//! Evaluates ways to end phase 1 of a solo game by rollouts with sampled refills.

use super::beam::Beam;
use super::line::Line;
use crate::rules::Move;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::pile::Pile;
use crate::rules::state::State;
use crate::search::eval::Evaluator;
use crate::search::halving::Candidate;
use crate::search::limits::{Budget, Meter};
use crate::search::params::solo::*;
use crate::support::rng::SplitMix64;

/// The sampled refills. All ways to end phase 1 share the same piles, so that luck cancels out.
pub struct Refills<'a, M: Mask> {
    state: &'a State<M>,
    evaluator: &'a Evaluator,
    seed: u64,
    /// The iterations of one rollout through phase 2.
    pub iterations: u64,
    evaluated_piles: Vec<Pile>,
}

impl<'a, M: Mask> Refills<'a, M> {
    /// A larger `budget` gives each rollout more iterations.
    pub fn new(state: &'a State<M>, evaluator: &'a Evaluator, seed: u64, budget: u64) -> Self {
        let mut rng = SplitMix64::new(seed);
        let piles = (0..EVALUATED_REFILLS).map(|_| state.sampled_pile(rng.next_u64()));
        let (evaluated_piles, iterations) = (piles.collect(), rollout_iterations(budget));
        Self { state, evaluator, seed: rng.next_u64(), iterations, evaluated_piles }
    }

    /// A beam that starts after a line and its refill, and that beam's root.
    fn refilled(&self, line: &Line, display: &'a Display<M>, pile: &Pile) -> (Beam<'a, M>, Line) {
        let (beam, mut table) = (Beam::new(self.evaluator, &self.state.deck, display), line.table);
        table.draw(pile.tiles());
        let root = beam.root(table);
        (beam, root)
    }
}

/// A way to end phase 1. The evaluator captures much of a refill's luck and is cheap to average, so
/// it serves as a control variate: rollouts only have to estimate its error.
pub struct PhaseEnd<M: Mask> {
    pub line: Line,
    display: Display<M>,
    /// The evaluator's mean value after the refill.
    estimate: f64,
    /// The total by which the rollouts beat the evaluator's estimates.
    surplus: f64,
    rollouts: u32,
}

impl<M: Mask> PhaseEnd<M> {
    pub fn new(line: Line, display: Display<M>, refills: &Refills<M>) -> Self {
        let value = |pile| refills.refilled(&line, &display, pile).1.value();
        let estimate = match line.table.awaits_draw {
            true => {
                refills.evaluated_piles.iter().map(value).sum::<f64>() / EVALUATED_REFILLS as f64
            }
            false => line.value(),
        };
        Self { line, display, estimate, surplus: 0.0, rollouts: 0 }
    }
}

impl<M: Mask> Candidate<&Refills<'_, M>> for PhaseEnd<M> {
    fn first(&self) -> Move {
        self.line.first.expect("a line that has ended has a move")
    }

    fn value(&self) -> f64 {
        self.estimate + self.surplus / (f64::from(self.rollouts) + ROLLOUT_PRIOR)
    }

    fn is_open(&self, _: usize) -> bool {
        self.line.table.awaits_draw && self.rollouts < MAX_ROLLOUTS
    }

    fn refine(&mut self, refills: &mut &Refills<M>) {
        let pile =
            refills.state.sampled_pile(SplitMix64::output(refills.seed, self.rollouts.into()));
        let (mut beam, root) = refills.refilled(&self.line, &self.display, &pile);
        let mut meter = Meter::start(Budget::Iterations(refills.iterations));
        let leaves = beam.search(vec![root], &mut meter, &mut || false);
        self.surplus += leaves.expect("nothing stops it")[0].value() - root.value();
        self.rollouts += 1;
    }

    fn shift(value: f64, from: f64, to: f64) -> f64 {
        value + to - from
    }
}
