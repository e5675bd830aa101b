//! Checks the search's proofs against a plain solver that tries every move and every draw.

use std::collections::HashMap;

use nova_luna::search::{Budget, Rating, Search};
use nova_luna::{Bot, Game, Move, TileId};

use crate::games::{after, deck, new_game, positions};

const TASKS: [&str; 8] = ["T", "B", "R", "Y", "TT", "RB", "YT", "BBR"];

fn rate(game: &Game, iterations: u64) -> Vec<Rating> {
    let search = Search { budget: Budget::Iterations(iterations), workers: 1 };
    search.rate(game, &game.legal_moves(), 0, &mut || false).unwrap().unwrap()
}

fn tiles_left(game: &Game) -> usize {
    game.table().pile_size() + game.table().wheel().slots().iter().flatten().count()
}

fn orders(tiles: &[TileId]) -> Vec<Vec<TileId>> {
    let Some((&first, rest)) = tiles.split_first() else { return vec![Vec::new()] };
    let spread = |order: Vec<TileId>| {
        (0..=order.len()).map(move |at| [&order[..at], &[first], &order[at..]].concat())
    };
    orders(rest).into_iter().flat_map(spread).collect()
}

/// The game after a move, for every order of the pile if the move draws.
fn outcomes(game: &Game, chosen: Move) -> Vec<Game> {
    let next = after(game, chosen);
    if next.table().pile_size() == game.table().pile_size() {
        return vec![next];
    }
    let with_order = |order: Vec<TileId>| {
        let mut game = game.clone();
        game.deal(&order).unwrap();
        after(&game, chosen)
    };
    let unseen = &game.pile()[game.pile().len() - game.table().pile_size()..];
    orders(unseen).into_iter().map(with_order).collect()
}

#[derive(Default)]
struct Plain(HashMap<(u64, usize), bool>);

impl Plain {
    fn wins_after(&mut self, game: &Game, chosen: Move, player: usize) -> bool {
        outcomes(game, chosen).iter().all(|next| self.wins(next, player))
    }

    fn wins(&mut self, game: &Game, player: usize) -> bool {
        if let Some(winner) = game.table().winner() {
            return winner == player;
        }
        if let Some(&known) = self.0.get(&(game.key(), player)) {
            return known;
        }
        let mut moves = game.legal_moves().into_iter();
        let wins = match game.table().current_player() == player {
            true => moves.any(|chosen| self.wins_after(game, chosen, player)),
            false => moves.all(|chosen| self.wins_after(game, chosen, player)),
        };
        self.0.insert((game.key(), player), wins);
        wins
    }
}

/// The positions with up to `tiles` tiles left, in random games with small decks. In half of the
/// multiplayer games, one player has a handicap.
fn endgames(players: usize, games: u64, tiles: usize) -> impl Iterator<Item = Game> {
    let start = move |seed: u64| {
        let size = [6, 9, 12, 13, 14][seed as usize % 5];
        let (discs, mut handicap) = (2 + (seed % 4) as u8, vec![0; players]);
        let mut game = new_game(deck(size, &[1, 2, 3, 5], &TASKS), players, discs, seed);
        if players > 1 && seed % 8 >= 4 {
            handicap[seed as usize / 8 % players] = discs.div_ceil(2).min(discs - 1);
            game.set_handicap(&handicap).unwrap();
        }
        game
    };
    let all = (0..games).flat_map(move |seed| positions(start(seed), Bot::Random));
    all.filter(move |game| tiles_left(game) <= tiles)
}

#[test]
fn a_proof_is_never_wrong_and_seldom_missed() {
    for players in 2..=4 {
        let (mut forced, mut proven, mut with_pile) = (0, 0, 0);
        for game in endgames(players, 60, 4) {
            let (mover, mut plain) = (game.table().current_player(), Plain::default());
            for rating in rate(&game, 1000) {
                let winner = (0..players).find(|&p| plain.wins_after(&game, rating.chosen, p));
                if rating.proven {
                    assert_eq!(winner.map(|p| f64::from(p == mover)), Some(rating.value));
                } else {
                    assert!(0.0 < rating.value && rating.value < 1.0, "{rating:?}");
                }
                forced += usize::from(winner.is_some());
                proven += usize::from(rating.proven);
                with_pile += usize::from(rating.proven && game.table().pile_size() > 0);
            }
        }
        assert!(with_pile > 50 && proven * 10 > forced * 9, "{with_pile}, {proven} of {forced}");
    }
}

#[test]
fn a_refill_from_a_large_pile_is_proven_if_every_draw_has_the_last_tile() {
    let (deck, mut verdicts) = (deck(17, &[1], &TASKS[..4]), Vec::new());
    let games =
        (0..400).flat_map(|seed| positions(new_game(deck.clone(), 2, 4, seed), Bot::Greedy));
    for game in games.filter(|game| game.check(Move::Refill).is_ok()).take(60) {
        let mover = Some(game.table().current_player());
        let wins_at_once = |game: &Game| {
            game.legal_moves().into_iter().any(|m| after(game, m).table().winner() == mover)
        };
        let wins = outcomes(&game, Move::Refill).iter().all(wins_at_once);
        let rating = rate(&game, 500).into_iter().find(|r| r.chosen == Move::Refill).unwrap();
        assert_eq!((rating.proven, rating.value == 1.0), (wins, wins));
        verdicts.push(wins);
    }
    assert!(verdicts.contains(&true) && verdicts.contains(&false));
}

#[test]
fn a_proven_solo_value_is_the_lowest_score_with_any_pile() {
    /// The lowest score after a move, with the best draw and with the worst.
    fn lowest(game: &Game, chosen: Move, pick: fn(u16, u16) -> u16) -> u16 {
        let of = |next: Game| {
            let scores = next.legal_moves().into_iter().map(|m| lowest(&next, m, pick));
            scores.min().or(next.table().score()).unwrap()
        };
        outcomes(game, chosen).into_iter().map(of).reduce(pick).unwrap()
    }
    let mut proven = 0;
    for game in endgames(1, 10, 3) {
        for rating in rate(&game, 3000).into_iter().filter(|rating| rating.proven) {
            assert_eq!(-rating.value, lowest(&game, rating.chosen, u16::min).into());
            assert_eq!(-rating.value, lowest(&game, rating.chosen, u16::max).into());
            let end = rating.line.iter().fold(game.clone(), |game, &chosen| after(&game, chosen));
            assert_eq!(end.table().score().map(f64::from), Some(-rating.value));
            proven += 1;
        }
    }
    assert!(proven > 200, "{proven}");
}

#[test]
fn a_lost_game_is_played_for_discs() {
    let mut choices = 0;
    for game in endgames(2, 200, 5) {
        let (ratings, mover) = (rate(&game, 1000), game.table().current_player());
        let left = |rating: &Rating| after(&game, rating.chosen).table().discs_left(mover);
        if ratings[0].value == 0.0 {
            assert!(ratings.is_sorted_by_key(left));
            choices += usize::from(left(&ratings[0]) < left(&ratings[ratings.len() - 1]));
        }
    }
    assert!(choices > 20, "{choices}");
}
