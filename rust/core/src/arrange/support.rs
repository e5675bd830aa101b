//! The support in one color, for all cells at once.

use crate::rules::mask::Mask;

/// The cells with a support of at least 1, 2, 3 and 4. No task needs more.
pub(super) type Levels<M> = [M; 4];

/// The support that tiles of one color on the cells `colored` give to every cell.
///
/// `around` extends a set of cells by all adjacent cells.
#[inline(always)]
pub(super) fn levels<M: Mask>(mut colored: M, around: impl Fn(M) -> M) -> Levels<M> {
    let mut levels = [M::EMPTY; 4];
    while !colored.is_empty() {
        let mut chain = colored & !colored.without_lowest();
        let mut reach = around(chain);
        while reach & colored != chain {
            chain = reach & colored;
            reach = around(chain);
        }
        colored &= !chain;

        let (size, border) = (chain.count(), reach & !chain);
        for level in (0..4).rev() {
            // The whole chain supports the cells around it. Its own tiles are supported only by
            // each other.
            levels[level] |= level.checked_sub(size).map_or(border, |had| border & levels[had]);
            levels[level] |= chain.only_if(level + 1 < size);
        }
    }
    levels
}
