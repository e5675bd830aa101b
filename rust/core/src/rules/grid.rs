//! Where the tiles of a display are, and which cells are free.

use std::hint::select_unpredictable;

use super::mask::{Mask, Ring};
use crate::support::cpu::prefetch;

/// The number of rows scanned without a branch. Most free cells are within this many rows of the
/// top.
const STRIDE: i16 = 8;

/// A place for a tile. The first tile is at 0,0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Grows to the right.
    pub x: i16,
    /// Grows downward.
    pub y: i16,
}

/// The geometry of a display.
///
/// The tile on a cell is the intersection of the tile sets for its column and its row. Coordinates
/// wrap around at the mask's width, which is wider than any display with its free cells.
#[derive(Clone, Copy)]
pub(crate) struct Grid<M: Mask> {
    columns: Ring<M, M>,
    rows: Ring<M, M>,
    /// For each row, the columns of its free cells.
    free: Ring<M, M>,
    num_free: usize,
    /// The top left corner of the bounding box of the free cells.
    corner: Cell,
}

impl<M: Mask> Grid<M> {
    #[inline(always)]
    pub fn new() -> Self {
        let empty = Ring::filled(M::EMPTY);
        let mut grid =
            Self { columns: empty, rows: empty, free: empty, num_free: 1, corner: Cell::default() };
        grid.free[0] = M::bit(0);
        grid
    }

    /// Copies a grid of another width into this one. The display must fit in both widths, and in 64
    /// bits.
    pub fn convert_from<N: Mask>(&mut self, other: &Grid<N>) {
        let Cell { x, y } = other.corner;
        *self = Self { num_free: other.num_free, corner: other.corner, ..Self::new() };
        self.free[0] = M::EMPTY;
        for step in 0..M::BITS.min(N::BITS) as i16 {
            let (column, row) = ((x + step) as usize, (y + step) as usize);
            self.columns[column] = M::convert(other.columns[column]);
            self.rows[row] = M::convert(other.rows[row]);
            self.free[row] = M::convert(other.free_in_row(y + step)).rotated(-x as usize);
        }
    }

    /// Prefetches the rows and columns near the origin, which are at both ends of each ring.
    #[inline(always)]
    pub fn prefetch(&self) {
        for ring in [&self.columns, &self.rows, &self.free] {
            for index in [0, 7, M::BITS - 8, M::BITS - 1] {
                prefetch(&ring[index]);
            }
        }
        self.prefetch_count();
    }

    /// Prefetches the number of free cells.
    #[inline(always)]
    pub fn prefetch_count(&self) {
        prefetch(&self.num_free);
    }

    /// The tiles above, left of, right of and below a cell. Each set has at most one tile.
    #[inline(always)]
    pub fn neighbors(&self, Cell { x, y }: Cell) -> [M; 4] {
        let at = |x: i16, y: i16| self.columns[x as usize] & self.rows[y as usize];
        [at(x, y - 1), at(x - 1, y), at(x + 1, y), at(x, y + 1)]
    }

    /// The tiles that share an edge with a cell.
    #[inline(always)]
    pub fn neighbor_set(&self, cell: Cell) -> M {
        let [above, left, right, below] = self.neighbors(cell);
        (above | below) | (left | right)
    }

    /// Puts `tile`, a mask with one bit, on a free cell.
    #[inline(always)]
    pub fn occupy(&mut self, cell: Cell, tile: M) {
        let Cell { x, y } = cell;
        let [above, left, right, below] = self.neighbors(cell);
        let opened = |x: i16, neighbor: M| M::bit(x as usize).only_if(neighbor.is_empty());
        self.open(y - 1, opened(x, above));
        self.open(y, opened(x - 1, left) | opened(x + 1, right));
        self.open(y + 1, opened(x, below));
        self.free[y as usize] &= !M::bit(x as usize);
        self.num_free -= 1;
        self.columns[x as usize] |= tile;
        self.rows[y as usize] |= tile;
        self.corner = Cell { x: self.corner.x.min(x - 1), y: self.corner.y.min(y - 1) };
    }

    /// Removes `tile`, which must be the newest, from its cell.
    #[inline(always)]
    pub fn vacate(&mut self, cell: Cell, tile: M) {
        let Cell { x, y } = cell;
        self.columns[x as usize] &= !tile;
        self.rows[y as usize] &= !tile;
        for (x, y) in [(x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)] {
            let is_cut_off = self.neighbor_set(Cell { x, y }).is_empty();
            let closed = (self.free[y as usize] & M::bit(x as usize)).only_if(is_cut_off);
            self.free[y as usize] &= !closed;
            self.num_free -= closed.count();
        }
        self.open(y, M::bit(x as usize));
        self.corner.x += i16::from(self.columns[(self.corner.x + 1) as usize].is_empty());
        self.corner.y += i16::from(self.rows[(self.corner.y + 1) as usize].is_empty());
    }

    #[inline(always)]
    fn open(&mut self, y: i16, columns: M) {
        let row = &mut self.free[y as usize];
        self.num_free += (columns & !*row).count();
        *row |= columns;
    }

    #[inline(always)]
    pub fn num_free(&self) -> usize {
        self.num_free
    }

    #[inline(always)]
    pub fn is_free(&self, Cell { x, y }: Cell) -> bool {
        let spanned = |at: i16, from: i16| (from..from + M::BITS as i16).contains(&at);
        spanned(x, self.corner.x)
            && spanned(y, self.corner.y)
            && !(self.free[y as usize] & M::bit(x as usize)).is_empty()
    }

    /// The free cells of a row, as distances from the corner's column.
    #[inline(always)]
    fn free_in_row(&self, y: i16) -> M {
        self.free[y as usize].rotated(self.corner.x as usize)
    }

    /// The free cells in reading order.
    #[inline(always)]
    pub fn free_cells(&self) -> FreeCells<'_, M> {
        let y = self.corner.y;
        let (row, next_row) = (self.free_in_row(y), self.free_in_row(y + 1));
        FreeCells { grid: self, y, row, next_row, left: self.num_free }
    }

    /// The index of a free cell in reading order.
    #[inline(always)]
    pub fn index_of(&self, Cell { x, y }: Cell) -> usize {
        let mut index = self.free_in_row(y).count_below((x - self.corner.x) as usize);
        for row in self.corner.y..y {
            index += self.free[row as usize].count();
        }
        index
    }

    /// Free cell number `index` in reading order.
    #[inline(always)]
    pub fn free_cell(&self, mut index: usize) -> Cell {
        debug_assert!(index < self.num_free);
        // The row is hard to predict, so the search takes several steps without a branch.
        let mut y = self.corner.y;
        loop {
            let (top, mut passed, mut rest) = (y, 0, index);
            for row in top..top + STRIDE {
                passed += self.free[row as usize].count();
                y += i16::from(passed <= index);
                rest = select_unpredictable(passed <= index, index.wrapping_sub(passed), rest);
            }
            index = rest;
            if y < top + STRIDE {
                break;
            }
        }
        Cell { x: self.corner.x + self.free_in_row(y).nth(index) as i16, y }
    }
}

/// The iterator of [`Grid::free_cells`].
pub(crate) struct FreeCells<'a, M: Mask> {
    grid: &'a Grid<M>,
    y: i16,
    row: M,
    /// Loaded one step ahead, so that no step waits for memory.
    next_row: M,
    left: usize,
}

impl<M: Mask> Iterator for FreeCells<'_, M> {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        self.left = self.left.checked_sub(1)?;
        // Every row of a display has a free cell at its end, so one step finds the next cell.
        let is_spent = self.row.is_empty();
        self.y += i16::from(is_spent);
        self.row = select_unpredictable(is_spent, self.next_row, self.row);
        self.next_row = self.grid.free_in_row(self.y + 1);
        let x = self.grid.corner.x + self.row.lowest() as i16;
        self.row = self.row.without_lowest();
        Some(Cell { x, y: self.y })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}
