"""Progress bars for long work. They go to standard error, and only after a second has passed.

They come with the extras. A participant in a study, who needs neither extra, sees none.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

Item = TypeVar("Item")


def _bar(what: str, unit: str, **options: Any) -> "tqdm[Any]":
    from tqdm import tqdm

    # A log file gets a line now and then; a terminal gets a moving bar.
    delay, interval = (1, 0.2) if sys.stderr.isatty() else (5, 15)
    return tqdm(
        desc=what, unit=f" {unit}", delay=delay, mininterval=interval, leave=False, **options
    )


def counted(
    items: Iterable[Item], what: str, unit: str = "plays", total: int | None = None
) -> Iterator[Item]:
    yield from _bar(what, unit, iterable=items, total=total) if find_spec("tqdm") else items


@contextmanager
def steps(what: str, unit: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes the steps done, and the steps in all."""
    if not find_spec("tqdm"):
        yield lambda done, total: None
        return
    with _bar(what, unit) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield advance
