//! The nets in floating point, and how they learn.

use nova_luna::SplitMix64;
use nova_luna::search::fitting::POINT;

/// Keeps a rare feature from leaping at its first few samples.
const CAUTION: f32 = 2_000.0;

/// What a net should answer to some features.
pub struct Sample {
    pub features: Vec<u16>,
    pub target: f32,
}

/// A net that learns by AdaGrad, with one step size for each feature.
pub struct Learner<const UNITS: usize> {
    rows: Vec<[f32; UNITS]>,
    squared_errors: Vec<f32>,
}

impl<const UNITS: usize> Learner<UNITS> {
    /// A net of small random weights.
    pub fn new(features: usize, rng: &mut SplitMix64) -> Self {
        let row = |_| std::array::from_fn(|_| (crate::uniform(rng) - 0.5) * 0.1);
        Self { rows: (0..features).map(row).collect(), squared_errors: vec![CAUTION; features] }
    }

    /// Takes a step toward a sample, and returns the error before that.
    pub fn learn(&mut self, sample: &Sample, rate: f32) -> f32 {
        let mut sums = [0.0; UNITS];
        for &feature in &sample.features {
            for (sum, weight) in sums.iter_mut().zip(self.rows[usize::from(feature)]) {
                *sum += weight;
            }
        }
        let slopes: [f32; UNITS] = std::array::from_fn(|unit| match sums[unit] > 0.0 {
            true if unit < UNITS / 2 => 1.0,
            true => -1.0,
            false => 0.0,
        });
        let value: f32 = sums.iter().zip(slopes).map(|(sum, slope)| sum * slope).sum();
        let error = sample.target - value;
        for feature in sample.features.iter().copied().map(usize::from) {
            self.squared_errors[feature] += error * error;
            let step = rate * error / self.squared_errors[feature].sqrt();
            for (weight, slope) in self.rows[feature].iter_mut().zip(slopes) {
                *weight += step * slope;
            }
        }
        error
    }

    /// Lets the steps grow again, as the targets move with the bot's play.
    pub fn loosen(&mut self) {
        for sum in &mut self.squared_errors {
            *sum = CAUTION.max(*sum / 2.0);
        }
    }

    /// The weights, as the judge reads them.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        let fixed = |weight: &f32| (weight * POINT as f32).round() as i16;
        self.rows.iter().flatten().map(fixed).flat_map(i16::to_le_bytes)
    }
}
