//! The solo search. A beam search runs through the known tiles, followed by rollouts of the best
//! ways to end phase 1, or by the solver near the end of the game.

pub mod beam;
mod line;
mod refills;

use super::eval::weights::Mode;
use super::eval::{Evaluator, POINT, Points};
use super::halving;
use super::limits::{Budget, Meter};
use super::parallel::{self, Stop};
use super::params::solo::*;
use super::solver::solo::{Solution, solve};
use super::solver::{Halt, Work};
use super::{Rating, Request};
use crate::rules::mask::Mask;
use crate::rules::state::State;
use beam::Beam;
use line::Line;
use refills::{PhaseEnd, Refills};

pub fn rate<M: Mask>(state: &State<M>, request: Request, stop: Stop) -> Option<Vec<Rating>> {
    let Request { moves, wants_lines, mut meter, workers, seed } = request;
    let evaluator = Evaluator::built_in(Mode::Solo);
    let mut beam = Beam::new(evaluator, &state.deck, state.display());
    beam.workers = workers;
    let root = beam.root(state.table);
    let mut openings = Vec::from_iter(moves.iter().map(|&chosen| beam.opening(&root, chosen)));
    openings.sort_by_key(|line| line.score);

    let is_refill_ahead = state.table.note().is_none() && state.table.pile_size > 0;
    let has_rollouts = is_refill_ahead && meter.iterations_left() >= MIN_ITERATIONS_FOR_ROLLOUTS;
    let is_narrow = meter.iterations_left() / (moves.len() as u64) < ITERATIONS_TO_TRUST_A_BEAM;
    let mut share = meter.percent(if has_rollouts { BEAM_PERCENT } else { 100 - SOLVER_PERCENT });
    let leaves = plan(&mut beam, &openings, &mut share, stop)?;
    meter.spend(share.spent());

    let mut valued = Vec::from_iter(leaves.iter().map(|&line| (line, line.value())));
    if has_rollouts {
        let refills = Refills::new(state, evaluator, seed, meter.iterations_left());
        compare_phase_ends(&beam, &mut valued, &refills, meter, stop)?;
    }

    let mut rated = Vec::new();
    for opening in &openings {
        // Assume that a move trails the best line by as much as it trails the evaluator's favorite.
        let estimate = valued[0].1 - (openings[0].value() - opening.value()) - UNSEARCHED_PENALTY;
        let (mut line, value) = match valued.iter().find(|(line, _)| line.first == opening.first) {
            _ if opening.table.is_over => (*opening, opening.value()),
            Some(&(line, value)) if is_narrow => (line, value.max(estimate - MAX_SHORTFALL)),
            Some(&searched) => searched,
            None => (*opening, estimate),
        };
        let incumbent = (line.table.is_over && !has_rollouts).then_some(line.score);
        if wants_lines && !line.has_ended() {
            line = beam.search(vec![line], &mut Meter::start(Budget::Iterations(1)), stop)?[0];
        }
        let (line, proven) = (beam.moves(&line), opening.table.is_over);
        rated.push((
            Rating { chosen: line[0], value, proven, line, chances: Vec::new() },
            incumbent,
        ));
    }
    rated.sort_by(|a, b| b.0.value.total_cmp(&a.0.value));
    prove(state, &mut rated, meter.share(1, 1), stop)?;

    let mut ratings = Vec::from_iter(rated.into_iter().map(|(rating, _)| rating));
    ratings.sort_by(|a, b| b.value.total_cmp(&a.value).then(b.proven.cmp(&a.proven)));
    Some(ratings)
}

/// Extends the sorted openings to the refill or the end of the game, and returns the lines best
/// first.
fn plan<M: Mask>(
    beam: &mut Beam<M>,
    openings: &[Line],
    meter: &mut Meter,
    stop: Stop,
) -> Option<Vec<Line>> {
    // A beam quickly converges on one first move, so each promising opening also gets a narrow beam
    // of its own.
    let count = (meter.iterations_left() / ITERATIONS_PER_OPENING).min(openings.len() as u64);
    let (each, mut leaves) =
        (meter.percent(OPENINGS_PERCENT).iterations_left() / count.max(1), Vec::new());
    for &opening in &openings[..count as usize] {
        let mut share = meter.at_most(each);
        leaves.push(beam.search(vec![opening], &mut share, stop)?[0]);
        meter.spend(share.spent());
    }
    leaves.extend(beam.search(openings.to_vec(), meter, stop)?);
    leaves.sort_by_key(|line| line.score);
    leaves.dedup_by_key(|line| (line.score, line.first));
    Some(leaves)
}

/// Re-evaluates the best of the sorted lines with sampled refills, and sorts all lines again.
fn compare_phase_ends<M: Mask>(
    beam: &Beam<M>,
    lines: &mut [(Line, f64)],
    refills: &Refills<M>,
    mut meter: Meter,
    stop: Stop,
) -> Option<()> {
    let (count, field) = phase_ends(meter.iterations_left());
    let best_before = lines[0].1;
    let (tried, others) = lines.split_at_mut(count.min(lines.len()));
    let mut ends = parallel::gather(tried, beam.workers, stop, |_, (line, _), out| {
        out.push(PhaseEnd::new(*line, beam.display(line), refills));
    })?;
    meter.spend(ends.len() as u64 * EVALUATED_REFILLS as u64 / EVALUATIONS_PER_ITERATION);
    let mut contexts = vec![refills; beam.workers.min(field)];
    let values =
        halving::run(&mut ends, (field, refills.iterations), &mut contexts, &mut meter, stop)?;

    let best = values.iter().copied().fold(f64::MIN, f64::max);
    tried.iter_mut().zip(values).for_each(|((_, value), new)| *value = new);
    others.iter_mut().for_each(|(_, value)| *value += best - best_before - UNSEARCHED_PENALTY);
    lines.sort_by(|a, b| b.1.total_cmp(&a.1));
    Some(())
}

/// Runs the solver on the ratings whose lines end the game, starting from each line's score,
/// wherever the budget might be enough for a proof.
fn prove<M: Mask>(
    state: &State<M>,
    rated: &mut [(Rating, Option<Points>)],
    meter: Meter,
    stop: Stop,
) -> Option<()> {
    let (budget, mut work) = (meter.iterations_left(), Work::new(meter, stop));
    for (rating, incumbent) in rated {
        let is_in_reach = iterations_to_solve(rating.line.len()) <= budget;
        let Some(score) = incumbent.filter(|_| is_in_reach) else { continue };
        let mut best = Solution { score, line: std::mem::take(&mut rating.line) };
        let outcome = solve(state, &mut best, &mut work);
        let value = -f64::from(best.score) / f64::from(POINT);
        (rating.value, rating.line) = (rating.value.max(value), best.line);
        match outcome {
            Ok(true) => (rating.value, rating.proven) = (value, true),
            Ok(false) => {}
            Err(Halt::OutOfBudget) => break,
            Err(Halt::Stopped) => return None,
        }
    }
    Some(())
}
