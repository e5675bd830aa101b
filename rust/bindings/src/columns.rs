//! Writes the state of games into the named numpy arrays that the Python layer asks for.

use nova_luna::{Ending, Game, Table};
use numpy::{PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{invalid, require, sized};
use crate::record::{self, Record};

/// Computes a column's value from a table, the number of moves so far, and a seat.
type Value = fn(&Table, usize, usize) -> usize;

/// What an array holds where there is no winner or no score.
const NONE: usize = usize::MAX;

/// How to compute a column, and whether it has a value for each seat.
fn column(name: &str) -> PyResult<(Value, bool)> {
    Ok(match name {
        "current_player" => (|table, _, _| table.current_player(), false),
        "is_over" => (|table, _, _| table.is_over().into(), false),
        "winner" => (|table, _, _| table.winner().unwrap_or(NONE), false),
        "score" => (|table, _, _| table.score().map_or(NONE, usize::from), false),
        "pile_size" => (|table, _, _| table.pile_size(), false),
        "num_moves" => (|_, num_moves, _| num_moves, false),
        "discs_left" => (|table, _, seat| table.discs_left(seat).into(), true),
        "time" => (|table, _, seat| table.time(seat).into(), true),
        "ranking" => (|table, _, place| table.ranked(place), true),
        _ => return Err(invalid("no such column")),
    })
}

/// The arrays, borrowed from Python.
pub struct Arrays<'py> {
    numbers: Vec<(Value, usize, PyReadwriteArrayDyn<'py, i16>)>,
    key: Option<PyReadwriteArrayDyn<'py, u64>>,
    owner: Option<PyReadwriteArrayDyn<'py, i8>>,
    record: Option<record::Arrays<'py>>,
    rows: usize,
    tiles: usize,
}

impl<'py> Arrays<'py> {
    /// Borrows the arrays of a dict. They must have `rows` rows for games like `model`.
    pub fn of(arrays: &Bound<'py, PyDict>, rows: usize, model: &Game) -> PyResult<Self> {
        let (mut numbers, mut key, mut owner, mut record) = (Vec::new(), None, None, None);
        for (name, array) in arrays {
            match name.extract()? {
                "key" => key = Some(array.extract()?),
                "owner" => owner = Some(array.extract()?),
                "kind" => record = Some(record::Arrays::of(arrays)?),
                name if name == "completed" || record::MOVE_COLUMNS.contains(&name) => {}
                name => {
                    let (value, is_by_seat) = column(name)?;
                    let width = if is_by_seat { model.table().num_players() } else { 1 };
                    numbers.push((value, width, array.extract()?));
                }
            }
        }
        Ok(Self { numbers, key, owner, record, rows, tiles: model.deck().tiles().len() })
    }

    /// Views the arrays as slices, which can be written without the GIL.
    pub fn columns(&mut self) -> PyResult<Columns<'_>> {
        let (rows, tiles) = (self.rows, self.tiles);
        let mut numbers = Vec::with_capacity(self.numbers.len());
        for (value, width, array) in &mut self.numbers {
            numbers.push((*value, *width, sized(array, rows * *width)?));
        }
        Ok(Columns {
            numbers,
            key: self.key.as_mut().map(|array| sized(array, rows)).transpose()?,
            owner: self.owner.as_mut().map(|array| sized(array, rows * tiles)).transpose()?,
            record: self.record.as_mut().map(|arrays| arrays.record(rows * tiles)).transpose()?,
        })
    }
}

pub struct Columns<'a> {
    numbers: Vec<(Value, usize, &'a mut [i16])>,
    key: Option<&'a mut [u64]>,
    owner: Option<&'a mut [i8]>,
    record: Option<Record<'a>>,
}

impl Columns<'_> {
    pub fn has_owner(&self) -> bool {
        self.owner.is_some()
    }

    pub fn has_record(&self) -> bool {
        self.record.is_some()
    }

    /// Writes a row. `owners` may be empty unless [`Columns::has_owner`].
    pub fn write(&mut self, row: usize, table: &Table, num_moves: usize, owners: &[i8]) {
        for (value, width, numbers) in &mut self.numbers {
            for (seat, number) in numbers[row * *width..][..*width].iter_mut().enumerate() {
                *number = value(table, num_moves, seat) as i16;
            }
        }
        if let Some(owner) = &mut self.owner {
            owner[row * owners.len()..][..owners.len()].copy_from_slice(owners);
        }
    }

    /// Writes the row of a game, leaving out its first `skipped` moves.
    pub fn write_game(&mut self, row: usize, game: &Game, skipped: usize) {
        let owners = if self.has_owner() { game.owners() } else { Vec::new() };
        self.write(row, game.table(), game.history().len().saturating_sub(skipped), &owners);
        if let Some(keys) = &mut self.key {
            keys[row] = game.key();
        }
        if let Some(record) = &mut self.record {
            record.write(row, game, skipped);
        }
    }
}

/// Writes the ending of each finished game, from its row of discs left.
#[pyfunction]
pub fn endings(
    discs_left: PyReadonlyArray2<'_, i16>,
    mut out: PyReadwriteArray1<'_, i8>,
) -> PyResult<()> {
    let &[rows, seats @ 1..=4] = discs_left.shape() else { return Err(invalid("wrong shape")) };
    require(out.len() == rows, "wrong shape")?;
    for (row, ending) in discs_left.as_slice()?.chunks(seats).zip(out.as_slice_mut()?) {
        let left: [u8; 4] = std::array::from_fn(|seat| row.get(seat).map_or(0, |&left| left as u8));
        *ending = Ending::of(&left[..seats]) as i8;
    }
    Ok(())
}
