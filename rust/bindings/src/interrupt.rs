//! Long work without the GIL that Ctrl-C can still stop.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

use crate::convert::invalid;
use crate::hooks;

/// Taking the GIL can wait for other threads, so signals are checked no more often than this. It is
/// also how long a `stop` event may go unnoticed.
const INTERVAL: Duration = Duration::from_millis(15);

/// Runs `work`, which gives up with `None` once the function that it is handed returns true.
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

/// Fails after Ctrl-C: in the main thread by its signal, and in any thread by its hook.
fn check(py: Python<'_>) -> PyResult<()> {
    py.check_signals()?;
    hooks::get(py)?.check_cancelled.call0(py).map(drop)
}
