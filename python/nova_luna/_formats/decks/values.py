"""Numbers and colors, as cells spell them."""

import re
import unicodedata
from fractions import Fraction

from nova_luna._values.checks import shown
from nova_luna._values.errors import FormatError
from nova_luna._values.tiles import COLOR_NAMES

COLORS = {
    **{name: color for color, name in enumerate(COLOR_NAMES)},
    **{name[0]: color for color, name in enumerate(COLOR_NAMES)},
    **dict.fromkeys(["teal", "cyan", "c"], COLOR_NAMES.index("turquoise")),
}
_NOTHING = {"", "-", "\u2013", "\u2014", "n/a", "na", "<na>", "none", "null", "nan"}
_INVISIBLE = dict.fromkeys([*range(0x200B, 0x2010), 0x2060, 0xFEFF, 0x1A])
#: No value is longer than this.
LONGEST = 1000


def clean(text: str) -> str:
    """Text in lower case, without the spaces and invisible marks that copying leaves."""
    if text.isascii() and text.isalnum():
        return text.lower()
    plain = " ".join(text.translate(_INVISIBLE).split())
    # Normalizing a long run of accents takes quadratic time.
    return (unicodedata.normalize("NFKC", plain) if len(plain) <= LONGEST else plain).lower()


def is_blank(text: str) -> bool:
    return clean(text) in _NOTHING


def whole(name: str, text: str) -> int:
    # Spreadsheets keep leading zeros with ="01" or '01, and may write 3 as 3,0 or 3E+00.
    pattern = r"""(?:="|'|#)?(\+?[0-9]{1,20}(?:[.,][0-9]{0,20})?(?:e[-+]?[0-9]{1,2})?)"?"""
    # A raised digit marks a footnote, which cleaning would make part of the number.
    has_footnote = re.search("[0-9][\u00b2\u00b3\u00b9\u2070-\u2079]", text)
    found = None if has_footnote else re.fullmatch(pattern, clean(text))
    number = Fraction(found[1].replace(",", ".")) if found else None
    if found is None or number is None or number.denominator != 1:
        raise FormatError(f"the {name} must be a whole number above 0, not {shown(text.strip())}")
    if re.search("[.,]000$", found[1]):
        raise FormatError(f"the {name} {found[1]} may be {number} or {1000 * number}; write which")
    return int(number)


def color(text: str) -> int:
    if (number := COLORS.get(clean(text))) is None:
        raise FormatError(
            f"{shown(text.strip())} is no color; the colors are turquoise, blue, red and yellow"
        )
    return number
