//! Bit sets of the cells of a small shape.

use crate::rules::mask::Mask;

/// The most tiles for which the exhaustive search runs.
pub(super) const MAX_CELLS: usize = Cells::BITS as usize;

/// A set of the cells of a shape, by their index.
pub(super) type Cells = u16;

/// The indexes of some cells, lowest first.
#[inline(always)]
pub(super) fn members(cells: Cells) -> impl Iterator<Item = usize> {
    u64::from(cells).members()
}

/// The subsets of `cells` that have `size` members, in ascending order.
#[inline(always)]
pub(super) fn subsets(cells: Cells, size: usize) -> impl Iterator<Item = Cells> {
    let lowest = move |count| cells ^ (0..count).fold(cells, |rest, _| rest & (rest - 1));
    std::iter::successors(Some(lowest(size)), move |&subset: &Cells| {
        // Carry the lowest run of bits up by one place, and move the rest of the run to the bottom.
        let carried = (subset | !cells).checked_add(1 << members(subset).next()?)? & cells;
        Some(carried | lowest(size - carried.count_ones() as usize))
    })
}
