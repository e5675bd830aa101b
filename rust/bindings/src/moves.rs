//! Moves come in from Python as packed integers, and go out as cached Python objects.

use std::sync::{MutexGuard, OnceLock};

use nova_luna::{Cell, Deck, Game, Move, TileId};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::hooks;
use crate::objects::{self, ENTRIES, Objects};

const REFILL: i64 = -1;
const END_PHASE: i64 = -2;
const OFFSET: i16 = 512;

pub fn unpack(packed: i64) -> Move {
    let coordinate = |shift: u32| (packed >> shift & 0x3FF) as i16 - OFFSET;
    match packed {
        REFILL => Move::Refill,
        END_PHASE => Move::EndPhase,
        _ => {
            Move::Place(TileId((packed >> 20) as u16), Cell { x: coordinate(0), y: coordinate(10) })
        }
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

/// The side of the square around the origin whose moves are cached. Few displays extend beyond it.
const SIDE: i16 = ENTRIES.isqrt() as i16;
/// Displays with more free cells than this take a slower path.
const USUAL_CELLS: usize = 64;

/// The index of a cell in a tile's table of objects. It is out of range if the cell is not cached.
#[inline(always)]
fn index(Cell { x, y }: Cell) -> u16 {
    let [column, row] = [x, y].map(|at| (at + SIDE / 2) as u16);
    if column | row < SIDE as u16 { row * SIDE as u16 + column } else { u16::MAX }
}

/// The Python move objects for each tile of a deck, created on first use.
pub struct Cache(Vec<OnceLock<Box<Objects>>>);

impl Cache {
    pub fn new(deck: &Deck) -> Self {
        Self(deck.tiles().iter().map(|_| OnceLock::new()).collect())
    }

    #[inline(always)]
    fn of_tile(&self, deck: &Deck, id: TileId) -> &Objects {
        self.0[deck.index_of(id).unwrap_or_default()].get_or_init(|| Box::new(Objects::new()))
    }

    /// The Python object for a move, whose tile must be in this deck.
    pub fn object<'py>(
        &self,
        py: Python<'py>,
        deck: &Deck,
        chosen: Move,
    ) -> PyResult<Bound<'py, PyAny>> {
        let make = || hooks::get(py)?.move_of.bind(py).call1((pack(chosen),));
        let Move::Place(id, cell) = chosen else { return make() };
        let (objects, index) = (self.of_tile(deck, id), usize::from(index(cell)));
        if index >= ENTRIES {
            return make();
        }
        objects.get(py, index).map_or_else(|| make().inspect(|made| objects.set(index, made)), Ok)
    }

    /// The list of a game's legal moves. The game is unlocked before any Python code runs.
    #[inline(always)]
    pub fn legal<'py>(
        &self,
        py: Python<'py>,
        deck: &Deck,
        game: MutexGuard<'_, Game>,
    ) -> PyResult<Bound<'py, PyList>> {
        let (mut indexes, mut count, mut highest) = ([0; USUAL_CELLS], 0, 0);
        game.for_each_free_cell(|cell| {
            indexes[count % USUAL_CELLS] = index(cell);
            (count, highest) = (count + 1, highest.max(index(cell)));
        });
        let table = game.table();
        if table.is_over() || count > USUAL_CELLS || usize::from(highest) >= ENTRIES {
            let moves = game.legal_moves();
            drop(game);
            return self.list(py, deck, moves);
        }
        let (indexes, other) = (&indexes[..count], table.other_move());
        let mut offer = [TileId(0); 3];
        let size = offer.iter_mut().zip(table.wheel().offer()).map(|(slot, id)| *slot = id).count();
        drop(game);

        let tables = offer.map(|id| self.of_tile(deck, id));
        let last = other.map(|other| self.object(py, deck, other)).transpose()?;
        objects::list(py, &tables[..size], indexes, last.as_ref()).unwrap_or_else(|| {
            let cell =
                |&at: &u16| Cell { x: at as i16 % SIDE - SIDE / 2, y: at as i16 / SIDE - SIDE / 2 };
            let places = |&id| indexes.iter().map(move |at| Move::Place(id, cell(at)));
            self.list(py, deck, offer[..size].iter().flat_map(places).chain(other))
        })
    }

    pub fn list<'py>(
        &self,
        py: Python<'py>,
        deck: &Deck,
        moves: impl IntoIterator<Item = Move>,
    ) -> PyResult<Bound<'py, PyList>> {
        let objects = moves.into_iter().map(|chosen| self.object(py, deck, chosen));
        PyList::new(py, objects.collect::<PyResult<Vec<_>>>()?)
    }
}
