"""Playing on from a position, against whoever is named."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Label

from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_client.display.words import MARKS
from dropfour_client.tui.model.account import usual_name
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.screens.dialogs import AskForOpponent, Waiting
from dropfour_client.tui.screens.private import PrivateScreen
from dropfour_client.tui.widgets.bars import Choice
from dropfour_protocol import Board, Seat
from dropfour_protocol import messages as wire
from dropfour_protocol.names import name_key


class PlayOn(AskForOpponent):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "swap", priority=True)]

    def __init__(self, link: Link, board: Board, seat: Seat, opponent: str | None) -> None:
        super().__init__()
        self._link, self._board, self._seat = link, board, seat
        self._opponent = opponent

    def compose(self) -> ComposeResult:
        online = ", a player who is online" if self._link.standings else ""
        note = f"Any bot{online}, or human at this keyboard"
        swap = Choice("tab", "Other side", "screen.swap")
        return self.compose_question(self._title, note, self._usual_opponent, swap)

    @property
    def _usual_opponent(self) -> str:
        """The game's own, if that is a private game's bot or a player who is still online."""
        if self._link.private_bot:
            return self._link.private_bot
        row = self._link.standings.get(self._opponent or "")
        return row.name if row and row.online else "sparring:level=5"

    @property
    def _title(self) -> str:
        return f"Play on as {MARKS[self._seat]}, against whom?"

    def action_swap(self) -> None:
        self._seat = self._seat.other
        self.query_one(".title", Label).update(self._title)

    def prepare(self, text: str) -> Callable[[], object]:
        return partial(self.app.push_screen, self._screen_for(text))

    def _screen_for(self, text: str) -> Screen[None]:
        link, rules, wanted = self._link, self._board.rules, name_key(text)
        start = wire.Challenge(text, 1 if self._seat else 0, rated=False, moves=self._board.moves)
        is_online = any(r.online and name_key(r.name) == wanted for r in link.standings.values())
        if link.name and is_online and rules == link.rules:
            return Waiting(link, start)
        bot = None if wanted == "human" else inspect_spec(text)
        return PrivateScreen(bot, name=link.name or usual_name(), rules=rules, start=start)
