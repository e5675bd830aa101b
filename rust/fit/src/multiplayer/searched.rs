//! The later stages, which search every move, so that the value network learns what a position is
//! worth to players who see its combinations.

use nova_luna::search::training::{Evaluator, MultiplayerPosition, WinProbabilities};
use nova_luna::{Move, SplitMix64};

use super::{EXPLORATION, evaluate_moves, new_game, sample, winners_time};
use crate::random::{pick, uniform};
use crate::samples::Samples;

/// The λ of TD(λ): the weight of the rest of the game against the position's own search value.
const LAMBDA: f32 = 0.5;
/// The number of sampled draws for estimating the mean value after a draw.
const DRAWS: usize = 8;

/// What happened after a position.
enum Next {
    /// How much better than average the draw was.
    Draw(WinProbabilities),
    /// The search's value, and whether its move was played.
    Move(WinProbabilities, bool),
}

/// Plays a game with this many expansions per move, and returns its training samples.
pub fn play(evaluator: &Evaluator, expansions: usize, rng: &mut SplitMix64) -> Samples {
    let mut position = MultiplayerPosition::new(evaluator, new_game(rng));
    let (mut steps, mut samples) = (Vec::new(), Samples::default());
    while !position.table().is_over() {
        let features = position.value_features();
        let moves = evaluate_moves(&position, rng, &mut samples);
        let (best, value) = position.search(expansions, rng.next_u64());
        let chosen = if uniform(rng) < EXPLORATION { pick(&moves, rng).0 } else { best };
        steps.push((features, Next::Move(value, chosen == best)));
        if chosen != Move::Refill && position.table().other_move().is_some() {
            samples.value.push(position.with_refill_called(|called| {
                sample(called.value_features(), mean_value_after_draw(called, rng))
            }));
        }
        position.make_move(chosen);
        if position.awaits_draw() {
            let (features, mean) =
                (position.value_features(), mean_value_after_draw(&position, rng));
            position.draw();
            let value = position.value();
            steps.push((features, Next::Draw(std::array::from_fn(|p| value[p] - mean[p]))));
        }
    }
    samples.results.extend(winners_time(&position));

    let mut target = position.value();
    for (features, next) in steps.into_iter().rev() {
        target = std::array::from_fn(|p| match next {
            Next::Draw(luck) => target[p] - luck[p],
            Next::Move(value, true) => value[p] + LAMBDA * (target[p] - value[p]),
            Next::Move(value, false) => value[p],
        });
        samples.value.push(sample(features, target));
    }
    samples
}

/// The mean value after the pending draw.
fn mean_value_after_draw(position: &MultiplayerPosition, rng: &mut SplitMix64) -> WinProbabilities {
    let values: [_; DRAWS] = std::array::from_fn(|_| position.value_after_draw(rng.next_u64()));
    std::array::from_fn(|p| values.iter().map(|value| value[p]).sum::<f32>() / DRAWS as f32)
}
