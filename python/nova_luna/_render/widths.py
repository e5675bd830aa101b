"""Truncates text to a width. The viewer chooses the font, so widths are generous estimates."""

import wcwidth

#: The most code points allowed in one character. More accents would stack up over other lines.
_LONGEST = 10


def fitted(text: str, width: float) -> str:
    """The text, truncated with an ellipsis if it is wider than `width` ems."""
    used, start = 0.0, ""
    for letter in wcwidth.iter_graphemes(text):
        used += _width(letter)
        if used > width or len(letter) > _LONGEST:
            return start.rstrip() + "…"
        if used <= width - 1:
            start += letter
    return text


def _width(letter: str) -> float:
    if letter >= "\u0370":  # The first code point after the Latin letters.
        return 1.4 if wcwidth.width(letter) > 1 else 1.3
    if letter in "mwMW%@":
        return 1.1
    return 0.85 if letter.isupper() else 0.7
