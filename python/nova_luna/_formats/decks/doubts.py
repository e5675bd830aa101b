"""What a deck file holds besides its tiles, collected for one warning."""

from nova_luna._values.checks import shown

#: A message names this many subjects, and this many cells of each. It counts the others.
MAX_SUBJECTS, MAX_CELLS = 30, 3


class Doubts:
    def __init__(self) -> None:
        self._cells: dict[str, list[tuple[str, object]]] = {}

    def add(self, subject: str, place: str, value: object) -> None:
        self._cells.setdefault(subject, []).append((place, value))

    def message(self) -> str:
        """Such as "the column 'art' is not used (line 2: 'owl', line 5: 'fox')"."""
        parts = []
        for subject, cells in list(self._cells.items())[:MAX_SUBJECTS]:
            named = [f"{place}: {shown(value)}" for place, value in cells[:MAX_CELLS]]
            parts.append(f"{subject} ({_listed(named, len(cells), ', ')})")
        return _listed(parts, len(self._cells), "; ")


def _listed(first: list[str], total: int, separator: str) -> str:
    return separator.join(first + [f"and {total - len(first):,} more"] * (total > len(first)))
