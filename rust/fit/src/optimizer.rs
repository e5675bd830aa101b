//! A network's floating-point weights, and the Adam optimizer.
//!
//! A feature stands for a combination of counts, and most combinations are rare. So its row is the
//! sum of its own row and one row per count, which is shared with the rest of its family. What one
//! feature learns then carries over to similar ones.

use nova_luna::search::training::accelerated;

/// The decay rates of the moving averages of the gradient and its square (1 - β in Adam).
const DECAY_RATES: [f32; 2] = [0.1, 0.005];
/// A gradient much smaller than this takes less than a full step.
const EPSILON: f32 = 0.02;
/// Keeps the means of an absent feature from becoming subnormal, which is slow.
const TINY: f32 = 1e-12;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Row<const UNITS: usize>(pub [f32; UNITS]);

impl<const UNITS: usize> Row<UNITS> {
    pub const ZERO: Self = Self([0.0; UNITS]);

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (sum, term) in self.0.iter_mut().zip(&other.0) {
            *sum += term;
        }
    }
}

pub struct Optimizer<const UNITS: usize> {
    /// Each feature's own row, followed by the shared rows.
    parameters: Vec<Row<UNITS>>,
    means: Vec<Row<UNITS>>,
    squares: Vec<Row<UNITS>>,
    /// For each feature, the shared rows that it is made of.
    shared: Vec<Vec<usize>>,
    /// The bias correction for the mean squares. It grows from 0 to 1, and also warms up the
    /// learning rate.
    warmup: f32,
}

impl<const UNITS: usize> Optimizer<UNITS> {
    /// Starts from a row for each feature of families with these limits.
    pub fn new(mut parameters: Vec<Row<UNITS>>, families: &[&[usize]]) -> Self {
        let mut shared = Vec::new();
        for limits in families {
            let mut features = vec![Vec::new()];
            for limit in *limits {
                let rows = parameters.len()..parameters.len() + limit + 1;
                parameters.resize(rows.end, Row::ZERO);
                let refine = |known: &Vec<usize>| {
                    Vec::from_iter(rows.clone().map(|row| [known.as_slice(), &[row]].concat()))
                };
                features = features.iter().flat_map(refine).collect();
            }
            shared.append(&mut features);
        }
        let zeros = vec![Row::ZERO; parameters.len()];
        Self { parameters, means: zeros.clone(), squares: zeros, shared, warmup: 0.0 }
    }

    /// A zero gradient. Its first rows are those of the features.
    pub fn zero_gradient(&self) -> Vec<Row<UNITS>> {
        vec![Row::ZERO; self.parameters.len()]
    }

    /// Writes the row of each feature.
    pub fn combine(&self, rows: &mut Vec<Row<UNITS>>) {
        rows.clear();
        accelerated(
            #[inline(always)]
            || {
                for (&own, shared) in self.parameters.iter().zip(&self.shared) {
                    let mut row = own;
                    for &index in shared {
                        row.add(&self.parameters[index]);
                    }
                    rows.push(row);
                }
            },
        );
    }

    /// Takes a step along the features' gradient, and resets the gradient to zero.
    pub fn step(&mut self, gradient: &mut [Row<UNITS>], rate: f32) {
        let [fast, slow] = DECAY_RATES;
        self.warmup += slow * (1.0 - self.warmup);
        let (rate, correction) = (rate * self.warmup, self.warmup.recip());
        accelerated(
            #[inline(always)]
            || {
                for (feature, shared) in self.shared.iter().enumerate() {
                    let own = gradient[feature];
                    for &index in shared {
                        gradient[index].add(&own);
                    }
                }
                let moments = self.means.iter_mut().zip(&mut self.squares);
                for ((row, slopes), (means, squares)) in
                    self.parameters.iter_mut().zip(gradient).zip(moments)
                {
                    for unit in 0..UNITS {
                        let slope = std::mem::take(&mut slopes.0[unit]);
                        let (mean, square) = (&mut means.0[unit], &mut squares.0[unit]);
                        *mean += fast * (slope + TINY - *mean);
                        *square += slow * (slope * slope + TINY - *square);
                        row.0[unit] += rate * *mean / ((*square * correction).sqrt() + EPSILON);
                    }
                }
            },
        );
    }

    /// All state that a step changes.
    pub fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        let rows = self.parameters.iter_mut().chain(&mut self.means).chain(&mut self.squares);
        rows.flat_map(|row| &mut row.0).chain([&mut self.warmup])
    }
}
