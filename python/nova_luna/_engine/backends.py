"""The choice between the Rust core and its Python twin."""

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
    "install Rust 1.88 or newer (https://rustup.rs), set NOVA_LUNA_BUILD=rust, "
    "and install nova_luna again with --force-reinstall --no-cache-dir"
)


@cache
def load(name: str) -> Backend:
    if name == "python":
        from nova_luna._engine import pure

        return pure
    if name != "rust":  # `choose` has checked any name that came as an argument.
        raise SetupError(f"NOVA_LUNA_BACKEND must be 'rust' or 'python', not {checks.shown(name)}")
    return rust()


@cache
def rust() -> RustBackend:
    try:
        native = cast(RustBackend, import_module("nova_luna._native"))
    except ImportError as error:
        broken = (
            "Only the Python twin works, and NOVA_LUNA_BACKEND=python chooses it. "
            f"To repair the Rust core, {_REINSTALL}"
        )
        advice = broken if _has_extension() else _only_the_twin()
        raise BackendError(
            f"the Rust extension is needed and could not be loaded ({error}). {advice}."
        ) from error
    native.connect(move_of, cancellation.check)
    return native


def _has_extension() -> bool:
    return find_spec("nova_luna._native") is not None


def _only_the_twin() -> str:
    if hasattr(__spec__.loader, "archive"):
        return (
            "Only the Python twin runs from a zip file. "
            "For the Rust core, import an unpacked copy that has the extension"
        )
    return f"Only the Python twin is installed. For the Rust core, {_REINSTALL}"


def report() -> str:
    """Which backend is in use, and how to get the other."""
    load(BACKEND)
    if BACKEND == "rust":
        other = "For the slower Python twin, set NOVA_LUNA_BACKEND=python"
    elif _has_extension():
        other = "For the Rust core, which is installed too, unset NOVA_LUNA_BACKEND"
    else:
        other = _only_the_twin()
    return f"backend: {BACKEND}\n{other}."


# It is loaded at its first use, where a program can catch the error. An extension that is there but
# broken is such an error, and never a reason to run slowly in silence.
BACKEND = os.environ.get("NOVA_LUNA_BACKEND") or ("rust" if _has_extension() else "python")


def choose(name: str | None) -> str:
    """The name of the backend that an argument asks for, which is known to load."""
    if name is None:
        name = BACKEND
    elif checks.instance("backend", name, str) not in NAMES:
        raise SetupError(f"backend must be 'rust' or 'python', not {checks.shown(name)}")
    load(name)
    return name


def compiled(deck: Deck, backend: str) -> EngineDeck:
    """A backend's own form of a deck."""
    forms: dict[str, EngineDeck] = deck._compiled
    if backend not in forms:
        forms[backend] = load(backend).Deck(list(deck.values()))
    return forms[backend]


def position_on(backend: str, engine: Engine, deck: Deck) -> Engine:
    """The position of an engine, on any backend."""
    moved = load(backend).Game.from_layout(compiled(deck, backend), engine.discs, Layout.of(engine))
    assert not isinstance(moved, tuple)
    return moved
