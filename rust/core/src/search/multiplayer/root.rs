//! A move at the root, with what the tree and the solver have found out about it.

use super::positions::Positions;
use super::tree::Tree;
use crate::rules::mask::Mask;
use crate::rules::track::MAX_PLAYERS;
use crate::rules::{Move, Table};
use crate::search::halving::Candidate;
use crate::search::params::multiplayer::*;
use crate::search::params::solver::LAST_TILES;
use crate::search::params::tree::PLAY;
use crate::search::solver::multiplayer::Proof;

pub struct RootMove {
    mover: usize,
    players: usize,
    pub chosen: Move,
    pub tree: Tree,
    /// The value to report for the move.
    pub value: f64,
    pub proof: Option<Proof>,
    /// For each player, the lowest depth at which the solver has not yet tried to prove their win.
    pub untried: [usize; MAX_PLAYERS],
    discs_placed: u8,
}

impl RootMove {
    pub fn new<M: Mask>(table: &Table, chosen: Move, positions: &mut Positions<M>) -> Self {
        let (mover, after) = (table.current_player(), positions.after_first(chosen));
        let mut root = Self {
            mover,
            players: table.num_players(),
            chosen,
            tree: Tree::new(positions, Some(chosen), PLAY),
            value: 0.0,
            proof: None,
            untried: [0; MAX_PLAYERS],
            discs_placed: table.discs_left(mover) - after.table.discs_left(mover),
        };
        root.value = root.estimate();
        if let Some(winner) = after.table.winner() {
            root.accept(Proof { winner, depth: 0 });
        }
        root
    }

    pub fn accept(&mut self, proof: Proof) {
        (self.proof, self.value) = (Some(proof), f64::from(proof.winner == self.mover));
    }

    pub fn is_won(&self) -> bool {
        self.proof.is_some_and(|proof| proof.winner == self.mover)
    }

    /// The shallowest win for a player that the solver still has a chance of proving. `table` is
    /// the root's.
    pub fn next_claim(&self, table: &Table, winner: usize) -> Option<Proof> {
        let is_last_round = table.pile_size() + table.wheel.num_tiles() <= LAST_TILES;
        let placed = if winner == self.mover { self.discs_placed } else { 0 };
        let discs = usize::from(table.discs_left(winner) - placed);
        let is_near = |&depth: &usize| is_last_round || discs <= discs_within(depth);
        let depth = (self.untried[winner]..=MAX_DEPTH).find(is_near)?;
        self.proof.is_none().then_some(Proof { winner, depth })
    }

    /// Each player's chance of winning. The opponents split what the mover's value leaves, in
    /// proportion to their values in the tree.
    pub fn chances(&self) -> Vec<f64> {
        if let Some(proof) = self.proof {
            return (0..self.players).map(|player| f64::from(player == proof.winner)).collect();
        }
        let weight = |player: usize| f64::from(self.tree.value()[player]) + f64::MIN_POSITIVE;
        let total: f64 = (0..self.players).filter(|&player| player != self.mover).map(weight).sum();
        let chance = |player| match player == self.mover {
            true => self.value,
            false => (1.0 - self.value) * (weight(player) / total),
        };
        (0..self.players).map(chance).collect()
    }

    /// Whether its value is unproven but close to deciding the game.
    pub fn is_one_sided(&self) -> bool {
        self.proof.is_none() && !UNDECIDED.contains(&self.value)
    }

    /// Lowers the value after the same tile was refuted on another cell, since the refutation
    /// probably works here too.
    pub fn discount(&mut self) {
        if self.proof.is_none() {
            self.value = (self.value * REFUTED_FACTOR).max(self.floor());
        }
    }

    /// The lowest value that it can have without a proof. It favors placing discs in a hopeless
    /// game.
    pub fn floor(&self) -> f64 {
        MARGIN + (1.0 - 2.0 * MARGIN) * DISC_BONUS * f64::from(self.discs_placed)
    }

    /// The mover's chance according to the tree. It is never 0 or 1, and among hopeless moves it is
    /// highest for the one that places the most discs.
    fn estimate(&self) -> f64 {
        let chance = f64::from(self.tree.value()[self.mover]).clamp(0.0, 1.0);
        let chance = chance - chance * (1.0 - chance) * OPTIMISM;
        let bonus = DISC_BONUS * f64::from(self.discs_placed) * (1.0 - chance);
        MARGIN + (1.0 - 2.0 * MARGIN) * (chance + bonus)
    }
}

/// Best first. Among equal values: the quickest win, then the most discs, then the slowest loss.
pub fn sort(roots: &mut [RootMove]) {
    let tie_break = |root: &RootMove| {
        let depth = root.proof.map_or(0, |proof| proof.depth as isize);
        (if root.is_won() { -depth } else { 0 }, root.discs_placed, depth)
    };
    roots.sort_by(|a, b| b.value.total_cmp(&a.value).then(tie_break(b).cmp(&tie_break(a))));
}

impl<M: Mask> Candidate<Positions<'_, M>> for RootMove {
    fn first(&self) -> Move {
        self.chosen
    }

    fn value(&self) -> f64 {
        self.estimate()
    }

    fn is_open(&self, num_alive: usize) -> bool {
        self.tree.can_grow(MAX_NODES / num_alive)
    }

    fn is_decisive(&self) -> bool {
        !(DECISIVE_CHANCE..=1.0 - DECISIVE_CHANCE).contains(&self.tree.value()[self.mover])
    }

    fn refine(&mut self, positions: &mut Positions<M>) {
        self.tree.grow(positions);
    }

    /// Multiplies the odds, which is the same as adding to the logit.
    fn shift(value: f64, from: f64, to: f64) -> f64 {
        let odds = |chance: f64| chance / (1.0 - chance);
        let shifted = odds(value) * odds(to) / odds(from);
        shifted / (1.0 + shifted)
    }
}
