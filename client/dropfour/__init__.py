"""Dropfour for scripts and notebooks. Only the names in `__all__` are public, and `envs`."""

import importlib
from typing import TYPE_CHECKING

from dropfour_bots import Bot, Game, Result, Turn
from dropfour_protocol import (
    Board,
    DropfourError,
    IllegalMove,
    NotationError,
    Outcome,
    Reason,
    Rules,
    RulesError,
    Seat,
    draw_board,
    format_moves,
    parse_moves,
)

if TYPE_CHECKING:
    from dropfour.matches import match, play
    from dropfour_bots import SearchStopped, Solver
    from dropfour_bots.observations import observe, policy_bot

__all__ = [
    "Board",
    "Bot",
    "DropfourError",
    "Game",
    "IllegalMove",
    "NotationError",
    "Outcome",
    "Reason",
    "Result",
    "Rules",
    "RulesError",
    "SearchStopped",
    "Seat",
    "Solver",
    "Turn",
    "draw_board",
    "format_moves",
    "match",
    "observe",
    "parse_moves",
    "play",
    "policy_bot",
]

# Imported on first use, so that a bot which wants only `Board` starts quickly.
_HOMES = {
    "SearchStopped": "dropfour_bots",
    "Solver": "dropfour_bots",
    "match": "dropfour.matches",
    "observe": "dropfour_bots.observations",
    "play": "dropfour.matches",
    "policy_bot": "dropfour_bots.observations",
}


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # A type checker would take any name for one of ours.

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(importlib.import_module(_HOMES[name]), name)
        if name == "envs":
            return importlib.import_module(f"{__name__}.envs")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
