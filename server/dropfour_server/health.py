"""What is wrong with the server just now, for `/healthz`, `/metrics` and `admin status`."""

from collections.abc import Callable
from typing import NamedTuple


class Problem(NamedTuple):
    """One thing that is wrong.

    Anyone may read the `headline`. The `cause` may name paths, so only the operator does.
    """

    headline: str
    cause: str


class Health:
    def __init__(self) -> None:
        self._checks: dict[str, Callable[[], str | None]] = {}

    def watch(self, headline: str, cause: Callable[[], str | None]) -> None:
        """Add a check. `cause` says at once why the headline is true, or returns None."""
        self._checks[headline] = cause

    def problems(self) -> list[Problem]:
        causes = ((headline, cause()) for headline, cause in self._checks.items())
        return [Problem(headline, cause) for headline, cause in causes if cause]
