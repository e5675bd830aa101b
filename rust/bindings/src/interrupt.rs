//! Runs long computations without the GIL, while still responding to Ctrl-C.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::convert::invalid;
use crate::hooks;

/// The time between checks for signals, which need the GIL and so may wait for other threads. A
/// `stop` event can go unnoticed for this long.
const INTERVAL: Duration = Duration::from_millis(15);

/// Runs `work`, which must return `None` once its `stop` argument returns true.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl Send + FnOnce(&mut dyn FnMut() -> bool) -> Option<T>,
) -> PyResult<T> {
    py.detach(|| {
        let (mut checked, mut signal) = (Instant::now(), None);
        let result = work(&mut || {
            if signal.is_none() && checked.elapsed() >= INTERVAL {
                signal = Python::attach(check).err();
                checked = Instant::now();
            }
            signal.is_some()
        });
        signal.map_or_else(|| result.ok_or_else(|| invalid("stopped without a signal")), Err)
    })
}

/// Returns an error after Ctrl-C. The main thread sees the signal, and other threads find out
/// through the cancellation hook.
fn check(py: Python<'_>) -> PyResult<()> {
    py.check_signals()?;
    hooks::get(py)?.check_cancelled.call0(py).map(drop)
}
