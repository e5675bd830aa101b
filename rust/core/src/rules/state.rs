//! A game without its history. Playouts and searches work on copies of this.

use std::collections::TryReserveError;
use std::sync::Arc;

use super::display::Display;
use super::mask::Mask;
use super::pile::Pile;
use super::{Cell, Deck, Move, Refusal, Table, Tile};

pub(crate) struct State<M: Mask> {
    pub deck: Arc<Deck>,
    pub pile: Pile,
    pub table: Table,
    pub displays: Vec<Display<M>>,
}

impl<M: Mask> Clone for State<M> {
    /// A derived `Clone` would copy each display twice, through the stack.
    fn clone(&self) -> Self {
        let mut displays = Vec::with_capacity(self.displays.len());
        displays.extend(self.displays.iter().copied());
        Self { deck: self.deck.clone(), displays, ..*self }
    }
}

impl<M: Mask> State<M> {
    pub fn new(deck: Arc<Deck>, num_players: usize, discs: u8, pile: Pile) -> Self {
        let table = Table::new(num_players, discs, pile.tiles());
        Self { deck, pile, table, displays: vec![Display::new(); num_players] }
    }

    /// Like `clone`, but returns an error if memory runs out.
    pub fn try_clone(&self) -> Result<Self, TryReserveError> {
        let mut displays = Vec::new();
        displays.try_reserve_exact(self.displays.len())?;
        displays.extend_from_slice(&self.displays);
        Ok(Self { deck: self.deck.clone(), displays, ..*self })
    }

    /// Copies another state of the same game into this one, without allocating.
    #[inline(always)]
    pub fn restore(&mut self, other: &Self) {
        (self.pile, self.table) = (other.pile, other.table);
        assert_eq!(self.displays.len(), other.displays.len());
        for (own, display) in self.displays.iter_mut().zip(&other.displays) {
            own.restore(display);
        }
    }

    /// Starts over, with the whole deck shuffled by `seed`.
    #[inline(always)]
    pub fn restart(&mut self, seed: u64) {
        self.pile = Pile::sorted(&self.deck);
        self.pile.shuffle(0, seed);
        let Table { discs, handicap, .. } = self.table;
        self.table = Table::new(self.table.num_players(), discs, self.pile.tiles());
        self.table.set_handicap(handicap);
        for display in &mut self.displays {
            display.clear();
        }
    }

    /// The number of tiles that have left the pile.
    #[inline(always)]
    pub fn num_drawn(&self) -> usize {
        self.pile.tiles().len() - self.table.pile_size()
    }

    /// Reshuffles the unseen tiles with `seed`. The result does not depend on their previous order.
    #[inline(always)]
    pub fn determinize(&mut self, seed: u64) {
        self.pile.sort(self.num_drawn());
        self.pile.shuffle(self.num_drawn(), seed);
    }

    /// The display of the player to move.
    #[inline(always)]
    pub fn display(&self) -> &Display<M> {
        &self.displays[self.table.current_player()]
    }

    #[inline(always)]
    pub fn num_moves(&self) -> usize {
        if self.table.is_over {
            return 0;
        }
        let places = self.table.wheel.offer_size() * self.display().grid.num_free();
        places + usize::from(self.table.other_move().is_some())
    }

    #[inline(always)]
    pub fn legal_moves(&self) -> Vec<Move> {
        let (wheel, grid) = (&self.table.wheel, &self.display().grid);
        let mut moves = vec![self.table.other_move().unwrap_or(Move::Refill); self.num_moves()];
        if !self.table.is_over {
            for (index, cell) in grid.free_cells().enumerate() {
                for (offered, id) in wheel.offer().enumerate() {
                    moves[offered * grid.num_free() + index] = Move::Place(id, cell);
                }
            }
        }
        moves
    }

    /// The tiles on offer. If there are fewer than three, the last one is repeated.
    #[inline(always)]
    pub fn offer(&self) -> [&Tile; 3] {
        let (wheel, last) = (&self.table.wheel, self.table.wheel.offer_size() - 1);
        let tile = |index: usize| &self.deck[wheel.offered(index.min(last))];
        [tile(0), tile(1), tile(2)]
    }

    /// Legal move number `index`, which is below `num_moves()`.
    #[inline(always)]
    pub fn nth_move(&self, index: usize) -> Move {
        match self.nth_placement(index) {
            Some((slot, cell)) => Move::Place(self.table.wheel.tile_on(slot), cell),
            None if self.table.solo.is_some() => Move::EndPhase,
            None => Move::Refill,
        }
    }

    /// The slot and the cell of a legal move, if it is a placement.
    #[inline(always)]
    fn nth_placement(&self, index: usize) -> Option<(usize, Cell)> {
        let (wheel, grid) = (&self.table.wheel, &self.display().grid);
        let cells = grid.num_free();
        if index >= wheel.offer_size() * cells {
            return None;
        }
        let offered = usize::from(index >= cells) + usize::from(index >= 2 * cells);
        Some((wheel.offered_slot(offered), grid.free_cell(index - offered * cells)))
    }

    /// Plays legal move number `index` and any draw that follows, without searching for the tile's
    /// slot.
    #[inline(always)]
    pub fn play_nth(&mut self, index: usize) {
        match self.nth_placement(index) {
            Some((slot, cell)) => self.place(slot, cell),
            None => self.table.call_for_refill(),
        }
        self.table.draw(self.pile.tiles());
    }

    #[inline(always)]
    pub fn check(&self, chosen: Move) -> Result<(), Refusal> {
        match chosen {
            _ if self.table.is_over => Err(Refusal::GameOver),
            Move::Place(id, _) if !self.table.wheel.offer().any(|other| other == id) => {
                Err(Refusal::NotOnOffer)
            }
            Move::Place(_, cell) if !self.display().grid.is_free(cell) => Err(Refusal::CellNotFree),
            Move::Place(..) => Ok(()),
            Move::Refill => self.table.check_refill(),
            Move::EndPhase => self.table.check_end_phase(),
        }
    }

    /// Plays a move that is known to be legal, and any draw that follows.
    #[inline(always)]
    pub fn play_unchecked(&mut self, chosen: Move) {
        self.make_move(chosen);
        self.table.draw(self.pile.tiles());
    }

    /// Plays a legal move without the draw that may follow. See [`Table::draw`].
    #[inline(always)]
    pub fn make_move(&mut self, chosen: Move) {
        debug_assert_eq!(self.check(chosen), Ok(()));
        match chosen {
            Move::Place(id, cell) => self.place(self.table.wheel.slot_of(id), cell),
            Move::Refill | Move::EndPhase => self.table.call_for_refill(),
        }
    }

    #[inline(always)]
    fn place(&mut self, slot: usize, cell: Cell) {
        let tile = &self.deck[self.table.wheel.tile_on(slot)];
        let display = &mut self.displays[self.table.current_player()];
        display.place(tile, cell);
        self.table.take_from(slot, tile, display.num_completed);
    }

    /// How many tiles a legal move would draw.
    pub fn num_draws(&self, chosen: Move) -> usize {
        let mut state = self.clone();
        state.make_move(chosen);
        state.table.num_draws()
    }

    /// Writes who took each tile, by ascending id, or -1.
    pub fn owners(&self, out: &mut [i8]) {
        out.fill(-1);
        for (player, display) in self.displays.iter().enumerate() {
            display.placed().for_each(|placed| out[self.deck.rank(placed.id)] = player as i8);
        }
    }

    /// Counts the sequences of `depth` legal moves, or returns `None` if `stop` returns true.
    pub fn perft(&self, depth: usize, stop: &mut impl FnMut() -> bool) -> Option<u64> {
        match depth {
            0 => return Some(1),
            1 => return Some(self.num_moves() as u64),
            _ if stop() => return None,
            _ => {}
        }
        let (mut next, mut count) = (self.clone(), 0);
        for index in 0..self.num_moves() {
            next.restore(self);
            next.play_nth(index);
            count += next.perft(depth - 1, stop)?;
        }
        Some(count)
    }
}
