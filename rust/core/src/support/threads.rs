//! Spreads the rows of a batch over the cores.
//!
//! To start or to wake a thread takes as long as a step of a thousand rows. So a helper stays awake
//! for a moment after its work, in case another call follows, and then ends. No call ever waits for
//! a helper to arrive, and so none hangs in a child after `fork`.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};
use std::{mem, process, thread};

/// The nanoseconds of work that pay for starting a helper, and for calling on one that is awake.
const WORTH_STARTING: usize = 100_000;
const WORTH_SHARING: usize = 10_000;
/// How long a thread waits awake.
const MOMENT: Duration = Duration::from_micros(300);
/// A process may be given other cores at any time, but asking reads several files.
const CORES_LAST: Duration = Duration::from_millis(20);

/// Tells whether to give up.
type Stop<'a> = &'a mut dyn FnMut() -> bool;

fn cores() -> usize {
    thread_local!(static KNOWN: Cell<Option<(Instant, usize)>> = const { Cell::new(None) });
    let fresh = KNOWN.get().filter(|(asked, _)| asked.elapsed() < CORES_LAST);
    let known = fresh.unwrap_or_else(|| {
        (Instant::now(), thread::available_parallelism().map_or(1, usize::from))
    });
    KNOWN.set(Some(known));
    known.1
}

/// Calls `work` on every block, on at most so many `workers`. Together they take about `nanoseconds`.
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

/// The same for work that asks its own [`Stop`], and gives up with `None`. Only the calling thread
/// asks `stop`.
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
    // The caller draws from the front and helpers from the back, so rows stay in one core's cache.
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

    thread_local!(static CREW: Cell<Option<(u32, Arc<Crew>)>> = const { Cell::new(None) });
    let own = CREW.take().filter(|(process, _)| *process == process::id());
    let (process, crew) = own.unwrap_or_else(|| (process::id(), Arc::default()));
    crew.grow(useful.min(nanoseconds / WORTH_STARTING).min(cores()).saturating_sub(1));
    crew.share(&help, &mut stop, |stop| drain(true, stop));
    CREW.set(Some((process, crew)));
    (!stopped.into_inner()).then_some(())
}

/// The helpers of one calling thread.
#[derive(Default)]
struct Crew {
    /// A helper holds this for reading as long as it works on it.
    job: RwLock<Option<&'static (dyn Fn() + Sync)>>,
    jobs_posted: AtomicUsize,
    size: AtomicUsize,
    has_panicked: AtomicBool,
}

impl Crew {
    /// If the system has no thread to spare, the others do its share.
    fn grow(self: &Arc<Self>, size: usize) {
        for _ in self.size.load(Relaxed)..size {
            let (crew, seen) = (self.clone(), self.jobs_posted.load(Relaxed));
            self.size.fetch_add(1, Relaxed);
            if thread::Builder::new().spawn(move || crew.serve(seen)).is_err() {
                self.size.fetch_sub(1, Relaxed);
            }
        }
    }

    fn serve(&self, mut seen: usize) {
        let mut since = Instant::now();
        while since.elapsed() < MOMENT {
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

    /// Offers `job` to the helpers while this thread does its `own` work, and waits for those that
    /// took it up.
    fn share(&self, job: &(dyn Fn() + Sync), stop: Stop, own: impl FnOnce(Stop)) {
        /// Takes the job back, also in a panic.
        struct Posted<'a>(&'a Crew);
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
            if since.elapsed() < MOMENT {
                thread::yield_now();
            } else if !stop() {
                thread::sleep(MOMENT);
            } else {
                break;
            }
        }
        drop(posted);
        assert!(!self.has_panicked.load(Relaxed), "a helper panicked");
    }
}
