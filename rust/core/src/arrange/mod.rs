//! Finds the display that completes the most tasks with a given set of tiles.
//!
//! Simulated annealing finds a good display. It is proven optimal if it completes every task that
//! is possible with the set's colors, or if an exhaustive search (for small sets only) finds
//! nothing better. The time limit can only cut this work short, so a proven answer depends on the
//! seed alone.

mod anneal;
mod best;
mod board;
mod budget;
mod cells;
mod exact;
mod paint;
mod polyominoes;
mod shape;
mod support;
#[cfg(test)]
mod tests;

use std::time::Duration;

use self::best::Best;
use self::budget::{Budget, Halt};
use crate::rules::tasks::Dots;
use crate::rules::{Cell, Deck, Task, Tile, TileId};

/// A display of a whole set of tiles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Arrangement {
    /// Every tile once, in a legal order of placement. The first is at 0,0.
    pub tiles: Vec<(TileId, Cell)>,
    /// The number of tasks that it completes.
    pub completed: usize,
    /// True only when it is proven that no display of these tiles completes more.
    pub optimal: bool,
}

/// Looks for the display of all tiles of `deck` that completes the most tasks.
///
/// Returns as soon as an answer is proven optimal, or after `time` with the best one found. It
/// calls `stop` every few milliseconds, and returns `None` if that returns true.
///
/// ```
/// use std::time::Duration;
/// use nova_luna::{Deck, arrange::arrange};
///
/// let tiles = Deck::standard().tiles().iter().step_by(9).copied().collect();
/// let deck = Deck::new(tiles)?;
/// let found = arrange(&deck, Duration::from_secs(60), 0, &mut || false).unwrap();
/// assert!(found.optimal);
/// # Ok::<(), nova_luna::SetupError>(())
/// ```
pub fn arrange(
    deck: &Deck,
    time: Duration,
    seed: u64,
    stop: &mut dyn FnMut() -> bool,
) -> Option<Arrangement> {
    let mut budget = Budget::new(time, stop);
    let tiles = without_impossible_tasks(deck.tiles());
    let mut best = Best::new(&tiles);
    match search(&tiles, seed, &mut best, &mut budget) {
        Ok(()) | Err(Halt::AllCompleted) => Some(best.into_arrangement(true)),
        Err(Halt::OutOfTime) => Some(best.into_arrangement(false)),
        Err(Halt::Stopped) => None,
    }
}

/// Improves `best` until the search is halted or every display has been tried.
fn search(tiles: &[Tile], seed: u64, best: &mut Best, budget: &mut Budget) -> Result<(), Halt> {
    best.check()?;
    budget.check()?;
    if tiles.len() > cells::MAX_CELLS {
        // There are too many tiles for an exhaustive search, so anneal until the time is up.
        anneal::search(tiles, seed, usize::MAX, best, budget)?;
        return Err(Halt::OutOfTime);
    }
    // Each extra tile makes the proof about four times slower, which justifies two more rounds
    // first.
    anneal::search(tiles, seed, 2 * tiles.len().saturating_sub(7), best, budget)?;
    exact::search(tiles, best, budget)
}

/// Removes the tasks that need more tiles of a color than the rest of the set has.
fn without_impossible_tasks(tiles: &[Tile]) -> Vec<Tile> {
    let trim = |tile: &Tile| {
        let mut others = [0; 4];
        for other in tiles.iter().filter(|other| other.id != tile.id) {
            others[other.color as usize] += 1;
        }
        let is_possible = |task: &Task| task.dots().iter().zip(others).all(|(&n, have)| n <= have);
        let tasks: Vec<Task> = tile.tasks().filter(is_possible).collect();
        Tile { dots: Dots::of_tasks(&tasks), ..*tile }
    };
    tiles.iter().map(trim).collect()
}
