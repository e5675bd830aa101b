"""Progress bars."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(total: int, shown: bool, unit: str = "games") -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each number of units that have finished."""
    if not shown:
        # Even a disabled bar starts a thread, which is unsafe in a program that forks.
        yield lambda count: None
        return
    from tqdm import tqdm

    with tqdm(total=total, unit=f" {unit}", unit_scale=total >= 10_000, leave=False) as bar:
        yield bar.update
