//! The inputs of the networks. None tells one color from another, or names a tile.

/// Numbers families of features from `$start` on, and defines their `END` and their `NAMES`.
macro_rules! families {
    ($start:expr; $($(#[$doc:meta])* $name:ident[$($limit:literal),+];)+) => {
        families!(@from $start; $($(#[$doc])* $name[$($limit),+];)+);
        /// The limits of each family.
        pub const LIMITS: &[&[usize]] = &[$(&[$($limit),+]),+];
        /// The families with their limits, as a file of weights lists them.
        pub const NAMES: &str = concat!($(stringify!($name), $(":", $limit,)+ " ",)+ "\n");
    };
    (@from $start:expr; $(#[$doc:meta])* $name:ident[$($limit:literal),+]; $($rest:tt)*) => {
        $(#[$doc])*
        const $name: super::Family<{ [$($limit),+].len() }> =
            super::Family { start: $start, limits: [$($limit),+] };
        families!(@from $name.end(); $($rest)*);
    };
    (@from $start:expr;) => {
        /// The first feature after these.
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
    /// The highest value that each count tells apart.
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
        let mut offset = 0;
        for (count, limit) in counts.into_iter().zip(self.limits) {
            offset = offset * (limit + 1) + count.min(limit);
        }
        self.start + offset
    }

    /// The same in small numbers, of which a vector holds many.
    #[inline(always)]
    fn of_bytes(&self, counts: [u8; N]) -> u16 {
        let mut offset = 0;
        for (count, limit) in counts.into_iter().zip(self.limits) {
            offset = offset * (limit as u16 + 1) + u16::from(count.min(limit as u8));
        }
        self.start as u16 + offset
    }
}
