"""Telling an author what their bot did wrong."""

import operator
import reprlib
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from dropfour_bots.bot import Forfeit
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.board import COLUMNS

_NOT_THE_AUTHORS = (str(Path(__file__).parent), "<frozen ")


class LoadError(DropfourError):
    """An outside bot cannot be made ready to play. The text may go on to a traceback."""


def position(board: Board) -> str:
    return f"(position {str(board) or 'empty'})"


def legal_column(name: str, answer: Any, board: Board) -> int:
    """Accept any kind of integer, such as numpy's, that is an open column; or raise Forfeit."""
    try:
        column = None if isinstance(answer, bool) else operator.index(answer)
    except TypeError:
        column = None
    if column is None:
        fault = "a column is an int from 0 to 6"
    elif column in board.open_columns:
        return column
    else:
        fault = "that column is full" if 0 <= column < COLUMNS else "columns are numbered 0-6"
    shown = reprlib.repr(answer)
    raise Forfeit("illegal", f"{name} returned {shown}, but {fault} {position(board)}")


def authors_traceback(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    report.stack = authors_frames(report.stack)
    return "".join(report.format()).rstrip()


def authors_frames(stack: Iterable[traceback.FrameSummary]) -> traceback.StackSummary:
    return traceback.StackSummary.from_list(
        [frame for frame in stack if not frame.filename.startswith(_NOT_THE_AUTHORS)]
    )
