"""The choice of stakes, clock and seat for a challenge or an invitation."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label

from dropfour_client.display.words import one_line
from dropfour_client.tui.model.link import Request
from dropfour_client.tui.screens.dialogs import Dialog
from dropfour_client.tui.widgets.bars import Choice
from dropfour_protocol import messages as wire

# Each as move_ms and bank_ms. The first is the ladder's, and the only one that is rated.
_Clocks = dict[str, tuple[int | None, int | None]]
_PERSONS_CLOCKS: _Clocks = {
    "Standard": (None, None),
    "1 min": (None, 60_000),
    "3 min": (None, 180_000),
    "15 min": (None, 900_000),
}
_BOTS_CLOCKS: _Clocks = {
    "Standard": (None, None),
    "0.1 s": (100, None),
    "1 s": (1000, None),
    "5 s": (5000, None),
}
_SEATS: dict[str, wire.SeatNumber | None] = {"Take turns": None, "You": 0, "They": 1}


class ChooseTerms(Dialog):
    """With no opponent, it makes an invitation."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("g", "stakes"),
        Binding("c", "clock"),
        Binding("f", "seat"),
        Binding("enter", "send"),
    ]

    def __init__(self, opponent: wire.Standing | None, then: Callable[[Request], object]) -> None:
        super().__init__()
        self._opponent, self._then = opponent, then
        self._is_bot = opponent is not None and opponent.kind == "bot"
        self._clocks = _BOTS_CLOCKS if self._is_bot else _PERSONS_CLOCKS
        self._stakes, self._clock, self._seat = "Rated", "Standard", "Take turns"

    def compose(self) -> ComposeResult:
        title = f"Play {one_line(self._opponent.name)}" if self._opponent else "Invite a friend"
        with Vertical(classes="dialog"):
            yield Label(Content(title), classes="title")
            for key, name, action in (
                ("g", "Game", "stakes"),
                ("c", "Bot's move" if self._is_bot else "Clock", "clock"),
                ("f", "First move", "seat"),
            ):
                with Horizontal(classes="term"):
                    yield Choice(key, name, f"screen.{action}")
                    yield Label(id=f"{action}-options")
            with Horizontal(classes="choices"):
                yield Choice("enter", "Play" if self._opponent else "Make the link", "screen.send")
                yield Choice("esc", "Cancel", "screen.close")

    def on_mount(self) -> None:
        self._draw()

    def action_stakes(self) -> None:
        self._stakes = _after(self._stakes, ["Rated", "Unrated"])
        self._clock = "Standard" if self._stakes == "Rated" else self._clock
        self._draw()

    def action_clock(self) -> None:
        self._clock = _after(self._clock, list(self._clocks))
        self._stakes = self._stakes if self._clock == "Standard" else "Unrated"
        self._draw()

    def action_seat(self) -> None:
        self._seat = _after(self._seat, list(_SEATS))
        self._draw()

    def action_send(self) -> None:
        move_ms, bank_ms = self._clocks[self._clock]
        terms = _SEATS[self._seat], self._stakes == "Rated", move_ms, bank_ms
        self.action_close()
        opponent = self._opponent
        self._then(wire.Challenge(opponent.name, *terms) if opponent else wire.Invite(*terms))

    def _draw(self) -> None:
        for action, options, chosen in (
            ("stakes", ["Rated", "Unrated"], self._stakes),
            ("clock", list(self._clocks), self._clock),
            ("seat", list(_SEATS), self._seat),
        ):
            styles = {chosen: "bold reverse $primary"}
            shown = (Content.styled(f" {one} ", styles.get(one, "$quiet")) for one in options)
            self.query_one(f"#{action}-options", Label).update(Content.assemble(*shown))


def _after(chosen: str, options: list[str]) -> str:
    return options[(options.index(chosen) + 1) % len(options)]
