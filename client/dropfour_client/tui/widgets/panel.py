"""What stands beside the board: the players, their clocks, the moves and the news."""

import math
import time
from collections.abc import Collection

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Digits, Label

from dropfour_client.display.words import MARKS, one_line
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.wording import describe_clock
from dropfour_client.tui.widgets.bars import put
from dropfour_protocol import Rules, Seat

_SEAT_COLOURS = ("$first-text", "$second-text")
LOW_SECONDS = 10
_PAIR_WIDTH = 10


class PlayerCard(Horizontal):
    def __init__(self, seat: Seat) -> None:
        super().__init__(classes=f"-{seat.name.lower()}")
        self._seat = seat
        self._lines: list[Content] = []
        self._about_clock = ""

    def compose(self) -> ComposeResult:
        yield Label()
        yield Digits()

    def show(self, name: str, details: list[str], *, to_move: bool) -> None:
        mark = Content.styled(MARKS[self._seat], f"bold {_SEAT_COLOURS[self._seat]}")
        lines = [Content.assemble(mark, " ", (one_line(name), "bold"))]
        lines += [Content.styled(f"  {detail}", "$quiet") for detail in details]
        self._lines = lines
        self._draw_lines()
        self.set_class(to_move, "-to-move")

    def show_clock(self, game: GameView | None) -> None:
        """The digits count the move's free time, and then the reserve."""
        now, digits, about = time.monotonic(), self.query_one(Digits), ""
        left = game.seconds_left(self._seat, now) if game else None
        digits.display = left is not None
        if game and left is not None:
            bank = game.bank_seconds(self._seat)
            shown = describe_clock(left - bank if left > bank else left)
            if digits.value != shown:
                digits.update(shown)
            digits.set_class(left < LOW_SECONDS, "-low")
            if bank and left > bank:
                about = f"+{describe_clock(bank)} reserve"
            elif bank and (game.clock is None or game.clock[0]):
                about = "on the reserve"
        if game and (to_begin := game.seconds_to_begin(self._seat, now)) is not None:
            about = f"{math.ceil(to_begin)} s to begin"
        if about != self._about_clock:
            self._about_clock = about
            self._draw_lines()

    def _draw_lines(self) -> None:
        about = [Content.styled(f"  {self._about_clock}", "$quiet")] if self._about_clock else []
        put(self.query_one(Label), Content("\n").join(self._lines + about))


class MoveList(Widget):
    """Numbered pairs of moves, scrolled to keep the current one in view."""

    BORDER_TITLE = "Moves"

    moves: tuple[int, ...] = ()
    _ply = _start = 0
    _blunders: Collection[int] = ()

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self._rules = rules

    def show(
        self, moves: tuple[int, ...], ply: int, blunders: Collection[int] = (), *, start: int = 0
    ) -> None:
        """The list begins with the pair that holds the move after `start` discs."""
        self.moves, self._ply, self._blunders, self._start = moves, ply, blunders, start // 2 * 2
        self.refresh()

    def render(self) -> Content:
        height = max(1, self.size.height)
        pairs = [self._pair(ply) for ply in range(self._start, len(self.moves), 2)]
        across = max(
            1, min(self.size.width // _PAIR_WIDTH, math.ceil(self._rules.cells / 2 / height))
        )
        lines = [Content.assemble(*pairs[n : n + across]) for n in range(0, len(pairs), across)]
        first = max(0, (self._ply - self._start - 1) // 2 // across + 1 - height)
        return Content("\n").join(lines[first : first + height])

    def _pair(self, first: int) -> Content:
        parts = [Content.styled(f"{first // 2 + 1:>2}.".ljust(4), "$quiet")]
        for ply, column in enumerate(self.moves[first : first + 2], first):
            text = f"{self._rules.column_names[column]}{'?' if ply in self._blunders else ''}"
            current = " reverse" if ply + 1 == self._ply else ""
            move = Content.styled(text, f"bold {_SEAT_COLOURS[ply % 2]}{current}")
            parts.append(move.pad_right(3 - len(text)))
        return Content.assemble(*parts)


class News(Vertical):
    """A headline, such as whose move it is or who won, and the details under it."""

    def compose(self) -> ComposeResult:
        yield Label(id="headline")
        yield Label(id="details")

    def show(self, headline: str, *details: str, tone: str = "$foreground") -> None:
        put(self.query_one("#headline", Label), Content.styled(headline, f"bold {tone}"))
        put(self.query_one("#details", Label), Content("\n".join(filter(None, details))))
