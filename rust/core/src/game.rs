//! A game with its history: checked play, undo and perft.

use std::sync::Arc;

use crate::cpu::{accelerated, prefetch};
use crate::error::require;
use crate::mask::{Mask, Narrow, Wide};
use crate::pile::Pile;
use crate::solo::SOLO_DISCS;
use crate::state::State;
use crate::track::MAX_PLAYERS;
use crate::{Cell, Deck, Layout, Move, Refusal, SetupError, Table, TileId};

/// A state with the narrowest masks that its displays cannot outgrow.
#[derive(Clone)]
pub(crate) enum AnyState {
    Narrow(State<Narrow>),
    Wide(State<Wide>),
}

/// Evaluates an expression for the [`State`] inside an [`AnyState`], whatever its width.
macro_rules! with_state {
    ($any:expr, $state:ident => $body:expr) => {
        match $any {
            $crate::game::AnyState::Narrow($state) => $body,
            $crate::game::AnyState::Wide($state) => $body,
        }
    };
}
pub(crate) use with_state;

/// A game of Nova Luna. Methods that take a player panic if there is no such seat.
#[derive(Clone)]
pub struct Game {
    pub(crate) state: AnyState,
    /// Each move, with the table as it was before.
    history: Vec<(Move, Table)>,
}

impl Game {
    /// A new game. The pile starts with `top`, and `seed` shuffles the rest.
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
        let state = if deck.largest_display(num_players, 0) <= Narrow::CAPACITY {
            AnyState::Narrow(State::new(deck, num_players, discs, pile))
        } else {
            AnyState::Wide(State::new(deck, num_players, discs, pile))
        };
        Ok(Self { state, history: Vec::with_capacity(pile.tiles().len() + 8) })
    }

    /// A game that goes on from `layout`, with its pile sorted by id.
    pub fn from_layout(deck: Arc<Deck>, discs: u8, layout: &Layout) -> Result<Self, SetupError> {
        check_setup(layout.displays.len(), discs)?;
        let largest = layout.displays.iter().map(Vec::len).max().unwrap_or(0);
        let state = if deck.largest_display(layout.displays.len(), largest) <= Narrow::CAPACITY {
            AnyState::Narrow(State::from_layout(deck, discs, layout)?)
        } else {
            AnyState::Wide(State::from_layout(deck, discs, layout)?)
        };
        Ok(Self { state, history: Vec::new() })
    }

    /// A copy that holds only what the players see: no history, and the pile sorted by id.
    pub fn position(&self) -> Self {
        let mut state = self.state.clone();
        with_state!(&mut state, state => state.pile.sort(state.num_drawn()));
        Self { state, history: Vec::new() }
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

    /// Every tile in the order of drawing. The last [`Table::pile_size`] are secret.
    pub fn pile(&self) -> &[TileId] {
        with_state!(&self.state, state => state.pile.tiles())
    }

    /// A player's tiles, in the order of placement.
    pub fn display(&self, player: usize) -> Vec<(TileId, Cell)> {
        with_state!(&self.state, state => {
            state.displays[player].placed().map(|placed| (placed.id, placed.cell)).collect()
        })
    }

    /// About how many bytes the game takes once it is played to its end.
    pub fn footprint(&self) -> usize {
        let displays = with_state!(&self.state, state => size_of_val(&state.displays[..]));
        size_of::<Self>() + displays + 2 * self.pile().len() * size_of::<(Move, Table)>()
    }

    /// The moves so far.
    pub fn history(&self) -> impl ExactSizeIterator<Item = Move> {
        self.history.iter().map(|&(chosen, _)| chosen)
    }

    /// Each tile of the offer on each free cell, and then [`Table::other_move`].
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

    /// Whether a move is legal, and why not.
    #[inline(always)]
    pub fn check(&self, chosen: Move) -> Result<(), Refusal> {
        with_state!(&self.state, state => state.check(chosen))
    }

    /// Plays a legal move. An illegal one changes nothing.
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
        self.history.push((chosen, *self.table()));
        with_state!(&mut self.state, state => state.play_unchecked(chosen));
    }

    /// Asks for the memory that the next move needs.
    #[inline(always)]
    pub(crate) fn prefetch_move(&self) {
        with_state!(&self.state, state => {
            state.display().grid.prefetch();
            state.display().prefetch();
        });
        let entry = self.history.as_ptr_range().end;
        prefetch(entry);
        prefetch(entry.wrapping_add(1));
    }

    /// Asks for the memory that an action mask needs.
    #[inline(always)]
    pub(crate) fn prefetch_mask(&self) {
        with_state!(&self.state, state => state.display().grid.prefetch_count());
    }

    /// Asks for the memory that an observation needs.
    #[inline(always)]
    pub(crate) fn prefetch_view(&self, player: usize) {
        with_state!(&self.state, state => {
            state.displays[player].grid.prefetch();
            state.displays.iter().for_each(|display| display.prefetch());
        });
    }

    /// Becomes the new game of this seed, with the same deck, players and discs.
    pub(crate) fn restart(&mut self, seed: u64) {
        self.history.clear();
        with_state!(&mut self.state, state => state.restart(seed));
    }

    /// Takes back the last move, if there is one, and returns it.
    pub fn undo(&mut self) -> Option<Move> {
        let (chosen, table) = self.history.pop()?;
        with_state!(&mut self.state, state => {
            state.table = table;
            if let Move::Place(..) = chosen {
                state.displays[table.current_player()].remove_last(&state.deck);
            }
        });
        Some(chosen)
    }

    /// The tasks that a move would complete, as sorted pairs of tile and task index.
    pub fn preview(&self, chosen: Move) -> Result<Vec<(TileId, usize)>, Refusal> {
        self.check(chosen)?;
        let Move::Place(id, cell) = chosen else { return Ok(Vec::new()) };
        with_state!(&self.state, state => {
            let mut display = *state.display();
            let before = display.completed(&state.deck);
            display.place(&state.deck[id], cell);
            let mut completed = display.completed(&state.deck);
            completed.retain(|task| before.binary_search(task).is_err());
            Ok(completed)
        })
    }

    /// Brings these unseen tiles to the top of the pile.
    pub fn deal(&mut self, top: &[TileId]) -> Result<(), SetupError> {
        with_state!(&mut self.state, state => state.pile.deal(state.num_drawn(), top))
    }

    /// Replaces the pile by the sorted unseen tiles, shuffled by `seed`.
    pub fn determinize(&mut self, seed: u64) {
        with_state!(&mut self.state, state => state.determinize(seed));
    }

    /// Counts the sequences of exactly `depth` legal moves. It asks `stop` often, and gives up
    /// with `None` when that returns true.
    pub fn perft(&self, depth: usize, mut stop: impl FnMut() -> bool) -> Option<u64> {
        with_state!(&self.state, state => state.perft(depth, &mut stop))
    }
}

fn check_setup(num_players: usize, discs: u8) -> Result<(), SetupError> {
    require((1..=MAX_PLAYERS).contains(&num_players), "a game has 1 to 4 players")?;
    require((1..=99).contains(&discs), "a player has 1 to 99 discs")?;
    require(num_players > 1 || discs == SOLO_DISCS, "a solo game has 21 discs")
}
