//! The search for two to four players. Each move grows a tree, for as long as it survives
//! successive halving. Near the end of the game, the solver looks for a win before that, and after
//! it checks the best move and proves what it can.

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
use proving::{Aim, check_best, prove};
use root::RootMove;

pub fn rate<M: Mask>(state: &State<M>, request: Request, stop: Stop) -> Option<Vec<Rating>> {
    let overtime = request.meter.overtime(OVERTIME_PERCENT, MIN_OVERTIME);
    let (mut roots, mut positions) = search(state, &request, stop)?;
    // A lost game is played for discs. So a move must not rank above one that places more only
    // because the budget ended before it too was proven lost.
    if roots.iter().any(|root| root.value == 0.0) {
        let share = overtime.at_most(LOSS_ITERATIONS);
        prove((state, &mut Memo::new()), &mut roots, Aim::Loss, share, stop)?;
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

/// The moves, best first, and what their trees were grown with.
fn search<'a, M: Mask>(
    state: &'a State<M>,
    &Request { moves, mut meter, workers, seed, .. }: &Request,
    stop: Stop,
) -> Option<(Vec<RootMove>, Positions<'a, M>)> {
    let (table, Effort { field, widths, step }) = (&state.table, effort(meter.iterations_left()));
    let workers = workers.min(field);
    let settings = Settings { widths, max_bytes: MAX_CACHE_BYTES / workers, seed };
    let new_tools = || Positions::new(state, Evaluator::built_in(Mode::Multiplayer), settings);
    let mut tools = vec![new_tools()];
    let mut roots = Vec::from_iter(moves.iter().map(|&m| RootMove::new(table, m, &mut tools[0])));

    let (mut memo, whole, share) = (Memo::new(), meter, meter.percent(SOLVER_PERCENT_BEFORE));
    meter.spend(prove((state, &mut memo), &mut roots, Aim::Win, share, stop)?);
    if roots[0].is_won() {
        meter = meter.at_most(DEFAULT_ITERATIONS);
    }

    let mut open = Vec::from_iter(roots.extract_if(.., |root| root.proof.is_none()));
    let mut players = 0..table.num_players();
    let is_near_end = players.any(|p| open.iter().any(|root| root.next_claim(table, p).is_some()));
    let mut share = meter.percent(if is_near_end { 100 - SOLVER_PERCENT_AFTER } else { 100 });
    tools.resize_with(workers.min(open.len()).max(1), new_tools);
    let values = halving::run(&mut open, (field, step), &mut tools, &mut share, stop)?;
    meter.spend(share.spent());
    open.iter_mut().zip(values).for_each(|(root, value)| root.value = value.max(root.floor()));
    roots.append(&mut open);
    root::sort(&mut roots);
    if is_near_end && roots[0].is_one_sided() && whole.affords(MIN_CHECK_ITERATIONS) {
        let (favorite, share) = (roots[0].chosen, meter.percent(SOLVER_PERCENT_BEFORE_CHECK));
        let is_sure = roots[0].value > OPEN_CHANCES.end;
        meter.spend(prove((state, &mut memo), &mut roots, Aim::Everything, share, stop)?);
        let is_refuted = |root: &RootMove| root.chosen == favorite && root.value == 0.0;
        let refuted = (is_sure && roots.iter().any(is_refuted)).then_some(favorite);
        check_best(state, &mut roots, (refuted, settings), whole.percent(CHECK_PERCENT), stop)?;
    }
    prove((state, &mut memo), &mut roots, Aim::Everything, meter.share(1, 1), stop)?;
    Some((roots, tools.swap_remove(0)))
}
