"""Checks for the numpy arrays that users pass in."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nova_luna._values import checks
from nova_luna._values.errors import SetupError

Scalar = TypeVar("Scalar", bound=np.generic)


def vector(name: str, values: Any, length: int | None = None, dtype: Any = None) -> NDArray[Any]:
    try:
        array = np.asarray(values, dtype)
    except ValueError:
        raise SetupError(f"{name} must be a flat array, not a ragged one") from None
    if array.ndim == 0 and not isinstance(values, int | np.generic | np.ndarray):
        raise checks.wrong_type(name, "an array", values)
    if array.ndim != 1 or length not in (None, len(array)):
        wanted = "n" if length is None else length
        raise SetupError(f"{name} must have the shape ({wanted},), not {array.shape}")
    return array


def integers(name: str, values: ArrayLike, length: int | None = None) -> NDArray[Any]:
    array = vector(name, values, length)
    if array.dtype.kind not in "iu" and array.size:
        if isinstance(values, np.ndarray) and array.dtype != object:
            raise TypeError(f"{name} must be integers, not {array.dtype}")
        # numpy turns Python ints into floats or objects if no integer dtype fits them all.
        exact = vector(name, values, dtype=object)
        return np.array([checks.integer(f"each of {name}", value) for value in exact], object)
    return array


def as_int64(actions: NDArray[Any]) -> NDArray[np.int64]:
    """Convert actions. One that is too large becomes negative, so it is still illegal."""
    if actions.dtype == object:
        actions = np.array([action if abs(action) < 2**63 else -1 for action in actions])
    return np.require(actions, np.int64, ["C", "A"])


def in_range(
    name: str, each: str, values: ArrayLike, high: int, length: int | None = None
) -> list[int]:
    """Check for integers from 0 to `high`. `each` is how an error refers to one of them."""
    numbers: list[int] = integers(name, values, length).tolist()
    for extreme in (min(numbers), max(numbers)) if numbers else ():
        checks.in_range(each, extreme, 0, high)
    return numbers


def rows(name: str, values: ArrayLike, size: int) -> list[int]:
    """Return the row numbers that `values` selects, by number or as a boolean mask."""
    if vector(name, values).dtype == np.bool_:
        return list(mask(name, values, size).nonzero()[0].tolist())
    return in_range(name, "a row", values, size - 1)


def mask(name: str, values: ArrayLike, length: int) -> NDArray[np.bool_]:
    """Return a copy, because a boolean view of other data may hold bytes other than 0 and 1."""
    array = vector(name, values, length)
    if array.dtype != np.bool_:
        raise TypeError(f"{name} must be booleans, not {array.dtype}")
    return np.not_equal(array.view(np.uint8), 0)


def output(out: object, shape: tuple[int, ...], dtype: type[Scalar]) -> NDArray[Scalar]:
    """Return the array to fill: the user's if there is one, or else a new one."""
    if out is None:
        return np.empty(shape, dtype)
    if not isinstance(out, np.ndarray):
        raise checks.wrong_type("out", "a numpy array", out)
    if out.dtype != dtype:
        raise TypeError(f"out must have the dtype {np.dtype(dtype)}, not {out.dtype}")
    if out.shape != shape:
        raise SetupError(f"out must have the shape {shape}, not {out.shape}")
    if not out.flags.writeable or not out.flags.c_contiguous:
        raise SetupError("out must be writeable and C-contiguous")
    return out
