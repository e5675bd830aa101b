"""A user's own values inside a saved game."""

import math
from typing import Any

from nova_luna._formats.document import MAX_DEPTH, MAX_DIGITS
from nova_luna._formats.files import MAX_SIZE
from nova_luna._values.checks import shown, wrong_type
from nova_luna._values.errors import SetupError


def check(metadata: object) -> None:
    """Refuses what is not JSON, and what a reader would refuse."""
    # Lists that share their items can spell far more than they hold, so the values are counted.
    waiting, room = [(metadata, "metadata", 2)], MAX_SIZE // 2
    while waiting:
        value, path, depth = waiting.pop()
        if not isinstance(value, dict | list | tuple):
            _check_plain(value, path)
            room -= len(value) // 2 if isinstance(value, str) else 0
        elif depth > MAX_DEPTH:
            raise SetupError(
                f"metadata is nested more than {MAX_DEPTH - 1} levels deep, or in itself"
            )
        elif (room := room - len(value)) >= 0:
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                if isinstance(value, dict) and not isinstance(key, str):
                    raise wrong_type(f"the key {shown(key)} of {path}", "a str", key)
                waiting.append((item, f"{path}[{shown(key)}]", depth + 1))
        if room < 0:
            raise too_large()


def _check_plain(value: Any, path: str) -> None:
    if not isinstance(value, str | int | float | None):
        raise wrong_type(path, "a JSON value", value)
    if isinstance(value, float) and not math.isfinite(value):
        raise SetupError(f"{path} is {value}, which JSON cannot spell")
    if isinstance(value, int) and not -(10 ** (MAX_DIGITS - 1)) < value < 10**MAX_DIGITS:
        raise SetupError(f"{path} is a number of more than {MAX_DIGITS} characters")


def is_fit(metadata: object) -> bool:
    try:
        check(metadata)
    except (TypeError, SetupError):
        return False
    return isinstance(metadata, dict)


def too_large() -> SetupError:
    return SetupError("the metadata takes the saved game over the limit of 1 MB")
