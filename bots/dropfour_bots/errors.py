"""Errors that an exported bot needs too, and so cannot share a module with the rest of ours."""

from dropfour_protocol import DropfourError


class SpecError(DropfourError):
    """The SPEC names no bot, or gives it a bad option."""
