"""Playing on from a position, against whoever is named."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input, Label

from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_client.display.words import MARKS
from dropfour_client.tui.model.account import usual_name
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.model.wording import sentence
from dropfour_client.tui.screens.dialogs import Dialog, Waiting
from dropfour_client.tui.screens.private import PrivateScreen
from dropfour_client.tui.widgets.bars import Choice
from dropfour_protocol import Board, DropfourError, Seat
from dropfour_protocol import messages as wire
from dropfour_protocol.names import name_key


class PlayOn(Dialog):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("tab", "swap", priority=True)]

    def __init__(self, link: Link, board: Board, seat: Seat) -> None:
        super().__init__()
        self._link, self._board, self._seat = link, board, seat

    def compose(self) -> ComposeResult:
        online = ", a player who is online" if self._link.standings else ""
        with Vertical(classes="dialog"):
            yield Label(self._title, classes="title")
            yield Label(f"Any bot{online}, or human at this keyboard", classes="note")
            yield Input("sparring:level=5", select_on_focus=False)
            yield Label(classes="problem")
            with Horizontal(classes="choices"):
                yield Choice("enter", "Play", "screen.play")
                yield Choice("tab", "Other side", "screen.swap")
                yield Choice("esc", "Cancel", "screen.close")

    @property
    def _title(self) -> str:
        return f"Play on as {MARKS[self._seat]}, against whom?"

    def action_swap(self) -> None:
        self._seat = self._seat.other
        self.query_one(".title", Label).update(self._title)

    def on_input_submitted(self) -> None:
        self.action_play()

    def action_play(self) -> None:
        try:
            screen = self._screen_for(self.query_one(Input).value)
        except DropfourError as error:
            self.query_one(".problem", Label).update(Content(sentence(str(error))))
        else:
            self.action_close()
            self.app.push_screen(screen)

    def _screen_for(self, text: str) -> Screen[None]:
        link, wanted = self._link, name_key(text)
        start = wire.Challenge(text, 1 if self._seat else 0, rated=False, moves=self._board.moves)
        if link.name and any(
            r.online and name_key(r.name) == wanted for r in link.standings.values()
        ):
            return Waiting(link, start)
        bot = None if wanted == "human" else inspect_spec(text)
        return PrivateScreen(bot, name=link.name or usual_name(), start=start)
