//! A floating-point network that trains on batches of samples.
//!
//! It uses only operations that IEEE 754 specifies exactly, in a fixed order, so that every machine
//! learns the same weights.

use nova_luna::SplitMix64;
use nova_luna::search::training::{LEAK_SHIFT, MAX_SUM, Shape, WEIGHT_SCALE, accelerated, softmax};

use crate::optimizer::{Optimizer, Row};
use crate::random::uniform;
use crate::samples::Sample;

/// The number of samples per optimizer step.
const BATCH: usize = 1024;
/// The weights are added to the running average once every this many batches.
const AVERAGING_INTERVAL: usize = 8;
/// The initial weights: the bound on a feature's random weights, and the magnitude of the output
/// weights.
const INITIAL_WEIGHTS: [f32; 2] = [0.02, 0.1];
/// The most inputs in a sample.
const MAX_INPUTS: usize = 4;

/// How the outputs of a sample are compared with their targets.
#[derive(Clone, Copy, Debug)]
pub enum Loss {
    /// The squared error.
    Squared,
    /// The squared error of their differences.
    Relative,
    /// The cross-entropy of their softmax.
    CrossEntropy,
}

/// The hidden layer's activation function, which matches the evaluator's.
#[derive(Clone, Copy)]
pub enum Activation {
    Rectified,
    Squared,
}

impl Activation {
    /// The activation and its derivative for each sum.
    #[inline(always)]
    fn of<const UNITS: usize>(self, sums: Row<UNITS>) -> [Row<UNITS>; 2] {
        let [mut values, mut slopes] = [Row::ZERO; 2];
        for (unit, sum) in sums.0.into_iter().enumerate() {
            let slope = if sum > 0.0 { 1.0 } else { 1.0 / (1 << LEAK_SHIFT) as f32 };
            let sum = sum * slope;
            (values.0[unit], slopes.0[unit]) = match self {
                Self::Rectified => (sum, slope),
                Self::Squared if sum.abs() < MAX_SUM as f32 => (sum * sum, 2.0 * sum * slope),
                Self::Squared => ((MAX_SUM * MAX_SUM) as f32, 0.0),
            };
        }
        [values, slopes]
    }
}

pub struct Learner<const UNITS: usize> {
    /// It has a row for each feature, and then one for each bucket.
    optimizer: Optimizer<UNITS>,
    /// The mean of those rows over the last call to `train`, which smooths out the noise of single
    /// steps.
    average: Vec<Row<UNITS>>,
    features: usize,
    activation: Activation,
}

impl<const UNITS: usize> Learner<UNITS> {
    /// A network of small random weights, for families of features with these limits.
    pub fn new(
        (shape, families): (Shape, &[&[usize]]),
        activation: Activation,
        rng: &mut SplitMix64,
    ) -> Self {
        let [input, output] = INITIAL_WEIGHTS;
        let row = |_| Row(std::array::from_fn(|_| (2.0 * uniform(rng) - 1.0) * input));
        let mut rows: Vec<_> = (0..shape.features).map(row).collect();
        let outputs = std::array::from_fn(|unit| if unit % 2 == 0 { output } else { -output });
        rows.resize(shape.rows(), Row(outputs));
        // The buckets are a family too. Its second count has only one value, so all buckets share a
        // row.
        let buckets = [shape.buckets - 1, 0];
        let optimizer = Optimizer::new(rows.clone(), &[families, &[&buckets]].concat());
        Self { optimizer, average: rows, features: shape.features, activation }
    }

    /// Trains on the samples in order, with a linearly changing learning rate. Returns the root
    /// mean squared error.
    pub fn train(&mut self, samples: &[&Sample], loss: Loss, [first, last]: [f32; 2]) -> f32 {
        let (mut rows, mut gradient) = (Vec::new(), self.optimizer.zero_gradient());
        let (batches, mut squares) = (samples.len().div_ceil(BATCH), 0.0);
        for (index, batch) in samples.chunks(BATCH).enumerate() {
            self.optimizer.combine(&mut rows);
            if index % AVERAGING_INTERVAL == 0 {
                self.mix_in(&rows, 1.0 / (index / AVERAGING_INTERVAL + 1) as f32);
            }
            accelerated(
                #[inline(always)]
                || {
                    for sample in batch {
                        squares += f64::from(self.learn(sample, loss, &rows, &mut gradient));
                    }
                },
            );
            let rate = first + (last - first) * index as f32 / batches as f32;
            self.optimizer.step(&mut gradient, rate);
        }
        (squares / samples.len() as f64).sqrt() as f32
    }

    /// Mixes these rows into the average, with weight `part`.
    fn mix_in(&mut self, rows: &[Row<UNITS>], part: f32) {
        let weights = rows.iter().flat_map(|row| &row.0);
        for (mean, weight) in self.average.iter_mut().flat_map(|row| &mut row.0).zip(weights) {
            *mean += part * (weight - *mean);
        }
    }

    /// Adds a sample's descent direction to `gradient`. Returns its mean squared error.
    #[inline(always)]
    fn learn(
        &self,
        Sample { bucket, inputs }: &Sample,
        loss: Loss,
        rows: &[Row<UNITS>],
        gradient: &mut [Row<UNITS>],
    ) -> f32 {
        let (bucket, mut errors) = (self.features + bucket, [0.0; MAX_INPUTS]);
        let (weights, errors) = (&rows[bucket].0, &mut errors[..inputs.len()]);
        let mut hidden = [[Row::ZERO; 2]; MAX_INPUTS];
        for (index, (features, _)) in inputs.iter().enumerate() {
            let (mut sums, mut lanes) = (Row::ZERO, [0.0; 8]);
            for &feature in features {
                sums.add(&rows[usize::from(feature)]);
            }
            hidden[index] = self.activation.of(sums);
            for (unit, (value, weight)) in hidden[index][0].0.iter().zip(weights).enumerate() {
                lanes[unit % 8] += value * weight;
            }
            errors[index] = lanes.iter().sum();
        }
        if let Loss::CrossEntropy = loss {
            softmax(errors);
        }
        for (error, (_, target)) in errors.iter_mut().zip(inputs) {
            *error = target - *error;
        }
        if let Loss::Relative = loss {
            let mean = errors.iter().sum::<f32>() / inputs.len() as f32;
            errors.iter_mut().for_each(|error| *error -= mean);
        }

        for (((features, _), [values, slopes]), error) in inputs.iter().zip(&hidden).zip(&*errors) {
            let (error, mut row) = (error.clamp(-2.0, 2.0), Row::ZERO);
            for (unit, weight) in weights.iter().enumerate() {
                row.0[unit] = error * weight * slopes.0[unit];
                gradient[bucket].0[unit] += error * values.0[unit];
            }
            for &feature in features {
                gradient[usize::from(feature)].add(&row);
            }
        }
        errors.iter().map(|error| error * error).sum::<f32>() / inputs.len() as f32
    }

    /// The averaged weights, row by row, in the evaluator's fixed-point format.
    pub fn quantized(&self) -> Vec<i16> {
        let quantize =
            |weight: f32| (weight * WEIGHT_SCALE as f32 + 0.5f32.copysign(weight)) as i16;
        self.average.iter().flat_map(|row| row.0).map(quantize).collect()
    }

    /// All state that persists between calls to `train`.
    pub fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        self.optimizer.state().chain(self.average.iter_mut().flat_map(|row| &mut row.0))
    }
}
