//! Checks the kernel against the plain rules, by placing each tile for real.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{LANES, OwnTasks, for_each_block};
use crate::rules::display::Display;
use crate::rules::mask::{Mask, Narrow, Small, Wide};
use crate::rules::tasks::Gain;
use crate::rules::{Cell, Color, Deck, Task, Tile, TileId};
use crate::support::rng::{SplitMix64, below};

/// A tile with up to three random tasks, in the first `colors` colors.
fn random_tile(id: u16, colors: usize, rng: &mut SplitMix64) -> Tile {
    let mut random = |bound| below(rng.next_u64(), bound);
    let (color, num_tasks) = (Color::ALL[random(4)], random(6).min(3));
    let task = |_| {
        let mut dots = [0; 4];
        (0..=random(4)).for_each(|_| dots[random(colors)] += 1);
        Task::new(dots).unwrap()
    };
    Tile::new(TileId(id), color, 1, &Vec::from_iter((0..num_tasks).map(task))).unwrap()
}

/// Grows displays of many shapes up to `size` tiles, and visits some of their stages together with
/// the next tile. They are compact, straggling, or straight lines in each direction.
pub fn for_each_display<M: Mask>(size: usize, mut visit: impl FnMut(&Display<M>, &Tile)) {
    let mut rng = SplitMix64::new(size as u64);
    for shape in 0..12 {
        let mut tiles = Deck::standard().tiles().to_vec();
        if shape % 2 == 1 || size > tiles.len() {
            tiles = (1..=128).map(|id| random_tile(id, 1 + shape % 4, &mut rng)).collect();
        }
        rng.shuffle(&mut tiles);
        let mut display = Display::<M>::new();
        for (index, tile) in tiles[..size].iter().enumerate() {
            if index % (1 + size / 40 * 3) == 0 || index == size - 1 {
                visit(&display, tile);
            }
            let (grid, step) = (&display.grid, index as i16);
            let random = |_| grid.free_cell(below(rng.next_u64(), grid.num_free()));
            let cell = match shape {
                0 => Cell { x: step, y: 0 },
                1 => Cell { x: -step, y: 0 },
                2 => Cell { x: 0, y: step },
                3 => Cell { x: 0, y: -step },
                _ => {
                    let cells = (0..1 + shape / 8 * 5).map(random);
                    cells
                        .max_by_key(|&cell| display.gain(tile, &display.contact(cell)).dots)
                        .unwrap()
                }
            };
            display.place(tile, cell);
        }
    }
}

/// What `tile` does on `cell`, in the order of [`by_kernel`].
fn by_rules<M: Mask>(display: &Display<M>, tile: &Tile, cell: Cell) -> (Cell, Vec<usize>) {
    let mut after = *display;
    after.place(tile, cell);
    let mut older = [0; 5];
    for (before, after) in display.placed().zip(after.placed()) {
        let Gain { tasks, dots } = Gain::between(before.missing, after.missing);
        let primed = Gain::between(before.missing.without_one(), after.missing.without_one()).tasks;
        let waiting = dots > 0 && after.missing.has_color(tile.color);
        let parts = [tasks, dots, primed, dots.min(1), waiting.into()];
        older = std::array::from_fn(|index| older[index] + parts[index]);
    }
    let (new, neighbors) = (after.tiles[display.len], display.grid.neighbor_set(cell));
    let own = Gain::between(tile.dots, new.missing);
    let counts = [
        &display.count_colors(new.reach)[..],
        &[neighbors.count(), (neighbors & display.unfinished()).count()],
        &[after.grid.num_free() + 1 - display.grid.num_free()],
        &older,
        &[0, 1, 2].map(|task| new.missing.of_task(task).count()),
        &[own.tasks, own.dots, new.missing.has_color(tile.color).into()],
    ];
    (cell, counts.concat())
}

#[inline(always)]
fn by_kernel<S: Simd, M: Mask>(
    simd: S,
    display: &Display<M>,
    tile: &Tile,
) -> Vec<(Cell, Vec<usize>)> {
    let mut found = Vec::new();
    for_each_block(simd, display, |block| {
        let own = OwnTasks::of(tile, &block.support);
        let older = block.sum_effects(1 << tile.color as u8, |on| {
            [on.tasks(), on.dots(), on.primed(), on.served(), on.waiting()]
        });
        let misses = super::count(block.splat(0), block.misses_own_color(tile));
        let vectors = [
            &block.support[..],
            &[block.neighbors, block.sum_neighbors(display.unfinished(), |_| [1; 4])[3]],
            &[block.opened()],
            &older[tile.color as usize],
            &own.missing,
            &[own.completed(), own.served_dots(), misses],
        ]
        .concat();
        assert!(
            vectors[..12].iter().all(|lanes| lanes.as_slice()[block.len..].iter().all(|&n| n == 0))
        );
        for lane in 0..block.len {
            found
                .push((block.cell(lane), vectors.iter().map(|lanes| lanes[lane].into()).collect()));
        }
    });
    found
}

/// Returns the most free cells that a display had.
fn check_displays<M: Mask>(size: usize) -> usize {
    let mut most_cells = 0;
    for_each_display::<M>(size, |display, tile| {
        let cells = display.grid.free_cells();
        let expected = Vec::from_iter(cells.map(|cell| by_rules(display, tile, cell)));
        for level in [Level::new(), Level::baseline()] {
            assert_eq!(dispatch!(level, simd => by_kernel(simd, display, tile)), expected);
        }
        let gains =
            display.grid.free_cells().map(|cell| display.gain(tile, &display.contact(cell)));
        let mut best = [Gain { tasks: 99, dots: 99 }];
        display.best_gains(&[tile], &mut best);
        assert_eq!(Some((best[0].tasks, best[0].dots)), gains.map(|g| (g.tasks, g.dots)).max());
        most_cells = most_cells.max(expected.len());
    });
    most_cells
}

#[test]
fn the_kernel_agrees_with_the_rules_on_ordinary_displays() {
    assert!(check_displays::<Small>(Small::CAPACITY) > LANES);
}

#[test]
fn the_kernel_agrees_with_the_rules_on_the_largest_displays() {
    assert_eq!(check_displays::<Narrow>(Narrow::CAPACITY), 124);
    assert_eq!(check_displays::<Wide>(128), 256);
}

#[test]
fn transposing_gives_a_row_for_each_lane() {
    let value = |vector: usize, lane: usize| (vector * 37 + lane * 5) as u8;
    let rows = dispatch!(Level::new(), simd => super::transposed(std::array::from_fn(|vector| {
        super::Lanes::from_fn(simd, |lane| value(vector, lane))
    })));
    assert_eq!(rows, std::array::from_fn(|lane| std::array::from_fn(|vector| value(vector, lane))));
}
