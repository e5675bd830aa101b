//! A training run, generation by generation.

use std::collections::VecDeque;
use std::thread;

use nova_luna::SplitMix64;
use nova_luna::search::training::{Evaluator, POLICY_UNITS, VALUE_UNITS, hash};

use crate::learner::{Activation, Learner};
use crate::recipe::Recipe;
use crate::samples::{Sample, Samples};

pub struct Trainer {
    recipe: Recipe,
    threads: usize,
    /// The number of completed generations.
    pub generation: usize,
    value: Learner<VALUE_UNITS>,
    policy: Learner<POLICY_UNITS>,
    /// The recent generations, oldest first: the weights that played each, and its samples.
    window: VecDeque<(Vec<i16>, Samples)>,
}

impl Trainer {
    /// A run that starts from random weights. The number of threads never changes its result.
    pub fn new(recipe: Recipe, threads: usize) -> Self {
        let ([value, policy], families) = (recipe.mode.shapes(), recipe.mode.families());
        let rng = &mut SplitMix64::new(!recipe.seed);
        let value = Learner::new((value, &families[0]), Activation::Squared, rng);
        let policy = Learner::new((policy, &families[1]), Activation::Rectified, rng);
        Self { recipe, threads, generation: 0, value, policy, window: VecDeque::new() }
    }

    /// Starts from what another run has learned instead.
    pub fn starting_from(self, Self { value, policy, .. }: Self) -> Self {
        Self { value, policy, ..self }
    }

    /// The weights, as the evaluator reads them.
    pub fn weights(&self) -> Vec<i16> {
        [self.value.quantized(), self.policy.quantized()].concat()
    }

    /// All learner state that persists between generations.
    fn state(&mut self) -> impl Iterator<Item = &mut f32> {
        self.value.state().chain(self.policy.state())
    }

    /// Plays and learns one generation. Returns its mean result, and the errors of both networks.
    pub fn advance(&mut self) -> [f32; 3] {
        let (recipe, weights) = (self.recipe, self.weights());
        let samples = self.play(self.generation, &weights);
        let result = samples.results.iter().sum::<f32>() / samples.results.len() as f32;
        self.window.push_back((weights, samples));

        let rng = &mut SplitMix64::new(SplitMix64::output(!recipe.seed, self.generation as u64));
        let mut shuffled = |part: fn(&Samples) -> &Vec<Sample>| {
            let mut samples = Vec::from_iter(self.window.iter().flat_map(|(_, all)| part(all)));
            rng.shuffle(&mut samples);
            samples
        };
        let left = |generation| 1.0 - generation as f32 / recipe.generations as f32;
        let rates = |first: f32| [self.generation, self.generation + 1].map(|at| first * left(at));
        let (value, policy) = (shuffled(|all| &all.value), shuffled(|all| &all.policy));
        let value = self.value.train(&value, recipe.value.0, rates(recipe.value.1));
        let policy = self.policy.train(&policy, recipe.policy.0, rates(recipe.policy.1));
        if self.window.len() == recipe.window {
            self.window.pop_front();
        }
        self.generation += 1;
        [result, value, policy]
    }

    fn play(&self, generation: usize, weights: &[i16]) -> Samples {
        let recipe = &self.recipe;
        let evaluator = &Evaluator::new(recipe.mode, weights.iter().copied());
        let games = Vec::from_iter(0..recipe.at(generation, recipe.games));
        let play = |games: &[usize]| {
            Vec::from_iter(games.iter().map(|&game| recipe.play(evaluator, generation, game)))
        };
        thread::scope(|scope| {
            let mut shares = games.chunks(games.len().div_ceil(self.threads));
            let own = shares.next().unwrap_or_default();
            let helpers = Vec::from_iter(shares.map(|share| scope.spawn(move || play(share))));
            let theirs = helpers.into_iter().flat_map(|helper| helper.join().expect("self-play"));
            let mut all = Samples::default();
            play(own).into_iter().chain(theirs).for_each(|samples| all.append(samples));
            all
        })
    }

    /// Everything needed to resume: the generation, the learners, and the weights that played the
    /// window's games, from which those games can be replayed.
    pub fn checkpoint(&mut self) -> Vec<u8> {
        let mut bytes = Vec::from((self.generation as u32).to_le_bytes());
        bytes.extend(self.state().flat_map(|number| number.to_le_bytes()));
        let players = self.window.iter().flat_map(|(weights, _)| weights);
        bytes.extend(players.flat_map(|weight| weight.to_le_bytes()));
        bytes
    }

    /// Resumes from a checkpoint of the same recipe. Returns `None` if it has the wrong length.
    pub fn resume(mut self, checkpoint: &[u8]) -> Option<Self> {
        let count = self.weights().len();
        let (generation, rest) = checkpoint.split_first_chunk()?;
        self.generation = u32::from_le_bytes(*generation) as usize;
        let first = self.generation.saturating_sub(self.recipe.window - 1);
        let (learners, players) = rest.split_at_checked(4 * self.state().count())?;
        if players.len() != 2 * count * (self.generation - first) {
            return None;
        }
        self.state()
            .zip(learners.as_chunks().0)
            .for_each(|(to, from)| *to = f32::from_le_bytes(*from));
        if self.generation == self.recipe.generations {
            return Some(self);
        }
        for (generation, bytes) in (first..).zip(players.chunks(2 * count)) {
            let weights =
                Vec::from_iter(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes));
            let samples = self.play(generation, &weights);
            self.window.push_back((weights, samples));
        }
        Some(self)
    }
}

/// The recipe cut down to a few games.
pub fn miniature(recipe: Recipe) -> Recipe {
    Recipe { generations: 4, games: [8, 40], window: recipe.window.min(3), ..recipe }
}

/// A fingerprint of a recipe and all the code that it runs: a hash of its settings, and of what its
/// miniature learns.
pub fn fingerprint(recipe: Recipe) -> u64 {
    let mut bytes = format!("{recipe:?}").into_bytes();
    bytes.extend(trained_miniature(recipe).checkpoint());
    hash(&bytes)
}

fn trained_miniature(recipe: Recipe) -> Trainer {
    let mut trainer = Trainer::new(miniature(recipe), 1);
    if let Some(&before) = recipe.before {
        trainer = trainer.starting_from(trained_miniature(before));
    }
    while trainer.generation < trainer.recipe.generations {
        trainer.advance();
    }
    trainer
}
