//! One game.

use std::sync::{Mutex, MutexGuard, PoisonError};

use nova_luna::{Cell, Event, Refusal, SetupError, TileId, encoding};
use numpy::PyReadwriteArray1;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};

use crate::columns::Arrays;
use crate::convert::{self, PlacedRow, invalid, require, sized};
use crate::deck::Deck;
use crate::interrupt::interruptible;
use crate::moves::{pack, unpack};
use crate::setup::{Layout, refused};

/// A game with its history. Every call sees a consistent position, with or without a GIL.
///
/// The lock is never held while Python code runs or the GIL is released, so it cannot deadlock.
#[pyclass(frozen, module = "nova_luna._native")]
pub struct Game {
    game: Mutex<nova_luna::Game>,
    pub deck: Deck,
}

/// The player, the packed move, the completed tasks, the discs placed and the tiles drawn.
type EventRow = (usize, i64, Vec<(u16, usize)>, u8, Vec<u16>);

fn event_row(Event { player, chosen, completed, discs_placed, drawn, .. }: Event) -> EventRow {
    let drawn = drawn.into_iter().map(|id| id.0).collect();
    (player, pack(chosen), convert::task_rows(completed), discs_placed, drawn)
}

fn refusal_number(result: Result<(), Refusal>) -> u8 {
    result.map_or_else(|refusal| refusal as u8, |()| 0)
}

impl Game {
    pub fn of(game: nova_luna::Game, deck: &Deck) -> Self {
        Self { game: Mutex::new(game), deck: deck.clone() }
    }

    #[inline(always)]
    pub fn lock(&self) -> MutexGuard<'_, nova_luna::Game> {
        self.game.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the game, checking that it has this player.
    fn with_seat(&self, player: usize) -> PyResult<MutexGuard<'_, nova_luna::Game>> {
        let game = self.lock();
        require(player < game.table().num_players(), "no such player").map(|()| game)
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(deck: &Deck, discs: u8, handicap: Vec<u8>, top: Vec<u16>, seed: u64) -> PyResult<Self> {
        let (num_players, top) = (handicap.len(), convert::tile_ids(top));
        let game = nova_luna::Game::new(deck.tiles.clone(), num_players, discs, &top, seed);
        let mut game = game.map_err(invalid)?;
        game.set_handicap(&handicap).map_err(invalid)?;
        Ok(Self::of(game, deck))
    }

    #[staticmethod]
    fn from_layout(py: Python<'_>, deck: &Deck, discs: u8, layout: Layout) -> PyResult<Py<PyAny>> {
        match nova_luna::Game::from_layout(deck.tiles.clone(), discs, &layout.into()) {
            Ok(game) => Self::of(game, deck).into_py_any(py),
            Err(SetupError::Layout(error)) => refused(error)?.into_py_any(py),
            Err(error) => Err(invalid(error)),
        }
    }

    fn copy(&self) -> Self {
        Self::of(self.lock().clone(), &self.deck)
    }

    fn position(&self) -> Self {
        Self::of(self.lock().position(), &self.deck)
    }

    fn key(&self) -> u64 {
        self.lock().key()
    }

    #[getter]
    fn num_players(&self) -> usize {
        self.lock().table().num_players()
    }

    #[getter]
    fn current_player(&self) -> usize {
        self.lock().table().current_player()
    }

    #[getter]
    fn discs(&self) -> u8 {
        self.lock().table().discs()
    }

    #[getter]
    fn moon(&self) -> usize {
        self.lock().table().wheel().moon()
    }

    #[getter]
    fn pile_size(&self) -> usize {
        self.lock().table().pile_size()
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.lock().table().is_over()
    }

    #[getter]
    fn winner(&self) -> Option<usize> {
        self.lock().table().winner()
    }

    #[getter]
    fn ending(&self) -> Option<u8> {
        self.lock().table().ending().map(|ending| ending as u8)
    }

    #[getter]
    fn phase(&self) -> Option<u8> {
        self.lock().table().phase()
    }

    #[getter]
    fn note(&self) -> Option<u16> {
        self.lock().table().note()
    }

    #[getter]
    fn score(&self) -> Option<u16> {
        self.lock().table().score()
    }

    #[getter]
    fn seed(&self) -> Option<u64> {
        self.lock().seed()
    }

    fn set_seed(&self, seed: Option<u64>) {
        self.lock().set_seed(seed);
    }

    #[getter]
    fn resigned(&self) -> Option<usize> {
        self.lock().table().resigned()
    }

    fn handicap(&self) -> Vec<usize> {
        self.lock().table().handicap().iter().map(|&fewer| fewer.into()).collect()
    }

    fn resign(&self, player: usize) -> PyResult<u8> {
        Ok(refusal_number(self.with_seat(player)?.resign(player)))
    }

    fn unresigned(&self) -> Self {
        Self::of(self.lock().unresigned(), &self.deck)
    }

    fn start(&self) -> Option<Self> {
        self.lock().start().map(|start| Self::of(start, &self.deck))
    }

    fn replace(&self, before: &Self, after: &Self) -> bool {
        let (before, after) = (before.lock().clone(), after.lock().clone());
        let mut game = self.lock();
        let is_unchanged = game.history().eq(before.history())
            && (game.pile(), game.table()) == (before.pile(), before.table());
        if is_unchanged {
            *game = after;
        }
        is_unchanged
    }

    fn turn_order(&self) -> Vec<usize> {
        self.lock().table().turn_order()
    }

    fn ranking(&self) -> Vec<usize> {
        self.lock().table().ranking()
    }

    fn wheel(&self) -> [Option<u16>; 12] {
        self.lock().table().wheel().slots().map(|slot| slot.map(|id| id.0))
    }

    fn offer(&self) -> Vec<u16> {
        self.lock().table().wheel().offer().map(|id| id.0).collect()
    }

    fn pile(&self) -> Vec<u16> {
        self.lock().pile().iter().map(|id| id.0).collect()
    }

    fn time(&self, player: usize) -> PyResult<u16> {
        Ok(self.with_seat(player)?.table().time(player))
    }

    fn discs_left(&self, player: usize) -> PyResult<u8> {
        Ok(self.with_seat(player)?.table().discs_left(player))
    }

    fn display(&self, player: usize) -> PyResult<Vec<PlacedRow>> {
        Ok(convert::placed_rows(self.with_seat(player)?.display(player)))
    }

    fn seats<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let (mut rows, mut ends) = (Vec::with_capacity(128), [0; 5]);
        let game = self.lock();
        let table = *game.table();
        for player in 0..table.num_players() {
            let row = |(id, Cell { x, y }): (TileId, _)| [id.0 as i16, x, y].map(i16::to_ne_bytes);
            rows.extend(game.display(player).into_iter().map(row));
            ends[player + 1] = rows.len();
        }
        drop(game);
        let seat = |player: usize| {
            let bytes = rows[ends[player]..ends[player + 1]].as_flattened().as_flattened();
            (table.time(player), table.discs_left(player), PyBytes::new(py, bytes))
        };
        PyList::new(py, (0..table.num_players()).map(seat))
    }

    fn completed(&self, player: usize) -> PyResult<Vec<(u16, usize)>> {
        Ok(convert::task_rows(self.with_seat(player)?.completed(player)))
    }

    fn free_cells(&self) -> Vec<(i16, i16)> {
        let mut cells = Vec::new();
        self.lock().for_each_free_cell(|cell| cells.push((cell.x, cell.y)));
        cells
    }

    fn last_event(&self) -> Option<EventRow> {
        self.lock().last_event().map(event_row)
    }

    fn events(&self) -> Vec<EventRow> {
        self.lock().events().into_iter().map(event_row).collect()
    }

    fn write_columns(&self, skipped: usize, out: &Bound<'_, PyDict>) -> PyResult<()> {
        let game = self.lock().clone();
        Arrays::of(out, 1, &game)?.columns()?.write_game(0, &game, skipped);
        Ok(())
    }

    fn history<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let moves = Vec::from_iter(self.lock().history());
        self.deck.moves.list(py, &self.deck.tiles, moves)
    }

    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.deck.moves.legal(py, &self.deck.tiles, self.lock())
    }

    fn check(&self, packed: i64) -> u8 {
        refusal_number(self.lock().check(unpack(packed)))
    }

    fn play(&self, packed: i64) -> u8 {
        refusal_number(self.lock().play(unpack(packed)))
    }

    /// Slow bots play on a copy, and start over if another thread has changed the game meanwhile.
    fn play_out(&self, kinds: &Bound<'_, PyAny>, seed: u64) -> PyResult<()> {
        let bots = convert::bots(kinds)?;
        if bots.iter().all(|bot| bot.is_instant()) {
            return self.lock().play_out(&bots, seed).map_err(invalid);
        }
        loop {
            let before = self.copy();
            let mut game = before.lock().clone();
            interruptible(kinds.py(), |stop| game.try_play_out(&bots, seed, stop).transpose())?
                .map_err(invalid)?;
            if self.replace(&before, &Self::of(game, &self.deck)) {
                return Ok(());
            }
        }
    }

    fn undo<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let undone = self.lock().undo();
        undone.map(|chosen| self.deck.moves.object(py, &self.deck.tiles, chosen)).transpose()
    }

    fn preview(&self, packed: i64) -> (u8, Vec<(u16, usize)>) {
        let tasks = self.lock().preview(unpack(packed));
        tasks.map_or_else(|refusal| (refusal as u8, vec![]), |tasks| (0, convert::task_rows(tasks)))
    }

    fn num_draws(&self, packed: i64) -> PyResult<usize> {
        self.lock().num_draws(unpack(packed)).map_err(invalid)
    }

    fn deal(&self, top: Vec<u16>) -> PyResult<()> {
        self.lock().deal(&convert::tile_ids(top)).map_err(invalid)
    }

    fn determinize(&self, seed: u64) {
        self.lock().determinize(seed);
    }

    fn perft(&self, py: Python<'_>, depth: usize) -> PyResult<u64> {
        let game = self.lock().clone();
        interruptible(py, |stop| game.perft(depth, stop))
    }

    fn choose(&self, kind: &Bound<'_, PyAny>, bits: u64) -> PyResult<Option<i64>> {
        let (bot, game) = (convert::bot(kind)?, self.lock());
        if bot.is_instant() || game.table().is_over() {
            return Ok(bot.choose(&game, bits).map(pack));
        }
        let position = game.position();
        drop(game);
        Ok(Some(pack(interruptible(kind.py(), |stop| bot.try_choose(&position, bits, stop))?)))
    }

    fn encode(&self, packed: i64) -> Option<i64> {
        encoding::encode(&self.lock(), unpack(packed))
    }

    fn decode(&self, action: i64) -> Option<i64> {
        encoding::decode(&self.lock(), action).map(pack)
    }

    fn action_mask(&self, mut out: PyReadwriteArray1<'_, bool>) -> PyResult<()> {
        let out = sized(&mut out, encoding::num_actions(&self.deck.tiles))?;
        encoding::action_mask(&self.lock(), out);
        Ok(())
    }

    fn action_gains(&self, mut out: PyReadwriteArray1<'_, i8>) -> PyResult<()> {
        let out = sized(&mut out, encoding::num_actions(&self.deck.tiles))?;
        encoding::action_gains(&self.lock(), out);
        Ok(())
    }

    fn observe(&self, player: usize, mut out: PyReadwriteArray1<'_, i8>) -> PyResult<()> {
        let out = sized(&mut out, encoding::observation_size(&self.deck.tiles))?;
        encoding::observe(&*self.with_seat(player)?, player, out);
        Ok(())
    }
}
