//! A network with one hidden layer over sparse features, in integers, as in NNUE.
//!
//! Integer addition is associative, so a value does not depend on the order in which a display's
//! tiles were placed.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, i32x8};

/// The fixed-point scale of a weight.
pub const WEIGHT_SCALE: i32 = 1 << 10;
/// The leaky ReLU shifts negative sums right by this many bits. Without the leak, a unit could stop
/// learning permanently.
pub const LEAK_SHIFT: u32 = 2;
/// Sums are clipped to this value before they are squared.
pub const MAX_SUM: i32 = 4;
/// The fixed-point scale of an output.
pub const OUTPUT_SCALE: i32 = 1 << 14;

/// The number of hidden units in one SIMD vector.
pub const UNITS_PER_VECTOR: usize = 16;
/// Every network has this many rows of input weights, so that no lookup needs a bounds check.
const ROWS: usize = 1 << 13;
/// A placeholder for a feature that is not present. Its weights are 0.
pub const ABSENT: u16 = ROWS as u16 - 1;

/// A number for each hidden unit: the weights of a feature, or the sums of several.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Row<const VECTORS: usize>([[i16; UNITS_PER_VECTOR]; VECTORS]);

impl<const VECTORS: usize> Row<VECTORS> {
    pub const ZERO: Self = Self([[0; UNITS_PER_VECTOR]; VECTORS]);
}

pub struct Network<const VECTORS: usize> {
    /// A row for each feature, and then rows of zeros.
    inputs: Box<[Row<VECTORS>; ROWS]>,
    /// A row for each bucket.
    outputs: Vec<Row<VECTORS>>,
}

impl<const VECTORS: usize> Network<VECTORS> {
    /// Reads its rows from `weights`. Panics if there are too few.
    pub fn read(weights: &mut impl Iterator<Item = i16>, shape: Shape) -> Self {
        assert!(shape.features <= ABSENT.into(), "too many features");
        let (mut inputs, mut outputs) = (vec![Row::ZERO; ROWS], vec![Row::ZERO; shape.buckets]);
        for row in inputs[..shape.features].iter_mut().chain(&mut outputs) {
            row.0.as_flattened_mut().fill_with(|| weights.next().expect("a weight for each unit"));
        }
        let Ok(inputs) = inputs.try_into() else { unreachable!() };
        Self { inputs, outputs }
    }

    /// An accumulator that starts from these sums.
    #[inline(always)]
    pub fn accumulator<S: Simd>(
        &self,
        simd: S,
        from: &Row<VECTORS>,
    ) -> Accumulator<'_, S, VECTORS> {
        let (inputs, outputs) = (&*self.inputs, &*self.outputs);
        let mut accumulator =
            Accumulator { inputs, outputs, sums: [i16x16::splat(simd, 0); VECTORS] };
        accumulator.add_row(from);
        accumulator
    }
}

/// The size of a network.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The number of inputs.
    pub features: usize,
    /// The width of the hidden layer.
    pub units: usize,
    /// The number of output layers. Each position uses one of them.
    pub buckets: usize,
}

impl Shape {
    /// The number of rows of weights.
    pub const fn rows(self) -> usize {
        self.features + self.buckets
    }
}

/// Collects the features that are present. A feature may be added more than once.
pub trait Features {
    /// Adds a feature, unless it is [`ABSENT`].
    fn add(&mut self, feature: usize);

    /// Adds a feature without a branch, for a condition that is hard to predict.
    #[inline(always)]
    fn add_if(&mut self, is_present: bool, feature: usize) {
        self.add(select_unpredictable(is_present, feature, ABSENT.into()));
    }
}

impl Features for Vec<u16> {
    #[inline(always)]
    fn add(&mut self, feature: usize) {
        if feature != usize::from(ABSENT) {
            self.push(feature as u16);
        }
    }
}

/// The hidden layer for the features so far. It lives in vector registers.
#[derive(Clone, Copy)]
pub struct Accumulator<'a, S: Simd, const VECTORS: usize> {
    inputs: &'a [Row<VECTORS>; ROWS],
    outputs: &'a [Row<VECTORS>],
    sums: [i16x16<S>; VECTORS],
}

impl<S: Simd, const VECTORS: usize> Features for Accumulator<'_, S, VECTORS> {
    #[inline(always)]
    fn add(&mut self, feature: usize) {
        self.add_row(&self.inputs[feature % ROWS]);
    }
}

impl<S: Simd, const VECTORS: usize> Accumulator<'_, S, VECTORS> {
    /// Adds a row of weights. A sum can only overflow for a display far larger than any seen in
    /// training.
    #[inline(always)]
    pub fn add_row(&mut self, row: &Row<VECTORS>) {
        for (sum, weights) in self.sums.iter_mut().zip(&row.0) {
            *sum += i16x16::load_array_ref(sum.simd, weights);
        }
    }

    /// The sums so far.
    #[inline(always)]
    pub fn to_row(self) -> Row<VECTORS> {
        let mut row = Row::ZERO;
        for (stored, sum) in row.0.iter_mut().zip(self.sums) {
            sum.store_array(stored);
        }
        row
    }

    /// The rectified sums times the weights of a bucket, in units of [`OUTPUT_SCALE`].
    #[inline(always)]
    pub fn output(mut self, bucket: usize) -> i32 {
        for sum in &mut self.sums {
            *sum = sum.max(*sum >> LEAK_SHIFT);
        }
        self.weighted_sum(bucket)
    }

    /// Like [`Self::output`], but clips and squares the sums, which lets features interact.
    #[inline(always)]
    pub fn squared_output(mut self, bucket: usize) -> i32 {
        for sum in &mut self.sums {
            let scaled =
                sum.max(-(*sum >> LEAK_SHIFT)).min((MAX_SUM * WEIGHT_SCALE - 1) as i16) << 3;
            // The high half of a product is one instruction, and 8 * 8 / 2^16 is 1 / WEIGHT_SCALE.
            for (square, value) in sum.iter_mut().zip(scaled.to_array()) {
                *square = ((i32::from(value) * i32::from(value)) >> 16) as i16;
            }
        }
        self.weighted_sum(bucket)
    }

    #[inline(always)]
    fn weighted_sum(self, bucket: usize) -> i32 {
        let mut total = i32x8::splat(self.sums[0].simd, 0);
        for (sum, weights) in self.sums.into_iter().zip(&self.outputs[bucket].0) {
            total += sum.pairwise_dot_product(i16x16::load_array_ref(sum.simd, weights));
        }
        total.reduce_sum() / (WEIGHT_SCALE * WEIGHT_SCALE / OUTPUT_SCALE)
    }
}
