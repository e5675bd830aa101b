//! Runs jobs on scoped threads, while the calling thread listens for a request to stop.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

const POLL: Duration = Duration::from_millis(10);
/// The minimum number of items per thread, and the maximum number of threads.
const MIN_ITEMS: usize = 64;
const MAX_WORKERS: usize = 64;

/// Returns true when the work should stop.
pub type Stop<'a> = &'a mut dyn FnMut() -> bool;

/// Runs `work` on all jobs in parallel, and returns the results in order.
///
/// `work` should call its [`Stop`] often, and return `None` when that returns true. A single job
/// runs on the calling thread, and so does any job whose thread fails to start.
pub fn run<Job: Send, Output: Send>(
    jobs: impl ExactSizeIterator<Item = Job>,
    stop: Stop,
    work: impl Fn(Job, Stop) -> Option<Output> + Sync,
) -> Option<Vec<Output>> {
    if jobs.len() <= 1 {
        return jobs.map(|job| work(job, stop)).collect();
    }
    // A thread that fails to start drops its closure, so the job is stored outside the closure.
    let jobs: Vec<_> = jobs.map(|job| Mutex::new(Some(job))).collect();
    let take = |job: &Mutex<Option<Job>>| job.lock().ok()?.take();
    let (work, stopped) = (&work, &AtomicBool::new(false));
    thread::scope(|scope| {
        // Nothing is ever sent: the channel closes when the last worker drops its end.
        let (busy, idle) = mpsc::channel::<()>();
        let spawn = |job| {
            let busy = busy.clone();
            thread::Builder::new().spawn_scoped(scope, move || {
                let _busy = busy;
                work(take(job)?, &mut || stopped.load(Relaxed))
            })
        };
        let workers: Vec<_> = jobs.iter().map(spawn).collect();
        drop(busy);
        loop {
            if stop() {
                stopped.store(true, Relaxed);
                return None;
            }
            if idle.recv_timeout(POLL) == Err(RecvTimeoutError::Disconnected) {
                break;
            }
        }
        let finish = |(worker, job): (io::Result<ScopedJoinHandle<_>>, _)| match worker {
            Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(take(job)?, stop),
        };
        workers.into_iter().zip(&jobs).map(finish).collect()
    })
}

/// Runs `work` on each item and its index, on up to `workers` threads, and collects the outputs in
/// order.
pub fn gather<Item: Sync, Output: Send>(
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
