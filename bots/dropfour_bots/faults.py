"""What went wrong with a bot, as a value. It is put into words only where it is shown."""

import operator
import reprlib
import traceback
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from dropfour_bots.isolation.limits import VARIABLES
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.files import FileInUse
from dropfour_protocol.messages import Cause
from dropfour_protocol.safety import printable

Kind = Literal["crashed", "illegal", "timeout", "cannot_load", "in_use"]

_NOT_THE_AUTHORS = (
    *(str(Path(__file__).with_name(folder)) for folder in ("adapters", "isolation")),
    "<frozen ",
)
_LONGEST_ERROR = 200
_LONGEST_DETAIL = 4000


class Fault(Struct, frozen=True, omit_defaults=True):
    """`summary` is one line with none of the author's code, which only `detail` may quote.

    `file` and `line` are where it was raised, `position` is a move string, and `limit` names the
    field of Limits that was passed. A late move took `needed_ms`, if it was waited for, and `cure`
    names the flag that would give it more.
    """

    kind: Kind
    summary: str
    detail: str = ""
    file: str = ""
    line: int = 0
    position: str | None = None
    limit: str = ""
    needed_ms: int = 0
    cure: str = ""

    @classmethod
    def of(cls, error: Exception) -> "Fault":
        """For an error of our own."""
        if isinstance(error, FaultError):
            return error.fault
        kind: Kind = "in_use" if isinstance(error, FileInUse) else "cannot_load"
        return cls(kind, printable(str(error)))

    @classmethod
    def raised(cls, kind: Kind, what_happened: str, error: BaseException) -> "Fault":
        """For an exception in the author's code."""
        report = traceback.TracebackException.from_exception(error)
        report.stack = authors_frames(report.stack)
        places = [(frame.filename, frame.lineno) for frame in report.stack]
        message = str(report)
        if isinstance(error, SyntaxError) and error.filename:
            places, message = [(error.filename, error.lineno)], error.msg
        # The last place in the author's own files, and not in a library that they called.
        folder = str(Path(places[0][0]).parent) if places else ""
        file, line = next((p for p in reversed(places) if p[0].startswith(folder)), ("", 0))
        cause = ": ".join(filter(None, [type(error).__name__, " ".join(message.split())]))
        summary = f"{what_happened}: {cause[:_LONGEST_ERROR]}{'…' * (len(cause) > _LONGEST_ERROR)}"
        detail = shortened("".join(report.format()).rstrip())
        return cls(kind, summary, detail, Path(file).name, line or 0)

    def at(self, board: Board) -> "Fault":
        return replace(self, position=str(board))

    def headline(self, settings: Mapping[str, str] = VARIABLES) -> str:
        """`settings` says what the reader would change to lift each limit."""
        limit = f", which {settings[self.limit]} sets" if self.limit else ""
        places = [
            self.file if self.file not in self.summary.partition(": ")[0] else "",
            f"line {self.line}" if self.line else "",
            f"position {self.position or 'empty'}" if self.position is not None else "",
        ]
        where = ", ".join(filter(None, places))
        cure = f"; {self.cure}" if self.cure else ""
        return f"{self.summary}{limit}{f' ({where})' if where else ''}{cure}"

    def describe(self, settings: Mapping[str, str] = VARIABLES) -> str:
        return "\n".join(filter(None, [self.headline(settings), self.detail]))


class FaultError(DropfourError):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault

    def __str__(self) -> str:
        return self.fault.describe()


class LoadError(FaultError):
    """An outside bot cannot be made ready to play."""


class Forfeit(FaultError):
    """Raised by `choose` to give up the game."""

    @property
    def cause(self) -> Cause:
        is_cause = self.fault.kind in ("illegal", "timeout")
        return cast(Cause, self.fault.kind) if is_cause else "crashed"


def legal_column(name: str, answer: Any, board: Board) -> int:
    """Accept any kind of integer, such as numpy's, that is an open column; or raise Forfeit."""
    try:
        column = None if isinstance(answer, bool) else operator.index(answer)
    except TypeError:
        column = None
    last = board.rules.columns - 1
    if column is None:
        why = f"a column is an int from 0 to {last}"
    elif column in board.open_columns:
        return column
    elif 0 <= column <= last:
        # Boards are drawn with their columns numbered from 1.
        why = f"that column is full (column {column + 1} from the left, since bots count from 0)"
    else:
        why = f"columns are numbered 0-{last}"
    shown = " ".join(reprlib.repr(answer).split())
    raise Forfeit(Fault("illegal", f"{name} returned {shown}, but {why}").at(board))


def authors_frames(stack: Iterable[traceback.FrameSummary]) -> traceback.StackSummary:
    return traceback.StackSummary.from_list(
        [frame for frame in stack if not frame.filename.startswith(_NOT_THE_AUTHORS)]
    )


def shortened(detail: str) -> str:
    if len(detail) <= _LONGEST_DETAIL:
        return detail
    return f"{detail[: _LONGEST_DETAIL // 2]}\n...\n{detail[-_LONGEST_DETAIL // 2 :]}"
