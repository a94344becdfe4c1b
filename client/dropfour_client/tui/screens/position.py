"""A position that is typed or pasted into the lobby."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, TextArea

from dropfour_client.formats.positions import read_position
from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.tui.model import wording
from dropfour_client.tui.screens.dialogs import Dialog
from dropfour_client.tui.widgets.bars import Choice
from dropfour_protocol import DropfourError, Rules, format_moves
from dropfour_protocol.safety import printable

_LONGEST_SHOWN = 5000


class AskPosition(Dialog):
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "review", priority=True)]

    def __init__(self, pasted: str, rules: Rules, then: Callable[[SavedGame], object]) -> None:
        super().__init__()
        self._pasted, self._rules, self._then = pasted, rules, then

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label("Which position?", classes="title")
            example = format_moves((3, 3, 4 % self._rules.columns, 2), self._rules)
            yield Label(f"Type moves such as {example}, or paste a link or a grid.", classes="note")
            yield TextArea(
                printable("\n".join(self._pasted[:_LONGEST_SHOWN].splitlines())),
                highlight_cursor_line=False,
            )
            yield Label(classes="problem")
            with Horizontal(classes="choices"):
                yield Choice("enter", "Analyse", "screen.review")
                yield Choice("esc", "Cancel", "screen.close")

    def on_mount(self) -> None:
        if self._pasted:
            self.call_later(self._review, self._pasted)

    def action_review(self) -> None:
        self._review(self.query_one(TextArea).text)

    def _review(self, text: str) -> None:
        try:
            game = read_position(text, rules=self._rules)
        except DropfourError as error:
            self.query_one(".problem", Label).update(Content(wording.sentence(str(error))))
        else:
            self.action_close()
            self._then(game)
