//! Solo self-play. The value network learns what a beam finds from each position, and the policy
//! network learns how a placement changes the value.

use nova_luna::search::training::{Evaluator, POINTS_PER_OUTPUT, SoloPosition};
use nova_luna::{Deck, Game, Move, SplitMix64};

use crate::random::{pick, uniform};
use crate::samples::{Sample, Samples};

/// The share of moves that put a random tile on the policy's best cell, and the share that are
/// fully random. A beam also visits such positions.
const EXPLORATION: [f32; 2] = [0.15, 0.03];
/// After each search in phase 1, one of this many best lines is picked to provide refill samples.
const SAMPLED_LINES: usize = 10;
/// The number of sampled refills for estimating the mean score after a refill.
const EVALUATED_REFILLS: usize = 16;

/// Plays a game with this many iterations per move, and returns its training samples.
pub fn play(evaluator: &Evaluator, iterations: u64, rng: &mut SplitMix64) -> Samples {
    let game = Game::new(Deck::standard(), 1, 21, &[], rng.next_u64()).expect("a valid set-up");
    let (mut position, mut samples) = (SoloPosition::new(evaluator, game), Samples::default());
    while !position.table().is_over() {
        let (score, lines) = position.search(iterations, SAMPLED_LINES);
        samples.value.push(value_sample(&position, score));
        if position.table().note().is_none() {
            let line = pick(&Vec::from_iter(&lines), rng);
            add_refill_samples(&position.after(line), iterations, rng, &mut samples);
        }

        let tile = pick(&Vec::from_iter(position.table().wheel().offer()), rng);
        let others =
            [Move::Place(tile, position.best_cell(tile)), pick(&position.legal_moves(), rng)];
        others.into_iter().for_each(|other| add_policy_sample(&position, other, &mut samples));
        let chosen = match uniform(rng) {
            luck if luck < EXPLORATION[0] => others[0],
            luck if luck < EXPLORATION[0] + EXPLORATION[1] => others[1],
            _ => lines[0][0],
        };
        // The beam also needs good estimates for the ways to end phase 1 that it should not choose.
        if let Some(end) = position.table().other_move() {
            add_refill_samples(&position.after(&[end]), iterations, rng, &mut samples);
        }
        position = position.after(&[chosen]);
        position = position.refilled(rng.next_u64()).unwrap_or(position);
    }
    samples.results.extend(position.table().score().map(f32::from));
    samples
}

/// A sample saying that a position leads to this final score.
pub fn value_sample(position: &SoloPosition, score: f32) -> Sample {
    let (bucket, features) = position.value_features();
    let target = (score - position.baseline()) / POINTS_PER_OUTPUT as f32;
    Sample { bucket, inputs: vec![(features, target)] }
}

fn add_policy_sample(position: &SoloPosition, chosen: Move, samples: &mut Samples) {
    if let Move::Place(tile, cell) = chosen {
        let rest = |position: &SoloPosition| position.expected_score() - position.paid();
        let target = (rest(&position.after(&[chosen])) - rest(position)) / POINTS_PER_OUTPUT as f32;
        let inputs = vec![(position.policy_features(tile, cell), target)];
        samples.policy.push(Sample { bucket: 0, inputs });
    }
}

/// If a position has a refill pending, adds samples for the positions before and after it.
///
/// The network captures much of a refill's luck and is cheap to average, so a search only has to
/// estimate its error.
fn add_refill_samples(
    position: &SoloPosition,
    iterations: u64,
    rng: &mut SplitMix64,
    samples: &mut Samples,
) {
    let Some(refilled) = position.refilled(rng.next_u64()) else { return };
    let (score, _) = refilled.search(iterations, 0);
    samples.value.push(value_sample(&refilled, score));
    let estimates =
        (0..EVALUATED_REFILLS).map(|_| position.expected_score_after_draw(rng.next_u64()));
    let mean = estimates.sum::<f32>() / EVALUATED_REFILLS as f32;
    samples.value.push(value_sample(position, mean + score - refilled.expected_score()));
}
