//! Writes the moves and completed tasks of games into numpy arrays.

use nova_luna::{Cell, Game, Move, TileId};
use numpy::PyReadwriteArrayDyn as Array;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::sized;

/// The names of the arrays that have one row per move.
pub const MOVE_COLUMNS: [&str; 9] =
    ["player", "kind", "tile", "x", "y", "discs_placed", "offer_0", "offer_1", "offer_2"];

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct MoveArrays<'py> {
    kind: Array<'py, i8>,
    tile: Array<'py, i16>,
    x: Array<'py, i8>,
    y: Array<'py, i8>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct DetailArrays<'py> {
    completed: Array<'py, bool>,
    player: Array<'py, i8>,
    discs_placed: Array<'py, i8>,
    offer_0: Array<'py, i16>,
    offer_1: Array<'py, i16>,
    offer_2: Array<'py, i16>,
}

/// The arrays that identify the moves, and optionally those with details about them.
pub struct Arrays<'py>(MoveArrays<'py>, Option<DetailArrays<'py>>);

impl<'py> Arrays<'py> {
    pub fn of(arrays: &Bound<'py, PyDict>) -> PyResult<Self> {
        let details = arrays.contains("completed")?.then(|| arrays.extract());
        Ok(Self(arrays.extract()?, details.transpose()?))
    }

    /// Borrows the arrays as slices, which can be used without the GIL. `tiles` is the total over
    /// all games.
    pub fn record(&mut self, tiles: usize) -> PyResult<Record<'_>> {
        let Self(MoveArrays { kind, tile, x, y }, details) = self;
        let room = kind.as_slice()?.len();
        let details = match details {
            None => None,
            Some(arrays) => Some(Details {
                completed: sized(&mut arrays.completed, 3 * tiles)?.as_chunks_mut().0,
                player: sized(&mut arrays.player, room)?,
                discs_placed: sized(&mut arrays.discs_placed, room)?,
                offer: [
                    sized(&mut arrays.offer_0, room)?,
                    sized(&mut arrays.offer_1, room)?,
                    sized(&mut arrays.offer_2, room)?,
                ],
            }),
        };
        Ok(Record {
            kind: sized(kind, room)?,
            tile: sized(tile, room)?,
            x: sized(x, room)?,
            y: sized(y, room)?,
            details,
            rows: 0..room,
        })
    }
}

pub struct Record<'a> {
    kind: &'a mut [i8],
    tile: &'a mut [i16],
    x: &'a mut [i8],
    y: &'a mut [i8],
    details: Option<Details<'a>>,
    /// The rows that have not been written yet.
    rows: std::ops::Range<usize>,
}

struct Details<'a> {
    completed: &'a mut [[bool; 3]],
    player: &'a mut [i8],
    discs_placed: &'a mut [i8],
    offer: [&'a mut [i16]; 3],
}

impl Record<'_> {
    /// Writes game number `index` and appends its moves, except for the first `skipped`.
    pub fn write(&mut self, index: usize, game: &Game, skipped: usize) {
        if let Some(details) = &mut self.details {
            details.write(index, game, skipped, self.rows.clone());
        }
        for (chosen, row) in game.history().skip(skipped).zip(&mut self.rows) {
            let (kind, id, cell) = match chosen {
                Move::Place(id, cell) => (0, id, cell),
                Move::Refill => (1, TileId(0), Cell::default()),
                Move::EndPhase => (2, TileId(0), Cell::default()),
            };
            (self.kind[row], self.tile[row]) = (kind, id.0 as i16);
            (self.x[row], self.y[row]) = (cell.x as i8, cell.y as i8);
        }
    }
}

impl Details<'_> {
    fn write(&mut self, index: usize, game: &Game, skipped: usize, rows: std::ops::Range<usize>) {
        let (deck, tiles) = (game.deck(), game.deck().tiles().len());
        let completed = &mut self.completed[index * tiles..][..tiles];
        completed.fill([false; 3]);
        for (id, task) in (0..game.table().num_players()).flat_map(|player| game.completed(player))
        {
            completed[deck.index_of(id).unwrap_or_default()][task] = true;
        }

        let tables = Vec::from_iter(game.tables());
        for ((before, after), row) in tables.iter().zip(&tables[1..]).skip(skipped).zip(rows) {
            let player = before.current_player();
            self.player[row] = player as i8;
            self.discs_placed[row] = (before.discs_left(player) - after.discs_left(player)) as i8;
            let mut offer = before.wheel().offer();
            for column in &mut self.offer {
                column[row] = offer.next().map_or(0, |id| id.0 as i16);
            }
        }
    }
}
