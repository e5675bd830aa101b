//! A very small neural network over sparse features, in integers.
//!
//! Integer sums do not depend on their order, so neither does a value depend on the order in
//! which the tiles of a display were placed.

/// An amount of time or of solo score, in fixed point. Lower is better.
pub(super) type Points = i32;

/// One unit of time or of solo score.
pub const POINT: Points = 512;

/// A row of weights for each feature.
///
/// The rows of the features that are present add up to `UNITS` sums. Those that are positive count
/// toward the value in the first half of a row, and against it in the second.
pub(super) struct Net<const UNITS: usize> {
    rows: Vec<[i16; UNITS]>,
}

impl<const UNITS: usize> Net<UNITS> {
    /// Takes the rows of so many features from `weights`. Panics if there are too few.
    pub fn read(weights: &mut impl Iterator<Item = i16>, features: usize) -> Self {
        let row = |_| std::array::from_fn(|_| weights.next().expect("a weight for each unit"));
        Self { rows: (0..features).map(row).collect() }
    }

    #[inline(always)]
    pub fn sums(&self) -> Sums<'_, UNITS> {
        Sums { rows: &self.rows, sums: [0; UNITS] }
    }
}

/// Something that is told which features are present. A feature may come more than once.
pub(super) trait Features {
    fn add(&mut self, feature: usize);
}

/// The units of a [`Net`] for the features so far.
#[derive(Clone, Copy)]
pub(super) struct Sums<'a, const UNITS: usize> {
    rows: &'a [[i16; UNITS]],
    sums: [Points; UNITS],
}

impl<const UNITS: usize> Features for Sums<'_, UNITS> {
    #[inline(always)]
    fn add(&mut self, feature: usize) {
        let row = self.rows[feature];
        for (sum, weight) in self.sums.iter_mut().zip(row) {
            *sum += Points::from(weight);
        }
    }
}

impl<const UNITS: usize> Sums<'_, UNITS> {
    #[inline(always)]
    pub fn value(&self) -> Points {
        let (raising, lowering) = self.sums.split_at(UNITS / 2);
        raising.iter().zip(lowering).map(|(&up, &down)| up.max(0) - down.max(0)).sum()
    }
}

/// A block of features, one for each combination of `N` small counts.
pub(super) struct Family<const N: usize> {
    start: usize,
    /// The highest value that each count tells apart.
    limits: [usize; N],
}

impl<const N: usize> Family<N> {
    pub const fn new(start: usize, limits: [usize; N]) -> Self {
        Self { start, limits }
    }

    /// The first feature after this family.
    pub const fn end(&self) -> usize {
        let (mut size, mut index) = (1, 0);
        while index < N {
            size *= self.limits[index] + 1;
            index += 1;
        }
        self.start + size
    }

    /// The feature for these counts.
    #[inline(always)]
    pub fn of(&self, counts: [usize; N]) -> usize {
        let mut offset = 0;
        for (count, limit) in counts.into_iter().zip(self.limits) {
            offset = offset * (limit + 1) + count.min(limit);
        }
        self.start + offset
    }
}
