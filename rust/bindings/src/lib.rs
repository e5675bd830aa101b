//! The extension module `nova_luna._native`. It converts and validates arguments, and contains no
//! game rules.
//!
//! It implements the protocol in `_engine/protocol.py`. Error messages for users are written in the
//! Python layer.

mod batch;
mod columns;
mod convert;
mod deck;
mod game;
mod hooks;
mod interrupt;
mod mcts;
mod moves;
mod objects;
mod record;
mod search;
mod setup;
mod simulate;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        columns::endings,
        deck::{Deck, statuses, summarize},
        game::Game,
        hooks::connect,
        mcts::Mcts,
        search::{analyze, arrange, rate},
        setup::starting_discs,
        simulate::simulate,
    };

    #[pymodule_export]
    const DEFAULT_ITERATIONS: u64 = nova_luna::search::DEFAULT_ITERATIONS;
    #[pymodule_export]
    const PHASE_DISCS: u8 = nova_luna::PHASE_DISCS;
}
