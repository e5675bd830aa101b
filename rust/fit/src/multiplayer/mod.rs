//! Self-play with two to four players, shallow and then searched. The value network learns who wins
//! by TD(λ), and the policy network learns how the value network ranks the cells of a tile.

pub mod searched;
pub mod shallow;

use std::sync::Arc;

use nova_luna::search::training::{MultiplayerPosition, WinProbabilities};
use nova_luna::{Deck, Game, Move, SplitMix64, Tile};

use crate::random::{pick, uniform};
use crate::samples::{Sample, Samples};

/// The share of moves picked at random from those evaluated, since a search also visits such
/// positions.
const EXPLORATION: f32 = 0.07;
/// The cells that are evaluated for each tile.
const CELLS: usize = 2;
/// The share of games with a randomized deck, and with a different number of discs.
const RANDOM_DECKS: f32 = 0.06;
const OTHER_DISCS: f32 = 0.08;

/// The bucket of the value network, and each player's features.
type Features = (usize, Vec<Vec<u16>>);

fn sample((bucket, players): Features, target: WinProbabilities) -> Sample {
    Sample { bucket, inputs: players.into_iter().zip(target).collect() }
}

fn winners_time(position: &MultiplayerPosition) -> Option<f32> {
    let table = position.table();
    table.winner().map(|winner| f32::from(table.time(winner)))
}

fn new_game(rng: &mut SplitMix64) -> Game {
    let players = pick(&[2, 2, 2, 2, 2, 2, 2, 3, 4, 4, 4], rng);
    let discs = match uniform(rng) < OTHER_DISCS {
        true => pick(&[5, 10, 15, 15, 17, 17, 25, 99], rng),
        false => 20,
    };
    let deck = if uniform(rng) < RANDOM_DECKS { random_deck(rng) } else { Deck::standard() };
    Game::new(deck, players, discs, &[], rng.next_u64()).expect("a valid set-up")
}

/// A subset of the standard tiles, with their costs shuffled.
fn random_deck(rng: &mut SplitMix64) -> Arc<Deck> {
    let standard = Deck::standard();
    let mut tiles: Vec<&Tile> = standard.tiles().iter().collect();
    rng.shuffle(&mut tiles);
    let reprice = |(tile, other): (&&Tile, &Tile)| {
        let tasks: Vec<_> = tile.tasks().collect();
        Tile::new(tile.id(), tile.color(), other.cost(), &tasks).expect("a valid tile")
    };
    let size = pick(&[20, 35, 68, 68], rng);
    Deck::new(tiles.iter().zip(standard.tiles()).map(reprice).take(size).collect())
        .expect("a valid deck")
}

/// The promising moves, with the value after each. One tile also gets a random cell, and provides a
/// policy sample.
fn evaluate_moves(
    position: &MultiplayerPosition,
    rng: &mut SplitMix64,
    samples: &mut Samples,
) -> Vec<(Move, WinProbabilities)> {
    let (table, mut moves) = (position.table(), Vec::with_capacity(8));
    let sampled = rng.next_u64() % table.wheel().offer().len() as u64;
    for (index, tile) in (0..).zip(table.wheel().offer()) {
        let mut cells = position.best_cells(tile, CELLS);
        let random = position.random_cell(rng.next_u64());
        if index == sampled && !cells.contains(&random) {
            cells.push(random);
        }
        let first = moves.len();
        let placements = cells.iter().map(|&cell| Move::Place(tile, cell));
        moves.extend(placements.map(|chosen| (chosen, position.value_after(chosen))));
        let chances = moves[first..].iter().map(|(_, value)| value[table.current_player()]);
        let mean = chances.clone().sum::<f32>() / cells.len() as f32;
        if index == sampled && (0.03..0.97).contains(&mean) {
            // To first order, this is the chance's logit minus the mean's logit.
            let advantage =
                |chance: f32| ((chance - mean) / (mean * (1.0 - mean))).clamp(-1.5, 1.5);
            let features = cells.iter().map(|&cell| position.policy_features(tile, cell));
            let inputs = features.zip(chances.map(advantage)).collect();
            samples.policy.push(Sample { bucket: 0, inputs });
        }
    }
    moves.extend(table.other_move().map(|refill| (refill, position.value_after(refill))));
    moves
}
