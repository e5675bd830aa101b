//! Values compare, hash, print and parse.

use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use nova_luna::{Bot, Cell, Color, Deck, Game, Layout, Level, Move, Refusal, Task, Tile, TileId};

fn assert_round_trips<T: Display + FromStr<Err: Debug> + PartialEq + Debug>(value: T, text: &str) {
    assert_eq!((value.to_string().as_str(), text.parse::<T>().unwrap()), (text, value));
}

#[test]
fn values_print_as_they_parse() {
    let cell = Cell { x: 2, y: -1 };
    assert_round_trips(cell, "2,-1");
    assert_round_trips(Move::Place(TileId(17), cell), "17@2,-1");
    assert_round_trips(Move::Refill, "refill");
    assert_round_trips(Move::EndPhase, "end-phase");
    assert_round_trips(Color::Turquoise, "turquoise");
    assert_round_trips(Task::new([2, 0, 1, 0]).unwrap(), "TTR");
    assert_round_trips(Deck::standard()[TileId(15)], "#15 T6 BB YY R");
    assert_round_trips(Bot::Greedy, "greedy");
    assert_round_trips(Bot::Level(Level::new(10).unwrap()), "level-10");
}

#[test]
fn errors_read_as_sentences() {
    for text in ["", "17@2", "17@2,1,0", "70000@0,0", "1@99999,0", "pass", "\u{e9}"] {
        let error = text.parse::<Move>().unwrap_err().to_string();
        assert_eq!(error, "expected a move such as 17@2,-1, refill or end-phase");
    }
    for text in ["T6", "#1", "#1 \u{e9}6", "#0 T6", "#1 T6 B B B B", "#1 T6 X"] {
        assert!(text.parse::<Tile>().is_err(), "{text}");
    }
    assert_eq!(Refusal::NotOnOffer.to_string(), "the tile is not on offer");
}

#[test]
fn a_table_is_equal_however_it_came_about() {
    let mut game = Game::builder().num_players(3).build().unwrap();
    let mut tables = HashSet::new();
    while let Some(chosen) = Bot::Greedy.choose(&game, 0) {
        let table = *game.table();
        let layout = Layout {
            displays: (0..3).map(|player| game.display(player)).collect(),
            wheel: table.wheel().slots(),
            moon: table.wheel().moon(),
            turn_order: table.turn_order(),
            note: None,
            ..Layout::default()
        };
        assert!(tables.insert(table));
        assert!(tables.contains(Game::from_layout(Deck::standard(), 20, &layout).unwrap().table()));
        game.play(chosen).unwrap();
    }
}

#[test]
fn debug_output_does_not_reveal_the_pile() {
    let game = Game::builder().build().unwrap();
    assert_ne!(game.pile(), game.position().pile());
    assert_eq!(format!("{game:?}"), format!("{:?}", game.position()));
}
