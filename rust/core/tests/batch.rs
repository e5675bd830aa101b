//! Many games at once. A batch never cuts a slice short.

use nova_luna::{Batch, Bot, Game, Run, StepError};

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

#[test]
fn shared_rows_change_apart() {
    let moves = |batch: &Batch| Vec::from_iter(batch.games().map(|game| game.history().len()));
    let mut source = batch();
    source.share(&[0, 2, 2]);
    let mut taken = source.take(&[2, 1, 2]).unwrap();
    taken.step(&[0; 3], Some(&[true, true, false])).unwrap();
    assert_eq!((moves(&source), moves(&taken)), (vec![0, 0, 0], vec![1, 1, 0]));
    let kept = source.take(&[0, 2]).unwrap();
    source.step(&[0; 3], None).unwrap();
    assert_eq!((moves(&source), moves(&kept)), (vec![1, 1, 1], vec![0, 0]));
}
