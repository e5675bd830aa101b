//! The shapes of a small display that need to be searched.
//!
//! The rules depend only on which tiles share an edge, and an extra shared edge never reduces
//! support. So if the tiles of shape A can move into shape B and keep all their neighbors, B
//! *covers* A, and only B has to be searched.

use super::budget::{Budget, Halt};
use super::cells::{Cells, MAX_CELLS, members};
use super::polyominoes;
use crate::rules::Cell;

/// Connected cells, in a legal order of placement.
pub(super) struct Shape {
    pub cells: Vec<Cell>,
    neighbors: [Cells; MAX_CELLS],
    /// For each number from 0 to 4, the cells with at least that many neighbors.
    crowded: [Cells; 5],
    /// The number of cells on the less common shade of a checkerboard.
    rarer_shade: usize,
}

impl Shape {
    /// A set of shapes with `size` cells that covers all others, sorted by most shared edges.
    pub fn covering_all(size: usize, budget: &mut Budget) -> Result<Vec<Self>, Halt> {
        let mut kept: Vec<Self> = Vec::new();
        polyominoes::for_each_candidate(size, budget, &mut |cells, budget| {
            let shape = Self::new(cells);
            let cover = kept.iter().position(|other| other.covers(&shape));
            if let Some(index) = cover {
                // The next candidate is usually similar, so try the same covering shape first.
                kept[..=index].rotate_right(1);
            } else {
                kept.retain(|other| !shape.covers(other));
                kept.insert(0, shape);
            }
            budget.spend(10 * cover.unwrap_or(kept.len()))
        })?;
        kept.sort_by_key(|shape| std::cmp::Reverse(shape.num_shared_edges()));
        Ok(kept)
    }

    fn new(cells: &[Cell]) -> Self {
        let (mut neighbors, mut crowded) = ([0; MAX_CELLS], [0; 5]);
        for (index, cell) in cells.iter().enumerate() {
            for (other, &at) in cells.iter().enumerate() {
                neighbors[index] |= Cells::from(cell.touches(at)) << other;
            }
            for cells in &mut crowded[..=neighbors[index].count_ones() as usize] {
                *cells |= 1 << index;
            }
        }
        let dark = cells.iter().filter(|cell| (cell.x + cell.y) % 2 == 0).count();
        Self {
            cells: cells.to_vec(),
            neighbors,
            crowded,
            rarer_shade: dark.min(cells.len() - dark),
        }
    }

    #[inline(always)]
    pub fn all(&self) -> Cells {
        self.crowded[0]
    }

    /// These cells and their neighbors.
    #[inline(always)]
    pub fn around(&self, cells: Cells) -> Cells {
        members(cells).fold(cells, |around, cell| around | self.neighbors[cell])
    }

    fn num_shared_edges(&self) -> u32 {
        self.neighbors.iter().map(|cells| cells.count_ones()).sum::<u32>() / 2
    }

    /// Whether the tiles of `other` can move into this shape and keep all their neighbors.
    fn covers(&self, other: &Self) -> bool {
        // Two quick tests rule out most pairs: neighbors have opposite shades, and each cell needs
        // enough neighbors.
        let has_room = |n: usize| self.crowded[n].count_ones() >= other.crowded[n].count_ones();
        self.rarer_shade == other.rarer_shade
            && (2..=4).all(has_room)
            && self.can_map(other, 0, self.all(), &mut [0; MAX_CELLS])
    }

    /// Whether the cells of `other` from `next` on can be mapped to `free`, given the `mapping` of
    /// the earlier ones.
    fn can_map(
        &self,
        other: &Self,
        next: usize,
        free: Cells,
        mapping: &mut [usize; MAX_CELLS],
    ) -> bool {
        if free == 0 {
            return true;
        }
        let neighbors = other.neighbors[next];
        let mut fitting = free & self.crowded[neighbors.count_ones() as usize];
        for earlier in members(neighbors & ((1 << next) - 1)) {
            fitting &= self.neighbors[mapping[earlier]];
        }
        members(fitting).any(|cell| {
            mapping[next] = cell;
            self.can_map(other, next + 1, free & !(1 << cell), mapping)
        })
    }
}
