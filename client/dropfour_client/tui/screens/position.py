"""A position that is typed or pasted into the lobby, and its review."""

from collections.abc import Callable
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, TextArea

from dropfour_bots.review import Review
from dropfour_client.formats.positions import read_position
from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.tui.model import analyst, wording
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.screens.dialogs import Dialog
from dropfour_client.tui.screens.viewer import ViewerScreen
from dropfour_client.tui.widgets.bars import Choice
from dropfour_protocol import Board, DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.safety import printable

_LONGEST_SHOWN = 5000


class AskPosition(Dialog):
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "review", priority=True)]

    def __init__(self, pasted: str, then: Callable[[SavedGame], object]) -> None:
        super().__init__()
        self._pasted, self._then = pasted, then

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Label("Which position?", classes="title")
            yield Label("Type moves such as 4453, or paste a link or a grid.", classes="note")
            yield TextArea(
                printable("\n".join(self._pasted[:_LONGEST_SHOWN].splitlines())),
                highlight_cursor_line=False,
            )
            yield Label(classes="problem")
            with Horizontal(classes="choices"):
                yield Choice("enter", "Review", "screen.review")
                yield Choice("esc", "Cancel", "screen.close")

    def on_mount(self) -> None:
        if self._pasted:
            self.call_later(self._review, self._pasted)

    def action_review(self) -> None:
        self._review(self.query_one(TextArea).text)

    def _review(self, text: str) -> None:
        try:
            game = read_position(text)
            game.rules.require_standard("reviews need the solver, which knows")
        except DropfourError as error:
            self.query_one(".problem", Label).update(Content(wording.sentence(str(error))))
        else:
            self.action_close()
            self._then(game)


class PositionScreen(ViewerScreen):
    """A review that opens at the end, with the scores there if the game is not over."""

    def __init__(self, link: Link, saved: SavedGame) -> None:
        board = Board.after(saved.moves)
        outcome = board.outcome()
        end = outcome and wire.End("", board.moves, outcome.reason, outcome.winner)
        players = saved.players or ("First player", "Second player")
        game = GameView("", players, False, board=board, end=end, opening=saved.opening)
        super().__init__(link, game, review=True)
        self._is_grid = saved.is_grid
        self._scores: list[int | None] = []

    @property
    def shows_clocks(self) -> bool:
        return False

    def draw(self) -> None:
        super().draw()
        if self._scores and self.ply == len(self.game.board.moves):
            self.board_view.scores = tuple(self._scores)
            order = "The move order is a guess." if self._is_grid else ""
            self.news.show(
                wording.describe_turn(self.game), wording.describe_hint(self._scores), order
            )

    def _open_review(self, review: Review) -> None:
        super()._open_review(review)
        if self.game.end is None:
            self._go_to(len(self.game.board.moves))
            self._score_the_end()

    @work(group="scores")
    async def _score_the_end(self) -> None:
        self._scores = await analyst.column_scores(self.game.board)
        self.redraw()
