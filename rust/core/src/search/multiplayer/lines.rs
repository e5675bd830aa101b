//! The principal variation after each root move.

use std::cmp::Reverse;

use super::positions::Positions;
use super::root::RootMove;
use crate::rules::Move;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::search::eval::Evaluator;
use crate::search::eval::weights::Mode;
use crate::search::halving::tile_of;
use crate::search::limits::Meter;
use crate::search::parallel::Stop;
use crate::search::solver::multiplayer::greedy_move;
use crate::search::variations::place;

/// A line for each of the sorted moves. Lines for proven moves share the time left on the `meter`.
pub fn of<M: Mask>(
    state: &State<M>,
    roots: &mut [RootMove],
    positions: &mut Positions<M>,
    meter: Meter,
    stop: Stop,
) -> Option<Vec<Vec<Move>>> {
    let (mut lines, mut scratch) = (Vec::<Vec<Move>>::with_capacity(roots.len()), state.clone());
    for root in roots {
        let line = match root.proof {
            _ if stop() => return None,
            Some(proof) => proof.line(state, root.chosen, meter, stop)?,
            None if root.tree.has_grown() => root.tree.line(positions, true),
            None => {
                scratch.restore(state);
                let model = lines.iter().find(|line| tile_of(line[0]) == tile_of(root.chosen));
                let line = model.map(|model| follow(&mut scratch, root.chosen, model));
                line.unwrap_or_else(|| root.tree.line(positions, true))
            }
        };
        lines.push(line);
    }
    Some(lines)
}

/// A cheap line for a move that was not searched. Everyone takes the same tiles as in `model`, and
/// the policy picks the mover's cells. After the end of `model`, everyone plays greedily.
fn follow<M: Mask>(state: &mut State<M>, first: Move, model: &[Move]) -> Vec<Move> {
    let (mover, mut line) = (state.table.current_player(), Vec::with_capacity(model.len()));
    while !state.table.is_over && !state.table.awaits_draw {
        let next = if line.is_empty() { Some(&first) } else { model.get(line.len()) };
        let chosen = next.copied().unwrap_or_else(|| greedy_move(state));
        let Move::Place(id, mut cell) = chosen else {
            line.push(chosen);
            break;
        };
        let (tile, player) = (&state.deck[id], state.table.current_player());
        let display = &mut state.displays[player];
        if player == mover && !line.is_empty() {
            let left = state.table.discs_left(mover).into();
            let policy = Evaluator::built_in(Mode::Multiplayer);
            let placements = policy.rank_cells((&state.table, display), tile, left);
            let best = placements.iter().min_by_key(|at| Reverse((at.tasks >= left, at.output)));
            cell = best.expect("a free cell").cell;
        }
        place(display, tile, cell);
        state.table.take(tile, display.num_completed);
        line.push(Move::Place(id, cell));
    }
    line
}
