//! The later stages, which search each move. So the value network learns what a position is
//! worth to players who see the combinations in it.

use nova_luna::search::training::{Evaluator, MultiplayerPosition, WinProbabilities};
use nova_luna::{Move, SplitMix64};

use super::{EXPLORATION, evaluate_moves, new_game, sample, winners_time};
use crate::random::{pick, uniform};
use crate::samples::Samples;

/// How much a target trusts the rest of the game over the position's own search.
const LAMBDA: f32 = 0.5;
/// How many draws are evaluated to tell the usual one.
const DRAWS: usize = 8;

/// What came of a position.
enum Next {
    /// By how much the draw was better than usual.
    Draw(WinProbabilities),
    /// The search's value, and whether its move was played.
    Move(WinProbabilities, bool),
}

/// Plays a game with so many expansions a move, and returns what it teaches.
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
                sample(called.value_features(), usual_value(called, rng))
            }));
        }
        position.make_move(chosen);
        if position.awaits_draw() {
            let (features, usual) = (position.value_features(), usual_value(&position, rng));
            position.draw();
            let value = position.value();
            steps.push((features, Next::Draw(std::array::from_fn(|p| value[p] - usual[p]))));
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

/// The mean value after the draw that a position awaits.
fn usual_value(position: &MultiplayerPosition, rng: &mut SplitMix64) -> WinProbabilities {
    let values: [_; DRAWS] = std::array::from_fn(|_| position.value_after_draw(rng.next_u64()));
    std::array::from_fn(|p| values.iter().map(|value| value[p]).sum::<f32>() / DRAWS as f32)
}
