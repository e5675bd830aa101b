//! A position as given by the user, and the checks that it obeys the rules.

use std::sync::Arc;

use super::display::Display;
use super::error::require;
use super::mask::Mask;
use super::pile::Pile;
use super::setup::check_handicap;
use super::solo::Solo;
use super::state::State;
use super::track::{MAX_PLAYERS, Track};
use super::wheel::SLOTS;
use super::{Cell, Deck, LayoutError, SetupError, Table, TileId, Wheel};

/// What the players can see of a game in progress.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layout {
    /// Each player's tiles, in a legal order of placement.
    pub displays: Vec<Vec<(TileId, Cell)>>,
    /// The tile on each slot.
    pub wheel: [Option<TileId>; SLOTS],
    /// The moon's slot.
    pub moon: usize,
    /// All players, starting with the next to move. It may be empty if the times determine the
    /// order.
    pub turn_order: Vec<usize>,
    /// The score of phase 1 in a solo game, if that phase has ended.
    pub note: Option<u16>,
    /// How many fewer discs each player started with. It may be empty.
    pub handicap: Vec<u8>,
    /// The player who resigned, if one did.
    pub resigned: Option<usize>,
}

impl Layout {
    /// The state with this layout, and with the unseen tiles sorted.
    pub(crate) fn state<M: Mask>(
        &self,
        deck: Arc<Deck>,
        discs: u8,
    ) -> Result<State<M>, SetupError> {
        let (players, order) = (self.displays.len(), &self.turn_order);
        let is_listed = order.len() == players && (0..players).all(|p| order.contains(&p));
        require(order.is_empty() || is_listed, "the turn order must list every player once")?;
        require(self.wheel.get(self.moon) == Some(&None), "the moon must be on an empty slot")?;

        let placed = self.displays.iter().flatten().map(|&(id, _)| id);
        let seen: Vec<TileId> = placed.chain(self.wheel.into_iter().flatten()).collect();
        let mut pile = Pile::sorted(&deck);
        pile.deal(0, &seen)?;

        let mut state = State::new(deck, players, discs, pile);
        let State { deck, table, displays, .. } = &mut state;
        table.set_handicap(check_handicap(players, discs, &self.handicap)?);
        let mut costs = [0; MAX_PLAYERS];
        for (player, tiles) in self.displays.iter().enumerate() {
            displays[player] = Display::of(tiles.iter().map(|&(id, cell)| (deck[id], cell)))?;
            costs[player] = tiles.iter().map(|&(id, _)| u16::from(deck[id].cost)).sum();
            table.place_discs(player, displays[player].num_completed);
        }
        match &mut table.solo {
            Some(solo) => *solo = Solo { cost: costs[0], note: self.note },
            None => table.track = self.track(costs).map_err(SetupError::Layout)?,
        }
        table.wheel = Wheel::new(self.wheel, self.moon);
        table.pile_size = (deck.tiles().len() - seen.len()) as u8;
        table.is_over = table.wheel.num_tiles() == 0 || table.discs_left.contains(&0);
        self.check_note(table).and(check_end(table)).map_err(SetupError::Layout)?;
        if let Some(player) = self.resigned {
            require(player < players, "the player who resigned is not in the game")?;
            table.resign(player).or(Err(SetupError::Layout(LayoutError::CannotResign)))?;
        }
        Ok(state)
    }

    fn track(&self, times: [u16; MAX_PLAYERS]) -> Result<Track, LayoutError> {
        let mut order = self.turn_order.clone();
        if order.is_empty() {
            let is_shared = |time| times.iter().filter(|&&other| other == time).count() > 1;
            if let Some(time) = times.into_iter().find(|&time| time > 0 && is_shared(time)) {
                return Err(LayoutError::SharedTime(time));
            }
            order.extend(0..self.displays.len());
        } else if !order.is_sorted_by_key(|&player| times[player]) {
            return Err(LayoutError::AgainstTimes(times));
        }
        Ok(Track::new(&order, times))
    }

    fn check_note(&self, table: &Table) -> Result<(), LayoutError> {
        let Some(note) = self.note else { return Ok(()) };
        let highest = table.solo.ok_or(LayoutError::NoteWithoutSolo)?.highest_note();
        if (1..=highest).contains(&note) {
            Ok(())
        } else {
            Err(LayoutError::NoteOutOfRange(highest))
        }
    }
}

fn check_end(table: &Table) -> Result<(), LayoutError> {
    match table.discs_left.iter().filter(|&&left| left == 0).count() {
        2.. => Err(LayoutError::TwoWinners),
        _ if !table.is_over || table.note().is_some() => Ok(()),
        0 if table.pile_size > 0 => Err(LayoutError::WheelNotRefilled),
        _ if table.solo.is_some() => Err(LayoutError::NoteMissing),
        _ => Ok(()),
    }
}
