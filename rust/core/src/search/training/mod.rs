//! What `rust/fit` needs to train the weights. None of it is a stable API.

mod multiplayer;
mod solo;

pub use super::eval::network::{LEAK_SHIFT, MAX_SUM, Shape, WEIGHT_SCALE};
pub use super::eval::weights::{Mode, POLICY_UNITS, VALUE_UNITS, hash};
pub use super::eval::{Evaluator, POINTS_PER_OUTPUT, WinProbabilities, softmax};
pub use multiplayer::MultiplayerPosition;
pub use solo::SoloPosition;

use super::eval::features::placement;
use crate::rules::mask::Narrow;
use crate::rules::state::State;
use crate::rules::width::FullState;
use crate::rules::{Cell, Game, TileId};

/// Runs `work` with the CPU's vector instructions. The closure must be `#[inline(always)]`.
#[inline(always)]
pub fn accelerated<R>(work: impl FnOnce() -> R) -> R {
    crate::support::cpu::accelerated(work)
}

fn state_of(game: Game) -> State<Narrow> {
    match game.full_state() {
        FullState::Narrow(state) => state,
        FullState::Wide(_) => panic!("training needs a deck whose displays stay small"),
    }
}

fn policy_features(state: &State<Narrow>, tile: TileId, cell: Cell) -> Vec<u16> {
    let discs_left = state.table.discs_left(state.table.current_player()).into();
    placement::list((&state.table, state.display()), (&state.deck[tile], cell), discs_left)
}
