//! The value network's features for a solo game: the display, and what the wheel offers it.

use fearless_simd::prelude::*;

use super::frontier::Frontier;
use super::supply::Supply;
use super::{add_first, display};
use crate::kernel::Lanes;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::tasks::Gain;
use crate::rules::{Deck, Table};
use crate::search::eval::network::Features;

families! { display::END;
    /// Stage, discs left.
    DISCS[2, 21];
    /// Stage, tiles on the wheel.
    WHEEL[2, 11];
    /// Stage, discs left, tiles on the wheel.
    PACE[2, 21, 11];
    /// A color: stage, its tiles on the wheel, the most tasks that one would gain, its support.
    SUPPLY[2, 3, 2, 3];
    /// A color: stage, its tiles on the wheel, the tiles there that need it, tasks that need it,
    /// its support.
    MARKET[2, 3, 4, 3, 3];
    /// A task within reach: stage, missing dots, the fewest tiles that the wheel has to spare.
    SLACK[2, 4, 3];
    /// A tile on the wheel: stage, cost minus one, tasks completed, the support in its color.
    READY[2, 6, 4, 2];
    /// A tile on the wheel: its position from the moon, whether it costs 4 or more, tasks
    /// completed.
    PLACE[6, 1, 3];
    /// A tile on the wheel: stage, dots served, its open tasks and dots.
    SERVING[2, 6, 3, 8];
    /// A tile on the wheel: stage, cost minus one, its tasks that the other visible tiles could
    /// complete, tasks that need its color.
    PROMISE[2, 6, 3, 3];
}

/// The output layers: one for each stage.
pub const BUCKETS: usize = 3;

/// 0 in phase 1, 1 while the refill is pending, and 2 in phase 2.
#[inline(always)]
pub fn stage(table: &Table) -> usize {
    if table.awaits_draw { 1 } else { 2 * usize::from(table.note().is_some()) }
}

/// Adds the features of a solo game.
#[inline(always)]
pub fn extract<S: Simd, M: Mask>(
    simd: S,
    deck: &Deck,
    table: &Table,
    display: &Display<M>,
    out: &mut impl Features,
) {
    let (stage, discs_left) = (stage(table), usize::from(table.discs_left[0]));
    let supply = Supply::of(deck, &table.wheel);
    out.add(DISCS.of([stage, discs_left]));
    out.add(WHEEL.of([stage, table.wheel.num_tiles()]));
    out.add(PACE.of([stage, discs_left, table.wheel.num_tiles()]));

    let frontier = &mut Frontier::default();
    display::extract(simd, display, frontier, out);
    let (dots, slack) = supply.slack(simd, frontier);
    add_first(
        frontier.num_open,
        SLACK.of_lanes([Lanes::splat(simd, stage as u8), dots, slack]),
        out,
    );
    for color in 0..4 {
        let (tiles, support) = (supply.tiles[color], frontier.support[color]);
        out.add(SUPPLY.of([stage, tiles, frontier.demand[color].tasks, support]));
        out.add(MARKET.of([stage, tiles, supply.asking[color], frontier.wanted[color], support]));
    }
    let in_sight = supply.in_sight(frontier);
    for (place, (_, id)) in table.wheel.clockwise().enumerate() {
        let tile = &deck[id];
        let (fit, cost, color) =
            (frontier.fit(simd, tile), usize::from(tile.cost), tile.color as usize);
        let promise = Gain::between(tile.dots, tile.dots.without(in_sight[color]));
        out.add(READY.of([stage, cost - 1, fit.tasks(), frontier.support[color]]));
        out.add(SERVING.of([stage, fit.dots(), fit.open_tasks(), fit.open_dots()]));
        out.add(PROMISE.of([stage, cost - 1, promise.tasks, frontier.wanted[color]]));
        if !table.awaits_draw {
            out.add(PLACE.of([place, cost / 4, fit.tasks()]));
        }
    }
}
