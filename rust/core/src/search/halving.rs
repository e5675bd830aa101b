//! Spends a budget on telling candidates apart, by successive halving.
//!
//! In each round all candidates get the same share, and then the worse half drops out. They never
//! depend on each other, so it makes no difference how they are dealt out to the workers.

use super::limits::Meter;
use super::parallel::{self, Stop};
use crate::rules::{Move, TileId};

/// A way to play whose value can be worked out ever more closely, with a worker's `Tools`.
pub trait Candidate<Tools>: Send {
    /// The move that it starts with.
    fn first(&self) -> Move;
    /// Its value so far. Higher is better.
    fn value(&self) -> f64;
    /// Whether it can be refined, within the memory that is due to one of so many `rivals`.
    fn is_open(&self, rivals: usize) -> bool;
    /// Whether, as the best one, it leaves nothing for more work to decide.
    fn is_decisive(&self) -> bool {
        false
    }
    /// Takes one step toward its true value.
    fn refine(&mut self, tools: &mut Tools);
    /// Moves a value as far as another one has moved, `from` one amount `to` another.
    fn shift(value: f64, from: f64, to: f64) -> f64;
}

/// A candidate that is out, and the better one that it was compared with then.
struct Dropped {
    index: usize,
    reference: usize,
    references_value: f64,
}

/// Searches up to `field` of the candidates, and returns a value for every one, in their order. A
/// step of refinement counts as `step` iterations, and there is a worker for each of the `tools`.
///
/// A shallow value cannot be compared with a deep one. So one that drops out keeps its distance
/// from a better one that stays, with the same tile if there is such a one.
pub fn run<Tools: Send, C: Candidate<Tools>>(
    candidates: &mut [C],
    (field, step): (usize, u64),
    tools: &mut [Tools],
    meter: &mut Meter,
    stop: Stop,
) -> Option<Vec<f64>> {
    let (mut alive, mut dropped) = (Vec::from_iter(candidates.iter_mut().enumerate()), Vec::new());
    sort(&mut alive);
    let nominated = nominate(&alive, field);
    drop_out(&mut alive, |rank| nominated[rank], &mut dropped);
    while !alive.is_empty() {
        let rivals = alive.len();
        let share = meter.share(rivals.next_power_of_two().ilog2().max(1), rivals);
        let teams = alive.chunks_mut(rivals.div_ceil(tools.len())).zip(&mut *tools);
        let steps = parallel::run(teams, stop, |(team, tools), stop| {
            refine_all(team, tools, rivals, (share, step), stop)
        })?;
        meter.spend(step * steps.iter().sum::<u64>());
        sort(&mut alive);
        drop_out(&mut alive, |rank| rank < rivals.div_ceil(2), &mut dropped);
        let (_, best) = &alive[0];
        if best.is_decisive() || alive.iter().all(|(_, other)| other.first() == best.first()) {
            break;
        }
    }
    let mut values = Vec::from_iter(candidates.iter().map(C::value));
    for Dropped { index, reference, references_value } in dropped.into_iter().rev() {
        let shifted = C::shift(values[index], references_value, values[reference]);
        let is_level = values[index] == references_value;
        values[index] = if is_level { values[reference] } else { shifted.min(values[reference]) };
    }
    Some(values)
}

fn sort<Tools, C: Candidate<Tools>>(alive: &mut [(usize, &mut C)]) {
    alive.sort_by(|a, b| b.1.value().total_cmp(&a.1.value()));
}

pub fn tile_of(chosen: Move) -> Option<TileId> {
    if let Move::Place(tile, _) = chosen { Some(tile) } else { None }
}

/// Which of the sorted candidates enter: the best for each tile, and as many more as there is room
/// for. Of two with the same tile and value, which are almost always mirror images, one is enough.
fn nominate<Tools, C: Candidate<Tools>>(sorted: &[(usize, &mut C)], field: usize) -> Vec<bool> {
    let (mut leaders, mut others) = (Vec::<(Option<TileId>, f64)>::new(), Vec::new());
    let mut nominated = vec![false; sorted.len()];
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
                nominated[rank] = true;
            }
        }
    }
    others.truncate(field.saturating_sub(leaders.len()));
    others.into_iter().for_each(|rank| nominated[rank] = true);
    nominated
}

/// Keeps the sorted candidates of the ranks that `stays` picks, among them the first.
fn drop_out<Tools, C: Candidate<Tools>>(
    alive: &mut Vec<(usize, &mut C)>,
    stays: impl Fn(usize) -> bool,
    dropped: &mut Vec<Dropped>,
) {
    for (rank, (index, candidate)) in std::mem::take(alive).into_iter().enumerate() {
        if stays(rank) {
            alive.push((index, candidate));
            continue;
        }
        let tile = tile_of(candidate.first());
        let nearest = alive.iter().rfind(|(_, other)| tile_of(other.first()) == tile);
        let (reference, other) = nearest.unwrap_or(&alive[0]);
        dropped.push(Dropped { index, reference: *reference, references_value: other.value() });
    }
}

/// Refines a team's candidates in turn until each has had its share. Returns the steps in all.
fn refine_all<Tools, C: Candidate<Tools>>(
    team: &mut [(usize, &mut C)],
    tools: &mut Tools,
    rivals: usize,
    (mut share, step): (Meter, u64),
    stop: Stop,
) -> Option<u64> {
    let mut steps = 0;
    while share.affords(step) && team.iter().any(|(_, candidate)| candidate.is_open(rivals)) {
        for (_, candidate) in team.iter_mut().filter(|(_, candidate)| candidate.is_open(rivals)) {
            if stop() {
                return None;
            }
            candidate.refine(tools);
            steps += 1;
        }
        share.spend(step);
    }
    Some(steps)
}
