//! What a search may spend, and what it has spent.

use std::time::{Duration, Instant};

use super::params::ITERATION;

/// How much a search may spend on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    /// So many iterations. The result is repeatable, on any number of workers.
    ///
    /// An iteration is about the work of ranking the placements in one position, and evaluating
    /// the best few. It takes some microseconds. Near the end of a game, the check of a value that
    /// looks decided may add about as many again.
    Iterations(u64),
    /// So much time on the clock.
    Time(Duration),
}

/// A budget that is being spent. It ends with its iterations or its time, whichever is first.
#[derive(Clone, Copy)]
pub struct Meter {
    iterations: u64,
    time: Option<Duration>,
    start: Instant,
    spent: u64,
}

impl Meter {
    pub fn start(budget: Budget) -> Self {
        match budget {
            Budget::Iterations(iterations) => Self::with(iterations, None),
            Budget::Time(time) => Self::with(u64::MAX, Some(time)),
        }
    }

    fn with(iterations: u64, time: Option<Duration>) -> Self {
        Self { iterations, time, start: Instant::now(), spent: 0 }
    }

    pub fn spend(&mut self, iterations: u64) {
        self.spent += iterations;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Whether so many more iterations may begin.
    pub fn affords(&self, iterations: u64) -> bool {
        iterations <= self.unspent() && self.time_left() != Some(Duration::ZERO)
    }

    /// The iterations that are left. For a time, that is an estimate from the pace so far.
    pub fn iterations_left(&self) -> u64 {
        let Some(time) = self.time_left() else { return self.unspent() };
        let pace = match self.spent {
            0 => ITERATION.as_secs_f64(),
            spent => self.start.elapsed().as_secs_f64() / spent as f64,
        };
        self.unspent().min((time.as_secs_f64() / pace) as u64)
    }

    /// What is left, but no more than so many iterations.
    pub fn at_most(&self, iterations: u64) -> Self {
        Self::with(self.unspent().min(iterations), self.time_left())
    }

    /// So many hundredths of what is left.
    pub fn percent(&self, percent: u32) -> Self {
        let iterations = u128::from(self.unspent()) * u128::from(percent) / 100;
        Self::with(iterations as u64, self.time_left().map(|time| time / 100 * percent))
    }

    /// Any number of iterations, in the time that is left and so many hundredths more, or `least`.
    pub fn overtime(&self, percent: u32, least: Duration) -> Self {
        let longer = |time: Duration| time.saturating_add(least.max(time / 100 * percent));
        Self::with(u64::MAX, self.time_left().map(longer))
    }

    /// One of so many `rounds` of what is left, for each of so many `sharers` at the same time.
    pub fn share(&self, rounds: u32, sharers: usize) -> Self {
        let iterations = self.unspent() / u64::from(rounds) / sharers as u64;
        Self::with(iterations, self.time_left().map(|time| time / rounds))
    }

    fn unspent(&self) -> u64 {
        self.iterations.saturating_sub(self.spent)
    }

    fn time_left(&self) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(self.start.elapsed()))
    }
}
