"""Checks of arguments, shared by both backends so that they fail alike."""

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
    """The value as a message quotes it: short, however huge it is."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"{'-' if value < 0 else ''}(a number of {value.bit_length()} bits)"
    text = repr(value[:40] if isinstance(value, str) else value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def wrong_type(name: str, expected: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {expected}, not {type(value).__name__}")


def instance(name: str, value: object, kind: type[T]) -> T:
    # `isinstance` alone is slow with an abstract base class, such as that of `Deck`.
    if type(value) is kind or isinstance(value, kind):
        return value
    raise wrong_type(name, f"a {kind.__name__}", value)


def flag(name: str, value: object) -> bool:
    # This name is that of numpy's bool too, and numpy need not be imported for it.
    if type(value) is not bool and type(value).__name__ != "bool":
        raise wrong_type(name, "True or False", value)
    return bool(value)


def integer(name: str, value: Any) -> int:
    """A plain int, from an int of Python or numpy."""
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
    """The seed given, or else one from the operating system."""
    return int.from_bytes(os.urandom(8)) if seed is None else in_range("seed", seed, 0, MAX_SEED)


def workers(value: object) -> int:
    return in_range("workers", value, 1, 1024)


def duration(name: str, value: object) -> float:
    """A positive number of seconds, up to about 30 years."""
    if type(value) is bool or not isinstance(value, numbers.Real):
        raise wrong_type(name, "a number", value)
    number: Any = value
    if not 0 < number <= 1e9:
        raise SetupError(f"{name} must be above 0 and at most 1e9, not {shown(value)}")
    return float(number)


def items(name: str, values: Iterable[T], most: int) -> list[T]:
    """The items of an iterable. An endless one is cut after one more than `most`."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise wrong_type(name, "a sequence", values)
    return list(islice(values, most + 1))


def ordered_items(name: str, values: Iterable[T], most: int) -> list[T]:
    """Like `items`, where the order means something."""
    if isinstance(values, Set | Mapping):
        raise wrong_type(name, "a sequence", values)
    return items(name, values, most)


def names(values: Iterable[str]) -> list[str]:
    """The players' names."""
    return [instance("a name", name, str) for name in ordered_items("names", values, MAX_PLAYERS)]
