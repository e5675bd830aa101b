//! Tests of batches.

use nova_luna::encoding::encode;
use nova_luna::{Batch, Bot, Game, Move, Run, StepError};

fn batch() -> Batch {
    Batch::dealt(&Game::builder().build().unwrap(), 3, 0).unwrap()
}

#[test]
fn a_slice_of_the_wrong_length_is_an_error_and_changes_nothing() {
    let mut batch = batch();
    for len in [0, 2, 4] {
        let errors = [
            batch.step_legal(&vec![0; len], &mut [false; 3]),
            batch.step_legal(&[0; 3], &mut vec![false; len]),
            batch.bot_actions(Bot::Random, &mut vec![0; len], &mut || false).map(drop),
            batch.play_for(Bot::Random, &vec![1; len], &mut || false).map(drop),
            batch.action_mask(&mut vec![false; 410 * len]),
            batch.observe(None, &mut vec![0; 1704 * len]),
            batch.observe(Some(&vec![0; len]), &mut vec![0; 1704 * 3]),
        ];
        let names = errors.map(|error| error.unwrap_err().name);
        assert_eq!(names, ["actions", "played", "actions", "seats", "masks", "out", "seats"]);
    }
    assert_eq!(batch.step(&[0, 409, 0], None), Err(StepError::Illegal(1)));
    assert!(batch.games().all(|game| game.history().len() == 0));
}

#[test]
fn rows_are_taken_put_and_determinized() {
    let keys = |batch: &Batch| Vec::from_iter(batch.games().map(Game::key));
    let mut source = batch();
    assert_eq!(source.step(&[0, 409, 0], Some(&[true, false, true])), Ok(()));
    let before = keys(&source);
    for rows in [&[2, 2, 0, 1][..], &[1], &[0, 2]] {
        let taken = source.take(rows).unwrap();
        assert_eq!(keys(&taken), Vec::from_iter(rows.iter().map(|&row| before[row])));
    }
    let mut taken = source.take(&[0, 2]).unwrap();
    taken.determinize(&[5, 6]).unwrap();
    source.put(&[2, 1], &taken).unwrap();
    assert_eq!((keys(&source), source.row(1).1), (vec![before[0], before[2], before[0]], 6));
}

#[test]
fn a_recorded_run_has_the_games_of_a_plain_one() {
    let mut start = Game::builder().build().unwrap();
    start.play(start.legal_moves()[0]).unwrap();
    for (fresh, bot) in [(true, "greedy"), (false, "level-2"), (true, "level-6")] {
        let run = Run {
            start: &start,
            fresh,
            bots: &[Bot::Random, bot.parse().unwrap()],
            seed: 1,
            owners: true,
        };
        let (mut plain, mut recorded) = (Vec::new(), Vec::new());
        run.play(3..9, |end| plain.push((*end.table, end.num_moves, end.owners.to_vec()))).unwrap();
        run.record(3..9, |game| {
            recorded.push((*game.table(), game.history().len(), game.owners()))
        })
        .unwrap();
        assert_eq!((plain.len(), plain), (6, recorded));
    }
}

#[test]
fn a_bot_that_is_stopped_takes_its_moves_back() {
    let mut batch = Batch::dealt(&Game::builder().build().unwrap(), 40, 0).unwrap();
    let before = format!("{batch:?}");
    let (bot, mut asked) = ("level-8".parse().unwrap(), 0);
    let stopped = batch.play_for(bot, &[3; 40], &mut || {
        asked += 1;
        asked > 50
    });
    assert_eq!((stopped, format!("{batch:?}")), (Ok(None), before));
    assert_eq!(batch.play_for(bot, &[3; 40], &mut || false), Ok(Some(())));
    assert!(batch.games().all(|game| game.table().is_over()));
}

/// Everything that can be read from a game, and what the bots would do in it.
fn snapshot(game: &Game) -> String {
    let bots = ["greedy", "level-8"].map(|bot| bot.parse::<Bot>().unwrap().choose(game, 1));
    let (moves, events) = (game.legal_moves(), game.last_event());
    format!("{:?}", (game, game.key(), game.pile(), moves, events, bots, game.perft(2, || false)))
}

#[test]
fn a_row_equals_a_plain_game_while_it_grows_and_is_copied() {
    // The first and the last cell make lines, which are the widest displays.
    let choices: [fn(&[Move]) -> Move; 3] = [|m| m[0], |m| m[m.len() - 1], |m| m[m.len() / 2]];
    for (seed, choose) in (0..6).zip(choices.into_iter().cycle()) {
        let mut game = Game::builder().discs(99).seed(seed).build().unwrap();
        let mut rows = Batch::dealt(&game, 2, 0).unwrap();
        rows.put(&[0], &Batch::new([game.clone()], 0)).unwrap();
        let mut tables = vec![*game.table()];
        while !game.table().is_over() {
            if seed < 3 {
                rows.reserve().unwrap();
            }
            let chosen = choose(&game.legal_moves());
            rows.step(&[encode(&game, chosen).unwrap(), 0], Some(&[true, false])).unwrap();
            game.play(chosen).unwrap();
            tables.push(*game.table());
            let taken = rows.take(&[0]).unwrap();
            rows.put(&[1], &taken).unwrap();
            let expected = snapshot(&game);
            assert!(rows.games().chain(taken.games()).all(|row| snapshot(row) == expected));
        }
        assert!((0..2).any(|player| game.display(player).len() > 32));
        assert_eq!(Vec::from_iter(rows.row(0).0.tables()), tables);

        // A row that has grown can be overwritten with a small one, and its copies are small again.
        let (early, mut undone) = (batch().take(&[2]).unwrap(), rows.row(0).0.clone());
        rows.put(&[0], &early).unwrap();
        assert_eq!(snapshot(rows.row(0).0), snapshot(early.row(0).0));
        while undone.undo().is_some() {
            assert_eq!(undone.table(), &tables[undone.history().len()]);
            let mut copy = Batch::new([], 0);
            copy.push(&undone).unwrap();
            assert_eq!(snapshot(copy.row(0).0), snapshot(&undone));
        }
    }
}
