//! Plays one game move by move, and then many at full speed.
//!
//! Run it with `cargo run --release --example simulate`.

use std::error::Error;
use std::time::Instant;

use nova_luna::{Bot, Deck, Game, Run};

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new(Deck::standard(), 2, 20, &[], 7)?;
    while let Some(&first) = game.legal_moves().first() {
        game.play(first)?;
    }
    println!("always the first legal move: ranking {:?}", game.table().ranking());

    for (bot, games) in [(Bot::Random, 200_000), (Bot::Greedy, 20_000)] {
        let run = Run { start: &game, fresh: true, bots: &[bot, bot], seed: 0, owners: false };
        let (mut wins, mut moves, started) = (0, 0, Instant::now());
        run.play(0..games, |outcome| {
            wins += usize::from(outcome.table.winner() == Some(0));
            moves += outcome.num_moves;
        })?;
        let pace = started.elapsed().as_nanos() as f64 / moves as f64;
        println!("{bot:?}: seat 0 won {wins} of {games} games, at {pace:.1} ns a move");
    }
    Ok(())
}
