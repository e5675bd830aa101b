//! Enumerates polyominoes, including those with holes, by Redelmeier's algorithm.

use super::budget::{Budget, Halt};
use super::cells::MAX_CELLS;
use crate::rules::Cell;

/// The width of the field, whose cells ("spots") are numbered in reading order. No shape can reach
/// its edge.
const WIDTH: usize = 2 * MAX_CELLS + 1;
const AREA: usize = WIDTH * (MAX_CELLS + 2);
/// The spot of every shape's first cell in reading order.
const START: usize = WIDTH + MAX_CELLS;

type Visit<'a> = dyn FnMut(&[Cell], &mut Budget) -> Result<(), Halt> + 'a;

/// Visits shapes of `size` cells, so that every such shape is visited or covered by one that is.
pub(super) fn for_each_candidate(
    size: usize,
    budget: &mut Budget,
    visit: &mut Visit,
) -> Result<(), Halt> {
    let mut field = Field {
        size,
        spots: Vec::new(),
        offered: vec![START],
        is_taken: [false; AREA],
        num_neighbors: [0; AREA],
    };
    field.grow(0, budget, visit)
}

struct Field {
    size: usize,
    /// The shape so far.
    spots: Vec<usize>,
    /// The spots adjacent to the shape, in the order in which they became adjacent.
    offered: Vec<usize>,
    is_taken: [bool; AREA],
    num_neighbors: [u8; AREA],
}

impl Field {
    /// Tries adding each offered spot from index `first` on. It never goes back, so each shape is
    /// generated once.
    fn grow(&mut self, first: usize, budget: &mut Budget, visit: &mut Visit) -> Result<(), Halt> {
        if self.spots.len() == self.size {
            if !self.has_a_better_spot_for_an_end() {
                let cells: Vec<Cell> = self.spots.iter().map(|&spot| cell(spot)).collect();
                if is_upright(&cells) {
                    visit(&cells, budget)?;
                }
            }
            return budget.spend(1);
        }
        let num_offered = self.offered.len();
        for index in first..num_offered {
            self.push(self.offered[index]);
            self.grow(index + 1, budget, visit)?;
            self.pop();
            self.offered.truncate(num_offered);
        }
        Ok(())
    }

    fn push(&mut self, spot: usize) {
        self.spots.push(spot);
        self.is_taken[spot] = true;
        for side in sides(spot) {
            if side > START && self.num_neighbors[side] == 0 {
                self.offered.push(side);
            }
            self.num_neighbors[side] += 1;
        }
    }

    fn pop(&mut self) {
        let spot = self.spots.pop().expect("a spot was pushed");
        self.is_taken[spot] = false;
        for side in sides(spot) {
            self.num_neighbors[side] -= 1;
        }
    }

    /// Whether a tile with one neighbor could gain another by moving around it. The shape that
    /// results covers this one. This cheap test drops most shapes.
    fn has_a_better_spot_for_an_end(&self) -> bool {
        let is_end = |spot: usize| self.is_taken[spot] & (self.num_neighbors[spot] == 1);
        let is_nook = |spot: usize| !self.is_taken[spot] & (self.num_neighbors[spot] > 1);
        let any = |[a, b, c, d]: [bool; 4]| a | b | c | d;
        let mut all_sides = self.spots.iter().rev().map(|&spot| sides(spot));
        all_sides.any(|sides| any(sides.map(is_end)) & any(sides.map(is_nook)))
    }
}

fn sides(spot: usize) -> [usize; 4] {
    [spot - WIDTH, spot - 1, spot + 1, spot + WIDTH]
}

fn cell(spot: usize) -> Cell {
    Cell { x: (spot % WIDTH) as i16, y: (spot / WIDTH) as i16 }
}

/// Whether a shape is no wider than tall, and leans neither right nor down.
///
/// Any shape can be made upright by swapping the axes and mirroring each axis as needed.
fn is_upright(cells: &[Cell]) -> bool {
    let span_and_lean = |along: fn(&Cell) -> i16| {
        let values = cells.iter().map(along);
        let low = values.clone().fold(i16::MAX, i16::min);
        let high = values.clone().fold(i16::MIN, i16::max);
        (high - low, values.map(|value| (value - low) - (high - value)).sum::<i16>())
    };
    let (width, rightward) = span_and_lean(|cell| cell.x);
    let (height, downward) = span_and_lean(|cell| cell.y);
    width <= height && rightward <= 0 && downward <= 0
}
