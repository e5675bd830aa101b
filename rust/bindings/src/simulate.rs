//! Whole games between built-in bots, without the GIL.

use nova_luna::{Outcome, Run};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::columns::Arrays;
use crate::convert::{self, invalid};
use crate::game::Game;
use crate::interrupt::interruptible;

/// Plays `games`, given as the first game's number and a count, and writes a row for each.
#[pyfunction]
pub fn simulate(
    start: &Bound<'_, Game>,
    fresh: bool,
    bots: &Bound<'_, PyAny>,
    seed: u64,
    games: (u64, usize),
    out: &Bound<'_, PyDict>,
) -> PyResult<()> {
    let (first, count) = games;
    let (game, bots) = (start.get().lock().position(), convert::bots(bots)?);
    let end = first.checked_add(count as u64).ok_or_else(|| invalid("too many games"))?;
    let mut arrays = Arrays::of(out, count, &game)?;
    let (mut columns, mut rows) = (arrays.columns()?, 0..);
    let run = Run { start: &game, fresh, bots: &bots, seed, owners: columns.has_owner() };
    let mut next_row = || rows.next().unwrap_or_default();
    let is_plain = !columns.has_record() && bots.iter().all(|bot| bot.is_instant());
    let play = |stop: &mut dyn FnMut() -> bool| match is_plain {
        true => Some(run.play(first..end, |Outcome { table, num_moves, owners }| {
            columns.write(next_row(), table, num_moves, owners);
        })),
        false => run
            .try_record(first..end, stop, |game| columns.write_game(next_row(), game, 0))
            .transpose(),
    };
    interruptible(start.py(), play)?.map_err(invalid)
}
