"""Checks the user's own values inside a saved game."""

import math

from nova_luna._values.checks import shown, wrong_type
from nova_luna._values.errors import SetupError

MAX_DEPTH = 20


def check(value: object, path: str = "metadata", depth: int = 1) -> None:
    """Reject values that would not load back unchanged, such as the key 1, which becomes "1"."""
    if depth > MAX_DEPTH:
        raise SetupError(f"{path} is nested more than {MAX_DEPTH} levels deep, or contains itself")
    if isinstance(value, dict):
        for key, item in value.items():
            if not isinstance(key, str):
                raise wrong_type(f"the key {shown(key)} of {path}", "a str", key)
            check(item, f"{path}[{shown(key)}]", depth + 1)
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            check(item, f"{path}[{index}]", depth + 1)
    elif not isinstance(value, str | int | float | None):
        raise wrong_type(path, "a JSON value", value)
    elif isinstance(value, float) and not math.isfinite(value):
        raise SetupError(f"{path} is {value}, but JSON allows only finite numbers")
