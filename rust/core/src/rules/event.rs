//! What a move did. Events are computed on demand, so they do not slow down play.

use super::mask::Mask;
use super::state::State;
use super::{Move, Table, TileId};

/// A move and its consequences.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Event {
    /// Who moved.
    pub player: usize,
    /// The move.
    pub chosen: Move,
    /// The tasks that it completed, as sorted pairs of tile and task index.
    pub completed: Vec<(TileId, usize)>,
    /// The discs placed on those tasks, which is never more than the player had left.
    pub discs_placed: u8,
    /// The tiles that were added to the wheel, in the order drawn.
    pub drawn: Vec<TileId>,
}

impl Event {
    /// The event of the move that led from the table `before` to `state`.
    pub(crate) fn of<M: Mask>(before: &Table, chosen: Move, state: &State<M>) -> Self {
        let (player, pile) = (before.current_player(), state.pile.tiles());
        let completed = match chosen {
            Move::Place(id, cell) => {
                let mut display = state.displays[player];
                display.remove_last(&state.deck);
                display.preview(&state.deck[id], cell)
            }
            Move::Refill | Move::EndPhase => Vec::new(),
        };
        Self {
            player,
            chosen,
            completed,
            discs_placed: before.discs_left[player] - state.table.discs_left[player],
            drawn: pile[pile.len() - before.pile_size()..state.num_drawn()].to_vec(),
        }
    }
}
