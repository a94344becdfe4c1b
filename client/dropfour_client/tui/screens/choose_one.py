"""A dialog that offers a list."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, OptionList

from dropfour_client.tui.screens.dialogs import Dialog
from dropfour_client.tui.widgets.bars import Choice


class ChooseOne(Dialog):
    """A list of lines, each with what to do if it is chosen."""

    AUTO_FOCUS = "OptionList"

    def __init__(self, question: str, note: str, options: dict[str, Callable[[], object]]) -> None:
        super().__init__()
        self._question, self._note, self._options = question, note, options

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label(Content(self._question), classes="title")
            yield Label(Content(self._note), classes="note")
            yield OptionList(*map(Content, self._options))
            with Horizontal(classes="choices"):
                yield Choice("esc", "Cancel", "screen.close")

    def on_option_list_option_selected(self, choice: OptionList.OptionSelected) -> None:
        self.action_close()
        list(self._options.values())[choice.option_index]()
