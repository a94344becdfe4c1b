"""The rules, the marks and every key."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Label

from dropfour_client.tui.screens.dialogs import Dialog
from dropfour_protocol import Rules

_RULES = "{} wins: across, down or diagonally. X moves first."
_LEFT = {
    "Playing": {
        "{columns}": "drop; or click",
        "← → enter": "aim, then drop",
        "h t": "hint, thoughts; unrated",
        "u s": "take back, share",
        "esc": "resign, or abort",
        "r n": "rematch, new game",
        "v": "review",
    },
    "Replays and analysis": {
        "← → space": "step, play or pause",
        "n d": "next, deciding mistake",
        "w t": "show why, try again",
        "enter g": "best move, other line",
        "p s": "play on, share",
    },
    "On the board": {
        "[X] ★X★": "last move, the line",
        "W3 L3 ?": "win, loss in 3; unknown",
    },
}
_RIGHT = {
    "Lobby": {
        "tab": "next panel",
        "enter": "open a player or game",
        "c u": "challenge; u is unrated",
        "o": "choose clock and seat",
        "/ g": "find; people or bots",
        "v z": "analysis board, puzzles",
        "f k": "invite, show your token",
        "i n": "your page, other account",
    },
    "Anywhere": {
        "a d": "accept, decline",
        "^p": "every command, by name",
        "l": "light or dark theme",
        "m b": "animation, bell",
        "esc q": "back, quit",
    },
}
_OVER_A_BOARD = ("Playing", "Replays and analysis")


class HelpScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,q,enter", "close"),
        Binding("l", "app.switch_theme"),
        Binding("m", "app.switch_animation"),
    ]

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self._rules = rules

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as page:
            page.border_title, page.border_subtitle = "Help", "esc closes"
            yield Label(_RULES.format(self._rules.line_name.capitalize()))
            with Horizontal():
                yield Label(_sections(_LEFT, self._rules, key_width=10))
                yield Label(_sections(_RIGHT, self._rules, key_width=6))

    def on_click(self) -> None:
        self.action_close()


def _as_pressed(keys: str, rules: Rules) -> str:
    """Where a letter drops a disc, its capital does what the letter otherwise would."""
    return " ".join(key.upper() if key in {*rules.column_names} else key for key in keys.split())


def _sections(sections: dict[str, dict[str, str]], rules: Rules, *, key_width: int) -> Content:
    lines = []
    for title, keys in sections.items():
        lines += [Content(), Content.styled(title, "bold $primary")]
        for key, meaning in keys.items():
            shown = _as_pressed(key, rules) if title in _OVER_A_BOARD else key
            shown = shown.format(columns=rules.column_span).ljust(key_width)
            lines.append(Content.assemble((shown, "bold $accent"), meaning))
    return Content("\n").join(lines)
