//! Samples for both nets, and those for the hunch in particular.

use nova_luna::search::fitting::{Judge, View, placement_features};
use nova_luna::{Game, Move, SplitMix64};

use crate::learner::Sample;
use crate::pick;

/// What some games of self-play have to teach.
#[derive(Default)]
pub struct Lessons {
    pub outlook: Vec<Sample>,
    pub hunch: Vec<Sample>,
    /// For each game, the solo score or the winner's time: a sign of progress.
    pub results: Vec<f32>,
}

impl Lessons {
    /// Teaches that the outlook of a display is `outlook`.
    pub fn add_outlook(&mut self, view: View, outlook: f32) {
        self.outlook.push(Sample { features: view.features, target: outlook - view.base });
    }

    /// Teaches what the outlook makes of a candidate move, and of any legal move.
    pub fn add_hunches(
        &mut self,
        judge: &Judge,
        game: &Game,
        candidates: &[(Move, f64)],
        rng: &mut SplitMix64,
    ) {
        let before = judge.view(game, game.table().current_player()).outlook;
        for chosen in [pick(candidates, rng).0, pick(&game.legal_moves(), rng)] {
            if let Move::Place(tile, cell) = chosen {
                let target = view_after(judge, game, chosen).outlook - before;
                self.hunch.push(Sample { features: placement_features(game, tile, cell), target });
            }
        }
    }
}

/// A copy of the game after a legal move.
pub fn after(game: &Game, chosen: Move) -> Game {
    let mut next = game.clone();
    next.play(chosen).expect("a legal move");
    next
}

/// The mover's display after a move, with no knowledge of a refill that the move brings.
pub fn view_after(judge: &Judge, game: &Game, chosen: Move) -> View {
    let next = after(game, chosen);
    let mut view = match next.table().note() != game.table().note() {
        true => judge.view_interval(game, &next),
        false => judge.view(&next, game.table().current_player()),
    };
    if let Some(score) = next.table().score() {
        view.outlook = f32::from(score) - view.paid;
    }
    view
}
