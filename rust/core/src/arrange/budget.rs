//! The time limit of a search.

use std::time::{Duration, Instant};

/// The units of work between checks of the clock. A unit takes tens of nanoseconds.
const WORK_PER_CHECK: usize = 10_000;

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Halt {
    /// The best display completes every task, so none can beat it.
    AllCompleted,
    OutOfTime,
    Stopped,
}

/// A search's time limit, and the caller's function for stopping it.
pub(super) struct Budget<'a> {
    start: Instant,
    time: Duration,
    stop: &'a mut dyn FnMut() -> bool,
    unchecked_work: usize,
}

impl<'a> Budget<'a> {
    pub fn new(time: Duration, stop: &'a mut dyn FnMut() -> bool) -> Self {
        Self { start: Instant::now(), time, stop, unchecked_work: 0 }
    }

    /// Counts work, and checks the budget once enough of it has added up.
    #[inline(always)]
    pub fn spend(&mut self, work: usize) -> Result<(), Halt> {
        self.unchecked_work += work;
        if self.unchecked_work < WORK_PER_CHECK { Ok(()) } else { self.check() }
    }

    #[cold]
    pub fn check(&mut self) -> Result<(), Halt> {
        self.unchecked_work = 0;
        if (self.stop)() {
            Err(Halt::Stopped)
        } else if self.start.elapsed() >= self.time {
            Err(Halt::OutOfTime)
        } else {
            Ok(())
        }
    }
}
