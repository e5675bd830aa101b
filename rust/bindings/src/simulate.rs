//! Whole games between built-in bots, without the GIL.

use nova_luna::{Outcome, Run};
use numpy::{PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::convert::{self, invalid, or_minus_one, require};
use crate::game::Game;

/// Plays a game for each of `rows`, numbered from `first`, and writes its outcome there.
#[pyfunction]
pub fn simulate(
    start: &Bound<'_, Game>,
    fresh: bool,
    bots: Vec<usize>,
    seed: u64,
    first: u64,
    mut rows: PyReadwriteArray2<'_, i16>,
    mut owners: PyReadwriteArray2<'_, i8>,
) -> PyResult<()> {
    let game = start.try_borrow()?.0.position();
    let bots: Vec<_> = bots.into_iter().map(convert::bot).collect::<PyResult<_>>()?;
    let (games, seats, tiles) = (rows.shape()[0], bots.len(), game.deck().tiles().len());
    let with_owners = !owners.is_empty();
    require(rows.shape()[1] == 3 + 2 * seats, "wrong shape")?;
    require(!with_owners || owners.shape() == [games, tiles], "wrong shape")?;
    let last = first.checked_add(games as u64).ok_or_else(|| invalid("too many games"))?;

    let mut rows = rows.as_slice_mut()?.chunks_mut(3 + 2 * seats);
    let mut owners = owners.as_slice_mut()?.chunks_mut(tiles);
    let write = |outcome: Outcome<'_>| {
        if let Some([winner, num_moves, score, by_seat @ ..]) = rows.next() {
            *winner = or_minus_one(outcome.table.winner());
            *num_moves = outcome.num_moves as i16;
            *score = or_minus_one(outcome.table.score());
            for seat in 0..seats {
                by_seat[seat] = outcome.table.discs_left(seat).into();
                by_seat[seats + seat] = outcome.table.time(seat) as i16;
            }
        }
        if let Some(row) = owners.next() {
            row.copy_from_slice(outcome.owners);
        }
    };
    let run = Run { start: &game, fresh, bots: &bots, seed, owners: with_owners };
    start.py().detach(|| run.play(first..last, write)).map_err(invalid)
}
