//! Moves cross as the integer codes of `_moves.py`, and come back as cached Python objects.

use std::sync::Mutex;

use nova_luna::{Cell, Move, TileId};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyList;

const REFILL: i64 = -1;
const END_PHASE: i64 = -2;
const OFFSET: i16 = 512;

pub fn unpack(code: i64) -> Move {
    let coordinate = |shift: u32| (code >> shift & 0x3FF) as i16 - OFFSET;
    match code {
        REFILL => Move::Refill,
        END_PHASE => Move::EndPhase,
        _ => Move::Place(TileId((code >> 20) as u16), Cell { x: coordinate(0), y: coordinate(10) }),
    }
}

pub fn pack(chosen: Move) -> i64 {
    match chosen {
        Move::Refill => REFILL,
        Move::EndPhase => END_PHASE,
        Move::Place(id, Cell { x, y }) => {
            i64::from(id.0) << 20 | i64::from(y + OFFSET) << 10 | i64::from(x + OFFSET)
        }
    }
}

/// A move's code and its object.
type Entry = Option<(i64, Py<PyAny>)>;

/// An entry for each of 128 ids and 32 by 32 cells. Moves beyond those share entries.
static CACHE: Mutex<Vec<Entry>> = Mutex::new(Vec::new());
const CACHE_SIZE: usize = 128 * 32 * 32;

fn cache_index(code: i64) -> usize {
    ((code >> 20 & 127) << 10 | (code >> 10 & 31) << 5 | code & 31) as usize
}

/// The Python objects of these moves.
pub fn to_list<'py>(py: Python<'py>, moves: &[Move]) -> PyResult<Bound<'py, PyList>> {
    static MOVE_OF: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let move_of = MOVE_OF.import(py, "nova_luna._moves", "move_of")?;
    // Never wait for the lock: its holder may be waiting for the GIL, or be lost in a fork.
    let Ok(mut cache) = CACHE.try_lock() else {
        let objects: PyResult<Vec<_>> = moves.iter().map(|&m| move_of.call1((pack(m),))).collect();
        return PyList::new(py, objects?);
    };
    cache.resize_with(CACHE_SIZE, || None);
    let mut objects = Vec::with_capacity(moves.len());
    for code in moves.iter().map(|&chosen| pack(chosen)) {
        objects.push(match &mut cache[cache_index(code)] {
            Some((cached, object)) if *cached == code => object.clone_ref(py),
            entry => entry.insert((code, move_of.call1((code,))?.unbind())).1.clone_ref(py),
        });
    }
    PyList::new(py, objects)
}
