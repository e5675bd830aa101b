//! Exact endgame solvers. They prune only with sound bounds, never with estimates, so every proof
//! is correct. They may fail to find a proof that exists.

mod bound;
pub mod multiplayer;
mod placing;
pub mod solo;

use super::limits::Meter;
use super::parallel::Stop;
use super::params::solver::PLACEMENTS_PER_ITERATION;

/// Why a solver gave up.
pub enum Halt {
    OutOfBudget,
    Stopped,
}

/// Charges the placements that a solver examines to its budget.
pub struct Work<'a> {
    meter: Meter,
    stop: Stop<'a>,
    placements: usize,
}

impl<'a> Work<'a> {
    pub fn new(meter: Meter, stop: Stop<'a>) -> Self {
        Self { meter, stop, placements: 0 }
    }

    #[inline(always)]
    fn count(&mut self, placements: usize) -> Result<(), Halt> {
        self.placements += placements;
        if self.placements < PLACEMENTS_PER_ITERATION { Ok(()) } else { self.spend() }
    }

    fn spend(&mut self) -> Result<(), Halt> {
        self.meter.spend((self.placements / PLACEMENTS_PER_ITERATION) as u64);
        self.placements %= PLACEMENTS_PER_ITERATION;
        if (self.stop)() {
            return Err(Halt::Stopped);
        }
        if self.meter.can_afford(1) { Ok(()) } else { Err(Halt::OutOfBudget) }
    }
}
