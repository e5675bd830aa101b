//! The search for two to four players. Each move grows a tree for as long as it survives successive
//! halving. Near the end of the game, the solver first looks for a quick win, and afterwards
//! verifies the best move and proves what it can.

mod beam;
mod lines;
mod plans;
pub mod positions;
mod proving;
mod root;
pub mod tree;

use super::eval::Evaluator;
use super::eval::weights::Mode;
use super::halving;
use super::parallel::Stop;
use super::params::DEFAULT_ITERATIONS;
use super::params::multiplayer::*;
use super::solver::multiplayer::Memo;
use super::{Rating, Request};
use crate::rules::mask::Mask;
use crate::rules::state::State;
use positions::{Positions, Settings};
use proving::{Goal, check_best, prove};
use root::RootMove;

pub fn rate<M: Mask>(state: &State<M>, request: Request, stop: Stop) -> Option<Vec<Rating>> {
    let overtime = request.meter.overtime(OVERTIME_PERCENT, MIN_OVERTIME);
    let (mut roots, mut positions) = search(state, &request, stop)?;
    // In a lost game the search plays for discs. A move must not outrank one that places more discs
    // just because the budget ran out before it was also proven lost.
    if roots.iter().any(|root| root.value == 0.0) {
        let share = overtime.at_most(LOSS_ITERATIONS);
        prove((state, &mut Memo::new()), &mut roots, Goal::Loss, share, stop)?;
    }
    let lines = match request.wants_lines {
        true => lines::of(state, &mut roots, &mut positions, overtime, stop)?,
        false => vec![Vec::new(); roots.len()],
    };
    let rating = |(root, line): (&RootMove, _)| {
        let (value, proven) = (root.value, root.proof.is_some());
        Rating { chosen: root.chosen, value, proven, line, chances: root.chances() }
    };
    Some(roots.iter().zip(lines).map(rating).collect())
}

/// Returns the moves, best first, and the positions that their trees were grown with.
fn search<'a, M: Mask>(
    state: &'a State<M>,
    &Request { moves, mut meter, workers, seed, .. }: &Request,
    stop: Stop,
) -> Option<(Vec<RootMove>, Positions<'a, M>)> {
    let (table, Effort { field, widths, step }) = (&state.table, effort(meter.iterations_left()));
    let workers = workers.min(field);
    let settings = Settings { widths, max_bytes: MAX_CACHE_BYTES / workers, seed };
    let new_context = || Positions::new(state, Evaluator::built_in(Mode::Multiplayer), settings);
    let mut contexts = vec![new_context()];
    let mut roots =
        Vec::from_iter(moves.iter().map(|&m| RootMove::new(table, m, &mut contexts[0])));

    let (mut memo, whole, share) = (Memo::new(), meter, meter.percent(SOLVER_PERCENT_BEFORE));
    meter.spend(prove((state, &mut memo), &mut roots, Goal::Win, share, stop)?);
    if roots[0].is_won() {
        meter = meter.at_most(DEFAULT_ITERATIONS);
    }

    let mut open = Vec::from_iter(roots.extract_if(.., |root| root.proof.is_none()));
    let mut players = 0..table.num_players();
    let is_near_end = players.any(|p| open.iter().any(|root| root.next_claim(table, p).is_some()));
    let mut share = meter.percent(if is_near_end { 100 - SOLVER_PERCENT_AFTER } else { 100 });
    contexts.resize_with(workers.min(open.len()).max(1), new_context);
    let values = halving::run(&mut open, (field, step), &mut contexts, &mut share, stop)?;
    meter.spend(share.spent());
    open.iter_mut().zip(values).for_each(|(root, value)| root.value = value.max(root.floor()));
    roots.append(&mut open);
    root::sort(&mut roots);
    if is_near_end && roots[0].is_one_sided() && whole.can_afford(MIN_CHECK_ITERATIONS) {
        let (favorite, share) = (roots[0].chosen, meter.percent(SOLVER_PERCENT_BEFORE_CHECK));
        let is_sure = roots[0].value > UNDECIDED.end;
        meter.spend(prove((state, &mut memo), &mut roots, Goal::Everything, share, stop)?);
        let is_refuted = |root: &RootMove| root.chosen == favorite && root.value == 0.0;
        let refuted = (is_sure && roots.iter().any(is_refuted)).then_some(favorite);
        check_best(state, &mut roots, (refuted, settings), whole.percent(CHECK_PERCENT), stop)?;
    }
    prove((state, &mut memo), &mut roots, Goal::Everything, meter.share(1, 1), stop)?;
    Some((roots, contexts.swap_remove(0)))
}
