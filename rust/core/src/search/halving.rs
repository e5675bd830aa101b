//! Divides a budget among candidate moves by successive halving.
//!
//! In each round, all candidates get an equal share of the budget, and then the worse half is
//! eliminated. Candidates are independent, so the result does not depend on how they are
//! distributed among the workers.

use super::limits::Meter;
use super::parallel::{self, Stop};
use crate::rules::{Move, TileId};

/// A way to play whose value can be refined step by step, using a worker's `Context`.
pub trait Candidate<Context>: Send {
    /// The move that it starts with.
    fn first(&self) -> Move;
    /// Its value so far. Higher is better.
    fn value(&self) -> f64;
    /// Whether it can be refined further, given that `num_alive` candidates share the memory limit.
    fn is_open(&self, num_alive: usize) -> bool;
    /// Whether the search can stop early if this is the best candidate.
    fn is_decisive(&self) -> bool {
        false
    }
    /// Takes one step toward its true value.
    fn refine(&mut self, context: &mut Context);
    /// Shifts `value` by as much as another value has changed, which went `from` one amount `to`
    /// another.
    fn shift(value: f64, from: f64, to: f64) -> f64;
}

/// An eliminated candidate, and the better one that it was compared with at the time.
struct Eliminated {
    index: usize,
    reference: usize,
    reference_value: f64,
}

/// Searches up to `field` of the candidates, and returns a value for every candidate, in their
/// original order. Each refinement counts as `step` iterations, and there is one worker per entry
/// in `contexts`.
///
/// Shallow and deep values are not comparable. So an eliminated candidate keeps its distance from a
/// better one that survives, preferably one with the same tile.
pub fn run<Context: Send, C: Candidate<Context>>(
    candidates: &mut [C],
    (field, step): (usize, u64),
    contexts: &mut [Context],
    meter: &mut Meter,
    stop: Stop,
) -> Option<Vec<f64>> {
    let (mut alive, mut eliminated) =
        (Vec::from_iter(candidates.iter_mut().enumerate()), Vec::new());
    sort(&mut alive);
    let selected = select_initial(&alive, field);
    eliminate(&mut alive, |rank| selected[rank], &mut eliminated);
    while !alive.is_empty() {
        let num_alive = alive.len();
        let share = meter.share(num_alive.next_power_of_two().ilog2().max(1), num_alive);
        let groups = alive.chunks_mut(num_alive.div_ceil(contexts.len())).zip(&mut *contexts);
        let steps = parallel::run(groups, stop, |(group, context), stop| {
            refine_all(group, context, num_alive, (share, step), stop)
        })?;
        meter.spend(step * steps.iter().sum::<u64>());
        sort(&mut alive);
        eliminate(&mut alive, |rank| rank < num_alive.div_ceil(2), &mut eliminated);
        let (_, best) = &alive[0];
        if best.is_decisive() || alive.iter().all(|(_, other)| other.first() == best.first()) {
            break;
        }
    }
    let mut values = Vec::from_iter(candidates.iter().map(C::value));
    for Eliminated { index, reference, reference_value } in eliminated.into_iter().rev() {
        let shifted = C::shift(values[index], reference_value, values[reference]);
        let is_tied = values[index] == reference_value;
        values[index] = if is_tied { values[reference] } else { shifted.min(values[reference]) };
    }
    Some(values)
}

fn sort<Context, C: Candidate<Context>>(alive: &mut [(usize, &mut C)]) {
    alive.sort_by(|a, b| b.1.value().total_cmp(&a.1.value()));
}

pub fn tile_of(chosen: Move) -> Option<TileId> {
    if let Move::Place(tile, _) = chosen { Some(tile) } else { None }
}

/// Selects which of the sorted candidates to search: the best for each tile, then as many more as
/// there is room for. Candidates with the same tile and value are almost always mirror images, so
/// only one is kept.
fn select_initial<Context, C: Candidate<Context>>(
    sorted: &[(usize, &mut C)],
    field: usize,
) -> Vec<bool> {
    let (mut leaders, mut others) = (Vec::<(Option<TileId>, f64)>::new(), Vec::new());
    let mut selected = vec![false; sorted.len()];
    for (rank, (_, candidate)) in sorted.iter().enumerate() {
        let (tile, value) = (tile_of(candidate.first()), candidate.value());
        match leaders.iter_mut().find(|(other, _)| *other == tile) {
            Some((_, last)) if *last == value => {}
            Some((_, last)) => {
                *last = value;
                others.push(rank);
            }
            None => {
                leaders.push((tile, value));
                selected[rank] = true;
            }
        }
    }
    others.truncate(field.saturating_sub(leaders.len()));
    others.into_iter().for_each(|rank| selected[rank] = true);
    selected
}

/// Keeps the sorted candidates for whose rank `stays` returns true, which must include the first.
fn eliminate<Context, C: Candidate<Context>>(
    alive: &mut Vec<(usize, &mut C)>,
    stays: impl Fn(usize) -> bool,
    eliminated: &mut Vec<Eliminated>,
) {
    for (rank, (index, candidate)) in std::mem::take(alive).into_iter().enumerate() {
        if stays(rank) {
            alive.push((index, candidate));
            continue;
        }
        let tile = tile_of(candidate.first());
        let nearest = alive.iter().rfind(|(_, other)| tile_of(other.first()) == tile);
        let (reference, other) = nearest.unwrap_or(&alive[0]);
        eliminated.push(Eliminated {
            index,
            reference: *reference,
            reference_value: other.value(),
        });
    }
}

/// Refines a group of candidates in turn until each has had its share. Returns the total number of
/// steps.
fn refine_all<Context, C: Candidate<Context>>(
    group: &mut [(usize, &mut C)],
    context: &mut Context,
    num_alive: usize,
    (mut share, step): (Meter, u64),
    stop: Stop,
) -> Option<u64> {
    let mut steps = 0;
    while share.can_afford(step) && group.iter().any(|(_, candidate)| candidate.is_open(num_alive))
    {
        for (_, candidate) in group.iter_mut().filter(|(_, candidate)| candidate.is_open(num_alive))
        {
            if stop() {
                return None;
            }
            candidate.refine(context);
            steps += 1;
        }
        share.spend(step);
    }
    Some(steps)
}
