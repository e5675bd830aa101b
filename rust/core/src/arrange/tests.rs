//! Checks the proofs against a brute force that shares no code with them.

use std::collections::BTreeSet;
use std::time::Duration;

use super::best::Best;
use super::budget::{Budget, Halt};
use super::cells::{Cells, subsets};
use super::shape::Shape;
use super::{Arrangement, arrange, exact, without_impossible_tasks};
use crate::rules::{Cell, Color, Deck, DisplaySummary, Task, Tile, TileId};
use crate::support::rng::SplitMix64;
use crate::support::rng::below;

type Polyomino = Vec<(i16, i16)>;

fn sides((x, y): (i16, i16)) -> [(i16, i16); 4] {
    [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
}

/// Every connected set of `size` cells, in every orientation.
fn polyominoes(size: usize) -> BTreeSet<Polyomino> {
    let mut all = BTreeSet::from([vec![(0, 0)]]);
    for _ in 1..size {
        for smaller in std::mem::take(&mut all) {
            for side in smaller.iter().flat_map(|&cell| sides(cell)) {
                if !smaller.contains(&side) {
                    let mut cells = [&smaller[..], &[side]].concat();
                    cells.sort_unstable();
                    all.insert(
                        cells.iter().map(|c| (c.0 - cells[0].0, c.1 - cells[0].1)).collect(),
                    );
                }
            }
        }
    }
    all
}

/// For each cell, the indexes of its neighbors.
fn neighbors(cells: &Polyomino) -> Vec<Vec<usize>> {
    let index = |side| cells.iter().position(|&cell| cell == side);
    cells.iter().map(|&cell| sides(cell).into_iter().filter_map(index).collect()).collect()
}

/// Counts the completed tasks by flood fill from each tile, in each color.
fn count(tiles: &[Tile], neighbors: &[Vec<usize>]) -> usize {
    fn walk(from: usize, unseen: &mut u32, neighbors: &[Vec<usize>]) -> u8 {
        let mut found = 0;
        for &next in &neighbors[from] {
            if *unseen & 1 << next != 0 {
                *unseen ^= 1 << next;
                found += 1 + walk(next, unseen, neighbors);
            }
        }
        found
    }
    let mut colors = [0u32; 4];
    for (index, tile) in tiles.iter().enumerate() {
        colors[tile.color() as usize] |= 1 << index;
    }
    let completed = |(index, tile): (usize, &Tile)| {
        let support = colors.map(|color| walk(index, &mut (color & !(1 << index)), neighbors));
        tile.tasks().filter(|task| (0..4).all(|c| task.dots()[c] <= support[c])).count()
    };
    tiles.iter().enumerate().map(completed).sum()
}

/// The most tasks over every order of the tiles on every polyomino.
fn brute_force(tiles: &[Tile]) -> usize {
    fn permute(tiles: &mut [Tile], fixed: usize, neighbors: &[Vec<usize>]) -> usize {
        let with_next = |index| {
            tiles.swap(fixed, index);
            let most = permute(tiles, fixed + 1, neighbors);
            tiles.swap(fixed, index);
            most
        };
        (fixed..neighbors.len()).map(with_next).max().unwrap_or_else(|| count(tiles, neighbors))
    }
    let graphs: BTreeSet<_> = polyominoes(tiles.len()).iter().map(neighbors).collect();
    graphs.iter().map(|graph| permute(&mut tiles.to_vec(), 0, graph)).max().unwrap()
}

fn standard_tiles(size: usize, rng: &mut SplitMix64) -> Vec<Tile> {
    let mut tiles = Deck::standard().tiles().to_vec();
    rng.shuffle(&mut tiles);
    tiles[..size].to_vec()
}

/// Tiles whose tasks need the colors of other tiles in the set, so that they compete.
fn custom_tiles(size: usize, rng: &mut SplitMix64) -> Vec<Tile> {
    let num_colors = 2 + below(rng.next_u64(), 3);
    let colors: Vec<_> = (0..size).map(|_| Color::ALL[below(rng.next_u64(), num_colors)]).collect();
    let mut tiles = Vec::new();
    for index in 0..size {
        let mut others = colors.clone();
        let color = others.remove(index);
        let mut tasks = Vec::new();
        for _ in 0..below(rng.next_u64(), 6).min(3) {
            rng.shuffle(&mut others);
            let mut dots = [0; 4];
            for &other in others.iter().take(1 + below(rng.next_u64(), 4)) {
                dots[other as usize] += 1;
            }
            tasks.extend(Task::new(dots));
        }
        tiles.push(Tile::new(TileId(index as u16 + 1), color, 1, &tasks).unwrap());
    }
    tiles
}

/// The result of the exact search without annealing first, and without removing impossible tasks.
fn exact_alone(tiles: &[Tile]) -> Arrangement {
    let mut best = Best::new(tiles);
    let ended = exact::search(tiles, &mut best, &mut Budget::new(Duration::MAX, &mut || false));
    assert!(matches!(ended, Ok(()) | Err(Halt::AllCompleted)));
    best.into_arrangement(true)
}

/// Checks that both `arrange` and the exact search alone prove a display with `most` tasks.
fn assert_proven(tiles: &[Tile], most: usize) {
    let deck = Deck::new(tiles.to_vec()).unwrap();
    for found in [arrange(&deck, Duration::MAX, 0, &mut || false).unwrap(), exact_alone(tiles)] {
        let display: Vec<_> = found.tiles.iter().map(|&(id, cell)| (deck[id], cell)).collect();
        assert_eq!(display.len(), tiles.len());
        assert_eq!(DisplaySummary::of(&display).unwrap().completed.len(), most, "{tiles:?}");
        assert_eq!((found.completed, found.optimal), (most, true));
    }
}

fn assert_match_the_brute_force(generate: fn(usize, &mut SplitMix64) -> Vec<Tile>) {
    let mut rng = SplitMix64::new(1);
    let mut short_of_the_bound = 0;
    for (size, num_sets) in [(1, 3), (2, 10), (3, 30), (4, 60), (5, 150), (6, 40), (7, 1)] {
        for _ in 0..num_sets {
            let tiles = generate(size, &mut rng);
            let most = brute_force(&tiles);
            assert_proven(&tiles, most);
            let possible = without_impossible_tasks(&tiles).iter().flat_map(Tile::tasks).count();
            short_of_the_bound += usize::from(most < possible);
        }
    }
    assert!(short_of_the_bound >= 20, "too few of these sets need an exhaustive proof");
}

#[test]
fn standard_sets_match_the_brute_force() {
    assert_match_the_brute_force(standard_tiles);
}

#[test]
fn custom_sets_match_the_brute_force() {
    assert_match_the_brute_force(custom_tiles);
}

#[test]
fn the_brute_force_lists_every_polyomino() {
    let counts: Vec<_> = (1..=8).map(|size| polyominoes(size).len()).collect();
    assert_eq!(counts, [1, 2, 6, 19, 63, 216, 760, 2725]);
}

/// Whether the cells of `small` can go to distinct cells of `large` and keep their neighbors.
fn fits(small: &[Vec<usize>], large: &[Vec<usize>], mapping: &mut Vec<usize>) -> bool {
    let Some(neighbors) = small.get(mapping.len()) else { return true };
    (0..large.len()).any(|to| {
        let is_kept =
            |&neighbor: &usize| mapping.get(neighbor).is_none_or(|at| large[to].contains(at));
        if mapping.contains(&to) || !neighbors.iter().all(is_kept) {
            return false;
        }
        mapping.push(to);
        let fits = fits(small, large, mapping);
        mapping.pop();
        fits
    })
}

/// Holes appear at 7 cells and rings at 8, where trying every order of tiles takes too long.
#[test]
fn every_polyomino_fits_a_shape_that_is_searched() {
    for size in 1..=9 {
        let shapes = Shape::covering_all(size, &mut Budget::new(Duration::MAX, &mut || false));
        let graph =
            |shape: &Shape| neighbors(&shape.cells.iter().map(|&Cell { x, y }| (x, y)).collect());
        let searched: Vec<_> = shapes.unwrap().iter().map(graph).collect();
        for cells in polyominoes(size) {
            let small = neighbors(&cells);
            assert!(searched.iter().any(|large| fits(&small, large, &mut Vec::new())), "{cells:?}");
        }
    }
}

/// Beyond the brute force, the two searches check each other: annealing never beats a proof.
#[test]
fn the_exact_search_alone_does_as_well_as_after_annealing() {
    let mut rng = SplitMix64::new(2);
    for size in [8, 9, 10].repeat(3) {
        for tiles in [standard_tiles(size, &mut rng), custom_tiles(size, &mut rng)] {
            assert_proven(&tiles, exact_alone(&tiles).completed);
        }
    }
}

#[test]
fn subsets_come_once_each_in_ascending_order() {
    for cells in [0, 1, 0x8000, 0b1011_0010, 0xA5F1, Cells::MAX] {
        for size in 0..=cells.count_ones() {
            let expected = (0..=cells).filter(|set| set & !cells == 0 && set.count_ones() == size);
            assert!(subsets(cells, size as usize).eq(expected), "{size} of {cells:#b}");
        }
    }
}
