//! Finds the lowest score that a solo game can end with, by branch and bound.

use super::placing::{placements, with_tile};
use super::{Halt, Work};
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::{Deck, Move, Table};
use crate::search::eval::{POINT, Points, points_paid, points_per_cost};
use crate::search::params::solver::PLACING_COST;

/// A line that ends the game, and its score.
pub struct Solution {
    pub score: Points,
    pub line: Vec<Move>,
}

/// Improves a solution until it is the best one with its first move. Returns whether that is
/// proven, which it is not if a refill could lead to a lower score.
pub fn solve<M: Mask>(
    state: &State<M>,
    best: &mut Solution,
    work: &mut Work,
) -> Result<bool, Halt> {
    let (mut state, line) = (state.clone(), vec![best.line[0]]);
    state.make_move(line[0]);
    let mut solver = Solver { deck: &state.deck, best, line, before_refill: Points::MAX };
    solver.search(&state.table, &mut state.displays[0], work)?;
    Ok(solver.best.score <= solver.before_refill)
}

struct Solver<'a> {
    deck: &'a Deck,
    best: &'a mut Solution,
    line: Vec<Move>,
    /// The lowest score that any line has accumulated on reaching the refill.
    before_refill: Points,
}

impl Solver<'_> {
    fn search<M: Mask>(
        &mut self,
        table: &Table,
        display: &mut Display<M>,
        work: &mut Work,
    ) -> Result<(), Halt> {
        if let Some(score) = table.score().map(|score| Points::from(score) * POINT) {
            if score < self.best.score {
                *self.best = Solution { score, line: self.line.clone() };
            }
            return Ok(());
        }
        if table.awaits_draw {
            self.before_refill = self.before_refill.min(points_paid(table));
            return Ok(());
        }
        for id in table.wheel.offer() {
            let tile = &self.deck[id];
            if self.lower_bound(table, tile.cost) >= self.best.score {
                continue;
            }
            work.count(display.grid.num_free() + PLACING_COST)?;
            for (tasks, cell) in placements(display, tile) {
                let mut next = *table;
                next.take(tile, display.num_completed + tasks);
                // The cells after this one complete no more tasks, and so can do no better.
                if !self.may_improve(&next) {
                    break;
                }
                work.count(PLACING_COST)?;
                self.line.push(Move::Place(id, cell));
                with_tile(self.deck, display, (tile, cell), |to| self.search(&next, to, work))?;
                self.line.pop();
            }
        }
        if let Some(end_phase) = table.other_move() {
            let mut next = *table;
            next.call_for_refill();
            self.line.push(end_phase);
            self.search(&next, display, work)?;
            self.line.pop();
        }
        Ok(())
    }

    fn may_improve(&self, table: &Table) -> bool {
        let bound = match table.score() {
            Some(score) => Points::from(score) * POINT,
            // After the end of phase 1 a tile is cheaper, and may be one that is not on offer yet.
            None if table.note().is_none() || table.awaits_draw => points_paid(table),
            None => {
                let cheapest = table.wheel.offer().map(|id| self.deck[id].cost).min();
                self.lower_bound(table, cheapest.unwrap_or(0))
            }
        };
        bound < self.best.score
    }

    /// The score accumulated after taking a tile of this cost.
    fn lower_bound(&self, table: &Table, cost: u8) -> Points {
        points_paid(table) + Points::from(cost) * points_per_cost(table)
    }
}
