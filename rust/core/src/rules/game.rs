//! A game with its history: checked play, undo and perft.

use std::collections::TryReserveError;
use std::fmt;
use std::sync::Arc;

use super::error::require;
use super::key;
use super::mask::{Mask, Narrow, Small};
use super::pile::Pile;
use super::setup::{check_handicap, check_setup};
use super::state::State;
use super::table::Undo;
use super::width::{AnyState, FullState, with_full_state, with_state};
use super::{Cell, Deck, Event, Layout, Move, Refusal, SetupError, Table, TileId};
use crate::support::cpu::{accelerated, prefetch, prefetch_all};

/// A game of Nova Luna. Methods that take a player panic if there is no such seat.
#[derive(Clone)]
pub struct Game {
    pub(crate) state: AnyState,
    history: Vec<Undo>,
    seed: Option<u64>,
    /// Whether the history starts from a given position instead of a deal.
    has_start: bool,
}

impl Game {
    /// A new game. The pile starts with `top`, and `seed` shuffles the rest.
    ///
    /// [`Game::builder`] offers the same options by name, with defaults.
    pub fn new(
        deck: Arc<Deck>,
        num_players: usize,
        discs: u8,
        top: &[TileId],
        seed: u64,
    ) -> Result<Self, SetupError> {
        check_setup(num_players, discs)?;
        let mut pile = Pile::sorted(&deck);
        pile.deal(0, top)?;
        pile.shuffle(top.len(), seed);
        let history = Vec::with_capacity(deck.most_moves());
        let state = if deck.largest_display(num_players, 0) <= Narrow::CAPACITY {
            AnyState::Narrow(State::new(deck, num_players, discs, pile))
        } else {
            AnyState::Wide(State::new(deck, num_players, discs, pile))
        };
        Ok(Self { state, history, seed: Some(seed), has_start: false })
    }

    /// Takes the given number of discs away from each player of a new game.
    pub fn set_handicap(&mut self, handicap: &[u8]) -> Result<(), SetupError> {
        require(
            self.history.is_empty() && !self.has_start,
            "a handicap can only be set in a new game",
        )?;
        let handicap = check_handicap(self.table().num_players(), self.table().discs, handicap)?;
        with_state!(&mut self.state, state => state.table.set_handicap(handicap));
        Ok(())
    }

    /// A game that continues from `layout`, with its pile sorted by id.
    ///
    /// It rejects positions that break the rules, but does not check that the position is
    /// reachable.
    pub fn from_layout(deck: Arc<Deck>, discs: u8, layout: &Layout) -> Result<Self, SetupError> {
        check_setup(layout.displays.len(), discs)?;
        let largest = layout.displays.iter().map(Vec::len).max().unwrap_or(0);
        let state = if deck.largest_display(layout.displays.len(), largest) <= Narrow::CAPACITY {
            AnyState::Narrow(layout.state(deck, discs)?)
        } else {
            AnyState::Wide(layout.state(deck, discs)?)
        };
        Ok(Self::of(state))
    }

    fn of(state: AnyState) -> Self {
        Self { state, history: Vec::new(), seed: None, has_start: true }
    }

    /// A copy with only the public information: it has no history, and its pile is sorted by id.
    pub fn position(&self) -> Self {
        let mut state = self.state.clone();
        with_state!(&mut state, state => state.pile.sort(state.num_drawn()));
        Self::of(state)
    }

    /// A copy of the state that any number of moves can be played on.
    pub(crate) fn full_state(&self) -> FullState {
        self.state.to_full()
    }

    /// A compact copy, with room for the history of the whole game.
    pub(crate) fn compact_copy(&self) -> Result<Self, TryReserveError> {
        let mut history = Vec::new();
        history.try_reserve_exact(self.deck().most_moves())?;
        history.extend_from_slice(&self.history);
        Ok(Self { state: self.state.compact_copy()?, history, ..*self })
    }

    /// Whether another game has the same deck and the same number of players.
    pub fn is_like(&self, other: &Self) -> bool {
        self.deck() == other.deck() && self.table().num_players == other.table().num_players
    }

    /// Copies a game with the same deck and players into this one, reusing memory where possible.
    pub(crate) fn restore(&mut self, other: &Self) {
        self.state.restore(&other.state);
        self.history.clone_from(&other.history);
        (self.seed, self.has_start) = (other.seed, other.has_start);
    }

    /// A 64-bit hash of the position, which is the same on every platform and in every release.
    /// Collisions between positions of one deck are extremely rare, and the key reveals nothing
    /// about the order of the pile.
    pub fn key(&self) -> u64 {
        with_state!(&self.state, state => key::of(state))
    }

    /// The tiles that the game is played with.
    #[inline(always)]
    pub fn deck(&self) -> &Arc<Deck> {
        with_state!(&self.state, state => &state.deck)
    }

    /// The wheel, the times, the discs and the result.
    #[inline(always)]
    pub fn table(&self) -> &Table {
        with_state!(&self.state, state => &state.table)
    }

    /// The seed that shuffled the pile, until [`Game::deal`] or [`Game::determinize`] changes that.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// Records which seed shuffled the pile, for a game rebuilt from its pile. The tiles are not
    /// reshuffled.
    pub fn set_seed(&mut self, seed: Option<u64>) {
        self.seed = seed;
    }

    /// The starting position, or `None` if the game began with a deal.
    pub fn start(&self) -> Option<Self> {
        self.has_start.then(|| {
            let mut game = self.unresigned();
            while game.undo().is_some() {}
            game.position()
        })
    }

    /// Every tile in drawing order. The last [`Table::pile_size`] tiles are hidden from the
    /// players.
    pub fn pile(&self) -> &[TileId] {
        with_state!(&self.state, state => state.pile.tiles())
    }

    /// A player's tiles, in the order of placement.
    pub fn display(&self, player: usize) -> Vec<(TileId, Cell)> {
        with_state!(&self.state, state => {
            state.displays[player].placed().map(|placed| (placed.id, placed.cell)).collect()
        })
    }

    /// A player's completed tasks, as sorted pairs of tile and task index.
    pub fn completed(&self, player: usize) -> Vec<(TileId, usize)> {
        with_state!(&self.state, state => state.displays[player].completed(&state.deck))
    }

    /// For each tile by ascending id, the player who took it, or -1.
    pub fn owners(&self) -> Vec<i8> {
        let mut owners = vec![0; self.pile().len()];
        with_state!(&self.state, state => state.owners(&mut owners));
        owners
    }

    /// The moves so far.
    pub fn history(&self) -> impl ExactSizeIterator<Item = Move> {
        self.history.iter().map(|undo| undo.chosen(self.table()))
    }

    /// The table before each move of the history, followed by the current table.
    pub fn tables(&self) -> impl Iterator<Item = Table> + Clone + use<> {
        let (mut table, deck) = (*self.table(), self.deck());
        let mut tables = vec![table; self.history.len() + 1];
        for (before, undo) in tables.iter_mut().zip(&self.history).rev() {
            table.take_back(undo, deck);
            *before = table;
        }
        tables.into_iter()
    }

    /// What the last move did.
    pub fn last_event(&self) -> Option<Event> {
        let (undo, mut before) = (self.history.last()?, *self.table());
        before.take_back(undo, self.deck());
        Some(with_state!(&self.state, state => Event::of(&before, undo.chosen(&before), state)))
    }

    /// What each move of the history did.
    pub fn events(&self) -> Vec<Event> {
        let (mut game, mut events) = (self.unresigned(), Vec::with_capacity(self.history.len()));
        while let Some(event) = game.last_event() {
            events.push(event);
            game.undo();
        }
        events.reverse();
        events
    }

    /// Each tile on offer on each free cell, followed by [`Table::other_move`].
    pub fn legal_moves(&self) -> Vec<Move> {
        with_state!(&self.state, state => accelerated(#[inline(always)] || state.legal_moves()))
    }

    /// Visits the free cells of the player to move, in reading order.
    #[inline(always)]
    pub fn for_each_free_cell(&self, visit: impl FnMut(Cell)) {
        with_state!(&self.state, state => accelerated(#[inline(always)] || {
            state.display().grid.free_cells().for_each(visit);
        }));
    }

    /// Checks whether a move is legal, and returns the reason if it is not.
    #[inline(always)]
    pub fn check(&self, chosen: Move) -> Result<(), Refusal> {
        with_state!(&self.state, state => state.check(chosen))
    }

    /// Plays a move. An illegal move returns an error and changes nothing.
    pub fn play(&mut self, chosen: Move) -> Result<(), Refusal> {
        accelerated(
            #[inline(always)]
            || {
                self.check(chosen)?;
                self.play_unchecked(chosen);
                Ok(())
            },
        )
    }

    /// Plays a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_unchecked(&mut self, chosen: Move) {
        let player = self.table().current_player();
        with_state!(&mut self.state, state => {
            self.history.push(state.table.undo_of(chosen));
            state.play_unchecked(chosen);
        });
        if let AnyState::Small(state) = &self.state
            && state.displays[player].len == Small::CAPACITY
        {
            self.state.widen().expect("memory for a larger display");
        }
    }

    /// A slight overestimate of the number of tiles in a display.
    #[inline(always)]
    fn estimated_display_len(&self) -> usize {
        usize::from(self.history.len() as u8 / self.table().num_players) + 2
    }

    /// Prefetches the memory for the next move.
    #[inline(always)]
    pub(crate) fn prefetch_move(&self) {
        with_state!(&self.state, state => {
            state.display().grid.prefetch();
            state.display().prefetch(self.estimated_display_len());
        });
        prefetch(self.history.as_ptr_range().end);
    }

    /// Prefetches the memory for a copy.
    #[inline(always)]
    pub(crate) fn prefetch_copy(&self) {
        // Larger displays are mostly unused, and are left to the hardware prefetcher.
        if let AnyState::Small(state) = &self.state {
            prefetch_all(&*state.displays);
        }
        prefetch_all(&*self.history);
    }

    /// Prefetches the memory for an action mask.
    #[inline(always)]
    pub(crate) fn prefetch_mask(&self) {
        with_state!(&self.state, state => state.display().grid.prefetch_count());
    }

    /// Prefetches the memory for an observation.
    #[inline(always)]
    pub(crate) fn prefetch_view(&self, player: usize) {
        with_state!(&self.state, state => {
            state.displays[player].grid.prefetch();
            state.displays.iter().for_each(|display| display.prefetch(self.estimated_display_len()));
        });
    }

    /// Starts a new game with this seed, keeping the deck, players, discs and handicap.
    pub(crate) fn restart(&mut self, seed: u64) {
        self.history.clear();
        (self.seed, self.has_start) = (Some(seed), false);
        with_state!(&mut self.state, state => state.restart(seed));
    }

    /// Ends the game with this player in last place. Resigning is not a move, and cannot be undone.
    pub fn resign(&mut self, player: usize) -> Result<(), Refusal> {
        with_state!(&mut self.state, state => state.table.resign(player))
    }

    /// A copy of the game as it stood before any resignation.
    pub fn unresigned(&self) -> Self {
        let mut game = self.clone();
        with_state!(&mut game.state, state => {
            state.table.is_over &= state.table.resigned.take().is_none();
        });
        game
    }

    /// Undoes the last move and returns it. Returns `None` if there is no move or a player has
    /// resigned.
    pub fn undo(&mut self) -> Option<Move> {
        if self.table().resigned.is_some() {
            return None;
        }
        let undo = self.history.pop()?;
        let chosen = undo.chosen(self.table());
        with_state!(&mut self.state, state => {
            state.table.take_back(&undo, &state.deck);
            if let Move::Place(..) = chosen {
                let display = &mut state.displays[state.table.current_player()];
                accelerated(#[inline(always)] || display.remove_last(&state.deck));
            }
        });
        Some(chosen)
    }

    /// The tasks that a move would complete, as sorted pairs of tile and task index.
    pub fn preview(&self, chosen: Move) -> Result<Vec<(TileId, usize)>, Refusal> {
        self.check(chosen)?;
        let Move::Place(id, cell) = chosen else { return Ok(Vec::new()) };
        Ok(with_state!(&self.state, state => state.display().preview(&state.deck[id], cell)))
    }

    /// How many tiles a move would draw. To choose them, [`Game::deal`] them before playing it.
    pub fn num_draws(&self, chosen: Move) -> Result<usize, Refusal> {
        self.check(chosen)?;
        Ok(with_state!(&self.state, state => state.num_draws(chosen)))
    }

    /// Moves these unseen tiles to the top of the pile.
    pub fn deal(&mut self, top: &[TileId]) -> Result<(), SetupError> {
        with_state!(&mut self.state, state => state.pile.deal(state.num_drawn(), top))?;
        self.seed = None;
        Ok(())
    }

    /// Reshuffles the unseen tiles with `seed`. The result does not depend on their previous order.
    pub fn determinize(&mut self, seed: u64) {
        with_state!(&mut self.state, state => state.determinize(seed));
        self.seed = None;
    }

    /// Counts the sequences of exactly `depth` legal moves. It calls `stop` often, and returns
    /// `None` if that returns true.
    pub fn perft(&self, depth: usize, mut stop: impl FnMut() -> bool) -> Option<u64> {
        with_full_state!(&self.state, state => state.perft(depth, &mut stop))
    }
}

/// Shows only what the players can see, so it never reveals the order of the pile.
impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let displays = (0..self.table().num_players()).map(|player| self.display(player));
        f.debug_struct("Game")
            .field("table", self.table())
            .field("displays", &Vec::from_iter(displays))
            .field("history", &Vec::from_iter(self.history()))
            .finish_non_exhaustive()
    }
}
