"""The rules and the notation. Only the names in `__all__` are public; submodules are internal."""

from dropfour_protocol.board import Board, IllegalMove, Outcome, Reason, Seat
from dropfour_protocol.errors import DropfourError
from dropfour_protocol.notation import NotationError, draw_board, format_moves, parse_moves
from dropfour_protocol.rules import Rules, RulesError

__all__ = [
    "Board",
    "DropfourError",
    "IllegalMove",
    "NotationError",
    "Outcome",
    "Reason",
    "Rules",
    "RulesError",
    "Seat",
    "draw_board",
    "format_moves",
    "parse_moves",
]
