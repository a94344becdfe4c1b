"""The terminal that Textual draws on."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from dropfour_protocol import DropfourError


class _Forgiving(io.FileIO):
    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


@contextmanager
def terminal() -> Iterator[None]:
    """Require a terminal, and drop what is written to it once its window has closed.

    A failed write would kill Textual's writer thread. The app would then wait on that thread for
    ever, and keep its game, its server and its bots alive.
    """
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise DropfourError(
            "the full screen needs a terminal; use `dropfour play --plain`, `solve` or `review`"
        )
    original = sys.__stderr__
    raw = _Forgiving(sys.stderr.fileno(), "w", closefd=False)
    with io.TextIOWrapper(io.BufferedWriter(raw), sys.stderr.encoding, "replace") as forgiving:
        sys.__stderr__ = forgiving  # type: ignore[misc]
        try:
            yield
        finally:
            sys.__stderr__ = original  # type: ignore[misc]
