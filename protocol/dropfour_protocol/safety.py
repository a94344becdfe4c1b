"""Keeping other people's text and other processes at arm's length."""

import os

_INHERITED = ("DROPFOUR_HOME", "DROPFOUR_CONFINE", "DROPFOUR_BOT_")


def printable(text: str) -> str:
    """Make someone else's text unable to drive a terminal. Lines and tabs are kept."""
    return "".join(c if c.isprintable() or c in "\n\t" else "\ufffd" for c in text)


def child_environment() -> dict[str, str]:
    """Our environment, less the tokens and the settings that were meant for this process."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("DROPFOUR_") or name.startswith(_INHERITED)
    }
