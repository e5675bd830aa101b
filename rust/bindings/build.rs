//! Sets the `cfg` flags for the Python version being built against.

fn main() {
    pyo3_build_config::use_pyo3_cfgs();
}
