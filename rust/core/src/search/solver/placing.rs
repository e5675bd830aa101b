//! How many tasks a display can complete with a sequence of tiles.

use super::{Halt, Work, bound};
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::{Cell, Deck, Tile, TileId};
use crate::search::params::solver::PLACING_COST;
use crate::search::variations::place;
use crate::support::cpu::accelerated;

/// Whether the tiles, placed in this order, can bring the completed tasks up to `target`.
pub fn can_reach<M: Mask>(
    deck: &Deck,
    display: &mut Display<M>,
    (tiles, target): (&[TileId], usize),
    work: &mut Work,
) -> Result<bool, Halt> {
    let [first, rest @ ..] = tiles else { return Ok(display.num_completed >= target) };
    if display.num_completed >= target {
        return Ok(true);
    }
    let needed = target - display.num_completed;
    work.count(PLACING_COST)?;
    if bound::by_colors(deck, display, tiles) < needed {
        return Ok(false);
    }
    let tile = &deck[*first];
    work.count(display.grid.num_free() * tiles.len())?;
    if rest.is_empty() {
        return Ok(best_placement(display, tile).0 >= needed);
    }
    let cells = bound::by_cells(deck, display, tiles);
    for (_, cell) in cells.into_iter().take_while(|&(bound, _)| bound >= needed) {
        if with_tile(deck, display, (tile, cell), |next| {
            can_reach(deck, next, (rest, target), work)
        })? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Runs `work` with a tile temporarily placed on a cell.
#[inline(always)]
pub fn with_tile<M: Mask, R>(
    deck: &Deck,
    display: &mut Display<M>,
    (tile, cell): (&Tile, Cell),
    work: impl FnOnce(&mut Display<M>) -> R,
) -> R {
    place(display, tile, cell);
    let result = work(display);
    take_back(deck, display);
    result
}

/// [`Display::remove_last`], compiled with the CPU's extensions.
pub fn take_back<M: Mask>(deck: &Deck, display: &mut Display<M>) {
    accelerated(
        #[inline(always)]
        || display.remove_last(deck),
    );
}

/// Each free cell with the number of tasks that a tile would complete there, most first.
pub fn placements<M: Mask>(display: &Display<M>, tile: &Tile) -> Vec<(usize, Cell)> {
    let mut placements = Vec::with_capacity(display.grid.num_free());
    for_each_placement(display, tile, |tasks, cell| placements.push((tasks, cell)));
    placements.sort_by_key(|&(tasks, _)| std::cmp::Reverse(tasks));
    placements
}

/// The first of [`placements`].
pub fn best_placement<M: Mask>(display: &Display<M>, tile: &Tile) -> (usize, Cell) {
    let mut best = (0, display.grid.free_cell(0));
    for_each_placement(display, tile, |tasks, cell| {
        best = if tasks > best.0 { (tasks, cell) } else { best };
    });
    best
}

#[inline(always)]
fn for_each_placement<M: Mask>(
    display: &Display<M>,
    tile: &Tile,
    mut visit: impl FnMut(usize, Cell),
) {
    accelerated(
        #[inline(always)]
        || {
            for cell in display.grid.free_cells() {
                visit(display.gain(tile, &display.contact(cell)).tasks, cell);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::mask::Narrow;
    use crate::search::limits::{Budget, Meter};
    use crate::search::variations::placed;
    use crate::support::rng::{SplitMix64, below};

    fn most_tasks(display: &Display<Narrow>, tiles: &[Tile]) -> usize {
        let [first, rest @ ..] = tiles else { return display.num_completed };
        let after = |cell| most_tasks(&placed(display, first, cell), rest);
        display.grid.free_cells().map(after).max().unwrap()
    }

    #[test]
    fn the_bounds_prune_no_best_placement() {
        let (deck, mut rng, stop) = (Deck::standard(), SplitMix64::new(0), &mut || false);
        let mut work = Work::new(Meter::start(Budget::Iterations(u64::MAX)), stop);
        for round in 0..60 {
            let (mut tiles, mut display) = (deck.tiles().to_vec(), Display::<Narrow>::new());
            // With fewer colors, the chains are longer and merge more often.
            tiles.retain(|tile| tile.color as usize <= 1 + round % 3);
            rng.shuffle(&mut tiles);
            for index in 0..20 {
                let hand = &tiles[index..][..if index < 5 { 4 } else { 2 + index % 2 }];
                let (ids, most) =
                    (Vec::from_iter(hand.iter().map(Tile::id)), most_tasks(&display, hand));
                let mut reaches =
                    |target| can_reach(&deck, &mut display, (&ids, target), &mut work).ok();
                assert_eq!(
                    [reaches(most), reaches(most + 1)],
                    [Some(true), Some(false)],
                    "{ids:?}"
                );
                let cell = display.grid.free_cell(below(rng.next_u64(), display.grid.num_free()));
                display.place(&hand[0], cell);
            }
        }
    }
}
