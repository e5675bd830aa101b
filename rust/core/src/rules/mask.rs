//! Bit sets of three widths, so that one implementation handles displays of every size.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Index, IndexMut, Not};

/// Enough for most games between good players, in a third of the memory.
pub(crate) type Small = u32;
/// Enough for every game with the standard deck.
pub(crate) type Narrow = u64;
/// Enough for any display of any deck.
pub(crate) type Wide = ethnum::U256;

/// A set of small numbers: tiles by their order of placement, or the columns of a row.
pub(crate) trait Mask:
    Copy
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + 'static
{
    const BITS: usize;
    const EMPTY: Self;
    /// The most tiles in a display. A line of them has a free cell at each end.
    const CAPACITY: usize = Self::BITS - 2;

    /// An array with one item for each bit.
    type Array<T: Copy + Send + Sync>: Copy + Send + Sync + AsRef<[T]> + AsMut<[T]>;

    fn array<T: Copy + Send + Sync>(item: T) -> Self::Array<T>;
    /// The set containing only `index`, modulo `BITS`.
    fn bit(index: usize) -> Self;
    fn count(self) -> usize;
    /// The members below 64.
    fn low_bits(self) -> u64;
    /// The same set in another width. All its members must be below 64 and below `BITS`.
    fn convert<N: Mask>(other: N) -> Self;
    /// The number of members below `bound`, which is below `BITS`.
    fn count_below(self, bound: usize) -> usize;
    /// The lowest member, or `BITS` if there is none.
    fn lowest(self) -> usize;
    fn without_lowest(self) -> Self;
    /// Subtracts `by` from every member, modulo `BITS`.
    fn rotated(self, by: usize) -> Self;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// This set if `keep` is true and otherwise the empty set, without a branch.
    #[inline(always)]
    fn only_if(self, keep: bool) -> Self {
        std::hint::select_unpredictable(keep, self, Self::EMPTY)
    }

    /// The member at position `index` in ascending order.
    #[inline(always)]
    fn nth(mut self, index: usize) -> usize {
        // The index is usually small and hard to predict, so the first steps have no branch.
        for skipped in 0..3 {
            self = std::hint::select_unpredictable(skipped < index, self.without_lowest(), self);
        }
        for _ in 3..index {
            self = self.without_lowest();
        }
        self.lowest()
    }

    /// The members, lowest first.
    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members(self)
    }
}

macro_rules! impl_mask {
    ($mask:ty, $bits:literal, $zero:expr, $one:expr, $low_bits:expr, $from_bits:expr) => {
        impl Mask for $mask {
            const BITS: usize = $bits;
            const EMPTY: Self = $zero;
            type Array<T: Copy + Send + Sync> = [T; $bits];

            #[inline(always)]
            fn array<T: Copy + Send + Sync>(item: T) -> [T; $bits] {
                [item; $bits]
            }
            #[inline(always)]
            fn bit(index: usize) -> Self {
                $one << (index % $bits) as u32
            }
            #[inline(always)]
            fn convert<N: Mask>(other: N) -> Self {
                $from_bits(other.low_bits())
            }
            #[inline(always)]
            fn low_bits(self) -> u64 {
                $low_bits(self)
            }
            #[inline(always)]
            fn count(self) -> usize {
                self.count_ones() as usize
            }
            #[inline(always)]
            fn count_below(self, bound: usize) -> usize {
                (self & (Self::bit(bound) - $one)).count()
            }
            #[inline(always)]
            fn lowest(self) -> usize {
                self.trailing_zeros() as usize
            }
            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub($one)
            }
            #[inline(always)]
            fn rotated(self, by: usize) -> Self {
                self.rotate_right((by % $bits) as u32)
            }
        }
    };
}

impl_mask!(Small, 32, 0, 1u32, u64::from, |bits| bits as u32);
impl_mask!(Narrow, 64, 0, 1u64, u64::from, u64::from);
impl_mask!(Wide, 256, Wide::ZERO, Wide::ONE, Wide::as_u64, Wide::from);

/// The iterator of [`Mask::members`].
pub(crate) struct Members<M>(M);

impl<M: Mask> Iterator for Members<M> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0.is_empty() {
            return None;
        }
        let lowest = self.0.lowest();
        self.0 = self.0.without_lowest();
        Some(lowest)
    }
}

/// An array with one item per bit of `M`. Its index wraps around, so it needs no bounds check.
#[derive(Clone, Copy)]
pub(crate) struct Ring<M: Mask, T: Copy + Send + Sync>(M::Array<T>);

impl<M: Mask, T: Copy + Send + Sync> Ring<M, T> {
    #[inline(always)]
    pub fn filled(item: T) -> Self {
        Self(M::array(item))
    }

    /// Copies the first `len` items of another ring.
    #[inline(always)]
    pub fn restore(&mut self, other: &Self, len: usize) {
        self.0.as_mut()[..len].copy_from_slice(&other.0.as_ref()[..len]);
    }
}

impl<M: Mask, T: Copy + Send + Sync> Index<usize> for Ring<M, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: usize) -> &T {
        &self.0.as_ref()[index % M::BITS]
    }
}

impl<M: Mask, T: Copy + Send + Sync> IndexMut<usize> for Ring<M, T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.0.as_mut()[index % M::BITS]
    }
}
