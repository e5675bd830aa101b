//! Game setup: starting discs and layouts.

use nova_luna::{LayoutError, TileId};
use pyo3::prelude::*;

use crate::convert::{self, PlacedRow, invalid};

/// The discs that each player starts with, or `None` for an invalid setup.
#[pyfunction]
pub fn starting_discs(num_players: usize, first_game: bool) -> Option<u8> {
    nova_luna::starting_discs(num_players, first_game)
}

#[derive(FromPyObject)]
pub struct Layout {
    displays: Vec<Vec<PlacedRow>>,
    wheel: [Option<u16>; 12],
    moon: usize,
    turn_order: Vec<usize>,
    note: Option<u16>,
    handicap: Vec<u8>,
    resigned: Option<usize>,
}

impl From<Layout> for nova_luna::Layout {
    fn from(layout: Layout) -> Self {
        let Layout { displays, wheel, moon, turn_order, note, handicap, resigned } = layout;
        let display = |rows: Vec<PlacedRow>| rows.into_iter().map(convert::placed).collect();
        let displays = displays.into_iter().map(display).collect();
        let wheel = wheel.map(|id| id.map(TileId));
        Self { displays, wheel, moon, turn_order, note, handicap, resigned }
    }
}

/// Why a layout is invalid: the protocol's code for the reason, and the numbers for its message.
pub type Refused = (u8, Vec<u16>);

pub fn refused(error: LayoutError) -> PyResult<Refused> {
    Ok(match error {
        LayoutError::SharedTime(time) => (1, vec![time]),
        LayoutError::AgainstTimes(times) => (2, times.to_vec()),
        LayoutError::NoteWithoutSolo => (3, vec![]),
        LayoutError::NoteOutOfRange(highest) => (4, vec![highest]),
        LayoutError::TwoWinners => (5, vec![]),
        LayoutError::WheelNotRefilled => (6, vec![]),
        LayoutError::NoteMissing => (7, vec![]),
        LayoutError::CannotResign => (8, vec![]),
        _ => return Err(invalid(error)),
    })
}
