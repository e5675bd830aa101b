//! Numbers that a small network can learn from. The Python manual tells what each one counts.
//!
//! They are the mover's view, and name no tile, color or coordinate. Each is a count divided by a
//! unit, and at most [`LIMIT`].

use crate::encoding::max_cells;
use crate::rules::display::{Contact, Display};
use crate::rules::game::with_state;
use crate::rules::mask::Mask;
use crate::rules::state::State;
use crate::rules::tasks::{Dots, Gain};
use crate::rules::{Cell, Color, Game, Move, Tile};
use crate::support::cpu::accelerated;

/// No feature is higher, and none is negative.
pub const LIMIT: f32 = 4.0;

/// The features of a position.
pub type StateRow = [f32; 16];
/// The features of a legal move: those of its kind and its tile, and then those of its placement.
pub type MoveRow = [f32; TILE + PLACEMENT];

const TILE: usize = 8;
const PLACEMENT: usize = 16;
/// The units of the counts of a placement.
const UNITS: [f32; PLACEMENT] = [2., 2., 4., 2., 2., 1., 4., 2., 2., 2., 2., 4., 2., 2., 2., 1.];

/// Returns the features of the position, and writes those of each legal move and its action.
/// Panics unless both slices have an item for each of those moves.
pub fn features(game: &Game, moves: &mut [MoveRow], actions: &mut [i64]) -> StateRow {
    assert!(moves.len() == num_moves(game) && actions.len() == moves.len());
    with_state!(&game.state, state => accelerated(#[inline(always)] || {
        if !state.table.is_over {
            write_move_rows(state, moves, actions);
        }
        state_row(state)
    }))
}

/// Writes the features and the action of each legal move of a game that is not over.
#[allow(dead_code)]
pub(crate) fn write_moves<M: Mask>(state: &State<M>, moves: &mut [MoveRow], actions: &mut [i64]) {
    accelerated(
        #[inline(always)]
        || write_move_rows(state, moves, actions),
    );
}

/// The number of legal moves.
pub fn num_moves(game: &Game) -> usize {
    with_state!(&game.state, state => state.num_moves())
}

/// Each count divided by its unit.
#[inline(always)]
fn scaled<const N: usize>(counts: [(usize, usize); N]) -> [f32; N] {
    let mut row = [0.0; N];
    for (feature, (count, unit)) in row.iter_mut().zip(counts) {
        *feature = (count as i32 as f32 / unit as i32 as f32).min(LIMIT);
    }
    row
}

/// How many of a tile's tasks miss one dot, two, and more.
#[inline(always)]
fn backlog(missing: Dots) -> [usize; 3] {
    let (open, several) = (missing.num_tasks(), missing.without_one().num_tasks());
    let more = missing.without_one().without_one().num_tasks();
    [open - several, several - more, more]
}

#[inline(always)]
fn backlog_of<M: Mask>(display: &Display<M>) -> [usize; 3] {
    let mut totals = [0; 3];
    for placed in display.placed() {
        let [one, two, more] = backlog(placed.missing);
        totals = [totals[0] + one, totals[1] + two, totals[2] + more];
    }
    totals
}

/// The time that the mover can spend and still move again.
#[inline(always)]
fn head_start<M: Mask>(State { table, .. }: &State<M>) -> Option<usize> {
    let mover = table.current_player();
    let others = (0..table.num_players()).filter(|&player| player != mover);
    others.map(|player| usize::from(table.track.time(player) - table.track.time(mover))).min()
}

#[inline(always)]
pub(crate) fn state_row<M: Mask>(state: &State<M>) -> StateRow {
    let State { table, deck, displays, .. } = state;
    let (mover, dearest) = (table.current_player(), usize::from(deck.highest_cost()));
    let others = (0..table.num_players()).filter(|&player| player != mover);
    let rival = others.min_by_key(|&p| (table.discs_left[p], table.track.players_ahead(p)));
    let own = backlog_of(state.display());
    let rivals = rival.map_or([0; 3], |rival| backlog_of(&displays[rival]));
    let rival_time = rival.map_or(0, |rival| table.track.time(rival) - table.track.time(mover));
    let points = table.solo.map_or(0, |solo| solo.cost + solo.note.unwrap_or(solo.cost));
    scaled([
        (table.num_players() - 1, 2),
        (table.wheel.num_tiles(), 8),
        (table.pile_size(), deck.tiles().len()),
        (head_start(state).unwrap_or(0), dearest),
        (table.discs_left[mover].into(), 16),
        (state.display().grid.num_free(), 16),
        (own[0], 4),
        (own[1], 4),
        (own[2], 4),
        (rival_time.into(), dearest),
        (rival.map_or(0, |rival| table.discs_left[rival]).into(), 16),
        (rivals[0], 4),
        (rivals[1], 4),
        (rivals[2], 4),
        (table.note().is_some().into(), 1),
        (points.into(), 16 * dearest),
    ])
}

#[inline(always)]
fn write_move_rows<M: Mask>(state: &State<M>, moves: &mut [MoveRow], actions: &mut [i64]) {
    let State { table, deck, .. } = state;
    let (display, stride) = (state.display(), max_cells(deck));
    let cells = display.grid.num_free();
    let mut offer = [&deck.tiles()[0]; 3];
    for (tile, id) in offer.iter_mut().zip(table.wheel.offer()) {
        *tile = &deck[id];
    }
    let offer = &offer[..table.wheel.offer_size()];

    // The rows first hold the bits of plain counts, which then turn into floats a vector at a time.
    let surroundings = Surroundings::of(state);
    for (index, cell) in display.grid.free_cells().enumerate() {
        let spot = Spot::of(display, cell);
        for (offered, tile) in offer.iter().enumerate() {
            let row = &mut moves[offered * cells + index][TILE..];
            for (feature, count) in row.iter_mut().zip(surroundings.counts(tile, &spot)) {
                *feature = f32::from_bits(count as u32);
            }
        }
    }
    for (offered, tile) in offer.iter().enumerate() {
        let (tile_row, own) =
            (tile_row(state, tile, offered), offered * cells..(offered + 1) * cells);
        for (index, (row, action)) in
            moves[own.clone()].iter_mut().zip(&mut actions[own]).enumerate()
        {
            row[..TILE].copy_from_slice(&tile_row);
            for (feature, unit) in row[TILE..].iter_mut().zip(&UNITS) {
                let value = feature.to_bits() as i32 as f32 / unit;
                *feature = if value < LIMIT { value } else { LIMIT };
            }
            *action = (offered * stride + index) as i64;
        }
    }
    if let Some(other) = table.other_move() {
        let (last, kind) = (moves.len() - 1, usize::from(other == Move::EndPhase));
        moves[last].fill(0.0);
        (moves[last][kind], actions[last]) = (1.0, (3 * stride + kind) as i64);
    }
}

#[inline(always)]
fn tile_row<M: Mask>(state: &State<M>, tile: &Tile, offered: usize) -> [f32; TILE] {
    let wanting = |display: &Display<M>| display.wanting[tile.color as usize].count();
    let (wanted, mut everywhere, mut asked) = (wanting(state.display()), 0, 0);
    for display in &state.displays {
        everywhere += wanting(display);
    }
    for (_, id) in state.table.wheel.clockwise() {
        asked += usize::from(id != tile.id && state.deck[id].dots.has_color(tile.color));
    }
    let cost = usize::from(tile.cost);
    scaled([
        (0, 1),
        (0, 1),
        (cost, state.deck.highest_cost().into()),
        (offered, 2),
        (head_start(state).is_none_or(|time| cost <= time).into(), 1),
        (wanted, 4),
        (everywhere - wanted, 4 * (state.displays.len() - 1).max(1)),
        (asked, 4),
    ])
}

/// What all tiles on one free cell share.
struct Spot<M> {
    contact: Contact<M>,
    neighbors: M,
    /// The free cells that a tile there would add.
    opened: usize,
    /// The dots of the colors that it touches.
    touched: Dots,
}

impl<M: Mask> Spot<M> {
    #[inline(always)]
    fn of(display: &Display<M>, cell: Cell) -> Self {
        let (contact, neighbors) = (display.contact(cell), display.grid.neighbor_set(cell));
        let opened = 4 - neighbors.count() - display.grid.num_free_around(cell);
        Self { contact, neighbors, opened, touched: Dots::supports(contact.support).saturated() }
    }
}

/// What all placements of one position share.
struct Surroundings<'a, M: Mask> {
    display: &'a Display<M>,
    discs_left: usize,
    /// A tile needs a free side for each color that it misses and does not touch. For each color,
    /// these are the tiles that need a side for another one.
    needing: [M; 4],
    /// Those of them that would have too few if a tile of that color took a side.
    short: [M; 4],
}

impl<'a, M: Mask> Surroundings<'a, M> {
    #[inline(always)]
    fn of(state: &'a State<M>) -> Self {
        let (display, table) = (state.display(), &state.table);
        let (mut needing, mut short, [a, b, c, d]) =
            ([M::EMPTY; 4], [M::EMPTY; 4], display.wanting);
        for index in (a | b | c | d).members() {
            let placed = &display.tiles[index];
            let support = display.count_colors(placed.reach & !M::bit(index));
            let apart = placed.missing.without(Dots::supports(support).saturated());
            let free = 4 - display.grid.neighbor_set(placed.cell).count();
            for color in Color::ALL {
                let others = apart.num_colors() - usize::from(apart.has_color(color));
                needing[color as usize] |= M::bit(index).only_if(others > 0);
                short[color as usize] |= M::bit(index).only_if(others >= free.max(1));
            }
        }
        let discs_left = table.discs_left[table.current_player()].into();
        Self { display, discs_left, needing, short }
    }

    /// In the order of [`UNITS`].
    #[inline(always)]
    fn counts(&self, tile: &Tile, spot: &Spot<M>) -> [usize; PLACEMENT] {
        let (color, missing) = (tile.color as usize, Display::missing_on(tile, &spot.contact));
        let (own, mut older) = (Gain::between(tile.dots, missing), Gain::default());
        let (mut primed, mut waiting) = (0, usize::from(missing.has_color(tile.color)));
        self.display.for_each_served(
            &spot.contact,
            tile.color,
            #[inline(always)]
            |placed, after| {
                older = older + Gain::between(placed.missing, after);
                primed +=
                    placed.missing.without_one().num_tasks() - after.without_one().num_tasks();
                waiting += usize::from(after.has_color(tile.color));
            },
        );
        let ([one, two, more], completes) = (backlog(missing), own.tasks + older.tasks);
        [
            spot.neighbors.count(),
            spot.opened,
            spot.contact.reach.count(),
            spot.contact.support[color],
            completes,
            usize::from(completes >= self.discs_left),
            own.dots,
            one,
            two,
            more,
            missing.without(spot.touched).num_colors(),
            older.dots,
            primed,
            waiting,
            (spot.neighbors & self.needing[color]).count(),
            (spot.neighbors & self.short[color]).count(),
        ]
    }
}
