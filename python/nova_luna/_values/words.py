"""Small pieces of English."""

import re
from collections.abc import Sequence

# Controls, marks that turn the direction of the text around them, and halves of characters.
_UNPRINTABLE = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def printable(text: str) -> str:
    """A user's text on one line, without what XML forbids or a terminal would obey."""
    return " ".join(re.sub(_UNPRINTABLE, " ", text).split())


def player_name(player: int, names: Sequence[str] | None) -> str:
    return (printable(names[player]) if names else "") or f"Player {player}"
