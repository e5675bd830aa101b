//! The game tree below one move, grown best first.
//!
//! Each player takes the tile that maximizes their own chance of winning. A draw is a chance node
//! over sampled piles. The tree ends at the second draw, so no player acts on tiles that they
//! cannot have seen.

use super::positions::{Choice, Position, Positions};
use crate::rules::Move;
use crate::rules::mask::Mask;
use crate::search::eval::{WinProbabilities, decay};
use crate::search::params::tree::*;

#[derive(Clone, Copy)]
struct Node {
    /// The choice that leads here. The children of a chance node repeat its choice, each with a
    /// different pile.
    choice: Choice,
    /// Whether the subtree is fully searched. This is not a proof, because cells were pruned.
    is_exhausted: bool,
    /// The evaluator's static estimate, and the value backed up by the search.
    estimate: WinProbabilities,
    value: WinProbabilities,
    visits: u32,
    /// The newest child and the next older sibling. 0 means none, since the root is nobody's child.
    child: u32,
    sibling: u32,
}

impl Node {
    fn leaf(choice: Choice, value: WinProbabilities, is_exhausted: bool) -> Self {
        Self { choice, is_exhausted, estimate: value, value, visits: 1, child: 0, sibling: 0 }
    }
}

pub struct Tree {
    nodes: Vec<Node>,
    /// The move that leads to the tree's root, or `None` if the root is the position being
    /// searched.
    first: Option<Move>,
    tuning: Tuning,
}

impl Tree {
    pub fn new<M: Mask>(positions: &mut Positions<M>, first: Option<Move>, tuning: Tuning) -> Self {
        let mut tree = Self { nodes: Vec::new(), first, tuning };
        let root = tree.root(positions);
        tree.nodes.push(Node::leaf(Choice::Refill, positions.evaluate(&root), root.table.is_over));
        tree
    }

    fn root<M: Mask>(&self, positions: &mut Positions<M>) -> Position {
        self.first.map_or(positions.root(), |first| positions.after_first(first))
    }

    pub fn value(&self) -> WinProbabilities {
        self.nodes[0].value
    }

    pub fn has_grown(&self) -> bool {
        self.nodes.len() > 1
    }

    pub fn can_grow(&self, max_nodes: usize) -> bool {
        !self.nodes[0].is_exhausted && self.nodes.len() < max_nodes
    }

    /// Expands the most promising leaf.
    pub fn grow<M: Mask>(&mut self, positions: &mut Positions<M>) {
        let root = self.root(positions);
        self.visit(positions, 0, &root, false);
    }

    /// The principal variation. If `whole` is true, the tree is expanded as needed to reach the
    /// first draw.
    pub fn line<M: Mask>(&mut self, positions: &mut Positions<M>, whole: bool) -> Vec<Move> {
        let (mut position, mut at) = (self.root(positions), 0);
        let mut is_refill = self.first == Some(Move::Refill);
        let mover = positions.root().table.current_player();
        let mut movers = Vec::from_iter(self.first.filter(|_| !is_refill).map(|_| mover));
        while !position.table.is_over && !position.table.awaits_draw {
            match self.nodes[at].child {
                0 if whole => self.expand(positions, at, &position, false),
                0 => break,
                _ => {}
            }
            let mover = position.table.current_player();
            at = self.best_child(at, mover).0;
            match self.nodes[at].choice {
                Choice::Take(_) => movers.push(mover),
                Choice::Refill => is_refill = true,
            }
            position = positions.after(&position, self.nodes[at].choice);
        }
        let mut line = positions.placements(&position, &movers);
        line.extend(is_refill.then_some(Move::Refill));
        line
    }

    fn visit<M: Mask>(
        &mut self,
        positions: &mut Positions<M>,
        at: usize,
        position: &Position,
        drew: bool,
    ) {
        if position.table.awaits_draw {
            let (child, pile) = self.select_pile(at);
            let next = positions.drawn(position, pile);
            let child = child.unwrap_or_else(|| {
                self.add_child(
                    at,
                    Node::leaf(self.nodes[at].choice, positions.evaluate(&next), false),
                )
            });
            self.visit(positions, child, &next, true);
            self.back_up_chance(at);
        } else {
            let mover = position.table.current_player();
            match self.select(at, mover) {
                Some(child) => {
                    let next = positions.after(position, self.nodes[child].choice);
                    self.visit(positions, child, &next, drew);
                }
                None => self.expand(positions, at, position, drew),
            }
            self.back_up_turn(at, mover);
        }
        self.nodes[at].visits += 1;
    }

    fn expand<M: Mask>(
        &mut self,
        positions: &mut Positions<M>,
        at: usize,
        position: &Position,
        drew: bool,
    ) {
        for choice in position.choices() {
            let next = positions.after(position, choice);
            let is_exhausted = next.table.is_over || drew && next.table.awaits_draw;
            self.add_child(at, Node::leaf(choice, positions.evaluate(&next), is_exhausted));
        }
    }

    fn add_child(&mut self, parent: usize, child: Node) -> usize {
        let index = self.nodes.len();
        let sibling = std::mem::replace(&mut self.nodes[parent].child, index as u32);
        self.nodes.push(Node { sibling, ..child });
        index
    }

    /// The children of a node with their indexes, the newest first.
    fn children(&self, at: usize) -> impl Iterator<Item = (usize, &Node)> {
        let find = |index: u32| (index != 0).then(|| (index as usize, &self.nodes[index as usize]));
        std::iter::successors(find(self.nodes[at].child), move |(_, node)| find(node.sibling))
    }

    fn best_child(&self, at: usize, mover: usize) -> (usize, &Node) {
        let best = self.children(at).max_by(|a, b| a.1.value[mover].total_cmp(&b.1.value[mover]));
        best.expect("a turn has a choice")
    }

    /// Selects the child of a decision node to visit, balancing value against exploration. Returns
    /// `None` for a leaf.
    fn select(&self, at: usize, mover: usize) -> Option<usize> {
        let node = &self.nodes[at];
        let growth = (node.visits as f32).sqrt().sqrt();
        let bonus = self.tuning.exploration * sensitivity(node.value[mover]) * growth;
        let bound = |child: &Node| child.value[mover] + bonus / (child.visits as f32).sqrt();
        let open = self.children(at).filter(|(_, child)| !child.is_exhausted);
        open.max_by(|a, b| bound(a.1).total_cmp(&bound(b.1))).map(|(index, _)| index)
    }

    /// Sets a decision node's value to a weighted mean of its best children, because the single
    /// best one is often overestimated.
    fn back_up_turn(&mut self, at: usize, mover: usize) {
        let best = *self.best_child(at, mover).1;
        let is_won = best.is_exhausted && best.value[mover] == 1.0;
        if is_won || self.children(at).all(|(_, child)| child.is_exhausted) {
            (self.nodes[at].value, self.nodes[at].is_exhausted) = (best.value, true);
            return;
        }
        let (mut sums, mut total) = (WinProbabilities::default(), 0.0);
        let temperature = self.tuning.backup_temperature * sensitivity(best.value[mover]);
        for (_, child) in self.children(at) {
            let gap = (best.value[mover] - child.value[mover]) / temperature;
            let weight = child.visits as f32 * decay(gap);
            sums = std::array::from_fn(|player| sums[player] + weight * child.value[player]);
            total += weight;
        }
        let (node, prior) = (&mut self.nodes[at], self.tuning.estimate_weight);
        let prior_weight = prior / (prior + node.visits as f32);
        node.value = std::array::from_fn(|player| {
            (1.0 - prior_weight) * sums[player] / total + prior_weight * node.estimate[player]
        });
    }

    /// Selects the child of a chance node to visit (`None` for a new one) and its pile. More piles
    /// are added as the visit count grows.
    fn select_pile(&self, at: usize) -> (Option<usize>, usize) {
        let piles = self.children(at).count();
        let numbered = (0..piles).rev().zip(self.children(at));
        let open = numbered.filter(|(_, (_, child))| !child.is_exhausted);
        let wanted = PILES_PER_SQRT_VISIT * (self.nodes[at].visits as f32).sqrt();
        match open.min_by_key(|(_, (_, child))| child.visits) {
            Some((pile, (child, _))) if piles == MAX_PILES || piles as f32 >= wanted => {
                (Some(child), pile)
            }
            _ => (None, piles),
        }
    }

    /// Corrects a chance node's estimate using its sampled piles. Most of the difference between
    /// piles is luck, so that part of the correction only counts once there are many of them.
    fn back_up_chance(&mut self, at: usize) {
        let (estimate, search_prior) = (self.nodes[at].estimate, self.tuning.search_prior);
        let (mut luck, mut correction) = (WinProbabilities::default(), WinProbabilities::default());
        let (mut piles, mut exhausted) = (0.0, 0);
        for (_, child) in self.children(at) {
            luck = std::array::from_fn(|p| luck[p] + child.estimate[p] - estimate[p]);
            correction =
                std::array::from_fn(|p| correction[p] + child.value[p] - child.estimate[p]);
            piles += 1.0;
            exhausted += usize::from(child.is_exhausted);
        }
        let value = std::array::from_fn(|p| {
            let change = luck[p] / (piles + LUCK_PRIOR) + correction[p] / (piles + search_prior);
            (estimate[p] + change).clamp(estimate[p] / 8.0, 1.0 - (1.0 - estimate[p]) / 8.0)
        });
        (self.nodes[at].value, self.nodes[at].is_exhausted) = (value, exhausted == MAX_PILES);
    }
}

/// How much a win probability changes per unit of logit. It is largest in an even game.
fn sensitivity(chance: f32) -> f32 {
    chance * (1.0 - chance) + MIN_SENSITIVITY
}
