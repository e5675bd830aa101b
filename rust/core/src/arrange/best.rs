//! The best display so far, scored by the same code as a display in a game.

use super::Arrangement;
use super::budget::Halt;
use crate::rules::display::Display;
use crate::rules::mask::Wide;
use crate::rules::{Cell, Tile};

pub(super) struct Best {
    display: Vec<(Tile, Cell)>,
    completed: usize,
    num_tasks: usize,
}

impl Best {
    /// Starts with the tiles in a line, so that there is an answer even with no time at all.
    pub fn new(tiles: &[Tile]) -> Self {
        let display: Vec<_> = (0..).zip(tiles).map(|(x, &tile)| (tile, Cell { x, y: 0 })).collect();
        let num_tasks = tiles.iter().map(|tile| tile.dots.num_tasks()).sum();
        Self { completed: count_completed(&display), display, num_tasks }
    }

    #[inline(always)]
    pub fn completed(&self) -> usize {
        self.completed
    }

    /// Halts the search if every task is completed.
    pub fn check(&self) -> Result<(), Halt> {
        if self.completed == self.num_tasks { Err(Halt::AllCompleted) } else { Ok(()) }
    }

    /// Stores a better arrangement. Its tiles must be on distinct cells, but need not be connected.
    #[cold]
    pub fn improve(&mut self, tiles: Vec<(Tile, Cell)>) -> Result<(), Halt> {
        self.display = connect(tiles);
        let completed = count_completed(&self.display);
        debug_assert!(completed > self.completed);
        self.completed = completed;
        self.check()
    }

    pub fn into_arrangement(self, optimal: bool) -> Arrangement {
        let tiles = self.display.into_iter().map(|(tile, cell)| (tile.id, cell)).collect();
        Arrangement { tiles, completed: self.completed, optimal }
    }
}

fn count_completed(display: &[(Tile, Cell)]) -> usize {
    Display::<Wide>::of(display.iter().copied()).expect("a connected display").num_completed
}

/// Joins separate groups of tiles into one display, in a legal order of placement.
///
/// Each group's leftmost tile goes next to the rightmost tile so far, so groups never overlap and
/// every tile keeps its neighbors.
fn connect(mut loose: Vec<(Tile, Cell)>) -> Vec<(Tile, Cell)> {
    loose.sort_by_key(|(_, cell)| (cell.x, cell.y));
    let mut display: Vec<(Tile, Cell)> = Vec::new();
    while !loose.is_empty() {
        let group = take_first_group(&mut loose);
        let rightmost = display.iter().map(|&(_, cell)| cell).max_by_key(|cell| cell.x);
        let to = rightmost.map_or(Cell::default(), |cell| Cell { x: cell.x + 1, ..cell });
        let from = group[0].1;
        let moved = |cell: Cell| Cell { x: cell.x - from.x + to.x, y: cell.y - from.y + to.y };
        display.extend(group.into_iter().map(|(tile, cell)| (tile, moved(cell))));
    }
    display
}

/// Removes and returns the connected group of the first tile, in a legal order of placement.
fn take_first_group(loose: &mut Vec<(Tile, Cell)>) -> Vec<(Tile, Cell)> {
    let mut group = vec![loose.remove(0)];
    let mut visited = 0;
    while let Some(&(_, cell)) = group.get(visited) {
        group.extend(loose.extract_if(.., |&mut (_, other)| cell.touches(other)));
        visited += 1;
    }
    group
}

impl Cell {
    /// Whether the two cells share an edge.
    #[inline(always)]
    pub(super) fn touches(self, other: Self) -> bool {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y) == 1
    }
}
