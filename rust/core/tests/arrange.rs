//! Edge cases of `arrange`. Its proofs are checked against a brute force inside the crate.

use std::sync::Arc;
use std::time::Duration;

use nova_luna::arrange::{Arrangement, arrange};
use nova_luna::{Cell, Color, Deck, DisplaySummary, SplitMix64, Task, Tile, TileId};

/// Arranges a deck, and checks that the answer is a display of it that completes what it claims.
fn checked(deck: &Deck, time: Duration, seed: u64) -> Arrangement {
    let found = arrange(deck, time, seed, &mut || false).unwrap();
    let display: Vec<_> = found.tiles.iter().map(|&(id, cell)| (deck[id], cell)).collect();
    assert_eq!(display.len(), deck.tiles().len());
    assert_eq!(display[0].1, Cell::default());
    // A summary rejects a repeated tile, and a cell that is taken or touches no earlier tile.
    assert_eq!(DisplaySummary::of(&display).unwrap().completed.len(), found.completed);
    found
}

fn standard(size: usize, seed: u64) -> Arc<Deck> {
    let mut tiles = Deck::standard().tiles().to_vec();
    SplitMix64::new(seed).shuffle(&mut tiles);
    Deck::new(tiles[..size].to_vec()).unwrap()
}

/// Tiles with the same tasks, cycling through the colors.
fn look_alikes(size: usize, colors: &[Color], tasks: &[&str]) -> Arc<Deck> {
    let tasks: Vec<Task> = tasks.iter().map(|task| task.parse().unwrap()).collect();
    let tile = |(id, &color)| Tile::new(TileId(id), color, 1, &tasks).unwrap();
    Deck::new((1..).zip(colors.iter().cycle()).take(size).map(tile).collect()).unwrap()
}

fn proven(deck: &Deck) -> usize {
    let found = checked(deck, Duration::MAX, 0);
    assert!(found.optimal);
    found.completed
}

#[test]
fn one_tile_completes_nothing() {
    assert_eq!(proven(&look_alikes(1, &[Color::Red], &["R"])), 0);
}

#[test]
fn tiles_without_tasks_need_no_search() {
    assert_eq!(proven(&look_alikes(128, &Color::ALL, &[])), 0);
}

#[test]
fn a_tile_does_not_support_itself() {
    assert_eq!(proven(&look_alikes(4, &[Color::Red], &["RRRR", "RRR", "B"])), 4);
    assert_eq!(proven(&look_alikes(128, &[Color::Red], &["RRRR", "RRR", "B"])), 256);
}

#[test]
fn the_whole_deck_completes_all_its_tasks() {
    let found = checked(&Deck::standard(), Duration::from_secs(600), 0);
    assert_eq!((found.completed, found.optimal), (128, true));
}

#[test]
fn an_answer_short_of_a_proof_is_not_optimal() {
    // A tile on the edge has fewer than four neighbors, so some task always stays open.
    for size in [16, 17, 128] {
        let deck = look_alikes(size, &Color::ALL, &["TBRY", "TT", "YYY"]);
        assert!(!checked(&deck, Duration::from_millis(30), 0).optimal);
    }
}

#[test]
fn any_time_gives_a_display() {
    for size in [1, 2, 8, 13, 16, 17, 40, 68] {
        for nanos in [0, 1, 1_000_000, 20_000_000] {
            let deck = standard(size, nanos);
            let found = checked(&deck, Duration::from_nanos(nanos), nanos);
            assert!(!found.optimal || found.completed == proven(&deck));
        }
    }
}

#[test]
fn a_proven_answer_depends_on_the_seed_alone() {
    for seed in 0..10 {
        let deck = standard(9, seed);
        let found = checked(&deck, Duration::MAX, seed);
        assert!(found.optimal);
        assert_eq!(found, checked(&deck, Duration::from_secs(600), seed));
    }
}

#[test]
fn a_stopped_search_has_no_answer() {
    for (size, last_call) in [(12, 1), (12, 100), (16, 20), (128, 20)] {
        let deck = look_alikes(size, &Color::ALL, &["TBRY", "TT", "YYY"]);
        let mut calls = 0;
        let mut stop = || {
            calls += 1;
            calls >= last_call
        };
        assert_eq!(arrange(&deck, Duration::MAX, 0, &mut stop), None);
        assert_eq!(calls, last_call);
    }
}
