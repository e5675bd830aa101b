//! Spreads the rows of a batch over the cores.
//!
//! Starting or waking a thread takes as long as stepping a thousand rows. So a helper thread spins
//! briefly after its work, in case another call follows, and then exits. No call ever waits for a
//! helper to start, so nothing hangs in a child process after `fork`.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

/// The nanoseconds of work that justify starting a helper, and using one that is already running.
const WORTH_STARTING: usize = 100_000;
const WORTH_SHARING: usize = 10_000;
/// How long a thread spins while it waits.
const SPIN_TIME: Duration = Duration::from_micros(300);
/// How long the core count is cached. It can change at any time, but looking it up reads several
/// files.
const CORES_TTL: Duration = Duration::from_millis(20);

/// Returns true when the work should stop.
type Stop<'a> = &'a mut dyn FnMut() -> bool;

fn cores() -> usize {
    thread_local!(static KNOWN: Cell<Option<(Instant, usize)>> = const { Cell::new(None) });
    let fresh = KNOWN.get().filter(|(asked, _)| asked.elapsed() < CORES_TTL);
    let known = fresh.unwrap_or_else(|| {
        (Instant::now(), thread::available_parallelism().map_or(1, usize::from))
    });
    KNOWN.set(Some(known));
    known.1
}

/// Calls `work` on every block, on up to `workers` threads. `nanoseconds` estimates the total time.
pub(crate) fn for_each<B>(
    blocks: impl DoubleEndedIterator<Item = B> + Send,
    nanoseconds: usize,
    workers: usize,
    work: impl Fn(B) + Sync,
) {
    try_for_each(blocks, nanoseconds, workers, &mut || false, |block, _| {
        work(block);
        Some(())
    });
}

/// Like [`for_each`], for work that calls its [`Stop`] and returns `None` when that returns true.
/// Only the calling thread calls `stop` itself.
pub(crate) fn try_for_each<B>(
    mut blocks: impl DoubleEndedIterator<Item = B> + Send,
    nanoseconds: usize,
    workers: usize,
    stop: Stop,
    work: impl Fn(B, Stop) -> Option<()> + Sync,
) -> Option<()> {
    let useful = workers.min(nanoseconds / WORTH_SHARING);
    if useful <= 1 || cores() == 1 {
        return blocks.try_for_each(|block| work(block, stop));
    }
    let (blocks, joined, stopped) =
        (Mutex::new(blocks), AtomicUsize::new(1), AtomicBool::new(false));
    // The caller takes blocks from the front and helpers from the back, so rows stay in one core's
    // cache.
    let drain = |is_caller: bool, stop: Stop| {
        let next = || {
            let mut blocks = blocks.lock().unwrap_or_else(PoisonError::into_inner);
            if is_caller { blocks.next() } else { blocks.next_back() }
        };
        std::iter::from_fn(next).try_for_each(|block| work(block, stop));
    };
    let help = || {
        if joined.fetch_add(1, Relaxed) < useful {
            drain(false, &mut || stopped.load(Relaxed));
        }
    };
    let mut stop = || {
        if !stopped.load(Relaxed) && stop() {
            stopped.store(true, Relaxed);
        }
        stopped.load(Relaxed)
    };

    thread_local!(static POOL: Cell<Option<(u32, Arc<Pool>)>> = const { Cell::new(None) });
    let own = POOL.take().filter(|(process, _)| *process == process::id());
    let (process, pool) = own.unwrap_or_else(|| (process::id(), Arc::default()));
    pool.grow(useful.min(nanoseconds / WORTH_STARTING).min(cores()).saturating_sub(1));
    pool.share(&help, &mut stop, |stop| drain(true, stop));
    POOL.set(Some((process, pool)));
    (!stopped.into_inner()).then_some(())
}

/// The helper threads of one calling thread.
#[derive(Default)]
struct Pool {
    /// A helper holds the read lock for as long as it works on the job.
    job: RwLock<Option<&'static (dyn Fn() + Sync)>>,
    jobs_posted: AtomicUsize,
    size: AtomicUsize,
    has_panicked: AtomicBool,
}

impl Pool {
    /// Starts helpers until there are `size`. If a thread fails to start, the others do its share.
    fn grow(self: &Arc<Self>, size: usize) {
        for _ in self.size.load(Relaxed)..size {
            let (pool, seen) = (self.clone(), self.jobs_posted.load(Relaxed));
            self.size.fetch_add(1, Relaxed);
            if thread::Builder::new().spawn(move || pool.serve(seen)).is_err() {
                self.size.fetch_sub(1, Relaxed);
            }
        }
    }

    fn serve(&self, mut seen: usize) {
        let mut since = Instant::now();
        while since.elapsed() < SPIN_TIME {
            if seen == self.jobs_posted.load(Relaxed) {
                thread::yield_now();
                continue;
            }
            seen = self.jobs_posted.load(Relaxed);
            let job = self.job.read().unwrap_or_else(PoisonError::into_inner);
            if job.is_some_and(|job| panic::catch_unwind(AssertUnwindSafe(job)).is_err()) {
                self.has_panicked.store(true, Relaxed);
            }
            since = Instant::now();
        }
        self.size.fetch_sub(1, Relaxed);
    }

    /// Offers `job` to the helpers while this thread does its `own` work, and then waits for those
    /// that joined in.
    fn share(&self, job: &(dyn Fn() + Sync), stop: Stop, own: impl FnOnce(Stop)) {
        /// Withdraws the job when dropped, even during a panic.
        struct Posted<'a>(&'a Pool);
        impl Drop for Posted<'_> {
            fn drop(&mut self) {
                *self.0.job.write().unwrap_or_else(PoisonError::into_inner) = None;
            }
        }

        let posted = Posted(self);
        // SAFETY: helpers use the job only while they hold its lock, and `posted` takes that lock
        // and removes the job before the borrow ends.
        #[allow(unsafe_code)]
        let job = unsafe { mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(job) };
        *self.job.write().unwrap_or_else(PoisonError::into_inner) = Some(job);
        self.jobs_posted.fetch_add(1, Relaxed);
        own(stop);
        let since = Instant::now();
        while self.job.try_write().is_err() {
            if since.elapsed() < SPIN_TIME {
                thread::yield_now();
            } else if !stop() {
                thread::sleep(SPIN_TIME);
            } else {
                break;
            }
        }
        drop(posted);
        assert!(!self.has_panicked.load(Relaxed), "a helper panicked");
    }
}
