//! Checks the frontier against the rules, by placing each tile for real.

use super::display::extract;
use super::frontier::{BLOCKS, Frontier};
use super::supply::Supply;
use crate::kernel::LANES;
use crate::kernel::tests::for_each_display;
use crate::rules::display::Display;
use crate::rules::mask::Narrow;
use crate::search::variations::placed;
use crate::support::cpu::vectorized;

#[test]
fn a_fit_is_what_the_tile_does_on_its_best_cell() {
    let missing = |display: &Display<Narrow>| -> usize {
        display.placed().map(|tile| tile.missing.count()).sum()
    };
    let mut frontier = Frontier::default();
    for_each_display::<Narrow>(39, |display, tile| {
        let outcome = |cell| {
            let after = placed(display, tile, cell);
            let served = missing(display) + tile.dots.count() - missing(&after);
            let open = after.tiles[display.len].missing;
            (after.num_completed - display.num_completed, served, open.num_tasks(), open.count())
        };
        let best = display.grid.free_cells().take(BLOCKS * LANES).map(outcome).max();
        let fit = vectorized!(simd => {
            extract(simd, display, &mut frontier, &mut Vec::new());
            frontier.fit(simd, tile)
        });
        assert_eq!(Some((fit.tasks(), fit.dots(), fit.open_tasks(), fit.open_dots())), best);
    });
}

#[test]
fn the_slack_of_a_task_is_that_of_its_scarcest_color() {
    let supply = Supply { tiles: [1, 2, 0, 8], asking: [0; 4] };
    let tasks = [[2, 0, 0, 0], [0, 0, 1, 1], [1, 1, 0, 1], [0, 1, 0, 3], [0, 0, 0, 4]];
    let mut frontier = Frontier::default();
    for (lane, task) in tasks.iter().enumerate() {
        (0..4).for_each(|color| frontier.open[color][lane] = task[color]);
    }
    let slack: [u8; LANES] = vectorized!(simd => supply.slack(simd, &frontier).1.into());
    assert_eq!(slack[..5], [0, 0, 1, 2, 3]);
}
