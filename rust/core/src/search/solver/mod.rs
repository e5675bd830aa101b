//! Exact searches of the end of a game. They prune by bounds alone and trust no estimate, so what
//! they prove is true. They may fail to prove what is true.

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

/// Counts the placements that a solver looks at against its budget.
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
        if self.meter.affords(1) { Ok(()) } else { Err(Halt::OutOfBudget) }
    }
}
