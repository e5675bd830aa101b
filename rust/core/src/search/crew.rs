//! Runs jobs on scoped threads, while the calling thread listens for a request to stop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const POLL: Duration = Duration::from_millis(10);
/// The fewest items that are worth a thread, and the most threads that items are shared among.
const MIN_ITEMS: usize = 64;
const MAX_WORKERS: usize = 64;

/// Tells whether to give up.
pub(super) type Stop<'a> = &'a mut dyn FnMut() -> bool;

/// Does `work` for each job, all at once, and returns the results in order.
///
/// The work asks its own [`Stop`] often, and gives up with `None`. A lone job needs no thread.
pub(super) fn run<Job: Send, Output: Send>(
    jobs: impl ExactSizeIterator<Item = Job>,
    stop: Stop,
    work: impl Fn(Job, Stop) -> Option<Output> + Sync,
) -> Option<Vec<Output>> {
    if jobs.len() <= 1 {
        return jobs.map(|job| work(job, stop)).collect();
    }
    let (work, stopped) = (&work, &AtomicBool::new(false));
    thread::scope(|scope| {
        // Nothing is ever sent: the channel closes when the last worker drops its end.
        let (busy, idle) = mpsc::channel::<()>();
        let spawn = |job| {
            let busy = busy.clone();
            scope.spawn(move || {
                let _busy = busy;
                work(job, &mut || stopped.load(Relaxed))
            })
        };
        let workers: Vec<_> = jobs.map(spawn).collect();
        drop(busy);
        loop {
            if stop() {
                stopped.store(true, Relaxed);
                return None;
            }
            if idle.recv_timeout(POLL) == Err(RecvTimeoutError::Disconnected) {
                let join = |worker: thread::ScopedJoinHandle<_>| {
                    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                };
                return workers.into_iter().map(join).collect();
            }
        }
    })
}

/// Collects what `work` makes of each item and its index, in that order, on up to so many workers.
pub(super) fn gather<Item: Sync, Output: Send>(
    items: &[Item],
    workers: usize,
    stop: Stop,
    work: impl Fn(usize, &Item, &mut Vec<Output>) + Sync,
) -> Option<Vec<Output>> {
    let size = items.len().div_ceil(workers.min(MAX_WORKERS)).max(MIN_ITEMS);
    let parts = run(items.chunks(size).enumerate(), stop, |(job, items), stop| {
        let mut out = Vec::new();
        for (index, item) in (job * size..).zip(items) {
            if stop() {
                return None;
            }
            work(index, item, &mut out);
        }
        Some(out)
    })?;
    let join = |mut all: Vec<_>, mut part| {
        all.append(&mut part);
        all
    };
    Some(parts.into_iter().reduce(join).unwrap_or_default())
}
