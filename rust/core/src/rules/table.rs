//! Everything in a game except the displays and the order of the pile.

use super::solo::Solo;
use super::track::{MAX_PLAYERS, Track};
use super::{Cell, Deck, Ending, Move, Refusal, Tile, TileId, Wheel};

/// The wheel, the times, the discs and the result. It is small, and copies as plain bytes.
///
/// Methods that take a player panic if there is no such seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub(crate) wheel: Wheel,
    pub(crate) track: Track,
    pub(crate) solo: Option<Solo>,
    pub(crate) discs_left: [u8; MAX_PLAYERS],
    pub(crate) discs: u8,
    pub(crate) handicap: [u8; MAX_PLAYERS],
    pub(crate) resigned: Option<u8>,
    pub(crate) num_players: u8,
    pub(crate) pile_size: u8,
    pub(crate) is_over: bool,
    /// Whether a move has triggered a refill whose tiles have not been drawn yet.
    pub(crate) awaits_draw: bool,
}

/// A move, and the parts of the table that it overwrote. It takes 12 bytes.
#[derive(Clone, Copy)]
pub(crate) struct Undo {
    /// The tile that was taken, or 0, which no tile has as its id.
    tile: TileId,
    /// No cell of a display with up to 128 tiles is further than 127 from the first.
    cell: [i8; 2],
    arrival: u16,
    filled: u16,
    moon: u8,
    discs_left: u8,
    pile_size: u8,
    has_note: bool,
}

impl Undo {
    /// The move, in a game with this table.
    #[inline(always)]
    pub fn chosen(&self, table: &Table) -> Move {
        let [x, y] = self.cell.map(i16::from);
        match self.tile {
            TileId(0) if table.solo.is_some() => Move::EndPhase,
            TileId(0) => Move::Refill,
            tile => Move::Place(tile, Cell { x, y }),
        }
    }
}

impl Table {
    /// The table before the first move, with the wheel filled from `pile`.
    #[inline(always)]
    pub(crate) fn new(num_players: usize, discs: u8, pile: &[TileId]) -> Self {
        let mut table = Self {
            wheel: Wheel::default(),
            track: Track::new(&[0, 1, 2, 3][..num_players], [0; MAX_PLAYERS]),
            solo: (num_players == 1).then(Solo::default),
            discs_left: [discs; MAX_PLAYERS],
            discs,
            handicap: [0; MAX_PLAYERS],
            resigned: None,
            num_players: num_players as u8,
            pile_size: pile.len() as u8,
            is_over: false,
            awaits_draw: true,
        };
        table.draw(pile);
        table
    }

    /// Takes discs from the players before the first move.
    #[inline(always)]
    pub(crate) fn set_handicap(&mut self, handicap: [u8; MAX_PLAYERS]) {
        self.handicap = handicap;
        self.discs_left = handicap.map(|fewer| self.discs - fewer);
    }

    /// Ends the game, with this player last.
    pub(crate) fn resign(&mut self, player: usize) -> Result<(), Refusal> {
        assert!(player < self.num_players());
        match self.solo {
            _ if self.is_over => return Err(Refusal::GameOver),
            Some(_) => return Err(Refusal::ResignInSolo),
            None => (self.resigned, self.is_over) = (Some(player as u8), true),
        }
        Ok(())
    }

    /// Takes a tile, without the draw that may follow. `completed` is the player's new total of
    /// completed tasks.
    #[inline(always)]
    pub(crate) fn take(&mut self, tile: &Tile, completed: usize) {
        self.take_from(self.wheel.slot_of(tile.id), tile, completed);
    }

    /// Like [`Table::take`], when the tile's slot is already known.
    #[inline(always)]
    pub(crate) fn take_from(&mut self, slot: usize, tile: &Tile, completed: usize) {
        let discs_left = self.place_discs(self.current_player(), completed);
        self.wheel.take(slot);
        match &mut self.solo {
            Some(solo) => solo.cost += u16::from(tile.cost),
            None => self.track.advance(tile.cost),
        }
        if discs_left == 0 || self.wheel.num_tiles() == 0 {
            self.awaits_draw = discs_left > 0 && self.note().is_none() && self.pile_size > 0;
            self.is_over = !self.awaits_draw;
            self.end_phase();
        }
    }

    /// Gives each of a player's `completed` tasks a disc. Returns the discs left.
    #[inline(always)]
    pub(crate) fn place_discs(&mut self, player: usize, completed: usize) -> u8 {
        self.discs_left[player] =
            usize::from(self.discs_of(player)).saturating_sub(completed) as u8;
        self.discs_left[player]
    }

    /// Plays [`Move::Refill`] or [`Move::EndPhase`], without the draw that follows.
    #[inline(always)]
    pub(crate) fn call_for_refill(&mut self) {
        self.end_phase();
        self.awaits_draw = self.pile_size > 0;
    }

    /// Records the score of phase 1, if this is a solo game that is still in that phase.
    #[inline(always)]
    fn end_phase(&mut self) {
        if let Some(solo @ Solo { note: None, .. }) = &mut self.solo {
            solo.end_phase(self.discs_left[0]);
        }
    }

    /// What [`Table::take_back`] will need after this move is played.
    #[inline(always)]
    pub(crate) fn undo_of(&self, chosen: Move) -> Undo {
        let (tile, cell) = match chosen {
            Move::Place(tile, Cell { x, y }) => (tile, [x as i8, y as i8]),
            Move::Refill | Move::EndPhase => Default::default(),
        };
        Undo {
            tile,
            cell,
            arrival: self.track.current_arrival(),
            filled: self.wheel.filled(),
            moon: self.wheel.moon() as u8,
            discs_left: self.discs_left[self.current_player()],
            pile_size: self.pile_size,
            has_note: self.note().is_some(),
        }
    }

    /// Undoes the last move, along with any resignation after it.
    #[inline(always)]
    pub(crate) fn take_back(&mut self, undo: &Undo, deck: &Deck) {
        let taken = (undo.tile != TileId(0)).then_some(undo.tile);
        self.wheel.take_back(undo.filled, undo.moon, taken);
        if let Some(solo) = &mut self.solo {
            solo.cost -= taken.map_or(0, |id| deck[id].cost.into());
            solo.note = solo.note.filter(|_| undo.has_note);
        } else if let Some(id) = taken {
            self.track.retreat(undo.arrival, deck[id].cost);
        }
        self.discs_left[self.current_player()] = undo.discs_left;
        (self.pile_size, self.is_over, self.resigned) = (undo.pile_size, false, None);
    }

    /// The number of tiles that the pending draw will take, or 0 if none is pending.
    pub(crate) fn num_draws(&self) -> usize {
        if self.awaits_draw { self.wheel.num_gaps().min(self.pile_size()) } else { 0 }
    }

    /// Makes the pending draw, if there is one, from the unseen end of `pile`.
    #[inline(always)]
    pub(crate) fn draw(&mut self, pile: &[TileId]) {
        if self.awaits_draw {
            self.pile_size -= self.wheel.refill(&pile[pile.len() - self.pile_size()..]) as u8;
            self.awaits_draw = false;
        }
    }

    #[inline(always)]
    pub(crate) fn check_refill(&self) -> Result<(), Refusal> {
        match self.solo {
            Some(_) => Err(Refusal::RefillInSolo),
            None if self.wheel.num_tiles() > 2 => Err(Refusal::WheelTooFull),
            None if self.pile_size == 0 => Err(Refusal::PileEmpty),
            None => Ok(()),
        }
    }

    #[inline(always)]
    pub(crate) fn check_end_phase(&self) -> Result<(), Refusal> {
        match self.solo {
            None => Err(Refusal::NotSolo),
            Some(solo) if solo.may_end_phase(self.discs_left[0]) => Ok(()),
            Some(Solo { note: Some(_), .. }) => Err(Refusal::PhaseOver),
            Some(_) => Err(Refusal::TooFewDiscs),
        }
    }

    /// [`Move::Refill`] or [`Move::EndPhase`], if one of them is legal.
    #[inline(always)]
    pub fn other_move(&self) -> Option<Move> {
        match self.solo {
            _ if self.is_over => None,
            Some(_) => self.check_end_phase().is_ok().then_some(Move::EndPhase),
            None => self.check_refill().is_ok().then_some(Move::Refill),
        }
    }

    /// The number of players.
    #[inline(always)]
    pub fn num_players(&self) -> usize {
        self.num_players.into()
    }

    /// The player who moves next, or who would if the game were not over.
    #[inline(always)]
    pub fn current_player(&self) -> usize {
        self.track.current_player()
    }

    /// The players in turn order, starting with the next to move.
    pub fn turn_order(&self) -> Vec<usize> {
        let mut players: Vec<usize> = (0..self.num_players()).collect();
        players.sort_by_key(|&player| self.track.players_ahead(player));
        players
    }

    /// A player's time. It stays 0 in solo.
    #[inline(always)]
    pub fn time(&self, player: usize) -> u16 {
        assert!(player < self.num_players());
        self.track.time(player)
    }

    /// The discs that each player started with, before subtracting their [`Table::handicap`].
    #[inline(always)]
    pub fn discs(&self) -> u8 {
        self.discs
    }

    /// How many fewer discs each player started with.
    pub fn handicap(&self) -> &[u8] {
        &self.handicap[..self.num_players()]
    }

    /// The discs that a player started with, which is the number of tasks they need to win.
    #[inline(always)]
    pub(crate) fn discs_of(&self, player: usize) -> u8 {
        self.discs - self.handicap[player]
    }

    /// The player who resigned, if one did.
    pub fn resigned(&self) -> Option<usize> {
        self.resigned.map(usize::from)
    }

    /// The discs that a player has yet to place.
    #[inline(always)]
    pub fn discs_left(&self, player: usize) -> u8 {
        self.discs_left[..self.num_players()][player]
    }

    /// The wheel.
    #[inline(always)]
    pub fn wheel(&self) -> &Wheel {
        &self.wheel
    }

    /// The number of tiles in the pile.
    #[inline(always)]
    pub fn pile_size(&self) -> usize {
        self.pile_size.into()
    }

    /// Whether the game has ended.
    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    #[inline(always)]
    fn standing(&self, player: usize) -> (u8, usize) {
        let has_resigned = self.resigned == Some(player as u8);
        (
            if has_resigned { u8::MAX } else { self.discs_left[player] },
            self.track.players_ahead(player),
        )
    }

    /// The players in order of their current standing, best first.
    pub fn ranking(&self) -> Vec<usize> {
        (0..self.num_players()).map(|place| self.ranked(place)).collect()
    }

    /// The player at index `place` of the [`Table::ranking`].
    pub fn ranked(&self, place: usize) -> usize {
        let players = &mut [0, 1, 2, 3][..self.num_players()];
        players.sort_unstable_by_key(|&player| self.standing(player));
        players[place]
    }

    /// The winner of a finished multiplayer game.
    #[inline(always)]
    pub fn winner(&self) -> Option<usize> {
        if !self.is_over || self.solo.is_some() {
            return None;
        }
        (0..self.num_players()).min_by_key(|&player| self.standing(player))
    }

    /// What decided a finished game.
    pub fn ending(&self) -> Option<Ending> {
        match self.resigned {
            Some(_) => Some(Ending::Resigned),
            None => self.is_over.then(|| Ending::of(&self.discs_left[..self.num_players()])),
        }
    }

    /// The phase of a solo game, 1 or 2.
    #[inline(always)]
    pub fn phase(&self) -> Option<u8> {
        self.solo.map(|solo| 1 + u8::from(solo.note.is_some()))
    }

    /// The score of phase 1 in a solo game, once that phase has ended.
    #[inline(always)]
    pub fn note(&self) -> Option<u16> {
        self.solo?.note
    }

    /// The score of a finished solo game.
    #[inline(always)]
    pub fn score(&self) -> Option<u16> {
        self.solo.filter(|_| self.is_over)?.score(self.discs_left[0])
    }
}
