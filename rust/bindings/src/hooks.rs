//! The two Python functions that the extension calls. Python passes them in, so the extension never
//! imports a module.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::convert::invalid;

pub struct Hooks {
    /// Converts a packed move to a Python `Move`.
    pub move_of: Py<PyAny>,
    /// Raises an exception if this thread's work has been cancelled.
    pub check_cancelled: Py<PyAny>,
}

static HOOKS: PyOnceLock<Hooks> = PyOnceLock::new();

/// Registers the hooks. Only the first call has an effect.
#[pyfunction]
pub fn connect(py: Python<'_>, move_of: Py<PyAny>, check_cancelled: Py<PyAny>) {
    HOOKS.get_or_init(py, || Hooks { move_of, check_cancelled });
}

pub fn get(py: Python<'_>) -> PyResult<&'static Hooks> {
    HOOKS.get(py).ok_or_else(|| invalid("the extension is not connected"))
}
