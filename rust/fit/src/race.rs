//! Self-play with two to four players. The outlook learns from what follows it, by TD(λ).

use nova_luna::search::Budget;
use nova_luna::search::fitting::{Judge, View};
use nova_luna::{Deck, Game, Move, SplitMix64};

use crate::lessons::Lessons;
use crate::{pick, uniform};

/// How much a target trusts the rest of the game over the next outlook.
const LAMBDA: f32 = 0.5;
/// The share of moves that are any candidate, and of those that are any legal move.
const EXPLORATION: [f32; 2] = [0.08, 0.02];

/// A player's display, and the placement that followed.
struct Turn {
    view: View,
    cost: u8,
    was_best: bool,
}

/// Plays a game and adds what it teaches.
pub fn play(judge: &Judge, budget: Budget, rng: &mut SplitMix64, lessons: &mut Lessons) {
    let players = pick(&[2, 2, 3, 4], rng);
    let mut game = Game::new(Deck::standard(), players, 20, &[], rng.next_u64()).expect("a set-up");
    let mut turns: Vec<Vec<Turn>> = (0..players).map(|_| Vec::new()).collect();
    while !game.table().is_over() {
        let candidates = judge.analyze(&game, budget, rng.next_u64());
        lessons.add_hunches(judge, &game, &candidates, rng);
        let chosen = match uniform(rng) {
            luck if luck < EXPLORATION[1] => pick(&game.legal_moves(), rng),
            luck if luck < EXPLORATION[0] + EXPLORATION[1] => pick(&candidates, rng).0,
            _ => candidates[0].0,
        };
        if let Move::Place(tile, _) = chosen {
            let mover = game.table().current_player();
            let (view, cost) = (judge.view(&game, mover), game.deck()[tile].cost());
            turns[mover].push(Turn { view, cost, was_best: chosen == candidates[0].0 });
        }
        game.play(chosen).expect("a legal move");
    }
    lessons
        .results
        .extend(game.table().winner().map(|winner| f32::from(game.table().time(winner))));
    for (player, turns) in turns.into_iter().enumerate() {
        look_back(turns, judge.view(&game, player).outlook, lessons);
    }
}

/// Works out the targets for one player's turns, from their outlook at the end.
fn look_back(turns: Vec<Turn>, mut rest: f32, lessons: &mut Lessons) {
    for Turn { view, cost, was_best } in turns.into_iter().rev() {
        // The last tile wins before its cost can matter.
        let target = if rest == 0.0 { 0.0 } else { f32::from(cost) + rest };
        rest = view.outlook;
        if was_best {
            rest += LAMBDA * (target - rest);
            lessons.add_outlook(view, target);
        }
    }
}
