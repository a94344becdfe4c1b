"""The error that turns a message down, and which of its codes end the connection."""

from collections.abc import Iterator
from contextlib import contextmanager

from dropfour_protocol import DropfourError
from dropfour_protocol.messages import Error

_FATAL = frozenset(
    {
        "bad_token",
        "bad_name",
        "replaced",
        "unloaded",
        "banned",
        "registration_closed",
        "unsupported_protocol",
        "unsupported_rules",
    }
)


class Refusal(DropfourError):
    """A message is turned down, and has changed nothing."""

    def __init__(self, code: str, message: str, game: str | None = None) -> None:
        super().__init__(message)
        self.error = Error(code, message, game, fatal=code in _FATAL)


def unknown_player(name: str) -> Refusal:
    return Refusal("unknown_player", f"there is no player called {name[:40]!r}")


@contextmanager
def keeping_connection() -> Iterator[None]:
    """For a name or a token in a request, which would end the connection if it were in a hello."""
    try:
        yield
    except Refusal as refusal:
        refusal.error.fatal = False
        raise
