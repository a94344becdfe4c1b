"""Progress on standard error: a bar in a terminal, a line in a notebook, or a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_BAR_SECONDS = 0.2
_CELL_SECONDS = 1.0
_LINE_SECONDS = 10.0

Show = Callable[[int, str], None]


class Meter:
    """Counts steps. `describe` is called only when there is something to draw."""

    def __init__(self, show: Show, describe: Callable[[], str], seconds: float) -> None:
        self._show = show
        self._describe = describe
        self._seconds = seconds
        self._done = 0
        self._due = time.monotonic() + seconds

    def advance(self, steps: int = 1) -> None:
        self._done += steps
        if (now := time.monotonic()) >= self._due:
            self._due = now + self._seconds
            self._show(self._done, self._describe())


@contextmanager
def progress(unit: str, total: int | None, describe: Callable[[], str] = str) -> Iterator[Meter]:
    def words(done: int, news: str) -> str:
        return f"{done:,}{f'/{total:,}' if total else ''} {unit}  {news}".rstrip()

    if "ipykernel" in sys.modules:
        with _rewritten_line() as rewrite:
            yield Meter(lambda done, news: rewrite(words(done, news)), describe, _CELL_SECONDS)
        return

    if not sys.stderr.isatty():
        yield Meter(lambda done, news: note(words(done, news)), describe, _LINE_SECONDS)
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = BarColumn(16), TextColumn("{task.description}", markup=False), TimeRemainingColumn()
    # Drawn only when a step ends: a refreshing thread would take time from thinking bots.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        task = bar.add_task("Starting", total=total)

        def draw(done: int, news: str) -> None:
            bar.update(task, completed=done, description=words(done, news), refresh=True)

        yield Meter(draw, describe, _BAR_SECONDS)


@contextmanager
def _rewritten_line() -> Iterator[Callable[[str], None]]:
    """A notebook is no terminal, but it does obey a carriage return."""
    width = 0

    def rewrite(text: str) -> None:
        nonlocal width
        width = max(width, len(text))
        print(f"\r{text.ljust(width)}", end="", file=sys.stderr, flush=True)

    try:
        yield rewrite
    finally:
        if width:
            rewrite("")


def note(text: str) -> None:
    """Say something beside the progress."""
    # `print` looks up the stream each time, so that a bar can keep below the text.
    print(text, file=sys.stderr, flush=True)
