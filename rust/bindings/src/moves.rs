//! Moves cross as the integer codes of `_moves.py`, and come back as cached Python objects.

use std::sync::Mutex;

use nova_luna::{Cell, Game, Move, TileId};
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

/// The codes of the legal moves. Packing each cell once is much faster than packing each move.
pub fn legal_codes(game: &Game) -> Vec<i64> {
    let table = game.table();
    let mut codes = Vec::with_capacity(128);
    if !table.is_over() {
        game.for_each_free_cell(|cell| codes.push(pack(Move::Place(TileId(0), cell))));
        let (cells, offer) = (codes.len(), table.wheel().offer());
        for _ in 1..offer.len() {
            codes.extend_from_within(..cells);
        }
        for (id, codes) in offer.zip(codes.chunks_mut(cells)) {
            codes.iter_mut().for_each(|code| *code |= i64::from(id.0) << 20);
        }
        codes.extend(table.other_move().map(pack));
    }
    codes
}

/// The Python objects of these moves.
pub fn to_list<'py>(py: Python<'py>, codes: &[i64]) -> PyResult<Bound<'py, PyList>> {
    static MOVE_OF: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let move_of = MOVE_OF.import(py, "nova_luna._moves", "move_of")?;
    // Never wait for the lock: its holder may be waiting for the GIL, or be lost in a fork.
    let mut guard = CACHE.try_lock();
    let cache = match &mut guard {
        Ok(cache) => {
            cache.resize_with(CACHE_SIZE, || None);
            cache.as_mut_slice()
        }
        Err(_) => &mut [None],
    };
    if let Some(objects) = find_all(py, cache, codes) {
        return PyList::new(py, objects);
    }
    let last = cache.len() - 1;
    let objects = codes.iter().map(|&code| match &mut cache[cache_index(code) & last] {
        Some((cached, object)) if *cached == code => Ok(object.clone_ref(py)),
        entry => Ok(entry.insert((code, move_of.call1((code,))?.unbind())).1.clone_ref(py)),
    });
    PyList::new(py, objects.collect::<PyResult<Vec<_>>>()?)
}

/// The objects of these moves, if the cache has them all.
fn find_all<'a>(py: Python<'_>, cache: &'a [Entry], codes: &[i64]) -> Option<Vec<&'a Py<PyAny>>> {
    let cache: &[Entry; CACHE_SIZE] = cache.try_into().ok()?;
    let mut objects = vec![&cache[cache_index(*codes.first()?)].as_ref()?.1; codes.len()];
    for (object, &code) in objects.iter_mut().zip(codes) {
        *object = &cache[cache_index(code)].as_ref().filter(|entry| entry.0 == code)?.1;
        // The objects lie all over the heap. Reading from them here lets the waits overlap.
        std::hint::black_box(object.bind(py).get_type_ptr());
    }
    Some(objects)
}
