//! Checks that training still produces the shipped weights, and that a file's header catches
//! mismatches.

use nova_luna::search::training::{Evaluator, Mode, SoloPosition, VALUE_UNITS};
use nova_luna::{Deck, Game, SplitMix64};

use crate::learner::{Activation, Learner, Loss};
use crate::recipe::{MULTIPLAYER, Recipe, SOLO};
use crate::solo::value_sample;
use crate::trainer::{Trainer, fingerprint, miniature};

#[test]
fn the_weights_that_ship_were_trained_by_this_code() {
    for recipe in [SOLO, MULTIPLAYER] {
        assert_eq!(
            fingerprint(recipe),
            recipe.mode.built_in().fingerprint,
            "training no longer makes the weights for {:?}: see docs/search-internals.md",
            recipe.mode
        );
    }
}

#[test]
fn neither_threads_nor_a_checkpoint_change_the_result() {
    for recipe in [SOLO, MULTIPLAYER] {
        let recipe = Recipe { games: [3, 5], iterations: [4, 4], ..miniature(recipe) };
        let run = |mut trainer: Trainer, generations| {
            while trainer.generation < generations {
                trainer.advance();
            }
            trainer.checkpoint()
        };
        let halfway = run(Trainer::new(recipe, 3), 3);
        let resumed = run(Trainer::new(recipe, 2).resume(&halfway).unwrap(), 4);
        assert!(resumed != halfway && resumed == run(Trainer::new(recipe, 1), 4));
        assert!(Trainer::new(recipe, 1).resume(&halfway[..halfway.len() - 1]).is_none());
    }
}

#[test]
fn a_file_that_is_damaged_or_for_other_features_is_refused() {
    let file = Mode::Solo.write(0, &Trainer::new(SOLO, 1).weights());
    assert!(Mode::Solo.accepts(&file));
    assert!(!Mode::Multiplayer.accepts(&file));
    assert!(!Mode::Solo.accepts(&file[..file.len() - 8]));
    let shapes = file.iter().enumerate().filter(|(_, byte)| **byte == b'\n').nth(3).unwrap().0 + 1;
    for damaged in [30, shapes, file.len() - 1] {
        let mut file = file.clone();
        file[damaged] ^= 1;
        assert!(!Mode::Solo.accepts(&file));
    }
}

#[test]
fn the_evaluator_reproduces_the_training_targets() {
    let evaluator = |weights: Vec<i16>| {
        Evaluator::new(Mode::Solo, weights.into_iter().chain(std::iter::repeat(0)))
    };
    let game = |seed| Game::new(Deck::standard(), 1, 21, &[], seed).unwrap();
    let (blank, score) = (evaluator(Vec::new()), |seed| 70.0 + 3.0 * seed as f32);
    let sample = |seed| value_sample(&SoloPosition::new(&blank, game(seed)), score(seed));
    let samples = Vec::from_iter((0..12).map(sample));

    let network = (Mode::Solo.shapes()[0], &*Mode::Solo.families()[0]);
    let rng = &mut SplitMix64::new(0);
    let mut learner = Learner::<VALUE_UNITS>::new(network, Activation::Squared, rng);
    for left in (0..300).rev() {
        learner.train(&Vec::from_iter(&samples), Loss::Squared, [2e-5 * left as f32; 2]);
    }
    let trained = evaluator(learner.quantized());
    for seed in 0..12 {
        let estimate = SoloPosition::new(&trained, game(seed)).expected_score();
        assert!((estimate - score(seed)).abs() < 0.5, "{estimate} for {}", score(seed));
    }
}
