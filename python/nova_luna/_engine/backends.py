"""Selects and loads a backend: the Rust core or its Python twin."""

import os
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import cast

from nova_luna._engine import cancellation
from nova_luna._engine.protocol import Backend, Engine, EngineDeck, Layout, RustBackend
from nova_luna._values import checks
from nova_luna._values.deck import Deck
from nova_luna._values.errors import BackendError, SetupError
from nova_luna._values.moves import move_of

NAMES = ("rust", "python")

_REINSTALL = (
    "install Rust 1.89 or newer (https://rustup.rs), set NOVA_LUNA_BUILD=rust, "
    "and install nova_luna again with --force-reinstall --no-cache-dir"
)


@cache
def load(name: str) -> Backend:
    if name == "python":
        from nova_luna._engine import pure

        return pure
    if name != "rust":  # `choose` checks arguments, so this name came from the environment.
        raise SetupError(f"NOVA_LUNA_BACKEND must be 'rust' or 'python', not {checks.shown(name)}")
    return rust()


@cache
def rust() -> RustBackend:
    try:
        native = cast(RustBackend, import_module("nova_luna._native"))
    except ImportError as error:
        broken = (
            "Set NOVA_LUNA_BACKEND=python to use the slower Python twin instead. "
            f"To repair the Rust core, {_REINSTALL}"
        )
        advice = broken if _has_extension() else _how_to_get_rust()
        raise BackendError(
            f"this needs the Rust extension, which could not be loaded ({error}). {advice}."
        ) from error
    native.connect(move_of, cancellation.check)
    return native


def _has_extension() -> bool:
    return find_spec("nova_luna._native") is not None


def _how_to_get_rust() -> str:
    if hasattr(__spec__.loader, "archive"):
        return (
            "Only the Python twin can run from a zip file. "
            "To use the Rust core, import an unpacked copy that includes the extension"
        )
    return f"Only the Python twin is installed. To get the Rust core, {_REINSTALL}"


def report() -> str:
    """Say which backend is in use, and how to switch to the other one."""
    load(BACKEND)
    if BACKEND == "rust":
        other = "To use the slower Python twin, set NOVA_LUNA_BACKEND=python"
    elif _has_extension():
        other = "The Rust core is also installed. To use it, unset NOVA_LUNA_BACKEND"
    else:
        other = _how_to_get_rust()
    return f"backend: {BACKEND}\n{other}."


# The backend is loaded on first use, so that a program can catch the error. A broken extension
# raises an error, instead of silently falling back to the slow twin.
BACKEND = os.environ.get("NOVA_LUNA_BACKEND") or ("rust" if _has_extension() else "python")


def choose(name: str | None) -> str:
    """Resolve a `backend` argument to a name, and check that the backend loads."""
    if name is None:
        name = BACKEND
    elif checks.instance("backend", name, str) not in NAMES:
        raise SetupError(f"backend must be 'rust' or 'python', not {checks.shown(name)}")
    load(name)
    return name


def compiled(deck: Deck, backend: str) -> EngineDeck:
    """Return a deck in the form that a backend uses."""
    forms: dict[str, EngineDeck] = deck._compiled
    if backend not in forms:
        forms[backend] = load(backend).Deck(list(deck.values()))
    return forms[backend]


def position_on(backend: str, engine: Engine, deck: Deck) -> Engine:
    """Copy an engine's position to the given backend."""
    moved = load(backend).Game.from_layout(compiled(deck, backend), engine.discs, Layout.of(engine))
    assert not isinstance(moved, tuple)
    return moved
