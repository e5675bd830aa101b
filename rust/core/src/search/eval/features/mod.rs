//! The inputs of the networks. They treat all colors alike, and never identify a tile.

use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use super::network::{ABSENT, Features};
use crate::kernel::{Lanes, times};

/// Assigns indexes to families of features, beginning at `$start`, and defines `END` and `NAMES`.
macro_rules! families {
    ($start:expr; $($(#[$doc:meta])* $name:ident[$($limit:literal),+];)+) => {
        families!(@from $start; $($(#[$doc])* $name[$($limit),+];)+);
        /// The limits of each family.
        pub const LIMITS: &[&[usize]] = &[$(&[$($limit),+]),+];
        /// The families and their limits, as listed in the header of a weights file.
        pub const NAMES: &str = concat!($(stringify!($name), $(":", $limit,)+ " ",)+ "\n");
    };
    (@from $start:expr; $(#[$doc:meta])* $name:ident[$($limit:literal),+]; $($rest:tt)*) => {
        $(#[$doc])*
        const $name: super::Family<{ [$($limit),+].len() }> =
            super::Family { start: $start, limits: [$($limit),+] };
        families!(@from $name.end(); $($rest)*);
    };
    (@from $start:expr;) => {
        /// One past the index of the last feature.
        pub const END: usize = $start;
    };
}

pub mod display;
pub mod frontier;
pub mod multiplayer;
pub mod placement;
pub mod solo;
mod supply;
#[cfg(test)]
mod tests;

/// A block of features, one for each combination of `N` small counts.
struct Family<const N: usize> {
    start: usize,
    /// The cap on each count.
    limits: [usize; N],
}

impl<const N: usize> Family<N> {
    const fn end(&self) -> usize {
        let (mut size, mut index) = (1, 0);
        while index < N {
            size *= self.limits[index] + 1;
            index += 1;
        }
        self.start + size
    }

    /// The feature for these counts.
    #[inline(always)]
    fn of(&self, counts: [usize; N]) -> usize {
        self.start + self.offset(counts)
    }

    /// The position of the feature for these counts within the family.
    #[inline(always)]
    fn offset(&self, counts: [usize; N]) -> usize {
        let mut offset = 0;
        for (count, limit) in counts.into_iter().zip(self.limits) {
            offset = offset * (limit + 1) + count.min(limit);
        }
        offset
    }

    /// The feature for the counts in each lane. All counts but the last must fit in one byte.
    #[inline(always)]
    fn of_lanes<S: Simd>(&self, counts: [Lanes<S>; N]) -> u16x32<S> {
        let (last, last_limit) = (counts[N - 1], self.limits[N - 1]);
        debug_assert!(self.end() - self.start <= 256 * (last_limit + 1));
        let mut offset = Lanes::splat(last.simd, 0);
        for (count, limit) in counts[..N - 1].iter().zip(self.limits) {
            offset = times(offset, limit as u8 + 1) + count.min(limit as u8);
        }
        widened(offset) * (last_limit as u16 + 1)
            + widened(last.min(last_limit as u8))
            + self.start as u16
    }
}

/// Adds the features in the first `len` lanes.
#[inline(always)]
fn add_first<S: Simd>(len: usize, features: u16x32<S>, out: &mut impl Features) {
    for &feature in &features.as_slice()[..len] {
        out.add(feature.into());
    }
}

/// The features in the lanes where `presence` is not 0, and [`ABSENT`] in the others.
#[inline(always)]
fn only_where<S: Simd>(presence: Lanes<S>, features: u16x32<S>) -> u16x32<S> {
    widened(presence).simd_eq(0).select(u16x32::splat(features.simd, ABSENT), features)
}

#[inline(always)]
fn widened<S: Simd>(bytes: Lanes<S>) -> u16x32<S> {
    let (low, high) = bytes.widen();
    low.combine(high)
}
