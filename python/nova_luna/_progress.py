"""Progress bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

#: Whether to show a bar, or a function to call with the work done so far and the total.
Progress: TypeAlias = bool | Callable[[int, int], object]


@contextmanager
def progress_bar(
    total: int, shown: Progress, unit: str = "games"
) -> Iterator[Callable[[int], object]]:
    """Yields a function to call with the number of units that have just finished."""
    if callable(shown):
        done = 0

        def advance(count: int) -> None:
            nonlocal done
            done += count
            shown(done, total)

        yield advance
        return
    if not shown:
        # Even a disabled bar starts a thread, which is unsafe in a program that forks.
        yield lambda count: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=total >= 10_000, leave=False) as bar:
        yield bar.update
