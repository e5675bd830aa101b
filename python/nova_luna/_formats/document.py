"""Reads JSON documents, and reports every problem as a `FormatError` that names the field."""

import contextlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from nova_luna._formats import files
from nova_luna._values import checks
from nova_luna._values.errors import FormatError, IllegalMoveError, SetupError

T = TypeVar("T")

_KINDS = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "an integer",
    float: "a decimal number",
    bool: "true or false",
    type(None): "null",
}


@contextlib.contextmanager
def located(place: str) -> Iterator[None]:
    """Re-raise the library's errors as a `FormatError` that starts with this location."""
    try:
        yield
    except (FormatError, IllegalMoveError, SetupError) as error:
        raise FormatError(f"{place}: {error}" if place else str(error)) from None


class Field(NamedTuple):
    """A JSON value, and the path that leads to it."""

    value: Any
    path: str = ""

    def of(self, kind: type[T]) -> T:
        value: Any = self.value
        if type(value) is float and value.is_integer() and abs(value) < 2**53:
            value = int(value)  # JSON Schema and many programs treat 2.0 as an integer.
        if type(value) is not kind:
            found = _KINDS[type(value)]
            name = self.path or "the top-level JSON value"
            raise FormatError(f"{name} must be {_KINDS[kind]}, not {found}")
        return value

    def optional(self, kind: type[T]) -> T | None:
        return None if self.value is None else self.of(kind)

    def member(self, name: str) -> "Field":
        path = f"{self.path}.{name}" if self.path else name
        if name not in self.of(dict):
            raise FormatError(f"{path} is missing")
        return Field(self.value[name], path)

    def items(self, most: int) -> list["Field"]:
        if len(self.of(list)) > most:
            raise FormatError(f"{self.path or 'the list'} has more than {most} entries")
        return [Field(item, f"{self.path}[{index}]") for index, item in enumerate(self.value)]


def dump(fields: dict[str, Any]) -> str:
    return json.dumps(fields, separators=(",", ":"), allow_nan=False)


def parse(text: str | bytes) -> Field:
    if not isinstance(text, str | bytes):
        raise checks.wrong_type("text", "a str", text)
    data = text.encode(errors="surrogatepass") if isinstance(text, str) else text
    if len(data) > files.MAX_SIZE:
        raise FormatError("the text is over the limit of 1 MB")
    try:
        return Field(json.loads(data, object_pairs_hook=_unique, parse_int=_integer))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise FormatError(f"{place}: invalid JSON ({error.msg})") from None
    except UnicodeDecodeError:
        raise FormatError("the JSON is not valid Unicode; save it as UTF-8") from None
    except RecursionError:
        raise FormatError("the JSON is nested too deeply") from None


def load(text: str | bytes, format: str, version: int) -> Field:
    """Parse a document, and check that it has this format and a supported version."""
    fields = parse(text)
    found = fields.member("format").of(str)
    if found != format:
        raise FormatError(f"format must be {format!r}, not {checks.shown(found)}")
    number = fields.member("version").of(int)
    if number > version:
        raise FormatError(
            f"version {number} is newer than this release, which reads up to version {version}; "
            "upgrade nova_luna"
        )
    if number < 1:
        raise FormatError(f"version {number} does not exist")
    return fields


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for name, value in pairs:
        if name in members:
            raise FormatError(f"the field {checks.shown(name)} appears twice")
        members[name] = value
    return members


def _integer(digits: str) -> int:
    try:
        return int(digits)
    except ValueError:
        raise FormatError(f"the number {digits[:20]}... is too long") from None
