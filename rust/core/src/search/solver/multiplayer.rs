//! Proves that one player can force the win, whatever the others play and whatever is drawn.
//!
//! Displays never interact, so an opponent's cells matter only through the tasks they complete. The
//! solver lets opponents collect tiles, and credits them with the best placement in hindsight. This
//! can only help them, and cuts their branching factor from about sixty to three. The same
//! relaxation for the winner is a quick test of which tiles are worth trying on real cells.

use super::placing::{best_placement, can_reach, placements, take_back};
use super::{Halt, Work};
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::track::MAX_PLAYERS;
use crate::rules::{Cell, Deck, Move, Table, TileId};
use crate::search::hashing::FastMap;
use crate::search::limits::Meter;
use crate::search::parallel::Stop;
use crate::search::params::solver::*;
use crate::search::variations::place;

/// A claim that `winner` can force a win by taking at most `depth` tiles.
#[derive(Clone, Copy)]
pub struct Proof {
    pub winner: usize,
    pub depth: usize,
}

impl Proof {
    /// The line from the proven move `first` to the win, or to the first draw. The opponents play
    /// greedily. The line is cut short if the winner's moves take too long to find again.
    pub fn line<M: Mask>(
        mut self,
        state: &State<M>,
        first: Move,
        meter: Meter,
        stop: Stop,
    ) -> Option<Vec<Move>> {
        let (mut state, mut line) = (state.clone(), vec![first]);
        state.make_move(first);
        while !state.table.is_over && !state.table.awaits_draw {
            let chosen = if state.table.current_player() == self.winner {
                let (mut memo, work) =
                    (Memo::new(), Work::new(meter.at_most(LINE_ITERATIONS), stop));
                match Solver::new(&state, &mut memo, work).quickest_win(&mut self) {
                    Ok(Some(chosen)) => chosen,
                    Ok(None) | Err(Halt::OutOfBudget) => break,
                    Err(Halt::Stopped) => return None,
                }
            } else {
                greedy_move(&state)
            };
            line.push(chosen);
            state.make_move(chosen);
        }
        Some(line)
    }
}

/// A placement that completes the most tasks.
pub fn greedy_move<M: Mask>(state: &State<M>) -> Move {
    let best = |tile| (best_placement(state.display(), &state.deck[tile]), tile);
    let most = state.table.wheel.offer().map(best).max_by_key(|((tasks, _), _)| *tasks);
    most.map(|((_, cell), tile)| Move::Place(tile, cell)).expect("a tile on offer")
}

#[derive(Clone, Copy)]
struct Node {
    /// The disc counts ignore unplaced tiles until the game is over.
    table: Table,
    /// For each player, an index into `Memo::hands`.
    hands: [u32; MAX_PLAYERS],
    /// How many more tiles the winner may take.
    depth: usize,
    /// Whether the winner also places tiles in hindsight, in which case a win proves nothing.
    is_relaxed: bool,
}

/// A display, and the tiles that its player has taken but not placed.
#[derive(Clone, Copy)]
struct Hand {
    /// The previous hand and the newest tile, or `None` if all tiles are placed.
    unplaced: Option<(u32, TileId)>,
    /// Inclusive bounds on the most tasks that the hand can complete.
    at_least: u16,
    at_most: u16,
}

const ALL_PLACED: Hand = Hand { unplaced: None, at_least: 0, at_most: u16::MAX };

/// Cached results for the hands that follow from one position.
pub struct Memo {
    /// Each player's current display, followed by the hands reached during the search.
    hands: Vec<Hand>,
    /// The hand after one more tile, which is placed if it has a cell.
    successors: FastMap<(u32, TileId, Option<Cell>), u32>,
}

impl Memo {
    pub fn new() -> Self {
        Self { hands: vec![ALL_PLACED; MAX_PLAYERS], successors: FastMap::default() }
    }
}

pub struct Solver<'a, M: Mask> {
    deck: &'a Deck,
    root: Table,
    displays: Vec<Display<M>>,
    /// The tiles of the pile. A draw takes those from `len - pile_size` on.
    unseen: Vec<TileId>,
    winner: usize,
    memo: &'a mut Memo,
    work: Work<'a>,
}

impl<'a, M: Mask> Solver<'a, M> {
    pub fn new(state: &'a State<M>, memo: &'a mut Memo, work: Work<'a>) -> Self {
        let mut unseen = state.pile.tiles()[state.num_drawn()..].to_vec();
        unseen.sort_unstable();
        Self {
            deck: &state.deck,
            root: state.table,
            displays: state.displays.clone(),
            unseen,
            winner: 0,
            memo,
            work,
        }
    }

    /// The iterations so far.
    pub fn spent(&self) -> u64 {
        self.work.meter.spent()
    }

    /// Whether a claim can be proven for the position after a legal move.
    pub fn holds_after(&mut self, chosen: Move, claim: Proof) -> Result<bool, Halt> {
        self.winner = claim.winner;
        let (table, depth) = (self.root, claim.depth);
        let node = Node { table, hands: [0, 1, 2, 3], depth, is_relaxed: false };
        match chosen {
            Move::Place(tile, cell) => self.wins_after_placing(node, tile, cell),
            _ => self.wins_after_refill(node),
        }
    }

    /// The first move of the mover's quickest win. Updates `proof` to the position after that move.
    fn quickest_win(&mut self, proof: &mut Proof) -> Result<Option<Move>, Halt> {
        self.winner = proof.winner;
        for depth in 1..=proof.depth {
            let node = Node { table: self.root, hands: [0, 1, 2, 3], depth, is_relaxed: false };
            if let Some(chosen) = self.winning_move(node)? {
                proof.depth = depth - 1;
                return Ok(Some(chosen));
            }
        }
        Ok(None)
    }

    fn wins(&mut self, mut node: Node) -> Result<bool, Halt> {
        self.work.count(PLACING_COST)?;
        if node.table.is_over {
            if node.table.discs_left[..node.table.num_players()].iter().all(|&left| left > 0) {
                for player in 0..node.table.num_players() {
                    node.table.place_discs(player, self.most_tasks(player, node.hands[player])?);
                }
            }
            return Ok(node.table.winner() == Some(self.winner));
        }
        if node.depth == 0 && node.table.wheel.num_tiles() + node.table.pile_size() > LAST_TILES {
            return Ok(false);
        }
        if node.table.awaits_draw {
            return self.wins_after_any_draw(node);
        }
        if node.table.current_player() == self.winner {
            return Ok(node.depth > 0 && self.winning_move(node)?.is_some());
        }
        // A refill is the quickest defense to check, and often a good one.
        if node.table.other_move().is_some() && !self.wins_after_refill(node)? {
            return Ok(false);
        }
        for tile in node.table.wheel.offer() {
            if !self.wins_after_rivals_tile(node, tile)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A winning move for the mover. In a relaxed node, its cell is meaningless.
    fn winning_move(&mut self, node: Node) -> Result<Option<Move>, Halt> {
        let deeper = Node { depth: node.depth - 1, ..node };
        for tile in node.table.wheel.offer() {
            let relaxed = self.collect(Node { is_relaxed: true, ..deeper }, tile)?;
            if !self.wins(relaxed)? {
                continue;
            }
            if node.is_relaxed {
                return Ok(Some(Move::Place(tile, Cell::default())));
            }
            self.work.count(self.displays[self.winner].grid.num_free())?;
            for (_, cell) in placements(&self.displays[self.winner], &self.deck[tile]) {
                if self.wins_after_placing(deeper, tile, cell)? {
                    return Ok(Some(Move::Place(tile, cell)));
                }
            }
        }
        let Some(refill) = node.table.other_move() else { return Ok(None) };
        Ok(self.wins_after_refill(node)?.then_some(refill))
    }

    /// The mover must have no unplaced tile.
    fn wins_after_placing(&mut self, mut node: Node, id: TileId, cell: Cell) -> Result<bool, Halt> {
        let (mover, deck) = (node.table.current_player(), self.deck);
        node.hands[mover] = self.successor(node.hands[mover], id, Some(cell))?;
        place(&mut self.displays[mover], &deck[id], cell);
        node.table.take(&deck[id], self.displays[mover].num_completed);
        let wins = self.wins(node);
        take_back(deck, &mut self.displays[mover]);
        wins
    }

    /// Checking whether the opponent can finish with a hand of several tiles is expensive, so it is
    /// done last.
    fn wins_after_rivals_tile(&mut self, mut node: Node, id: TileId) -> Result<bool, Halt> {
        let mover = node.table.current_player();
        let hand = self.successor(node.hands[mover], id, None)?;
        let is_short = self.memo.hands[node.hands[mover] as usize].unplaced.is_none();
        node.hands[mover] = hand;
        node.table.take(&self.deck[id], self.displays[mover].num_completed);
        if is_short && self.finishes(mover, hand)? {
            return Ok(false);
        }
        Ok(self.wins(node)? && (node.is_relaxed || !self.finishes(mover, hand)?))
    }

    fn wins_after_refill(&mut self, mut node: Node) -> Result<bool, Halt> {
        node.table.call_for_refill();
        self.wins(node)
    }

    /// Tries every draw if there are few. Otherwise it only finds wins with the very next tile.
    fn wins_after_any_draw(&mut self, node: Node) -> Result<bool, Halt> {
        let (pile, draws) = (node.table.pile_size(), node.table.num_draws());
        let top = self.unseen.len() - pile;
        if (pile - draws + 1..=pile).fold(1, usize::saturating_mul) <= MAX_DRAWS {
            return self.wins_in_any_order(node, top, top + draws);
        }
        if node.table.current_player() != self.winner || node.depth == 0 {
            return Ok(false);
        }
        let (mut table, mut new_on_offer) = (node.table, 0);
        table.draw(&self.unseen);
        for tile in table.wheel.offer() {
            if self.unseen[top..].contains(&tile) {
                new_on_offer += 1;
            } else if self.finishes_with(node, tile)? {
                return Ok(true);
            }
        }
        let mut useless = 0;
        for index in top..self.unseen.len() {
            useless += usize::from(!self.finishes_with(node, self.unseen[index])?);
            if useless >= new_on_offer {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tries every ordered choice of tiles for the pile positions from `next` to `end`, and draws
    /// them.
    fn wins_in_any_order(&mut self, mut node: Node, next: usize, end: usize) -> Result<bool, Halt> {
        if next == end {
            node.table.draw(&self.unseen);
            return self.wins(node);
        }
        for other in next..self.unseen.len() {
            self.unseen.swap(next, other);
            let wins = self.wins_in_any_order(node, next + 1, end);
            self.unseen.swap(next, other);
            if !wins? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The node after the winner takes a tile, which is to be placed in hindsight.
    fn collect(&mut self, mut node: Node, id: TileId) -> Result<Node, Halt> {
        let completed = match self.finishes_with(node, id)? {
            true => node.table.discs_of(self.winner).into(),
            false => self.displays[self.winner].num_completed,
        };
        node.hands[self.winner] = self.successor(node.hands[self.winner], id, None)?;
        node.table.take(&self.deck[id], completed);
        Ok(node)
    }

    /// Whether the winner could place the last disc with one more tile.
    fn finishes_with(&mut self, node: Node, tile: TileId) -> Result<bool, Halt> {
        let hand = self.successor(node.hands[self.winner], tile, None)?;
        self.finishes(self.winner, hand)
    }

    fn finishes(&mut self, player: usize, hand: u32) -> Result<bool, Halt> {
        self.reaches(player, hand, self.root.discs_of(player).into())
    }

    fn most_tasks(&mut self, player: usize, hand: u32) -> Result<usize, Halt> {
        let mut most = self.displays[player].num_completed;
        while self.reaches(player, hand, most + 1)? {
            most += 1;
        }
        Ok(most)
    }

    /// Whether a player's hand can bring their completed tasks up to `target`.
    fn reaches(&mut self, player: usize, hand: u32, target: usize) -> Result<bool, Halt> {
        let Hand { at_least, at_most, unplaced } = self.memo.hands[hand as usize];
        if target <= at_least.into() || target > at_most.into() {
            return Ok(target <= at_least.into());
        }
        let steps =
            std::iter::successors(unplaced, |&(hand, _)| self.memo.hands[hand as usize].unplaced);
        let mut tiles = Vec::from_iter(steps.map(|(_, tile)| tile));
        tiles.reverse();
        let display = &mut self.displays[player];
        let reaches = can_reach(self.deck, display, (&tiles, target), &mut self.work)?;
        match reaches {
            true => self.memo.hands[hand as usize].at_least = target as u16,
            false => self.memo.hands[hand as usize].at_most = target as u16 - 1,
        }
        Ok(reaches)
    }

    fn successor(&mut self, hand: u32, tile: TileId, cell: Option<Cell>) -> Result<u32, Halt> {
        if self.memo.hands.len() >= MAX_HANDS {
            return Err(Halt::OutOfBudget);
        }
        Ok(*self.memo.successors.entry((hand, tile, cell)).or_insert_with(|| {
            self.memo
                .hands
                .push(Hand { unplaced: cell.is_none().then_some((hand, tile)), ..ALL_PLACED });
            self.memo.hands.len() as u32 - 1
        }))
    }
}
