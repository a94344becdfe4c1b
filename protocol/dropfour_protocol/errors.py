"""The root of the exception tree."""

from collections.abc import Sequence

_MOST_LISTED = 5


class DropfourError(Exception):
    """Something a user can put right. Its text is one sentence with the cause and the cure."""


def listed(names: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more:,} more" if more > 0 else "")
