"""Helpers for building English sentences."""

import re
from collections.abc import Sequence

# Control characters, bidirectional overrides, lone surrogates and noncharacters.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, such as "1 tile" or "2 tiles"."""
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(words: Sequence[str]) -> str:
    """Join words as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def printable(text: str) -> str:
    """Put a user's text on one line, and remove characters that are unsafe in XML or a terminal."""
    return " ".join(re.sub(_UNPRINTABLE, " ", text).split())


def player_name(player: int, names: Sequence[str] | None) -> str:
    return (printable(names[player]) if names else "") or f"Player {player}"
