"""The one function that pickles name. Neither it nor this module may ever move.

A pickle holds the public name of a constructor and plain arguments for it, so private modules and
attributes are free to change.
"""

import importlib
import operator
from collections.abc import Callable
from typing import Any

Recipe = tuple[Callable[..., Any], tuple[Any, ...]]


def load(constructor: str, *args: Any) -> Any:
    return operator.attrgetter(constructor)(importlib.import_module("nova_luna"))(*args)


def recipe(constructor: str, *args: Any) -> Recipe:
    """What ``__reduce__`` returns to have ``nova_luna.<constructor>(*args)`` called."""
    return load, (constructor, *args)


def fields_recipe(value: Any) -> Recipe:
    """The recipe of a public dataclass. A later field must come last, and have a default."""
    return recipe(type(value).__name__, *(getattr(value, name) for name in value.__match_args__))
