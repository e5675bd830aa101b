//! The search of one game. Nodes hold no positions: each simulation plays its line on one state,
//! and the next one takes it back.

use std::collections::TryReserveError;

use super::root::{Candidates, write_policy};
use super::tree::{Moves, ROOT, Tree, Values};
use crate::encoding::max_cells;
use crate::features::{MoveRow, write_moves};
use crate::features_v2::write_state;
use crate::rules::mask::Mask;
use crate::rules::pile::Pile;
use crate::rules::state::State;
use crate::rules::tasks::Gain;
use crate::rules::track::MAX_PLAYERS;
use crate::rules::width::FullState;
use crate::rules::{Game, Move, Table};
use crate::support::cpu::accelerated;
use crate::support::rng::SplitMix64;

/// The most draws that are sampled for one refill. Later visits take turns among them.
const DRAWS: usize = 16;
/// The difference in solo scores that counts as much as a win against a loss, as a multiple of the
/// highest cost in the deck.
const SOLO_UNIT: f32 = 6.0;
/// Displays grow along a line, so a node has about this many more legal moves than the root.
const EXTRA_MOVES: usize = 12;
/// Keeps the random choices at the root independent of the sampled draws.
const NOISE_STREAM: u64 = 0x6A3B_E16A_3BE1_6A3B;
/// Evaluations are clamped to this size, so that no sum of them overflows.
const LARGEST: f32 = 1e30;

/// Evaluates an expression for the [`State`] inside a [`FullState`].
macro_rules! with_inner {
    ($full:expr, $state:ident => $body:expr) => {
        match $full {
            FullState::Narrow($state) => $body,
            FullState::Wide($state) => $body,
        }
    };
}

pub struct Row {
    /// The position at the end of the current line.
    state: FullState,
    search: Search,
    /// The moves of that position, while it waits for its evaluation.
    leaf: Option<Moves>,
}

struct Search {
    start: Start,
    tree: Tree,
    candidates: Candidates,
    seed: u64,
    simulations: usize,
    explore: bool,
}

/// What is needed to go back to the root, and to turn its moves into actions.
struct Start {
    table: Table,
    /// Its unseen tiles are sorted, so that the search cannot depend on their real order.
    pile: Pile,
    display_sizes: [usize; MAX_PLAYERS],
    moves: Moves,
    max_cells: usize,
    decided: Option<Decided>,
}

/// A position that needs no search.
#[derive(Clone, Copy)]
struct Decided {
    /// The index of the move to play, unless the game is over.
    index: Option<usize>,
    result: Values,
}

impl Row {
    pub fn new(
        game: &Game,
        seed: u64,
        simulations: usize,
        explore: bool,
    ) -> Result<Self, TryReserveError> {
        let state = game.full_state();
        let start = with_inner!(&state, state => Start::of(state));
        let nodes = if start.decided.is_some() { 0 } else { simulations + 1 };
        let is_solo = game.table().num_players() == 1;
        let value_unit =
            if is_solo { SOLO_UNIT * f32::from(game.deck().highest_cost()) } else { 1.0 };
        let tree = Tree::new(nodes, usize::from(start.moves.len) + EXTRA_MOVES, value_unit)?;
        let candidates = Candidates::default();
        let search = Search { start, tree, candidates, seed, simulations, explore };
        Ok(Self { state, search, leaf: None })
    }

    pub fn num_root_moves(&self) -> usize {
        self.search.start.moves.len.into()
    }

    pub fn num_leaf_moves(&self) -> Option<usize> {
        self.leaf.map(|moves| moves.len.into())
    }

    pub fn descend(&mut self) {
        if self.search.start.decided.is_none() && self.leaf.is_none() {
            self.leaf = with_inner!(&mut self.state, state => accelerated(
                #[inline(always)]
                || self.search.descend(state)
            ));
        }
    }

    pub fn features(&self, row: &mut [f32], moves: &mut [MoveRow], actions: &mut [i64]) {
        with_inner!(&self.state, state => {
            write_state(state, row);
            write_moves(state, moves, actions);
        });
    }

    pub fn back_up(&mut self, logits: &[f32], values: &[f32]) {
        let Search { tree, candidates, seed, simulations, explore, .. } = &mut self.search;
        let mover = with_inner!(&self.state, state => state.table.current_player());
        let mut estimate = Values::default();
        for (offset, value) in values.iter().enumerate() {
            estimate[(mover + offset) % values.len()] = value.clamp(-LARGEST, LARGEST);
        }
        tree.expand(mover, estimate, self.leaf.take().expect("a waiting leaf"), logits);
        tree.back_up();
        if tree.nodes.len() == 1 {
            let rng = SplitMix64::new(*seed ^ NOISE_STREAM);
            *candidates = Candidates::new(tree, *simulations, *explore, rng);
        }
    }

    /// Writes the policy and the values, and returns the action.
    pub fn result(&self, policy: &mut [f32], values: &mut [f32]) -> i64 {
        let Search { start, tree, candidates, .. } = &self.search;
        let (index, by_seat) = match start.decided {
            Some(Decided { index, result }) => {
                for (each, probability) in policy.iter_mut().enumerate() {
                    *probability = f32::from(Some(each) == index);
                }
                (index, result)
            }
            None => {
                write_policy(tree, policy);
                let best = &tree.edges[candidates.best(tree)];
                (Some(best.index.into()), best.value)
            }
        };
        for (offset, value) in values.iter_mut().enumerate() {
            *value = by_seat[(start.table.current_player() + offset) % start.table.num_players()];
        }
        index.map_or(-1, |index| start.action(index) as i64)
    }
}

impl Search {
    /// Plays a line to a new leaf and returns its moves. If the line's result is known instead, it
    /// backs that up.
    #[inline(always)]
    fn descend<M: Mask>(&mut self, state: &mut State<M>) -> Option<Moves> {
        let tree = &mut self.tree;
        self.start.restore(state);
        let mut next = (!tree.nodes.is_empty()).then_some(ROOT);
        while let Some(node) = next {
            if tree.nodes[node].moves.len == 0 {
                tree.back_up();
                return None;
            }
            let edge = if node == ROOT { self.candidates.select(tree) } else { tree.select(node) };
            state.make_move(state.nth_move(tree.edges[edge].index.into()));
            let mut sample = 0;
            if state.table.awaits_draw {
                // Sample k is the same draw for all moves, so luck cancels out between them.
                sample = tree.edges[edge].visits as usize % DRAWS;
                let drawn = state.num_drawn();
                state
                    .pile
                    .shuffle(drawn, SplitMix64::output(self.seed, (sample << 8 | drawn) as u64));
                state.table.draw(state.pile.tiles());
            }
            next = tree.follow(node, edge, sample);
        }
        let Some(Decided { result, .. }) = Decided::of(state) else { return Some(moves_of(state)) };
        tree.expand(state.table.current_player(), result, Moves::default(), &[]);
        tree.back_up();
        None
    }
}

#[inline(always)]
fn moves_of<M: Mask>(state: &State<M>) -> Moves {
    Moves { len: state.num_moves() as u16, cells: state.display().grid.num_free() as u16 }
}

impl Start {
    fn of<M: Mask>(state: &State<M>) -> Self {
        let mut pile = state.pile;
        pile.sort(state.num_drawn());
        Self {
            table: state.table,
            pile,
            display_sizes: std::array::from_fn(|seat| {
                state.displays.get(seat).map_or(0, |d| d.len)
            }),
            moves: moves_of(state),
            max_cells: max_cells(&state.deck),
            decided: Decided::of(state),
        }
    }

    #[inline(always)]
    fn restore<M: Mask>(&self, state: &mut State<M>) {
        (state.table, state.pile) = (self.table, self.pile);
        for (display, size) in state.displays.iter_mut().zip(self.display_sizes) {
            while display.len > size {
                display.remove_last(&state.deck);
            }
        }
    }

    /// The action of the legal move with this index.
    fn action(&self, index: usize) -> usize {
        let cells = usize::from(self.moves.cells);
        if index < self.table.wheel.offer_size() * cells {
            return index / cells * self.max_cells + index % cells;
        }
        3 * self.max_cells + usize::from(self.table.other_move() == Some(Move::EndPhase))
    }
}

impl Decided {
    /// A game is decided if it is over, if the mover can win at once, or if only its last tile is
    /// left to place.
    #[inline(always)]
    fn of<M: Mask>(state: &State<M>) -> Option<Self> {
        let (table, display) = (&state.table, state.display());
        if table.is_over {
            return Some(Self { index: None, result: result(table) });
        }
        let size = table.wheel.offer_size();
        let offer = state.offer();
        let mut gains = [Gain::default(); 3];
        display.best_gains(&offer[..size], &mut gains[..size]);
        let is_forced = size == 1 && table.other_move().is_none();
        for (offered, (tile, Gain { tasks, .. })) in offer[..size].iter().zip(gains).enumerate() {
            let mut after = *table;
            after.take(tile, display.num_completed + tasks);
            if after.winner() == Some(table.current_player()) || (is_forced && after.is_over) {
                let mut cells = display.grid.free_cells();
                let cell = cells
                    .position(|cell| display.gain(tile, &display.contact(cell)).tasks == tasks);
                let index = cell.map(|cell| offered * display.grid.num_free() + cell);
                return Some(Self { index, result: result(&after) });
            }
        }
        None
    }
}

/// The values of a finished game.
fn result(table: &Table) -> Values {
    let mut values = Values::default();
    values[table.winner().unwrap_or(0)] = table.score().map_or(1.0, |score| -f32::from(score));
    values
}
