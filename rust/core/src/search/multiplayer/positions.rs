//! Positions inside the search tree, where each player has a plan for the tiles they have taken.

use super::plans::{Plan, Plans};
use crate::rules::mask::Mask;
use crate::rules::pile::Pile;
use crate::rules::state::State;
use crate::rules::track::MAX_PLAYERS;
use crate::rules::{Cell, Move, Table, TileId};
use crate::search::eval::{Evaluator, WinProbabilities, count_colors};
use crate::search::params::plans::Widths;
use crate::support::rng::SplitMix64;

/// A move without its cell.
#[derive(Clone, Copy)]
pub enum Choice {
    Take(TileId),
    Refill,
}

/// A position, which may have a draw pending.
#[derive(Clone, Copy)]
pub struct Position {
    pub table: Table,
    /// The pile's tiles of each color.
    unseen: [u8; 4],
    plans: [Plan; MAX_PLAYERS],
}

impl Position {
    /// Each tile on offer, and the refill if it is legal.
    pub fn choices(&self) -> impl Iterator<Item = Choice> {
        let refill = self.table.other_move().map(|_| Choice::Refill);
        self.table.wheel.offer().map(Choice::Take).chain(refill)
    }
}

#[derive(Clone, Copy)]
pub struct Settings {
    pub widths: Widths,
    pub max_bytes: usize,
    pub seed: u64,
}

/// Creates and evaluates the positions that follow from one state. Each worker has its own.
pub struct Positions<'a, M: Mask> {
    state: &'a State<M>,
    evaluator: &'a Evaluator,
    settings: Settings,
    /// The sampled piles that replace the real one. All branches share them, so that luck cancels
    /// out when moves are compared.
    piles: Vec<Pile>,
    unseen: [u8; 4],
    plans: Plans<'a, M>,
}

impl<'a, M: Mask> Positions<'a, M> {
    pub fn new(state: &'a State<M>, evaluator: &'a Evaluator, settings: Settings) -> Self {
        let plans = Plans::new(state, evaluator, settings.widths);
        let unseen = count_colors(&state.deck, &state.pile.tiles()[state.num_drawn()..]);
        Self { state, evaluator, settings, piles: Vec::new(), unseen, plans }
    }

    /// The position that the search starts from.
    pub fn root(&self) -> Position {
        let table = self.state.table;
        let plans = std::array::from_fn(|player| Plan::present(player % table.num_players()));
        Position { table, unseen: self.unseen, plans }
    }

    /// The position after a legal first move. This invalidates all positions returned earlier.
    pub fn after_first(&mut self, chosen: Move) -> Position {
        if self.plans.bytes() > self.settings.max_bytes {
            self.plans = Plans::new(self.state, self.evaluator, self.settings.widths);
        }
        match chosen {
            Move::Place(tile, cell) => self.after_taking(&self.root(), tile, Some(cell)),
            _ => self.after(&self.root(), Choice::Refill),
        }
    }

    pub fn after(&mut self, position: &Position, choice: Choice) -> Position {
        match choice {
            Choice::Take(tile) => self.after_taking(position, tile, None),
            Choice::Refill => {
                let mut next = *position;
                next.table.call_for_refill();
                next
            }
        }
    }

    fn after_taking(&mut self, position: &Position, tile: TileId, cell: Option<Cell>) -> Position {
        let (mut next, mover) = (*position, position.table.current_player());
        next.plans[mover] = self.plans.extend(mover, position.plans[mover], tile, cell);
        next.table.take(&self.state.deck[tile], self.plans.completed(next.plans[mover]));
        next
    }

    /// The position after the first draw since the root, from pile number `pile`.
    pub fn drawn(&mut self, position: &Position, pile: usize) -> Position {
        while self.piles.len() <= pile {
            let seed = SplitMix64::output(self.settings.seed, self.piles.len() as u64);
            self.piles.push(self.state.sampled_pile(seed));
        }
        let (tiles, mut next) = (self.piles[pile].tiles(), *position);
        for &id in &tiles[self.state.num_drawn()..][..position.table.num_draws()] {
            next.unseen[self.state.deck[id].color as usize] -= 1;
        }
        next.table.draw(tiles);
        next.plans = next.plans.map(|plan| self.plans.settled(plan));
        next
    }

    pub fn evaluate(&self, position: &Position) -> WinProbabilities {
        let embeddings = position.plans.map(|plan| self.plans.embedding(plan));
        let situation = (&*self.state.deck, &position.table, position.unseen);
        self.evaluator.win_probabilities(situation, embeddings)
    }

    /// The placements that lead to a position, given who made each one.
    pub fn placements(&self, position: &Position, movers: &[usize]) -> Vec<Move> {
        let mut moves = position.plans.map(|plan| self.plans.moves(plan).into_iter());
        movers.iter().filter_map(|&mover| moves[mover].next()).collect()
    }
}
