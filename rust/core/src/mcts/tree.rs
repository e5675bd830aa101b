//! The statistics of one search tree. It knows moves only by their index among the legal moves.

use std::collections::TryReserveError;
use std::iter::successors;

use crate::rules::track::MAX_PLAYERS;

/// A value for each seat.
pub type Values = [f32; MAX_PLAYERS];

/// The root's index among the nodes.
pub const ROOT: usize = 0;
/// Ends a linked list of edges or nodes.
const END: u32 = u32::MAX;
/// The logits that a win is worth against a loss. Each visit to a node's favorite move adds one, so
/// that the values outweigh the evaluator's logits as they become more reliable.
const SHARPNESS: f32 = 60.0;
/// A node's value is this share of the value under its improved policy. The rest is the mean over
/// its visits, which is less noisy but includes the bad moves that were tried.
const GREED: f32 = 0.5;

/// What a move's logit loses if the evaluator prefers `rank` other cells for the same tile. Cells
/// are many and alike, and would otherwise crowd out the other tiles.
pub fn rank_penalty(rank: u16) -> f32 {
    f32::from(rank + 1).ln()
}

/// How the legal moves of a position are laid out: each tile of the offer on each free cell, and
/// then perhaps a refill or the end of the phase. The moves of one tile are a group, and so is that
/// last move.
#[derive(Clone, Copy, Default)]
pub struct Moves {
    pub len: u16,
    pub cells: u16,
}

impl Moves {
    pub fn groups(self) -> impl Iterator<Item = std::ops::Range<usize>> {
        (0..self.len).step_by(self.cells.into()).map(move |first| self.group_of(first))
    }

    fn group_of(self, index: u16) -> std::ops::Range<usize> {
        let first = index - index % self.cells;
        first.into()..(first + self.cells).min(self.len).into()
    }
}

/// A position.
#[derive(Clone, Copy)]
pub struct Node {
    /// What the evaluator said, or the result of a decided game.
    estimate: Values,
    /// The search's current value for the position.
    pub value: Values,
    /// The mover's value for a move that has not been tried.
    baseline: f32,
    /// The logits that a unit of value is worth.
    sharpness: f32,
    visits: u32,
    first_logit: u32,
    first_edge: u32,
    /// The node of another draw after the same move.
    next: u32,
    /// A decided game has no moves here.
    pub moves: Moves,
    mover: u8,
}

impl Node {
    /// What the search adds to the logit of a move.
    pub fn bonus(&self, edge: &Edge) -> f32 {
        let advantage = edge.value[usize::from(self.mover)] - self.baseline;
        if edge.visits > 0 { self.sharpness * advantage } else { 0.0 }
    }
}

/// A move.
#[derive(Clone, Copy)]
pub struct Edge {
    /// The mean value of its children.
    pub value: Values,
    logit: f32,
    /// Its share of the improved policy.
    probability: f32,
    pub visits: u32,
    /// A move that draws tiles has a child for each sampled draw, the newest first.
    first_child: u32,
    /// Another move of the same node.
    next: u32,
    pub index: u16,
    /// How many cells the evaluator preferred for the same tile.
    rank: u16,
    num_children: u16,
}

pub struct Tree {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    /// The logits of every node's moves. Below the root, one becomes NaN once it has an edge.
    logits: Vec<f32>,
    /// The nodes and edges from the root to the current leaf.
    path: Vec<(usize, usize)>,
    /// The difference in value that counts as much as a win does against a loss.
    value_unit: f32,
}

impl Tree {
    /// Reserves room for `nodes` nodes with about `moves` legal moves each.
    pub fn new(nodes: usize, moves: usize, value_unit: f32) -> Result<Self, TryReserveError> {
        let mut tree =
            Self { nodes: vec![], edges: vec![], logits: vec![], path: vec![], value_unit };
        tree.nodes.try_reserve_exact(nodes)?;
        tree.edges.try_reserve_exact(3 * nodes)?;
        tree.logits.try_reserve_exact(nodes * moves)?;
        Ok(tree)
    }

    pub fn root_logits(&self) -> &[f32] {
        &self.logits[..self.nodes[ROOT].moves.len.into()]
    }

    pub fn edges_of(&self, node: &Node) -> impl Iterator<Item = usize> {
        let link = |index: u32| (index != END).then_some(index as usize);
        successors(link(node.first_edge), move |&edge| link(self.edges[edge].next))
    }

    fn children_of(&self, edge: &Edge) -> impl Iterator<Item = usize> {
        let link = |index: u32| (index != END).then_some(index as usize);
        successors(link(edge.first_child), move |&child| link(self.nodes[child].next))
    }

    pub fn add_edge(&mut self, node: usize, index: usize, logit: f32, rank: u16) -> usize {
        let next = std::mem::replace(&mut self.nodes[node].first_edge, self.edges.len() as u32);
        self.edges.push(Edge {
            value: Values::default(),
            logit,
            probability: 0.0,
            visits: 0,
            first_child: END,
            next,
            index: index as u16,
            rank,
            num_children: 0,
        });
        self.edges.len() - 1
    }

    /// Adds an edge for the best move of a group that has none yet, if there is such a move.
    fn widen(&mut self, node: usize, group: std::ops::Range<usize>, rank: u16) {
        if usize::from(rank) < group.len() {
            let logits = &mut self.logits[self.nodes[node].first_logit as usize..];
            let mut best = (f32::NEG_INFINITY, group.start);
            for (index, &logit) in group.clone().zip(&logits[group]) {
                best = std::hint::select_unpredictable(logit > best.0, (logit, index), best);
            }
            logits[best.1] = f32::NAN;
            self.add_edge(node, best.1, best.0 - rank_penalty(rank), rank);
        }
    }

    /// The move to try next below the root: the one whose share of the visits falls furthest short
    /// of its improved probability. Each tile always has one untried cell to offer.
    pub fn select(&mut self, at: usize) -> usize {
        let Node { moves, visits, .. } = self.nodes[at];
        if visits == 0 {
            moves.groups().for_each(|group| self.widen(at, group, 0));
            self.update(at);
        }
        let (share, mut best) =
            (1.0 / (1 + visits) as f32, (f32::MIN, self.nodes[at].first_edge as usize));
        for index in self.edges_of(&self.nodes[at]) {
            let shortfall = self.edges[index].probability - share * self.edges[index].visits as f32;
            best = std::hint::select_unpredictable(shortfall >= best.0, (shortfall, index), best);
        }
        let Edge { visits, index, rank, .. } = self.edges[best.1];
        if visits == 0 {
            self.widen(at, moves.group_of(index), rank + 1);
        }
        best.1
    }

    /// Follows an edge to its child with this number, from 0. That may be the next one to add.
    pub fn follow(&mut self, node: usize, edge: usize, child: usize) -> Option<usize> {
        self.path.push((node, edge));
        let edge = &self.edges[edge];
        self.children_of(edge).nth(usize::from(edge.num_children).checked_sub(child + 1)?)
    }

    /// Adds a node at the end of the path.
    pub fn expand(&mut self, mover: usize, estimate: Values, moves: Moves, logits: &[f32]) {
        let mut next = END;
        if let Some(&(_, edge)) = self.path.last() {
            next = std::mem::replace(&mut self.edges[edge].first_child, self.nodes.len() as u32);
            self.edges[edge].num_children += 1;
        }
        self.nodes.push(Node {
            estimate,
            value: estimate,
            baseline: estimate[mover],
            sharpness: 0.0,
            visits: 0,
            first_logit: self.logits.len() as u32,
            first_edge: END,
            next,
            moves,
            mover: mover as u8,
        });
        self.logits.extend_from_slice(logits);
    }

    /// Counts a visit along the path, updates its values from the leaf up, and clears it.
    pub fn back_up(&mut self) {
        while let Some((node, edge)) = self.path.pop() {
            let (mut mean, weight) =
                (Values::default(), 1.0 / f32::from(self.edges[edge].num_children));
            for child in self.children_of(&self.edges[edge]) {
                add(&mut mean, weight, self.nodes[child].value);
            }
            self.edges[edge].value = mean;
            self.edges[edge].visits += 1;
            self.nodes[node].visits += 1;
            self.update(node);
        }
    }

    /// Works out a node's improved policy and its value from its edges.
    fn update(&mut self, at: usize) {
        let mut node = self.nodes[at];
        let (mut mean, mut most_visits) = (Values::default(), 0);
        let weight = 1.0 / (1 + node.visits) as f32;
        add(&mut mean, weight, node.estimate);
        for edge in self.edges_of(&node).map(|edge| &self.edges[edge]) {
            add(&mut mean, weight * edge.visits as f32, edge.value);
            most_visits = most_visits.max(edge.visits);
        }
        node.baseline = mean[usize::from(node.mover)];
        node.sharpness = (SHARPNESS + most_visits as f32) / self.value_unit;

        let score = |edge: &Edge| edge.logit + node.bonus(edge);
        let top =
            self.edges_of(&node).map(|edge| score(&self.edges[edge])).fold(f32::MIN, f32::max);
        let (mut expected, mut total, mut link) = (Values::default(), 0.0, node.first_edge);
        while let Some(edge) = self.edges.get_mut(link as usize) {
            edge.probability = (score(edge) - top).max(-40.0).exp();
            add(&mut expected, edge.probability, if edge.visits > 0 { edge.value } else { mean });
            (total, link) = (total + edge.probability, edge.next);
        }
        link = node.first_edge;
        while let Some(edge) = self.edges.get_mut(link as usize) {
            (edge.probability, link) = (edge.probability / total, edge.next);
        }
        node.value = Values::default();
        add(&mut node.value, GREED / total, expected);
        add(&mut node.value, 1.0 - GREED, mean);
        self.nodes[at] = node;
    }
}

fn add(sum: &mut Values, weight: f32, values: Values) {
    for (sum, value) in sum.iter_mut().zip(values) {
        *sum += weight * value;
    }
}
