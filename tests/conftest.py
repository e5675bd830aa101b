"""Tests run on both backends, unless `--without-extension` says that Rust is not available."""

from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from nova_luna._engine import backends

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=2000
)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--without-extension", action="store_true", help="test the twin alone")


def pytest_configure(config):
    is_present = find_spec("nova_luna._native") is not None
    if is_present == config.getoption("--without-extension"):
        state = "present" if is_present else "missing; build it, or pass --without-extension"
        raise pytest.UsageError(f"the Rust extension is {state}")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--without-extension"):
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("rust")])
        items[:] = [item for item in items if not item.get_closest_marker("rust")]


@pytest.fixture(params=[pytest.param("rust", marks=pytest.mark.rust), "python"])
def backend(request, monkeypatch):
    """Makes each backend the default in turn, here and in child processes."""
    monkeypatch.setattr(backends, "BACKEND", request.param)
    monkeypatch.setenv("NOVA_LUNA_BACKEND", request.param)
    return request.param
