//! Fits the weights of the search bot by self-play, starting from random ones.
//!
//! `cargo run --release -p nova_luna_fit -- solo` or `race` overwrites that file of weights in the
//! core crate. The same code always gives the same file.

mod learner;
mod lessons;
mod race;
mod solo;

use std::collections::VecDeque;
use std::error::Error;

use learner::{Learner, Sample};
use lessons::Lessons;
use nova_luna::SplitMix64;
use nova_luna::search::Budget;
use nova_luna::search::fitting::{
    HUNCH_FEATURES, HUNCH_UNITS, Judge, OUTLOOK_FEATURES, OUTLOOK_UNITS,
};

/// The generations whose lessons are still taught.
const MEMORY: usize = 16;

/// Some generations of self-play, each followed by learning.
struct Term {
    generations: usize,
    /// The games of a generation.
    games: usize,
    /// The budget of a move.
    iterations: u64,
    /// How fast the nets learn.
    rate: f32,
}

// Play gets better and learning more careful from term to term.
const SOLO: &[Term] = &[
    Term { generations: 25, games: 60, iterations: 8, rate: 0.15 },
    Term { generations: 25, games: 200, iterations: 20, rate: 0.1 },
    Term { generations: 35, games: 500, iterations: 40, rate: 0.08 },
    Term { generations: 25, games: 800, iterations: 80, rate: 0.05 },
    Term { generations: 8, games: 800, iterations: 160, rate: 0.02 },
    Term { generations: 2, games: 800, iterations: 160, rate: 0.005 },
];
const RACE: &[Term] = &[
    Term { generations: 15, games: 100, iterations: 1, rate: 0.1 },
    Term { generations: 25, games: 300, iterations: 1, rate: 0.05 },
    Term { generations: 28, games: 500, iterations: 60, rate: 0.03 },
    Term { generations: 4, games: 500, iterations: 60, rate: 0.005 },
];

/// Plays a game, and adds what it teaches.
type Play = fn(&Judge, Budget, &mut SplitMix64, &mut Lessons);

fn main() -> Result<(), Box<dyn Error>> {
    let kind = std::env::args().nth(1).unwrap_or_default();
    let weights = match kind.as_str() {
        "solo" => fit(solo::play, SOLO),
        "race" => fit(race::play, RACE),
        _ => return Err("say which weights to fit: solo or race".into()),
    };
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../core/src/search/weights");
    Ok(std::fs::write(format!("{folder}/{kind}.bin"), weights)?)
}

fn fit(play: Play, terms: &[Term]) -> Vec<u8> {
    let rng = &mut SplitMix64::new(0);
    let mut outlook = Learner::<OUTLOOK_UNITS>::new(OUTLOOK_FEATURES, rng);
    let mut hunch = Learner::<HUNCH_UNITS>::new(HUNCH_FEATURES, rng);
    let mut weights: Vec<u8> = outlook.bytes().chain(hunch.bytes()).collect();
    let mut memory = VecDeque::new();
    let generations = terms.iter().flat_map(|term| std::iter::repeat_n(term, term.generations));
    for (generation, term) in generations.enumerate() {
        let (judge, mut lessons) = (Judge::from_bytes(&weights), Lessons::default());
        for _ in 0..term.games {
            play(&judge, Budget::Iterations(term.iterations), rng, &mut lessons);
        }
        let result = lessons.results.iter().sum::<f32>() / term.games as f32;
        memory.push_front(lessons);
        memory.truncate(MEMORY);
        let errors = [
            teach(&mut outlook, memory.iter().flat_map(|old| &old.outlook), term.rate, rng),
            teach(&mut hunch, memory.iter().flat_map(|old| &old.hunch), term.rate, rng),
        ];
        weights = outlook.bytes().chain(hunch.bytes()).collect();
        println!("generation {generation}: mean result {result:.1}, errors {errors:.2?}");
    }
    weights
}

/// Teaches each sample once, in random order. Returns the root of the mean squared error.
fn teach<'a, const UNITS: usize>(
    learner: &mut Learner<UNITS>,
    samples: impl Iterator<Item = &'a Sample>,
    rate: f32,
    rng: &mut SplitMix64,
) -> f32 {
    let mut samples: Vec<_> = samples.collect();
    rng.shuffle(&mut samples);
    learner.loosen();
    let squares: f32 = samples.iter().map(|sample| learner.learn(sample, rate).powi(2)).sum();
    (squares / samples.len() as f32).sqrt()
}

/// A random number from 0 to 1.
fn uniform(rng: &mut SplitMix64) -> f32 {
    (rng.next_u64() >> 40) as f32 / (1 << 24) as f32
}

/// One of the items, each with the same chance.
fn pick<T: Copy>(items: &[T], rng: &mut SplitMix64) -> T {
    items[(rng.next_u64() % items.len() as u64) as usize]
}
