//! The policy features of a placement, which rank it without the work of placing the tile.

use super::display::Need;
use super::solo;
use crate::rules::display::Display;
use crate::rules::mask::Mask;
use crate::rules::tasks::{Dots, Gain};
use crate::rules::{Cell, Table, Tile};
use crate::search::eval::network::Features;

families! { 0;
    /// In solo: stage, tiles on the wheel.
    WHEEL[2, 11];
    /// The tile: stage in solo, cost less one, tasks.
    TILE[2, 6, 3];
    /// Discs left, tasks completed.
    GAIN[21, 4];
    /// The cell: support in the tile's color, other support, neighbors.
    CELL[4, 5, 4];
    /// The cell: free cells that it opens, support in the tile's color, neighbors, the tiles that
    /// still wait for its chain.
    OPENED[3, 4, 4, 3];
    /// A task of the tile: missing dots in colors that it touches, other missing dots, the colors
    /// of those, its free sides.
    TASK[4, 4, 3, 3];
    /// An older tile that is served: tasks completed, dots served, dots left, free sides.
    SERVED[2, 3, 5, 2];
    /// A neighbor: free sides left, the missing colors that it does not touch, its open tasks.
    HEMMED[3, 3, 2];
    /// A neighbor: free sides left, length of its chain, tiles that wait for that chain, whether
    /// the tile joins it.
    CHAIN[2, 4, 2, 1];
}

/// Lists the features that are the same on every cell. Only a solo game shows its table, so that
/// with more players the ranking holds for any wheel.
#[inline(always)]
pub fn describe_tile(tile: &Tile, table: &Table, out: &mut impl Features) {
    let mut stage = 0;
    if table.solo.is_some() {
        stage = solo::stage(table);
        out.add(WHEEL.of([stage, table.wheel.num_tiles()]));
    }
    out.add(TILE.of([stage, usize::from(tile.cost) - 1, tile.dots.num_tasks()]));
}

/// Lists the other features of a placement, and returns how many tasks it completes.
#[inline(always)]
pub fn describe_cell<M: Mask>(
    display: &Display<M>,
    (tile, cell): (&Tile, Cell),
    discs_left: usize,
    out: &mut impl Features,
) -> usize {
    let (around, contact) = (display.grid.neighbor_set(cell), display.contact(cell));
    let color = tile.color as usize;
    let joined = contact.support[color];
    out.add(CELL.of([joined, contact.reach.count() - joined, around.count()]));

    let missing = Display::missing_on(tile, &contact);
    let mut completed = Gain::between(tile.dots, missing).tasks;
    let touched = Dots::supports(contact.support).saturated();
    for index in 0..3 {
        let Need { near, apart, colors } = Need::of(missing.of_task(index), touched);
        out.add_if(missing.has_task(index), TASK.of([near, apart, colors, 4 - around.count()]));
    }

    let mut waiting = usize::from(missing.has_color(tile.color));
    display.for_each_served(
        &contact,
        tile.color,
        #[inline(always)]
        |older, after| {
            let Gain { tasks, dots } = Gain::between(older.missing, after);
            let sides = 4 - display.grid.neighbor_set(older.cell).count();
            out.add(SERVED.of([tasks, dots, after.count(), sides]));
            completed += tasks;
            waiting += usize::from(after.has_color(tile.color));
        },
    );
    let opened = 4 - around.count() - display.grid.num_free_around(cell);
    out.add(OPENED.of([opened, joined, around.count(), waiting]));

    for index in around.members() {
        let (older, chain) = (&display.tiles[index], display.chain(index));
        let sides = 3 - display.grid.neighbor_set(older.cell).count();
        let mut touched = display.count_colors(older.reach);
        touched[color] += 1;
        let apart = older.missing.without(Dots::supports(touched).saturated());
        out.add(HEMMED.of([sides, apart.num_colors(), older.missing.num_tasks()]));
        let waiting = contact.borders[older.color as usize] & display.wanting[older.color as usize];
        let joins = usize::from(older.color == tile.color);
        out.add(CHAIN.of([sides, chain.count(), waiting.count(), joins]));
    }

    out.add(GAIN.of([discs_left, completed]));
    completed
}
