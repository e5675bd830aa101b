//! What a Rust user relies on beyond the conformance data: errors instead of panics, and undo.

use nova_luna::{
    Bot, Cell, Color, Deck, Ending, Game, Layout, LayoutError, Move, Refusal, SetupError,
    SplitMix64, Task, TaskStatus, Tile, TileId, encoding,
};

#[test]
fn a_bad_setup_is_an_error() {
    let new =
        |players, discs, top: &[TileId]| Game::new(Deck::standard(), players, discs, top, 0).err();
    assert!(matches!(new(0, 20, &[]), Some(SetupError::Limit(_))));
    assert!(matches!(new(5, 20, &[]), Some(SetupError::Limit(_))));
    assert!(matches!(new(1, 20, &[]), Some(SetupError::Limit(_))));
    assert_eq!(new(2, 20, &[TileId(69)]), Some(SetupError::Tile(TileId(69))));
    assert_eq!(new(2, 20, &[TileId(1); 200]), Some(SetupError::Tile(TileId(1))));

    let tile = Tile::new(TileId(7), Color::Red, 1, &[]).unwrap();
    assert_eq!(Deck::new(vec![tile, tile]).err(), Some(SetupError::Tile(TileId(7))));
    assert!(Deck::new(Vec::new()).is_err());
    assert!("TTTTT".parse::<Task>().is_err() && "X".parse::<Task>().is_err());
}

#[test]
fn a_bad_layout_is_an_error() {
    let mut wheel = [None; 12];
    wheel[1] = Some(TileId(1));
    let good = Layout {
        displays: vec![vec![], vec![]],
        wheel,
        moon: 0,
        turn_order: vec![1, 0],
        note: None,
        ..Layout::default()
    };
    let error = |layout: Layout| Game::from_layout(Deck::standard(), 20, &layout).err();
    let showing =
        |id, cell| Layout { displays: vec![vec![(TileId(id), cell)], vec![]], ..good.clone() };
    let far = Cell { x: i16::MAX, y: i16::MIN };

    assert_eq!(error(showing(2, Cell::default())), None);
    assert_eq!(error(showing(1, Cell::default())), Some(SetupError::Tile(TileId(1))));
    assert_eq!(error(showing(2, far)), Some(SetupError::Cell(far)));
    assert!(error(Layout { moon: 1, ..good.clone() }).is_some());
    assert!(error(Layout { moon: 12, ..good.clone() }).is_some());
    assert!(error(Layout { turn_order: vec![0, 7], ..good }).is_some());
}

#[test]
fn undo_and_refusals_leave_a_game_as_it_was() {
    for players in 1..=4 {
        let discs = if players == 1 { 21 } else { 20 };
        let mut game = Game::new(Deck::standard(), players, discs, &[], 1).unwrap();
        let snapshot = |game: &Game| format!("{:?} {:?}", game.table(), game.legal_moves());
        let mut past = Vec::new();
        while let Some(chosen) = Bot::Greedy.choose(&game, 0) {
            past.push((chosen, snapshot(&game), game.preview(chosen)));
            let offered = game.table().wheel().offer().next().unwrap();
            let far = Move::Place(offered, Cell { x: 64, y: i16::MAX });
            assert_eq!(game.play(far), Err(Refusal::CellNotFree));
            game.play(chosen).unwrap();
        }
        while let Some(undone) = game.undo() {
            assert_eq!(past.pop(), Some((undone, snapshot(&game), game.preview(undone))));
        }
        assert!(past.is_empty());
    }
}

fn row(ids: &[u16]) -> Vec<(TileId, Cell)> {
    (0..).zip(ids).map(|(x, &id)| (TileId(id), Cell { x, y: 0 })).collect()
}

#[test]
fn a_layout_that_the_rules_forbid_is_refused() {
    let error = |displays: &[&[u16]], on_wheel: Option<u16>, order: &[usize], note, discs| {
        let mut wheel = [None; 12];
        wheel[1] = on_wheel.map(TileId);
        let displays = displays.iter().map(|ids| row(ids)).collect();
        let layout = Layout {
            displays,
            wheel,
            moon: 0,
            turn_order: order.to_vec(),
            note,
            ..Layout::default()
        };
        match Game::from_layout(Deck::standard(), discs, &layout) {
            Err(SetupError::Layout(error)) => Some(error),
            other => other.map(|_| None).unwrap(),
        }
    };
    use LayoutError::*;
    assert_eq!(error(&[&[4], &[]], Some(1), &[], None, 20), None);
    assert_eq!(error(&[&[4], &[5]], Some(1), &[], None, 20), Some(SharedTime(3)));
    assert_eq!(error(&[&[4], &[]], Some(1), &[0, 1], None, 20), Some(AgainstTimes([3, 0, 0, 0])));
    assert_eq!(error(&[&[], &[]], Some(1), &[], Some(5), 20), Some(NoteWithoutSolo));
    assert_eq!(error(&[&[4]], Some(1), &[0], Some(83), 21), None);
    assert_eq!(error(&[&[4]], Some(1), &[0], Some(84), 21), Some(NoteOutOfRange(83)));
    assert_eq!(error(&[&[4]], Some(1), &[0], Some(0), 21), Some(NoteOutOfRange(83)));
    assert_eq!(error(&[&[14, 18], &[31, 2, 3]], Some(1), &[], None, 1), Some(TwoWinners));
    assert_eq!(error(&[&[], &[]], None, &[], None, 20), Some(WheelNotRefilled));
    assert_eq!(error(&[&Vec::from_iter(1..=68)], None, &[], None, 21), Some(NoteMissing));
}

#[test]
fn the_builder_has_defaults_and_refuses_conflicts() {
    let built = Game::builder().seed(7).pile([TileId(9)]).build().unwrap();
    assert_eq!(built.pile(), Game::new(Deck::standard(), 2, 20, &[TileId(9)], 7).unwrap().pile());
    let discs = |players, first| {
        let game = Game::builder().num_players(players).first_game(first).build();
        game.map(|game| game.table().discs()).ok()
    };
    assert_eq!(
        [1, 2, 3, 4, 5].map(|n| discs(n, false)),
        [Some(21), Some(20), Some(20), Some(20), None]
    );
    assert_eq!([1, 2, 3, 4].map(|n| discs(n, true)), [None, Some(20), Some(17), Some(15)]);
    assert!(Game::builder().discs(9).first_game(true).build().is_err());
}

#[test]
fn events_report_what_each_move_did() {
    for (players, seed) in (1..=4).flat_map(|players| (0..20).map(move |seed| (players, seed))) {
        let mut game = Game::builder().num_players(players).seed(seed).build().unwrap();
        let (mut rng, mut events) = (SplitMix64::new(seed), Vec::new());
        while let Some(chosen) =
            [Bot::Random, Bot::Greedy][seed as usize % 2].choose(&game, rng.next_u64())
        {
            let (before, player) = (game.clone(), game.table().current_player());
            game.play(chosen).unwrap();
            let event = game.last_event().unwrap();
            let mut completed = game.completed(player);
            completed.retain(|task| !before.completed(player).contains(task));
            let placed = before.table().discs_left(player) - game.table().discs_left(player);
            assert_eq!((event.player, event.chosen, event.discs_placed), (player, chosen, placed));
            assert_eq!(
                (&event.completed, before.preview(chosen)),
                (&completed, Ok(completed.clone()))
            );
            assert_eq!(event.drawn.len(), before.table().pile_size() - game.table().pile_size());
            assert_eq!(before.num_draws(chosen), Ok(event.drawn.len()));
            assert!(event.drawn.iter().all(|&id| game.table().wheel().slots().contains(&Some(id))));
            events.push(event);
        }
        assert_eq!(game.events(), events);
    }
}

#[test]
fn a_game_with_moves_taken_back_equals_one_without_them() {
    let observed = |game: &Game| {
        let mut seen = vec![0; encoding::observation_size(game.deck())];
        encoding::observe(game, game.table().current_player(), &mut seen);
        let previews = game.legal_moves().into_iter().map(|chosen| game.preview(chosen));
        (*game.table(), seen, Vec::from_iter(previews))
    };
    for seed in 0..40 {
        let start = Game::builder().discs(99).seed(seed).build().unwrap();
        let (mut game, mut rng) = (start.clone(), SplitMix64::new(seed));
        while let Some(chosen) =
            [Bot::Random, Bot::Greedy][seed as usize % 2].choose(&game, rng.next_u64())
        {
            game.play(chosen).unwrap();
            for _ in 0..[0, 0, 0, 0, 0, 0, 1, 4][rng.next_u64() as usize % 8] {
                game.undo();
            }
            let mut straight = start.clone();
            game.history().for_each(|chosen| straight.play(chosen).unwrap());
            assert_eq!(observed(&game), observed(&straight));
        }
    }
}

#[test]
fn endings_and_the_progress_of_tasks() {
    let endings = [&[3, 0][..], &[0], &[2, 1, 2], &[1, 2, 1], &[4]].map(Ending::of);
    use Ending::*;
    assert_eq!(endings, [LastDisc, LastDisc, FewestDiscs, TieBreak, OutOfTiles]);

    let tiles = [
        ("#1 T1 BB Y R", "0,0"),
        ("#2 B1", "0,-1"),
        ("#3 R1", "-1,0"),
        ("#4 R1", "1,0"),
        ("#5 R1", "0,1"),
    ];
    let tiles = tiles.map(|(tile, cell)| (tile.parse().unwrap(), cell.parse().unwrap()));
    let tasks =
        TaskStatus::of(&tiles).unwrap().into_iter().map(|t| (t.missing, t.completed, t.blocked));
    let expected =
        [([0, 1, 0, 0], false, false), ([0, 0, 0, 1], false, true), ([0; 4], true, false)];
    assert_eq!(Vec::from_iter(tasks), expected);
}

#[test]
fn a_handicap_takes_discs_and_a_resignation_is_final() {
    let builder = Game::builder().num_players(3);
    assert!(builder.clone().handicap([20, 0, 0]).build().is_err());
    assert!(builder.clone().handicap([1, 0]).build().is_err());
    let mut game = builder.handicap([3, 0, 1]).build().unwrap();
    assert_eq!([0, 1, 2].map(|player| game.table().discs_left(player)), [17, 20, 19]);
    game.play(game.legal_moves()[0]).unwrap();
    game.resign(0).unwrap();
    assert_eq!((game.table().ranking(), game.table().winner()), (vec![2, 1, 0], Some(2)));
    assert_eq!((game.undo(), game.events().len(), game.resign(1).is_err()), (None, 1, true));
    assert!(!game.unresigned().table().is_over());
}

#[test]
fn level_8_plays_the_same_moves_with_its_cache_as_without() {
    let bot: Bot = "level-8".parse().unwrap();
    for seed in 0..40 {
        let players = 1 + seed as usize % 4;
        let mut game = Game::builder().num_players(players).seed(seed).build().unwrap();
        let mut played_out = game.clone();
        played_out.play_out(&vec![bot; players], 0).unwrap();
        while let Some(chosen) = bot.choose(&game, 0) {
            game.play(chosen).unwrap();
        }
        assert!(game.history().eq(played_out.history()), "seed {seed}");
    }
}
