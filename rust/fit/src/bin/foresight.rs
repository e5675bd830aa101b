//! Prints the mean score of the solo planner on seeds 0 to 499 when it may see the pile.
//!
//! No honest player can expect to do as well as a perfect one with that knowledge, so this
//! estimates how much is left to gain.

use nova_luna::search::Budget;
use nova_luna::search::fitting::Judge;
use nova_luna::{Deck, Game};

const GAMES: u32 = 500;
const BUDGET: Budget = Budget::Iterations(10_000);

fn main() {
    let scores: Vec<f64> = (0..GAMES).map(|seed| score(seed.into()).into()).collect();
    let games = f64::from(GAMES);
    let mean = scores.iter().sum::<f64>() / games;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (games - 1.0);
    let margin = 1.96 * (variance / games).sqrt();
    println!("mean score {mean:.2}, 95% interval {:.2} to {:.2}", mean - margin, mean + margin);
}

fn score(seed: u64) -> u16 {
    let mut game = Game::new(Deck::standard(), 1, 21, &[], seed).expect("a valid set-up");
    loop {
        if let Some(score) = game.table().score() {
            return score;
        }
        game.play(Judge::fitted(1).analyze_open(&game, BUDGET)[0].0).expect("a legal move");
    }
}
