//! The weights of a network in floating point, and their descent by Adam.
//!
//! A feature stands for a combination of counts, and most combinations are rare. So its row is the
//! sum of one of its own and one for each count, which it shares with the rest of its family. What
//! one feature learns then carries over to those like it.

use nova_luna::search::training::accelerated;

/// How fast the means of the gradient and of its square forget.
const FORGETTING: [f32; 2] = [0.1, 0.005];
/// A gradient much smaller than this makes no full step.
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
    /// The own row of each feature, and then the shared ones.
    parameters: Vec<Row<UNITS>>,
    means: Vec<Row<UNITS>>,
    squares: Vec<Row<UNITS>>,
    /// For each feature, the shared rows that it is made of.
    shared: Vec<Vec<usize>>,
    /// The part of the mean squares that steps have filled. It starts at 0 and warms up the rate.
    warmth: f32,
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
        Self { parameters, means: zeros.clone(), squares: zeros, shared, warmth: 0.0 }
    }

    /// A gradient of 0, with a row for each feature first.
    pub fn blank_gradient(&self) -> Vec<Row<UNITS>> {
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

    /// Takes a step along a gradient of the features, and clears that.
    pub fn step(&mut self, gradient: &mut [Row<UNITS>], rate: f32) {
        let [fast, slow] = FORGETTING;
        self.warmth += slow * (1.0 - self.warmth);
        let (rate, correction) = (rate * self.warmth, self.warmth.recip());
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

    /// Every number that a step changes.
    pub fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        let rows = self.parameters.iter_mut().chain(&mut self.means).chain(&mut self.squares);
        rows.flat_map(|row| &mut row.0).chain([&mut self.warmth])
    }
}
