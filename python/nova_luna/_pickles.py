"""The loader that stored pickles refer to. This module and `load` must never be moved or renamed.

A pickle holds only the public name of a constructor and plain arguments for it, so private modules
and attributes are free to change.
"""

import importlib
import operator
from collections.abc import Callable
from typing import Any

Recipe = tuple[Callable[..., Any], tuple[Any, ...]]


def load(constructor: str, *args: Any) -> Any:
    return operator.attrgetter(constructor)(importlib.import_module("nova_luna"))(*args)


def recipe(constructor: str, *args: Any) -> Recipe:
    """Return a ``__reduce__`` value that calls ``nova_luna.<constructor>(*args)`` on loading."""
    return load, (constructor, *args)


def fields_recipe(value: Any) -> Recipe:
    """Return the recipe for a public dataclass. New fields must come last, with a default."""
    return recipe(type(value).__name__, *(getattr(value, name) for name in value.__match_args__))
