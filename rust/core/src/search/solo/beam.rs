//! A beam search through a solo game, as far as its tiles are known.
//!
//! Each step ranks all placements after each line with the policy, evaluates the most promising
//! ones, and keeps the best. The width is whatever the budget allows for the remaining steps.

use super::line::Line;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::wheel::SLOTS;
use crate::rules::{Cell, Deck, Move, Table, TileId};
use crate::search::eval::{Evaluator, Placement, Points, points_paid, points_per_cost};
use crate::search::limits::Meter;
use crate::search::parallel::{self, Stop};
use crate::search::params::beam::*;
use crate::search::variations::{Variation, Variations, placed};

/// A placement that might extend line number `parent`.
#[derive(Clone, Copy)]
struct Branch {
    /// The policy's estimate of the score.
    score: Points,
    parent: u32,
    tile: TileId,
    cell: Cell,
}

impl Branch {
    /// A total order, so that the result never depends on the sorting algorithm.
    fn rank(&self) -> impl Ord + use<> {
        (self.score, self.parent, self.tile, self.cell.y, self.cell.x)
    }
}

pub struct Beam<'a, M: Mask> {
    evaluator: &'a Evaluator,
    deck: &'a Deck,
    /// The display that all lines start from.
    start: &'a Display<M>,
    variations: Variations,
    pub workers: usize,
}

impl<'a, M: Mask> Beam<'a, M> {
    pub fn new(evaluator: &'a Evaluator, deck: &'a Deck, start: &'a Display<M>) -> Self {
        Self { evaluator, deck, start, variations: Variations::default(), workers: 1 }
    }

    /// The empty line.
    pub fn root(&self, table: Table) -> Line {
        let line =
            Line { score: 0, crowding: 0, first: None, table, variation: None, phase_end: None };
        self.evaluated(line, self.start)
    }

    /// The line consisting of one legal move.
    pub fn opening(&mut self, root: &Line, chosen: Move) -> Line {
        let Move::Place(tile, cell) = chosen else {
            return self.with_phase_ended(*root, self.start);
        };
        let variation = self.variations.extend(None, chosen);
        self.after(root, self.start, (tile, cell), variation).0
    }

    /// The display at the end of a line.
    pub fn display(&self, line: &Line) -> Display<M> {
        let mut display = *self.start;
        self.variations.replay(line.variation, self.deck, &mut display);
        display
    }

    /// The moves of a line.
    pub fn moves(&self, line: &Line) -> Vec<Move> {
        let mut moves = self.variations.moves(line.variation);
        if let Some(index) = line.phase_end {
            moves.insert(index.into(), Move::EndPhase);
        }
        moves
    }

    /// Extends lines to the refill or the end of the game, and returns them best first.
    pub fn search(
        &mut self,
        mut lines: Vec<Line>,
        meter: &mut Meter,
        stop: Stop,
    ) -> Option<Vec<Line>> {
        let min_steps = min_steps(meter.iterations_left());
        let mut width = width_for(&lines[0], min_steps, meter);
        let (mut leaves, max_leaves) = (Vec::new(), width.max(MAX_BRANCHES));
        for index in 0..lines.len() {
            let line = lines[index];
            if !line.has_ended() && line.table.other_move().is_some() {
                lines.push(self.with_phase_ended(line, &self.display(&line)));
            }
        }
        loop {
            leaves.extend(lines.extract_if(.., |line| line.has_ended()));
            keep_distinct(&mut leaves, max_leaves);
            if let Some(best) = leaves.first() {
                lines.retain(|line| line.score < best.score + PRUNING_MARGIN);
            }
            keep_diverse(&mut lines, width);
            let Some(best) = lines.first() else { return Some(leaves) };
            width = width_for(best, min_steps, meter);
            let next = self.step(&lines, EVALUATED_PER_KEPT * width, stop)?;
            meter.spend((lines.len() + next.len()).div_ceil(1 + EVALUATED_PER_KEPT) as u64);
            lines = next;
        }
    }

    /// The lines that follow from the `count` most promising placements.
    fn step(&mut self, lines: &[Line], count: usize, stop: Stop) -> Option<Vec<Line>> {
        let branch = |index, line: &Line, out: &mut _| self.branch(index, line, out);
        let mut branches = parallel::gather(lines, self.workers, stop, branch)?;
        keep_best(&mut branches, count);
        branches.sort_unstable_by_key(|branch| (branch.parent, branch.rank()));

        let record = |branch: Branch| {
            let before = lines[branch.parent as usize].variation;
            (branch, self.variations.extend(before, Move::Place(branch.tile, branch.cell)))
        };
        let branches: Vec<_> = branches.into_iter().map(record).collect();
        let siblings: Vec<_> = branches.chunk_by(|a, b| a.0.parent == b.0.parent).collect();
        parallel::gather(&siblings, self.workers, stop, |_, siblings, out| {
            let parent = &lines[siblings[0].0.parent as usize];
            let before = self.display(parent);
            for &(Branch { tile, cell, .. }, variation) in *siblings {
                let (line, display) = self.after(parent, &before, (tile, cell), variation);
                out.push(line);
                out.extend(line.table.other_move().map(|_| self.with_phase_ended(line, &display)));
            }
        })
    }

    /// Ranks every placement after a line, and lists the best.
    fn branch(&self, index: usize, line: &Line, out: &mut Vec<Branch>) {
        let (table, display) = (&line.table, self.display(line));
        let (discs_left, rest) = (table.discs_left(0).into(), line.score - points_paid(table));
        let (offer, mut placements) =
            (Vec::from_iter(table.wheel.offer().map(|id| &self.deck[id])), Vec::new());
        self.evaluator.rank_placements((table, &display), &offer, discs_left, &mut placements);
        let mut branches = Vec::with_capacity(placements.len());
        for (tile, cells) in offer.iter().zip(placements.chunks(display.grid.num_free())) {
            let cost = Points::from(tile.cost) * points_per_cost(table);
            let paid = points_paid(table) + cost + line.crowding;
            branches.extend(cells.iter().map(|&Placement { cell, output, tasks }| {
                let score = paid + if tasks < discs_left { (rest + output).max(1) } else { 0 };
                Branch { score, parent: index as u32, tile: tile.id, cell }
            }));
        }
        keep_best(&mut branches, MAX_BRANCHES);
        out.append(&mut branches);
    }

    /// The line and the display after a placement.
    #[inline(always)]
    fn after(
        &self,
        parent: &Line,
        before: &Display<M>,
        (tile, cell): (TileId, Cell),
        variation: Variation,
    ) -> (Line, Display<M>) {
        let display = placed(before, &self.deck[tile], cell);
        let first = parent.first.or(Some(Move::Place(tile, cell)));
        let mut line = Line { first, variation, ..*parent };
        line.table.take(&self.deck[tile], display.num_completed);
        (self.evaluated(line, &display), display)
    }

    fn with_phase_ended(&self, mut line: Line, display: &Display<M>) -> Line {
        line.first.get_or_insert(Move::EndPhase);
        line.table.call_for_refill();
        line.phase_end = Some((display.len - self.start.len) as u8);
        self.evaluated(line, display)
    }

    fn evaluated(&self, line: Line, display: &Display<M>) -> Line {
        Line { score: self.evaluator.expected_score(self.deck, &line.table, display), ..line }
    }
}

/// The beam width that the budget allows, given how many more steps a line is likely to take.
fn width_for(line: &Line, min_steps: usize, meter: &Meter) -> usize {
    let steps = line.table.wheel.num_tiles().saturating_sub(SPARE_TILES).max(min_steps);
    (meter.iterations_left() / steps as u64).clamp(1, MAX_WIDTH as u64) as usize
}

/// Keeps the best branches, in no particular order.
fn keep_best(branches: &mut Vec<Branch>, count: usize) {
    if count < branches.len() {
        branches.select_nth_unstable_by_key(count, Branch::rank);
        branches.truncate(count);
    }
}

/// Keeps the best lines, in order. Lines with the same score and wheel are almost always mirror
/// images or transpositions, so only one is kept.
fn keep_distinct(lines: &mut Vec<Line>, width: usize) {
    lines.sort_by_cached_key(|line| (line.score, line.table.wheel.moon()));
    lines.dedup_by(|a, b| a.score == b.score && a.table.wheel.filled() == b.table.wheel.filled());
    lines.truncate(width);
}

/// Like [`keep_distinct`], but keeps one choice of tiles from filling the beam.
fn keep_diverse(lines: &mut Vec<Line>, width: usize) {
    keep_distinct(lines, usize::MAX);
    let mut counts = [0u16; 1 << SLOTS];
    for line in lines.iter_mut() {
        let count = &mut counts[usize::from(line.table.wheel.filled())];
        *count = count.saturating_add(1);
        line.crowding = CROWDING * count.ilog2() as Points;
    }
    lines.sort_by_cached_key(|line| line.score + line.crowding);
    lines.truncate(width);
}
