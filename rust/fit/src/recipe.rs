//! The settings of a training run.

use nova_luna::SplitMix64;
use nova_luna::search::training::{Evaluator, Mode};

use crate::learner::Loss;
use crate::samples::Samples;
use crate::{multiplayer, solo};

/// Each generation plays games with the newest weights, and then learns from them.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub mode: Mode,
    /// The stage whose weights this one starts from, or `None` to start from random weights.
    pub before: Option<&'static Recipe>,
    /// The seed that the games' seeds are derived from. Benchmarks must not use it.
    pub seed: u64,
    pub generations: usize,
    /// The number of games in the first and last generations.
    pub games: [usize; 2],
    /// The iterations per move in the first and last generations. 0 means no search.
    pub iterations: [usize; 2],
    /// The number of recent generations whose samples are used for training.
    pub window: usize,
    /// The loss and initial learning rate of each network. The rates decay linearly to 0.
    pub value: (Loss, f32),
    pub policy: (Loss, f32),
}

const SHALLOW: Recipe = Recipe {
    mode: Mode::Multiplayer,
    before: None,
    seed: 1,
    generations: 110,
    games: [200, 1400],
    iterations: [0, 0],
    window: 2,
    value: (Loss::CrossEntropy, 2e-3),
    policy: (Loss::Relative, 3e-3),
};

pub const MULTIPLAYER: Recipe = Recipe {
    mode: Mode::Multiplayer,
    before: Some(&SHALLOW),
    seed: 3,
    generations: 50,
    games: [2000, 4000],
    iterations: [10, 16],
    window: 4,
    value: (Loss::CrossEntropy, 3e-4),
    policy: (Loss::Relative, 6e-4),
};

const NARROW: Recipe = Recipe {
    mode: Mode::Solo,
    before: None,
    seed: 2,
    generations: 80,
    games: [100, 250],
    iterations: [8, 24],
    window: 4,
    value: (Loss::Squared, 2e-3),
    policy: (Loss::Squared, 6e-3),
};

const MEDIUM: Recipe = Recipe {
    mode: Mode::Solo,
    before: Some(&NARROW),
    seed: 4,
    generations: 40,
    games: [1500, 3500],
    iterations: [32, 56],
    window: 5,
    value: (Loss::Squared, 5e-4),
    policy: (Loss::Squared, 1.5e-3),
};

/// The last stage uses a wide beam, because a narrow one plays phase 2 badly and so gives targets
/// that are too high.
pub const SOLO: Recipe = Recipe {
    mode: Mode::Solo,
    before: Some(&MEDIUM),
    seed: 5,
    generations: 32,
    games: [800, 1800],
    iterations: [250, 500],
    window: 5,
    value: (Loss::Squared, 4e-4),
    policy: (Loss::Squared, 1e-3),
};

impl Recipe {
    /// Interpolates a setting linearly from the first generation to the last.
    pub fn at(&self, generation: usize, [first, last]: [usize; 2]) -> usize {
        first + (last - first) * generation / self.generations
    }

    /// Plays one game of a generation.
    pub fn play(&self, evaluator: &Evaluator, generation: usize, game: usize) -> Samples {
        let seed = SplitMix64::output(self.seed, (generation as u64) << 32 | game as u64);
        let rng = &mut SplitMix64::new(seed);
        match (self.mode, self.at(generation, self.iterations)) {
            (Mode::Solo, iterations) => solo::play(evaluator, iterations as u64, rng),
            (Mode::Multiplayer, 0) => multiplayer::shallow::play(evaluator, rng),
            (Mode::Multiplayer, steps) => multiplayer::searched::play(evaluator, steps, rng),
        }
    }
}
