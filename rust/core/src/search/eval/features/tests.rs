//! The frontier against the rules, which place each tile for real.

use super::display::describe;
use super::frontier::{Frontier, LANES};
use super::supply::Supply;
use crate::rules::display::Display;
use crate::rules::mask::Narrow;
use crate::rules::tasks::Dots;
use crate::rules::{Deck, Task};
use crate::search::variations::placed;
use crate::support::rng::{SplitMix64, below};

#[test]
fn a_fit_is_what_the_tile_does_on_its_best_cell() {
    let (deck, mut rng, mut most_cells) = (Deck::standard(), SplitMix64::new(0), 0);
    let missing = |display: &Display<Narrow>| -> usize {
        display.placed().map(|tile| tile.missing.count()).sum()
    };
    for _ in 0..20 {
        let (mut tiles, mut display) = (deck.tiles().to_vec(), Display::<Narrow>::new());
        rng.shuffle(&mut tiles);
        for tile in &tiles[..40] {
            let mut frontier = Frontier::default();
            describe(&display, &mut frontier, &mut Vec::new());
            let outcome = |cell| {
                let after = placed(&display, tile, cell);
                let served = missing(&display) + tile.dots.count() - missing(&after);
                let open = after.tiles[display.len].missing;
                (
                    after.num_completed - display.num_completed,
                    served,
                    open.num_tasks(),
                    open.count(),
                )
            };
            let (fit, best) = (frontier.fit(tile), display.grid.free_cells().map(outcome).max());
            assert_eq!(Some((fit.tasks(), fit.dots(), fit.open_tasks(), fit.open_dots())), best);
            most_cells = most_cells.max(frontier.num_cells);
            let cell = display.grid.free_cell(below(rng.next_u64(), display.grid.num_free()));
            display.place(tile, cell);
        }
    }
    assert!(most_cells > LANES);
}

#[test]
fn the_slack_of_a_task_is_that_of_its_scarcest_color() {
    let supply = Supply { tiles: [1, 2, 0, 8], asking: [0; 4] };
    let slack = |dots| supply.slack(Dots::of_tasks(&[Task::new(dots).unwrap()]));
    let tasks = [[2, 0, 0, 0], [0, 0, 1, 1], [1, 1, 0, 1], [0, 1, 0, 3], [0, 0, 0, 4]];
    assert_eq!(tasks.map(slack), [0, 0, 1, 2, 3]);
}
