//! The extension module `nova_luna._native`. It converts and checks, and holds no rules.
//!
//! `_protocol.py` states the protocol that it implements, and the Python layer words the errors.

mod batch;
mod convert;
mod deck;
mod game;
mod interrupt;
mod moves;
mod search;
mod simulate;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        deck::{Deck, survey},
        game::Game,
        search::{analyze, arrange},
        simulate::simulate,
    };
}
