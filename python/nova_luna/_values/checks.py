"""Argument checks. Both backends share them, so they raise the same errors."""

import numbers
import operator
import os
from collections.abc import Iterable, Mapping, Set
from itertools import islice
from typing import Any, TypeVar

from nova_luna._values.errors import SetupError
from nova_luna._values.limits import MAX_PLAYERS

T = TypeVar("T")

MAX_SEED = 2**64 - 1


def shown(value: object) -> str:
    """Return a value's repr for an error message, shortened to 40 characters."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"{'-' if value < 0 else ''}(a number of {value.bit_length()} bits)"
    text = repr(value[:40] if isinstance(value, str) else value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def instance(name: str, value: object, kind: type[T]) -> T:
    # `isinstance` alone is slow for classes with an abstract base class, such as `Deck`.
    if type(value) is kind or isinstance(value, kind):
        return value
    raise wrong_type(name, f"a {kind.__name__}", value)


def flag(name: str, value: object) -> bool:
    # Comparing the type's name also accepts numpy's bool, without importing numpy.
    if type(value) is not bool and type(value).__name__ != "bool":
        raise wrong_type(name, "True or False", value)
    return bool(value)


def integer(name: str, value: Any) -> int:
    """Convert a Python or numpy integer to a plain int. Booleans are rejected."""
    if type(value) is int:
        return value
    if type(value).__name__ == "bool" or not hasattr(value, "__index__"):
        raise wrong_type(name, "an integer", value)
    return operator.index(value)


def in_range(name: str, value: object, low: int, high: int) -> int:
    number = value if type(value) is int else integer(name, value)
    if not low <= number <= high:
        raise SetupError(f"{name} must be from {low} to {high}, not {shown(number)}")
    return number


def seed_or_random(seed: object) -> int:
    """Check a seed, or get a random one from the operating system if it is None."""
    return int.from_bytes(os.urandom(8)) if seed is None else in_range("seed", seed, 0, MAX_SEED)


def workers(value: object) -> int:
    return in_range("workers", value, 1, 1024)


def duration(name: str, value: object) -> float:
    """Check a positive number of seconds, up to about 30 years."""
    if type(value) is bool or not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    number: Any = value
    if not 0 < number <= 1e9:
        raise SetupError(f"{name} must be above 0 and at most 1e9, not {shown(value)}")
    return float(number)


def items(name: str, values: Iterable[T], most: int) -> list[T]:
    """List at most `most + 1` items, so that an endless iterable cannot hang the caller."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise wrong_type(name, "a sequence", values)
    return list(islice(values, most + 1))


def ordered_items(name: str, values: Iterable[T], most: int) -> list[T]:
    """Like `items`, but reject sets and mappings, because the order matters."""
    if isinstance(values, Set | Mapping):
        raise wrong_type(name, "a sequence", values)
    return items(name, values, most)


def names(values: Iterable[str]) -> list[str]:
    """Check a list of player names."""
    return [instance("a name", name, str) for name in ordered_items("names", values, MAX_PLAYERS)]
