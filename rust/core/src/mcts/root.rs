//! The choice at the root: a few candidate moves share the simulations by sequential halving.

use super::tree::{ROOT, Tree, rank_penalty};
use crate::support::rng::SplitMix64;

/// The usual number of candidates is this many times the square root of the simulations.
const WIDTH: f32 = 1.5;
/// A move whose logit is this close to the best is a candidate too, as far as the simulations allow.
/// An evaluator that has no preferences therefore gets a wider search.
const NEAR_TIE: f32 = 0.5;

/// The moves that are still in the race.
#[derive(Default)]
pub struct Candidates {
    /// Each candidate's edge and logit, with Gumbel noise if the search explores.
    alive: Vec<(usize, f32)>,
    simulations_left: usize,
    /// The visits that each candidate must have before the worse half is dropped.
    quota: u32,
}

impl Candidates {
    /// Picks the candidates of a root that has just been evaluated, and gives them edges.
    pub fn new(tree: &mut Tree, simulations: usize, explore: bool, mut rng: SplitMix64) -> Self {
        let mut moves =
            Vec::from_iter(tree.root_logits().iter().enumerate().map(|(index, logit)| {
                let noisy = if explore { logit + gumbel(&mut rng) } else { *logit };
                Move { index, logit: noisy, priority: noisy, tie_break: rng.next_u64() }
            }));
        for group in tree.nodes[ROOT].moves.groups() {
            let group = &mut moves[group];
            group.sort_by(|a, b| b.logit.total_cmp(&a.logit).then(a.tie_break.cmp(&b.tie_break)));
            for (rank, each) in group.iter_mut().enumerate() {
                each.priority -= rank_penalty(rank as u16);
            }
        }
        // The moves that won a tie for their tile tend to have low numbers, so draw new ones.
        moves.iter_mut().for_each(|each| each.tie_break = rng.next_u64());
        moves.sort_by(|a, b| b.priority.total_cmp(&a.priority).then(a.tie_break.cmp(&b.tie_break)));

        let usual = ((WIDTH * (simulations as f32).sqrt()).ceil() as usize).min(simulations);
        let threshold = moves[0].logit - NEAR_TIE;
        let chosen = moves
            .iter()
            .enumerate()
            .filter(|(place, each)| *place < usual || each.logit > threshold);
        let alive = chosen.take(usual.max(simulations / 2)).map(|(_, each)| {
            (tree.add_edge(ROOT, each.index, tree.root_logits()[each.index], 0), each.logit)
        });
        let mut candidates =
            Self { alive: alive.collect(), simulations_left: simulations, quota: 0 };
        candidates.raise_quota();
        candidates
    }

    /// Shares the remaining simulations evenly between the remaining halvings.
    fn raise_quota(&mut self) {
        let halvings = self.alive.len().next_power_of_two().ilog2().max(1) as usize;
        self.quota += (self.simulations_left / (halvings * self.alive.len())).max(1) as u32;
    }

    /// The edge that gets the next simulation.
    pub fn select(&mut self, tree: &Tree) -> usize {
        let visits = |&(edge, _): &(usize, f32)| tree.edges[edge].visits;
        if self.alive.len() > 2 && self.alive.iter().all(|each| visits(each) >= self.quota) {
            self.alive.sort_by(|a, b| score(tree, b).total_cmp(&score(tree, a)));
            self.alive.truncate(self.alive.len().div_ceil(2));
            self.raise_quota();
        }
        self.simulations_left = self.simulations_left.saturating_sub(1);
        self.alive.iter().copied().min_by_key(visits).expect("a candidate").0
    }

    /// The edge of the move to play.
    pub fn best(&self, tree: &Tree) -> usize {
        let best = self.alive.iter().min_by(|a, b| score(tree, b).total_cmp(&score(tree, a)));
        best.expect("a candidate").0
    }
}

/// A legal move at the root.
struct Move {
    index: usize,
    logit: f32,
    /// Decides which moves become candidates.
    priority: f32,
    /// A random number. Always taking the first of equal cells would build a straight line.
    tie_break: u64,
}

fn score(tree: &Tree, &(edge, logit): &(usize, f32)) -> f32 {
    logit + tree.nodes[ROOT].bonus(&tree.edges[edge])
}

/// A draw from the standard Gumbel distribution.
fn gumbel(rng: &mut SplitMix64) -> f32 {
    let uniform = ((rng.next_u64() >> 41) as f32 + 0.5) / (1 << 23) as f32;
    -(-uniform.ln()).ln()
}

/// Writes the improved probability of each legal move at the root.
pub fn write_policy(tree: &Tree, policy: &mut [f32]) {
    policy.copy_from_slice(tree.root_logits());
    for edge in tree.edges_of(&tree.nodes[ROOT]).map(|edge| &tree.edges[edge]) {
        policy[usize::from(edge.index)] += tree.nodes[ROOT].bonus(edge);
    }
    let top = policy.iter().copied().fold(f32::MIN, f32::max);
    policy.iter_mut().for_each(|score| *score = (*score - top).max(-40.0).exp());
    let total: f32 = policy.iter().sum();
    policy.iter_mut().for_each(|weight| *weight /= total);
}
