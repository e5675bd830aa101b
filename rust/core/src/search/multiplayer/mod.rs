//! The search for two to four players. Each move grows a tree, for as long as it survives
//! successive halving. Near the end of the game, the solver looks for a win before that, and proves
//! what it can after it.

mod beam;
mod lines;
mod plans;
pub mod positions;
mod root;
pub mod tree;

use super::eval::Evaluator;
use super::eval::weights::Mode;
use super::halving;
use super::limits::Meter;
use super::parallel::Stop;
use super::params::DEFAULT_ITERATIONS;
use super::params::multiplayer::*;
use super::solver::multiplayer::{Memo, Proof, Solver};
use super::solver::{Halt, Work};
use super::{Rating, Request};
use crate::rules::mask::Mask;
use crate::rules::state::State;
use positions::{Positions, Settings};
use root::RootMove;

pub fn rate<M: Mask>(state: &State<M>, request: Request, stop: Stop) -> Option<Vec<Rating>> {
    let Request { moves, wants_lines, mut meter, workers, seed } = request;
    let (table, Effort { field, widths, step }) = (&state.table, effort(meter.iterations_left()));
    let (workers, overtime) = (workers.min(field), meter.overtime(LINES_PERCENT, MIN_LINES_TIME));
    let settings = Settings { widths, max_bytes: MAX_CACHE_BYTES / workers, seed };
    let new_tools = || Positions::new(state, Evaluator::built_in(Mode::Multiplayer), settings);
    let mut tools = vec![new_tools()];
    let mut roots = Vec::from_iter(moves.iter().map(|&m| RootMove::new(table, m, &mut tools[0])));

    let (mut memo, share) = (Memo::new(), meter.percent(SOLVER_PERCENT_BEFORE));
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
    open.iter_mut().zip(values).for_each(|(root, value)| root.value = value);
    roots.append(&mut open);
    prove((state, &mut memo), &mut roots, Aim::Everything, meter.share(1, 1), stop)?;

    let lines = match wants_lines {
        true => lines::of(state, &mut roots, &mut tools[0], overtime, stop)?,
        false => vec![Vec::new(); roots.len()],
    };
    let rating = |(root, line): (&RootMove, _)| {
        let (value, proven) = (root.value, root.proof.is_some());
        Rating { chosen: root.chosen, value, proven, line, chances: root.chances() }
    };
    Some(roots.iter().zip(lines).map(rating).collect())
}

#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// One move that wins soon.
    Win,
    /// A proof for every move.
    Everything,
}

/// Has the solver try the most urgent claim, again and again. Leaves the moves sorted, and returns
/// the iterations spent.
fn prove<M: Mask>(
    (state, memo): (&State<M>, &mut Memo),
    roots: &mut [RootMove],
    aim: Aim,
    meter: Meter,
    stop: Stop,
) -> Option<u64> {
    root::sort(roots);
    let mut solver =
        Solver::new(state, memo, Work::new(meter.at_most(MAX_SOLVER_ITERATIONS), stop));
    while let Some((rank, claim)) = most_urgent(state, roots, aim) {
        match solver.holds_after(roots[rank].chosen, claim) {
            Ok(true) => {
                roots[rank].accept(claim);
                root::sort(roots);
            }
            Ok(false) => roots[rank].untried[claim.winner] = claim.depth + 1,
            Err(Halt::OutOfBudget) => break,
            Err(Halt::Stopped) => return None,
        }
    }
    Some(solver.spent())
}

fn most_urgent<M: Mask>(state: &State<M>, roots: &[RootMove], aim: Aim) -> Option<(usize, Proof)> {
    let (table, mover) = (&state.table, state.table.current_player());
    let ranked = roots.iter().enumerate();
    let claims = (0..table.num_players()).flat_map(|winner| {
        ranked.clone().filter_map(move |(rank, root)| Some((rank, root.next_claim(table, winner)?)))
    });
    let is_wanted = |&(rank, claim): &(usize, Proof)| match aim {
        Aim::Win => !roots[0].is_won() && claim.winner == mover && is_quick(rank, claim.depth),
        Aim::Everything => true,
    };
    claims.filter(is_wanted).min_by_key(|&(rank, claim)| {
        let value = roots[rank].value;
        let chance = if claim.winner == mover { value } else { 1.0 - value };
        let matters = rank == 0 || claim.winner == mover && !roots[0].is_won();
        proof_cost(rank, chance, claim.depth, matters)
    })
}
