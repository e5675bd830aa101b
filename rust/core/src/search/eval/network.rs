//! A network with one hidden layer over sparse features, in integers, as in NNUE.
//!
//! Integer sums do not depend on their order, so neither does a value depend on the order in
//! which the tiles of a display were placed.

use std::hint::select_unpredictable;

/// The integer that stands for 1 in a weight.
pub const WEIGHT_SCALE: i32 = 1 << 10;
/// A negative sum is halved so many times. A unit that ignored it could stop learning for good.
pub const LEAK_SHIFT: u32 = 2;
/// Where a sum is clipped before it is squared.
pub const MAX_SUM: i32 = 4;
/// The integer that stands for 1 in an output.
pub const OUTPUT_SCALE: i32 = 1 << 14;

/// A weight for each unit, aligned for vector loads.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row<const UNITS: usize>([i16; UNITS]);

/// A row of weights for each feature, then one for each bucket of the output layer, and one of zeros.
pub struct Network<const UNITS: usize> {
    rows: Vec<Row<UNITS>>,
    features: usize,
}

impl<const UNITS: usize> Network<UNITS> {
    /// Takes its rows from `weights`. Panics if there are too few.
    pub fn read(weights: &mut impl Iterator<Item = i16>, shape: Shape) -> Self {
        let row = |_| Row(std::array::from_fn(|_| weights.next().expect("a weight for each unit")));
        let rows = (0..shape.rows()).map(row).chain([Row([0; UNITS])]).collect();
        Self { rows, features: shape.features }
    }

    /// An accumulator with no feature in it.
    #[inline(always)]
    pub fn accumulator(&self) -> Accumulator<'_, UNITS> {
        Accumulator { rows: &self.rows, features: self.features, sums: [0; UNITS] }
    }
}

/// The size of a network.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The inputs.
    pub features: usize,
    /// The width of the hidden layer.
    pub units: usize,
    /// The output layers, of which a position picks one.
    pub buckets: usize,
}

impl Shape {
    /// The number of rows of weights.
    pub const fn rows(self) -> usize {
        self.features + self.buckets
    }
}

/// Something that is told which features are present. A feature may come more than once.
pub trait Features {
    fn add(&mut self, feature: usize);

    /// For a condition that is hard to predict.
    #[inline(always)]
    fn add_if(&mut self, is_present: bool, feature: usize) {
        if is_present {
            self.add(feature);
        }
    }
}

impl Features for Vec<u16> {
    #[inline(always)]
    fn add(&mut self, feature: usize) {
        self.push(feature as u16);
    }
}

/// The hidden layer for the features so far.
#[derive(Clone, Copy)]
pub struct Accumulator<'a, const UNITS: usize> {
    rows: &'a [Row<UNITS>],
    features: usize,
    sums: [i16; UNITS],
}

impl<const UNITS: usize> Features for Accumulator<'_, UNITS> {
    /// Only a display far larger than any in training wraps around, and is then misjudged.
    #[inline(always)]
    fn add(&mut self, feature: usize) {
        for (sum, weight) in self.sums.iter_mut().zip(&self.rows[feature].0) {
            *sum = sum.wrapping_add(*weight);
        }
    }

    #[inline(always)]
    fn add_if(&mut self, is_present: bool, feature: usize) {
        self.add(select_unpredictable(is_present, feature, self.rows.len() - 1));
    }
}

impl<const UNITS: usize> Accumulator<'_, UNITS> {
    /// One of the same network with no feature in it.
    #[inline(always)]
    pub fn cleared(&self) -> Self {
        Self { sums: [0; UNITS], ..*self }
    }

    /// Adds the features of another accumulator.
    #[inline(always)]
    pub fn join(&mut self, other: &Accumulator<UNITS>) {
        for (sum, other) in self.sums.iter_mut().zip(&other.sums) {
            *sum = sum.wrapping_add(*other);
        }
    }

    /// The rectified sums times the weights of a bucket, in units of [`OUTPUT_SCALE`].
    #[inline(always)]
    pub fn output(&self, bucket: usize) -> i32 {
        self.activated(bucket, |sum| sum.max(sum >> LEAK_SHIFT))
    }

    /// The same with the sums clipped and squared, which lets features multiply each other.
    #[inline(always)]
    pub fn squared_output(&self, bucket: usize) -> i32 {
        // The high half of a product is one instruction, and 8 * 8 / 2^16 is 1 / WEIGHT_SCALE.
        self.activated(bucket, |sum| {
            let scaled = i32::from(
                8 * sum.max(-(sum >> LEAK_SHIFT)).min((MAX_SUM * WEIGHT_SCALE - 1) as i16),
            );
            ((scaled * scaled) >> 16) as i16
        })
    }

    #[inline(always)]
    fn activated(&self, bucket: usize, activation: impl Fn(i16) -> i16) -> i32 {
        let mut total = 0i32;
        for (&sum, &weight) in self.sums.iter().zip(&self.rows[self.features + bucket].0) {
            total = total.wrapping_add(i32::from(activation(sum)) * i32::from(weight));
        }
        total / (WEIGHT_SCALE * WEIGHT_SCALE / OUTPUT_SCALE)
    }
}
