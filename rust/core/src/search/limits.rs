//! Search budgets, and tracking how much has been spent.

use std::time::{Duration, Instant};

use super::params::ITERATION;

/// How much a search may spend on one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Budget {
    /// A number of iterations. The result is reproducible with any number of workers.
    ///
    /// An iteration is about the work of ranking the placements in one position and evaluating the
    /// best few, which takes a few microseconds. Near the end of a game, verifying a one-sided
    /// value can take about as many iterations again.
    Iterations(u64),
    /// A wall-clock time limit.
    Time(Duration),
}

/// Tracks the spending of a budget, which ends when either its iterations or its time run out.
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

    /// Whether there is enough budget left to start this many more iterations.
    pub fn can_afford(&self, iterations: u64) -> bool {
        iterations <= self.unspent() && self.time_left() != Some(Duration::ZERO)
    }

    /// The iterations left. With a time limit, this is estimated from the speed so far.
    pub fn iterations_left(&self) -> u64 {
        let Some(time) = self.time_left() else { return self.unspent() };
        let pace = match self.spent {
            0 => ITERATION.as_secs_f64(),
            spent => self.start.elapsed().as_secs_f64() / spent as f64,
        };
        self.unspent().min((time.as_secs_f64() / pace) as u64)
    }

    /// The remaining budget, capped at this many iterations.
    pub fn at_most(&self, iterations: u64) -> Self {
        Self::with(self.unspent().min(iterations), self.time_left())
    }

    /// A percentage of the remaining budget.
    pub fn percent(&self, percent: u32) -> Self {
        let iterations = u128::from(self.unspent()) * u128::from(percent) / 100;
        Self::with(iterations as u64, self.time_left().map(|time| time / 100 * percent))
    }

    /// A budget with unlimited iterations, and the remaining time extended by `percent` or by
    /// `least`, whichever is more.
    pub fn overtime(&self, percent: u32, least: Duration) -> Self {
        let longer = |time: Duration| time.saturating_add(least.max(time / 100 * percent));
        Self::with(u64::MAX, self.time_left().map(longer))
    }

    /// The remaining budget divided into `rounds`, with each round's iterations split among `ways`
    /// concurrent users.
    pub fn share(&self, rounds: u32, ways: usize) -> Self {
        let iterations = self.unspent() / u64::from(rounds) / ways as u64;
        Self::with(iterations, self.time_left().map(|time| time / rounds))
    }

    fn unspent(&self) -> u64 {
        self.iterations.saturating_sub(self.spent)
    }

    fn time_left(&self) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(self.start.elapsed()))
    }
}
