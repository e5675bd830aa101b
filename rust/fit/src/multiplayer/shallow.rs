//! The first stage, which looks one move deep and so plays many games.

use nova_luna::search::training::{Evaluator, MultiplayerPosition, WinProbabilities};
use nova_luna::{Move, SplitMix64};

use super::{EXPLORATION, Features, evaluate_moves, new_game, sample, winners_time};
use crate::random::{pick, uniform};
use crate::samples::Samples;

/// The λ of TD(λ): the weight of the rest of the game against the next position's value.
const LAMBDA: f32 = 0.7;

/// A position in a game, and what happened next.
struct Step {
    features: Features,
    value: WinProbabilities,
    next: Next,
}

enum Next {
    Draw,
    /// The value after the best move, and whether that was played.
    Move(WinProbabilities, bool),
}

/// Plays a game and returns its training samples.
pub fn play(evaluator: &Evaluator, rng: &mut SplitMix64) -> Samples {
    let mut position = MultiplayerPosition::new(evaluator, new_game(rng));
    let (mut steps, mut samples, mut value) = (Vec::new(), Samples::default(), position.value());
    while !position.table().is_over() {
        let (features, before) = (position.value_features(), value);
        let next = if position.draw() {
            value = position.value();
            Next::Draw
        } else {
            let mover = position.table().current_player();
            let moves = evaluate_moves(&position, rng, &mut samples);
            let better = |a: (Move, WinProbabilities), b: (Move, WinProbabilities)| {
                if b.1[mover] > a.1[mover] { b } else { a }
            };
            let best = moves.iter().copied().reduce(better).expect("a move");
            let chosen = if uniform(rng) < EXPLORATION { pick(&moves, rng) } else { best };
            position.make_move(chosen.0);
            value = chosen.1;
            Next::Move(best.1, chosen.0 == best.0)
        };
        steps.push(Step { features, value: before, next });
    }
    samples.results.extend(winners_time(&position));
    add_value_samples(steps, value, &mut samples);
    samples
}

/// Works out the targets from the last position to the first.
fn add_value_samples(steps: Vec<Step>, result: WinProbabilities, samples: &mut Samples) {
    // The value of the next position, and the errors of that and of later ones.
    let (mut next_value, mut surplus) = (result, WinProbabilities::default());
    for Step { features, value, next } in steps.into_iter().rev() {
        let target: WinProbabilities = std::array::from_fn(|player| match next {
            Next::Move(best, false) => best[player],
            _ => next_value[player] + LAMBDA * surplus[player],
        });
        // The luck of a draw is noise to the positions before it.
        let expected = if let Next::Draw = next { next_value } else { value };
        surplus = std::array::from_fn(|player| target[player] - expected[player]);
        next_value = value;
        samples.value.push(sample(features, target));
    }
}
