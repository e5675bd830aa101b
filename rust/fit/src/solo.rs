//! Solo self-play. The outlook learns what a search finds from each position.

use nova_luna::search::Budget;
use nova_luna::search::fitting::Judge;
use nova_luna::{Deck, Game, Move, SplitMix64};

use crate::lessons::{Lessons, after, view_after};
use crate::{pick, uniform};

/// The share of moves that are only the best of a few random ones. A beam meets such positions.
const EXPLORATION: f32 = 0.15;
const RANDOM_MOVES: usize = 10;
/// How many refills are tried wherever phase 1 could end. No outlook is as uncertain as that one.
const REFILLS: usize = 3;
const GLANCES: usize = 24;

/// Plays a game and adds what it teaches.
pub fn play(judge: &Judge, budget: Budget, rng: &mut SplitMix64, lessons: &mut Lessons) {
    let mut game = Game::new(Deck::standard(), 1, 21, &[], rng.next_u64()).expect("a set-up");
    while !game.table().is_over() {
        let candidates = study(judge, &game, budget, lessons);
        lessons.add_hunches(judge, &game, &candidates, rng);
        let chosen = match uniform(rng) < EXPLORATION {
            true => explore(judge, &game, rng),
            false => candidates[0].0,
        };
        let ending = game.table().other_move().unwrap_or(chosen);
        study_refills(judge, &game, ending, budget, rng, lessons);
        game.play(chosen).expect("a legal move");
    }
    lessons.results.extend(game.table().score().map(f32::from));
}

/// Searches a position, and teaches the result.
fn study(judge: &Judge, game: &Game, budget: Budget, lessons: &mut Lessons) -> Vec<(Move, f64)> {
    let (view, candidates) = (judge.view(game, 0), judge.analyze(game, budget, 0));
    let outlook = -candidates[0].1 as f32 - view.paid;
    lessons.add_outlook(view, outlook);
    candidates
}

/// If a move brings the refill, teaches how the game goes on with other piles.
fn study_refills(
    judge: &Judge,
    game: &Game,
    chosen: Move,
    budget: Budget,
    rng: &mut SplitMix64,
    lessons: &mut Lessons,
) {
    if after(game, chosen).table().pile_size() == game.table().pile_size() {
        return;
    }
    let (view, mut game) = (view_after(judge, game, chosen), game.clone());
    let mut refilled = || {
        game.determinize(rng.next_u64());
        after(&game, chosen)
    };
    // The judge sees much of a refill's luck at a glance, and glances are cheap to average.
    // A search then has only to tell how far such a glance is off.
    let glance = |game: &Game| judge.view(game, 0).outlook;
    let usual = (0..GLANCES).map(|_| glance(&refilled())).sum::<f32>() / GLANCES as f32;
    for _ in 0..REFILLS {
        let game = refilled();
        let outlook = -study(judge, &game, budget, lessons)[0].1 as f32 - view.paid;
        lessons.add_outlook(view.clone(), usual + outlook - glance(&game));
    }
}

fn explore(judge: &Judge, game: &Game, rng: &mut SplitMix64) -> Move {
    let moves = game.legal_moves();
    let scored = (0..RANDOM_MOVES).map(|_| {
        let chosen = pick(&moves, rng);
        let view = view_after(judge, game, chosen);
        (view.paid + view.outlook, chosen)
    });
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("some moves").1
}
