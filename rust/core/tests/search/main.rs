//! What `Search` guarantees, through its public interface.

mod games;
mod proofs;

use std::thread;
use std::time::Duration;

use games::{after, deck, new_game, positions};
use nova_luna::search::{Budget, Search};
use nova_luna::{Bot, Cell, Deck, Game, Layout, Move, Refusal, Tile, TileId};

fn analyze_with(game: &Game, budget: Budget, workers: usize) -> Vec<(Move, f64)> {
    Search { budget, workers }.analyze(game, 7, &mut || false).unwrap()
}

fn analyze(game: &Game, iterations: u64) -> Vec<(Move, f64)> {
    analyze_with(game, Budget::Iterations(iterations), 1)
}

fn standard(players: usize, seed: u64) -> Game {
    new_game(Deck::standard(), players, 20, seed)
}

/// Positions from all stages of a game, for each number of players.
fn sample() -> impl Iterator<Item = Game> {
    (1..=4).flat_map(|players| positions(standard(players, 3), Bot::Greedy).into_iter().step_by(4))
}

/// Plays a game out with `Search` on one seat, and `Greedy` on the others.
fn play_out(mut game: Game, seat: usize, iterations: u64) -> Game {
    while let Some(greedy) = Bot::Greedy.choose(&game, 0) {
        let is_searching = game.table().current_player() == seat;
        game.play(if is_searching { analyze(&game, iterations)[0].0 } else { greedy }).unwrap();
    }
    game
}

fn assert_sound(game: &Game, analysis: &[(Move, f64)]) {
    assert_eq!(analysis.len(), game.legal_moves().len());
    assert!(analysis.is_sorted_by(|a, b| a.1 >= b.1), "{analysis:?}");
    let values = if game.table().num_players() == 1 { -1e5..=0.0 } else { 0.0..=1.0 };
    for (index, &(chosen, value)) in analysis.iter().enumerate() {
        assert_eq!(game.check(chosen), Ok(()));
        assert!(values.contains(&value), "{analysis:?}");
        assert!(analysis[..index].iter().all(|&(other, _)| other != chosen), "{analysis:?}");
    }
}

/// The same position with no history, and with each display rotated and built in another order.
fn rebuilt(game: &Game, turn: fn(Cell) -> Cell) -> Game {
    let table = game.table();
    let reordered = |player| {
        let (mut rest, mut display) = (game.display(player), Vec::<(TileId, Cell)>::new());
        while !rest.is_empty() {
            let touches = |a: Cell, b: Cell| (a.x - b.x).abs() + (a.y - b.y).abs() == 1;
            let fits = |cell| display.iter().any(|&(_, other)| touches(cell, other));
            let newest = rest.iter().rposition(|&(_, cell)| fits(cell));
            display.push(rest.remove(newest.unwrap_or(0)));
        }
        Vec::from_iter(display.into_iter().map(|(tile, cell)| (tile, turn(cell))))
    };
    let layout = Layout {
        displays: (0..table.num_players()).map(reordered).collect(),
        wheel: table.wheel().slots(),
        moon: table.wheel().moon(),
        turn_order: table.turn_order(),
        note: table.note(),
        handicap: table.handicap().to_vec(),
        resigned: None,
    };
    Game::from_layout(game.deck().clone(), table.discs(), &layout).unwrap()
}

#[test]
fn a_finished_game_has_no_candidates() {
    for players in 1..=4 {
        assert_eq!(analyze(&play_out(standard(players, 0), 0, 1), 100), []);
    }
}

#[test]
fn every_budget_gives_every_legal_move_best_first() {
    let times = [0, 1, 300_000].map(|nanos| Budget::Time(Duration::from_nanos(nanos)));
    let budgets = [0, 1, 2, 30, 1500].map(Budget::Iterations).into_iter().chain(times);
    for budget in budgets {
        for game in sample() {
            assert_sound(&game, &analyze_with(&game, budget, 1));
        }
    }
}

#[test]
fn ratings_have_the_values_of_the_analysis_and_legal_lines_up_to_the_first_draw() {
    let small = (1..=4).map(|players| new_game(deck(11, &[1, 2], &["T", "B"]), players, 6, 0));
    for game in sample().chain(small.flat_map(|game| positions(game, Bot::Greedy))) {
        let search = Search { budget: Budget::Iterations(600), workers: 1 };
        let ratings = search.rate(&game, &game.legal_moves(), 7, &mut || false).unwrap().unwrap();
        let values = Vec::from_iter(ratings.iter().map(|rating| (rating.chosen, rating.value)));
        assert_eq!(values, analyze(&game, 600));
        for rating in ratings {
            assert_eq!(rating.line[0], rating.chosen);
            if game.table().num_players() > 1 {
                assert_eq!(rating.chances[game.table().current_player()], rating.value);
                assert!((rating.chances.iter().sum::<f64>() - 1.0).abs() < 1e-9, "{rating:?}");
            }
            let mut next = game.clone();
            for &chosen in &rating.line {
                assert_eq!(next.table().pile_size(), game.table().pile_size(), "{rating:?}");
                next.play(chosen).unwrap();
            }
            let has_drawn = next.table().pile_size() < game.table().pile_size();
            assert!(has_drawn || next.table().is_over(), "{rating:?}");
        }
    }
}

#[test]
fn only_the_moves_named_are_rated() {
    for game in sample() {
        let search = Search { budget: Budget::Iterations(600), workers: 1 };
        let rate = |moves: &[Move]| search.rate(&game, moves, 7, &mut || false);
        let last = game.legal_moves().pop().unwrap();
        let ratings = rate(&[last, last]).unwrap().unwrap();
        assert_eq!(Vec::from_iter(ratings.iter().map(|rating| rating.chosen)), [last]);
        let absent = Move::Place(TileId(999), Cell::default());
        assert_eq!(rate(&[last, absent]), Err(Refusal::NotOnOffer));
        assert_eq!(rate(&[]), Ok(Some(Vec::new())));
    }
}

#[test]
fn workers_do_not_change_the_result() {
    for game in sample().step_by(3) {
        let alone = analyze(&game, 2500);
        for workers in [2, 3, usize::MAX] {
            assert_eq!(analyze_with(&game, Budget::Iterations(2500), workers), alone);
        }
    }
}

#[test]
fn only_the_position_counts() {
    // These displays have more open tasks than the evaluator looks at.
    let crowded = (1..=2).flat_map(|players| {
        let game = new_game(deck(128, &[1, 2], &["TTTT", "BBBR", "YYRR", "TBRY"]), players, 20, 0);
        positions(game, Bot::Random).into_iter().rev().step_by(7).take(4)
    });
    for game in sample().chain(crowded) {
        let (mut shuffled, expected) = (game.clone(), analyze(&game, 1200));
        shuffled.determinize(1);
        assert_eq!(analyze(&shuffled, 1200), expected, "the order of the pile showed");
        assert_eq!(
            analyze(&rebuilt(&game, |cell| cell), 1200),
            expected,
            "the order of placement showed"
        );
    }
}

#[test]
fn rotating_or_mirroring_changes_no_value() {
    let turns: [fn(Cell) -> Cell; 3] = [
        |Cell { x, y }| Cell { x: -y, y: x },
        |Cell { x, y }| Cell { x: -x, y },
        |Cell { x, y }| Cell { x: y, y: x },
    ];
    let openings = (1..=2).flat_map(|n| positions(standard(n, 4), Bot::Greedy).into_iter().take(5));
    for (game, turn) in sample().chain(openings).zip(turns.into_iter().cycle()) {
        let turned = analyze(&rebuilt(&game, turn), 300);
        for (chosen, value) in analyze(&game, 300) {
            let Move::Place(tile, cell) = chosen else { continue };
            assert!(turned.contains(&(Move::Place(tile, turn(cell)), value)), "{chosen}");
        }
    }
    let mut values = analyze(&positions(standard(1, 4), Bot::Greedy)[1], 300);
    assert_eq!(values.len(), 12);
    values.dedup_by_key(|&mut (_, value)| value);
    assert_eq!(values.len(), 3, "the four cells beside a lone tile are alike");
}

#[test]
fn a_handicap_for_all_is_the_same_as_fewer_discs() {
    let mut helped = standard(2, 5);
    helped.set_handicap(&[6, 6]).unwrap();
    let plain = positions(new_game(Deck::standard(), 2, 14, 5), Bot::Greedy);
    for (helped, plain) in positions(helped, Bot::Greedy).iter().zip(&plain) {
        assert_eq!(analyze(helped, 300), analyze(plain, 300));
    }
}

#[test]
fn the_losers_last_tile_completes_all_that_it_can_when_there_is_no_hope() {
    let mut hopeless = 0;
    for (seed, iterations) in (0..40).zip([1, 30].into_iter().cycle()) {
        let all = positions(standard(2, seed), Bot::Greedy);
        let winner = all[all.len() - 1].table().current_player();
        let game = all.iter().rfind(|game| game.table().current_player() != winner).unwrap();
        let left = |chosen| after(game, chosen).table().discs_left(1 - winner);
        let (best, value) = analyze(game, iterations)[0];
        let (Move::Place(tile, _), true) = (best, value < 0.008) else { continue };
        let mut others = game.legal_moves();
        others.retain(|other| matches!(other, Move::Place(id, _) if *id == tile));
        assert_eq!(others.into_iter().map(left).min(), Some(left(best)), "seed {seed}");
        hopeless += 1;
    }
    assert!(hopeless > 15, "{hopeless}");
}

#[test]
fn the_seed_picks_the_refills_that_are_tried() {
    for players in [1, 2] {
        let game = &positions(standard(players, 0), Bot::Greedy)[7];
        let search = Search { budget: Budget::Iterations(2000), workers: 1 };
        assert_ne!(search.analyze(game, 1, &mut || false), search.analyze(game, 2, &mut || false));
    }
}

#[test]
fn an_endless_search_stops_when_the_calling_thread_is_told_to() {
    let caller = thread::current().id();
    for budget in [Budget::Iterations(u64::MAX), Budget::Time(Duration::MAX)] {
        for (players, workers) in [(1, 1), (1, 3), (2, 1), (4, 3)] {
            let mut calls = 0;
            let mut stop = || {
                assert_eq!(thread::current().id(), caller);
                calls += 1;
                calls > 3
            };
            assert_eq!(
                Search { budget, workers }.analyze(&standard(players, 0), 0, &mut stop),
                None
            );
        }
    }
}

#[test]
fn a_win_in_one_move_is_taken_at_once_whatever_the_budget() {
    for seed in 0..30 {
        let game = positions(standard(2 + seed as usize % 2, seed), Bot::Greedy).pop().unwrap();
        let mover = game.table().current_player();
        let wins = |chosen| after(&game, chosen).table().winner() == Some(mover);
        if game.legal_moves().into_iter().any(wins) {
            for iterations in [1, u64::MAX] {
                let (best, value) = analyze(&game, iterations)[0];
                assert!(wins(best) && value == 1.0, "seed {seed}: {best} at {value}");
            }
        }
    }
}

#[test]
fn the_end_of_a_solo_game_is_played_perfectly() {
    fn lowest_score(game: &Game) -> u16 {
        let scores =
            game.legal_moves().into_iter().map(|chosen| lowest_score(&after(game, chosen)));
        scores.min().or(game.table().score()).unwrap()
    }
    for seed in 0..8 {
        let game = positions(standard(1, seed), Bot::Random).into_iter().nth_back(2).unwrap();
        let (best, value) = analyze(&game, u64::MAX)[0];
        assert_eq!(-value, lowest_score(&game).into());
        assert_eq!(-value, lowest_score(&after(&game, best)).into());
    }
}

#[test]
fn a_solo_tile_is_worth_at_least_the_end_of_phase_1_after_it() {
    let search = Search { budget: Budget::Iterations(200), workers: 1 };
    let value = |game: &Game, chosen| {
        search.rate(game, &[chosen], 0, &mut || false).unwrap().unwrap()[0].value
    };
    let mut checked = 0;
    for game in (0..80).flat_map(|seed| positions(standard(1, seed), Bot::Greedy)) {
        for &chosen in game.legal_moves().iter().step_by(9) {
            let next = after(&game, chosen);
            if next.check(Move::EndPhase).is_ok() {
                assert!(value(&game, chosen) >= value(&next, Move::EndPhase));
                checked += 1;
            }
        }
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn it_beats_greedy() {
    for (players, discs) in [(2, 20), (3, 17), (4, 20), (2, 5), (2, 99)] {
        let wins = (0..20).filter(|&seed| {
            let (game, seat) =
                (new_game(Deck::standard(), players, discs, seed), seed as usize % players);
            play_out(game, seat, 50).table().winner() == Some(seat)
        });
        assert!(wins.count() >= 16, "{players} players, {discs} discs");
    }
}

#[test]
fn more_iterations_lower_the_solo_score_to_under_100() {
    let mean = |iterations| {
        let score = |seed| play_out(standard(1, seed), 0, iterations).table().score().unwrap();
        (1000..1012).map(score).sum::<u16>() / 12
    };
    let (hasty, careful) = (mean(1), mean(200));
    assert!(careful < 100 && careful < hasty, "{careful} against {hasty}");
}

#[test]
fn a_solo_beam_lasts_through_deals_that_need_every_tile() {
    let score = |seed| -analyze(&new_game(Deck::standard(), 1, 21, seed), 6000)[0].1;
    let scores = [1_000_015, 1_000_767, 1_000_956, 1_001_423, 1_001_781].map(score);
    // A beam that has spent its budget before the last tiles expects a mean of about 120.
    assert!(scores.iter().sum::<f64>() / 5.0 < 113.0, "{scores:?}");
}

#[test]
fn odd_decks_are_played_legally() {
    let tasks = ["T", "BB", "RY", "TBRY", "YYYY", "RRB"];
    let decks = [
        deck(1, &[1], &tasks),
        deck(2, &[99], &[]),
        deck(11, &[1, 5], &tasks),
        deck(12, &[3], &tasks),
        deck(30, &[1, 99], &["T"]),
        deck(128, &[99], &[]),
        deck(128, &[1, 1, 1, 99], &tasks),
    ];
    for deck in decks {
        for (players, discs) in [(1, 21), (2, 99), (3, 1), (4, 20)] {
            let positions = positions(new_game(deck.clone(), players, discs, 0), Bot::Random);
            for game in positions.iter().rev().step_by(positions.len().div_ceil(4)) {
                assert_sound(game, &analyze(game, if players == 1 { 1000 } else { 100 }));
            }
        }
    }
}

#[test]
fn a_display_of_one_long_line_is_searched() {
    let deck = deck(128, &[1], &["TTTT", "BBBB"]);
    let ids: Vec<TileId> = deck.tiles().iter().map(Tile::id).collect();
    let line = (0..110).map(|x| (ids[x as usize], Cell { x, y: 0 })).collect();
    let wheel = std::array::from_fn(|slot| (slot > 0).then(|| ids[110 + slot]));
    let layout = Layout { displays: vec![line], wheel, turn_order: vec![0], ..Layout::default() };
    let game = Game::from_layout(deck, 21, &layout).unwrap();
    assert_sound(&game, &analyze(&game, 100));
}
