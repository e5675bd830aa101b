"""Cuts a user's text to a width. The viewer chooses the font, so widths are guessed, and high."""

import wcwidth

#: More code points than a letter or an emoji has. Such accents would pile up over other lines.
_LONGEST = 10


def fitted(text: str, width: float) -> str:
    """The text, or its start and an ellipsis, within a width in units of the font's size."""
    used, start = 0.0, ""
    for letter in wcwidth.iter_graphemes(text):
        used += _width(letter)
        if used > width or len(letter) > _LONGEST:
            return start.rstrip() + "…"
        if used <= width - 1:
            start += letter
    return text


def _width(letter: str) -> float:
    if letter >= "\u0370":  # Latin letters end there.
        return 1.4 if wcwidth.width(letter) > 1 else 1.3
    if letter in "mwMW%@":
        return 1.1
    return 0.85 if letter.isupper() else 0.7
