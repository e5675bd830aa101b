//! What a Rust user relies on beyond the conformance data: errors instead of panics, and undo.

use nova_luna::{
    Bot, Cell, Color, Deck, Game, Layout, Move, Refusal, SetupError, Task, Tile, TileId,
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
        turn_order: vec![0, 1],
        note: None,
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
        let describe = |game: &Game| format!("{:?} {:?}", game.table(), game.legal_moves());
        let mut past = Vec::new();
        while let Some(chosen) = Bot::Greedy.choose(&game, 0) {
            past.push((chosen, describe(&game), game.preview(chosen)));
            let offered = game.table().wheel().offer().next().unwrap();
            let far = Move::Place(offered, Cell { x: 64, y: i16::MAX });
            assert_eq!(game.play(far), Err(Refusal::CellNotFree));
            game.play(chosen).unwrap();
        }
        while let Some(undone) = game.undo() {
            assert_eq!(past.pop(), Some((undone, describe(&game), game.preview(undone))));
        }
        assert!(past.is_empty());
    }
}
