"""Puzzles, one after another. `dropfour_bots.analysis` decides everything but their look."""

import asyncio
from contextlib import suppress
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from dropfour_client.tui.model import analyst, notebook
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_client.tui.screens.board import BoardScreen
from dropfour_protocol import Board, DropfourError, Seat
from dropfour_protocol.coaching import (
    GetProgress,
    GetPuzzle,
    KeepProgress,
    KeptProgress,
    PlayPuzzle,
    Puzzle,
)

_ACCOUNT_SECONDS = 5
_TONES = {"open": "$primary", "wrong": "$error", "done": "$success"}
_ORIGINS = {
    "new": "a new puzzle",
    "own": "from a game that you lost",
    "again": "one that you missed",
}


class PuzzleScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("h", "drop(None)", "Show the move"),
        Binding("n,enter", "next", "Next"),
        Binding("v", "analyse", "Analyse"),
        Binding("escape", "go_back", "Back"),
    ]

    def __init__(self, link: Link) -> None:
        super().__init__(link, GameView("", ("…", "…"), rated=False, board=Board(rules=link.rules)))
        self.bind_columns("Drop")
        self.puzzle: Puzzle | None = None
        self._is_asking = False
        self._tried: int | None = None
        self._answers: asyncio.Queue[str] = asyncio.Queue()
        self._kept: str | None = None  # The account's progress, as the latest puzzle began.

    @property
    def heading(self) -> str:
        return "Puzzles"

    def on_mount(self) -> None:
        self.action_next()

    def hear(self, event: Event) -> None:
        if isinstance(event, KeptProgress):
            self._answers.put_nowait(event.progress)

    def about(self, seat: Seat) -> str:
        if (puzzle := self.puzzle) is None:
            return ""
        is_ours = seat == puzzle.seat
        return (
            f"level {puzzle.level}, {puzzle.solved} solved" if is_ours else _ORIGINS[puzzle.origin]
        )

    def draw(self) -> None:
        if (puzzle := self.puzzle) is None:
            self.news.show("Finding a puzzle", analyst.waiting_note(self.game.rules), tone="$quiet")
        else:
            self.game.players = ("Best defence", "You") if puzzle.seat else ("You", "Best defence")
            self.board_view.show(Board.after(puzzle.moves, self.game.rules))
            self.board_view.marks = puzzle.cells
            self.move_list.show(puzzle.moves, len(puzzle.moves))
            self.news.show(puzzle.title, puzzle.text, tone=_TONES[puzzle.state])
        self.draw_players(over=puzzle is None or puzzle.state == "done")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "drop":
            return self.puzzle is not None and self.puzzle.state != "done"
        return action not in ("next", "analyse") or bool(self.puzzle and self.puzzle.is_counted)

    def action_drop(self, column: int | None) -> None:
        puzzle = self.puzzle
        if puzzle is None or puzzle.state == "done" or self._is_asking:
            return
        if column is None or column in Board.after(puzzle.moves, self.game.rules).open_columns:
            self._is_asking, self._tried = True, column
            self._ask(puzzle.moves, column)

    def action_next(self) -> None:
        if not self._is_asking:
            self._is_asking = True
            self._ask(None, None)

    def action_analyse(self) -> None:
        """The moves that led here are given, so only the user's own can be blamed."""
        if puzzle := self.puzzle:
            board, ply = Board.after(puzzle.moves, self.game.rules), len(puzzle.moves)
            if puzzle.state == "wrong" and self._tried is not None:
                board = board.drop(self._tried)
            game = GameView("", self.game.players, False, board=board, opening=ply)
            self.open(AnalysisScreen(self.link, game, ply=ply))

    @work(group="solver")
    async def _ask(self, moves: tuple[int, ...] | None, column: int | None) -> None:
        try:
            if moves is None:
                self._kept = await self._accounts_progress()
            # Read afresh, since a game that was lost meanwhile has added to it.
            progress = str(notebook.load_progress(self.game.rules))
            self.puzzle = await analyst.puzzle(
                GetPuzzle(progress, kept=self._kept)
                if moves is None
                else PlayPuzzle(progress, moves, column),
                self.game.rules,
            )
            notebook.save_progress(self.puzzle.progress, self.game.rules)
            # The account's progress is replaced only by one that has taken it in.
            if self._kept is not None:
                self.link.send(KeepProgress(self.puzzle.progress))
        except DropfourError as error:
            self.action_go_back(error)
        self._is_asking = False
        self.refresh_bindings()
        self.redraw()

    async def _accounts_progress(self) -> str | None:
        """None with no name or no answer. Puzzles need no server, so they go on without it."""
        if self.link.name and self.link.online:
            self._answers = asyncio.Queue()
            self.link.send(GetProgress())
            with suppress(TimeoutError):
                return await asyncio.wait_for(self._answers.get(), _ACCOUNT_SECONDS)
        return None
