"""Watching and replaying: a game shown at the viewer's own pace."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import ClassVar

from textual import work
from textual.binding import Binding, BindingType

from dropfour_client.display.words import one_line
from dropfour_client.tui.model import analyst, wording
from dropfour_client.tui.model.choices import best_game
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_client.tui.screens.board import STEP_BINDINGS, BoardScreen
from dropfour_protocol import Board, DropfourError
from dropfour_protocol import messages as wire

BEAT_SECONDS = 0.6
_BEATS_ON_A_RESULT = 5
_GAMES_REMEMBERED = 200


class ViewerScreen(BoardScreen):
    """`ply` is how many of the game's moves are shown. While playing, each beat shows one more."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *STEP_BINDINGS,
        Binding("space", "pause", "Pause"),
        Binding("space", "play", "Play"),
        Binding("v", "review", "Review"),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, link: Link, game: GameView) -> None:
        super().__init__(link, game)
        self.ply = 0
        self._playing = self._joining = True
        self._solving: Board | None = None

    @property
    def heading(self) -> str:
        return "Replay" if self.game.end else "Watching"

    @property
    def shows_clocks(self) -> bool:
        return self.game.end is None

    @property
    def is_at_result(self) -> bool:
        return self.game.end is not None and self.ply >= len(self.game.board.moves)

    def on_mount(self) -> None:
        self.set_interval(BEAT_SECONDS, self.beat)
        if self.game.end and not self.game.thoughts:  # A page of past games comes without them.
            self.link.send(wire.Watch(self.game.id))

    def on_unmount(self) -> None:
        if not self.game.seats:
            self.link.forget(self.game)

    def hear(self, event: Event) -> None:
        if isinstance(event, wire.End):
            self.refresh_bindings()
        elif isinstance(event, wire.Position) and event.game == self.game.id:
            self.game.thoughts = event.thoughts

    def beat(self) -> None:
        if not (self._playing and self.is_showing):
            return
        moves = len(self.game.board.moves)
        if self._joining and self.game.position and self.game.end is None:
            # A game that outlasts a beat is slow enough to be joined where it stands.
            self.ply = moves
        self._joining = self._joining and not self.game.position
        self.ply = min(self.ply + 1, moves)
        self.redraw()

    def draw(self) -> None:
        moves = self.game.board.moves
        board = Board.after(moves[: self.ply], self.game.rules)
        self.board_view.show(board)
        self.move_list.show(moves[: self.ply] if self._playing else moves, self.ply)
        self.draw_players(over=self.is_at_result)
        self.draw_thought(self.ply - 1)
        self._compare()
        if self.game.end and self.is_at_result:
            self.news.show(*wording.describe_result(self.game, self.game.end))
        else:
            self.news.show(f"{one_line(self.game.players[board.to_move])} to move")

    def _compare(self) -> None:
        """Have the exact values put under the thought that is shown."""
        thought, before = self.game.thought_at(self.ply - 1), None
        if thought and thought.is_reported:
            before = Board.after(self.game.board.moves[: self.ply - 1], self.game.rules)
        if before != self._solving:
            self._solving, self.board_view.scores = before, ()
            self._solve(before)

    @work(group="solver", exclusive=True)
    async def _solve(self, board: Board | None) -> None:
        if board is not None:
            with suppress(DropfourError):  # The thoughts are worth seeing alone.
                await asyncio.shield(analyst.prepare(board.rules))
                self.board_view.scores = await analyst.columns(board, quick=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {
            "pause": self._playing,
            "play": not self._playing,
            # Only a finished game, so that a spectator cannot advise a player.
            "review": self.game.end is not None,
        }.get(action, True)

    def action_step(self, step: int) -> None:
        self._go_to(self.ply + step)

    def action_pause(self) -> None:
        self._go_to(self.ply)

    def action_play(self) -> None:
        self._go_to(0 if self.is_at_result else self.ply, playing=True)

    def action_review(self) -> None:
        self.action_pause()
        self.open(AnalysisScreen(self.link, self.game))

    def _go_to(self, ply: int, *, playing: bool = False) -> None:
        self.ply = max(0, min(ply, len(self.game.board.moves)))
        self._playing, self._joining = playing, False
        self.refresh_bindings()
        self.redraw()

    def switch_to(self, game: GameView) -> None:
        self.link.forget(self.game)
        self.game = game
        self._go_to(0, playing=True)
        self._joining = True


class FollowScreen(ViewerScreen):
    """Shows the best game on the server, and then the best one after that."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("s", "skip", "Skip")]

    def __init__(self, link: Link) -> None:
        self._nothing = GameView("", ("…", "…"), rated=False, board=Board(rules=link.rules))
        super().__init__(link, self._nothing)
        self._seen: deque[str] = deque(maxlen=_GAMES_REMEMBERED)
        self._beats_waited = 0

    @property
    def heading(self) -> str:
        return "Following the best game"

    def on_mount(self) -> None:
        self.action_skip()

    def beat(self) -> None:
        super().beat()
        if self._playing and self.is_showing:
            self._beats_waited = self._beats_waited + 1 if self.is_at_result else 0
            if self.game is self._nothing or self._beats_waited > _BEATS_ON_A_RESULT:
                self.action_skip()

    def draw(self) -> None:
        super().draw()
        if self.game is self._nothing:
            self.news.show("Nobody is playing", "The next game appears here.", tone="$quiet")

    def action_skip(self) -> None:
        if summary := best_game(self.link.live, seen=self._seen):
            self._seen.append(summary.game)
            self.switch_to(self.link.watch(summary))
