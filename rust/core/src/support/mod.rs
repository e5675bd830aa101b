//! Utilities for every layer, which know nothing about the game.

pub mod cpu;
pub mod rng;
pub mod threads;
