//! A way to go on in a solo game, which stops short of the refill.

use super::judge::Judge;
use super::net::{POINT, Points};
use super::scene::{Scene, Stage};
use super::trail::Mark;
use crate::display::Display;
use crate::mask::Mask;
use crate::{Deck, Move, Table, Tile, TileId};

#[derive(Clone, Copy)]
pub(super) struct Line {
    /// The final score that it is expected to lead to, once it has been judged.
    pub score: Points,
    /// What it is held back by in a beam, for the better lines that took the same tiles.
    pub handicap: Points,
    /// Its first move, unless it has none.
    pub first: Option<Move>,
    pub table: Table,
    pub mark: Mark,
    /// Whether phase 1 has ended, and the refill is still to be made.
    pub awaits_refill: bool,
}

impl Line {
    /// The line of no moves.
    pub fn new(table: Table) -> Self {
        Self { score: 0, handicap: 0, first: None, table, mark: None, awaits_refill: false }
    }

    pub fn has_ended(&self) -> bool {
        self.table.is_over || self.awaits_refill
    }

    /// The value of the line, as an analysis gives it.
    pub fn value(&self) -> f32 {
        -(self.score as f32) / POINT as f32
    }

    /// What a unit of cost adds to the score. Tiles of phase 1 count in both phases.
    pub fn rate(&self) -> Points {
        if self.table.note().is_none() { 2 * POINT } else { POINT }
    }

    /// The part of the final score that is fixed already.
    pub fn paid(&self) -> Points {
        let solo = self.table.solo.unwrap_or_default();
        Points::from(solo.cost) * self.rate() + Points::from(solo.note.unwrap_or(0)) * POINT
    }

    /// Takes a tile, after which so many tasks are completed in all.
    pub fn take(&mut self, tile: &Tile, completed: usize) {
        let table = &mut self.table;
        let may_refill = table.note().is_none() && table.pile_size > 0;
        // With the pile hidden, a wheel that runs empty ends the game instead of drawing.
        let pile_size = std::mem::take(&mut table.pile_size);
        table.take(tile, completed, &[]);
        self.awaits_refill = may_refill && table.is_over && table.discs_left[0] > 0;
        (table.pile_size, table.is_over) = (pile_size, table.is_over && !self.awaits_refill);
    }

    /// The line that ends phase 1 here, if that is legal.
    pub fn with_phase_ended(mut self) -> Option<Self> {
        self.first.get_or_insert(self.table.other_move()?);
        self.table.end_phase();
        self.awaits_refill = self.table.pile_size > 0;
        Some(self)
    }

    /// Makes the refill that the line awaits.
    pub fn refill(&mut self, pile: &[TileId]) {
        self.table.refill(pile);
        self.awaits_refill = false;
    }

    /// Sets the score, given the line's display.
    pub fn judge<M: Mask>(&mut self, judge: &Judge, deck: &Deck, display: &Display<M>) {
        let mut scene = Scene::of(deck, &self.table);
        if self.awaits_refill {
            scene.stage = Stage::Interval;
        }
        self.score = match self.table.score() {
            Some(score) => Points::from(score) * POINT,
            None => self.paid() + judge.outlook(display, &scene),
        };
    }
}
