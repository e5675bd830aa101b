//! A search that plays and analyzes games, using only public information.
//!
//! ```
//! use nova_luna::search::{Budget, Search};
//! use nova_luna::{Deck, Game};
//!
//! let mut game = Game::new(Deck::standard(), 2, 20, &[], 7)?;
//! let search = Search { budget: Budget::Iterations(500), workers: 1 };
//! let (best, chance) = search.analyze(&game, 0, &mut || false).expect("nothing stops it")[0];
//! assert!((0.0..=1.0).contains(&chance));
//! game.play(best)?;
//!
//! let moves = game.legal_moves();
//! let ratings = search.rate(&game, &moves, 0, &mut || false)?.expect("nothing stops it");
//! assert_eq!(ratings.len(), moves.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// `multiplayer` and `solo` are the two searches. Both get estimates from `eval` and proofs from
// `solver`, and divide their budget (`limits`) by successive `halving`. `params` has the tuning
// parameters.

#[doc(hidden)]
pub mod training;

pub(crate) mod eval;
mod halving;
mod hashing;
mod limits;
mod multiplayer;
mod parallel;
mod params;
mod rating;
mod solo;
mod solver;
mod symmetry;
mod variations;

pub use limits::Budget;
pub use params::DEFAULT_ITERATIONS;
pub use rating::Rating;

use crate::rules::mask::Mask;
use crate::rules::pile::Pile;
use crate::rules::state::State;
use crate::rules::width::with_full_state;
use crate::rules::{Game, Move, Refusal};
use limits::Meter;
use parallel::Stop;
use symmetry::{Canonical, order};

/// A bot for 1 to 4 players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Search {
    /// The budget for one move.
    pub budget: Budget,
    /// The most threads that it may use.
    pub workers: usize,
}

/// The arguments of one search.
struct Request<'a> {
    /// Distinct legal moves, at least one.
    moves: &'a [Move],
    /// Whether the ratings need their lines.
    wants_lines: bool,
    meter: Meter,
    workers: usize,
    seed: u64,
}

impl Search {
    /// The legal moves, best first, each with its value. A finished game has none.
    ///
    /// Values are defined as in [`Rating`]. `seed` determines the sampled piles that replace the
    /// real one. The search ends early if it has nothing left to learn, or reaches its memory limit
    /// of a few hundred megabytes.
    ///
    /// It calls `stop` often, on the calling thread, and returns `None` if that returns true.
    pub fn analyze(
        &self,
        game: &Game,
        seed: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<(Move, f64)>> {
        let ratings = self.run(game, &game.legal_moves(), false, seed, stop)?;
        Some(ratings.into_iter().map(|rating| (rating.chosen, rating.value)).collect())
    }

    /// A rating for each of `moves`, best first. They share the whole budget, and duplicates are
    /// rated once. Otherwise it works like [`Search::analyze`].
    ///
    /// # Errors
    ///
    /// Fails if one of the moves is illegal.
    pub fn rate(
        &self,
        game: &Game,
        moves: &[Move],
        seed: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Vec<Rating>>, Refusal> {
        moves.iter().try_for_each(|&chosen| game.check(chosen))?;
        let mut named = game.legal_moves();
        named.retain(|chosen| moves.contains(chosen));
        Ok(self.run(game, &named, true, seed, stop))
    }

    fn run(
        &self,
        game: &Game,
        moves: &[Move],
        wants_lines: bool,
        seed: u64,
        stop: Stop,
    ) -> Option<Vec<Rating>> {
        if moves.is_empty() {
            return Some(Vec::new());
        }
        let (meter, workers) = (Meter::start(self.budget), self.workers.max(1));
        let request = Request { moves, wants_lines, meter, workers, seed };
        with_full_state!(&game.state, state => rate(&Canonical::of(state), request, stop))
    }
}

/// Searches one move from each set that is equivalent by symmetry, and gives the whole set its
/// rating.
fn rate<M: Mask>(position: &Canonical<M>, request: Request, stop: Stop) -> Option<Vec<Rating>> {
    let mut images = Vec::from_iter(request.moves.iter().map(|&m| (position.image(m), m)));
    images.sort_by_key(|&((image, _), _)| order(image));
    let mut distinct = Vec::from_iter(images.iter().map(|&((image, _), _)| image));
    distinct.dedup();
    let (state, request) = (&position.state, Request { moves: &distinct, ..request });
    let found = match state.table.solo {
        Some(_) => solo::rate(state, request, stop),
        None => multiplayer::rate(state, request, stop),
    };
    let mut ratings = Vec::with_capacity(images.len());
    for Rating { chosen: image, value, proven, line, chances } in found? {
        let first = images.partition_point(|&((other, _), _)| order(other) < order(image));
        for &((_, symmetry), chosen) in images[first..].iter().take_while(|each| each.0.0 == image)
        {
            let (line, chances) = (position.original(&line, symmetry), chances.clone());
            ratings.push(Rating { chosen, value, proven, line, chances });
        }
    }
    Some(ratings)
}

impl<M: Mask> State<M> {
    /// The pile with its unseen tiles in an order that depends only on `seed`. A search never sees
    /// the real order.
    fn sampled_pile(&self, seed: u64) -> Pile {
        let mut pile = self.pile;
        pile.sort(self.num_drawn());
        pile.shuffle(self.num_drawn(), seed);
        pile
    }
}
