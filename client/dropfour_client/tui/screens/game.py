"""Playing a game."""

import time
from collections.abc import Callable
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid

from dropfour_bots.analysis.sentences import describe_value
from dropfour_bots.analysis.values import columns_of
from dropfour_bots.review import Columns
from dropfour_client.display.thoughts import has_reports
from dropfour_client.display.words import one_line
from dropfour_client.tui.model import analyst, wording
from dropfour_client.tui.model.account import load_preferences, remember
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Event, Link, next_game, resumption
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_client.tui.screens.base import BaseScreen
from dropfour_client.tui.screens.board import BoardScreen
from dropfour_client.tui.screens.dialogs import Confirm, Share, Waiting
from dropfour_client.tui.widgets.bars import Choice
from dropfour_client.tui.widgets.board import BoardView
from dropfour_client.tui.widgets.panel import LOW_SECONDS
from dropfour_protocol import Board, DropfourError, coaching
from dropfour_protocol import messages as wire

_DURING = frozenset({"drop", "drop_here", "aim", "hint", "refuse_hint", "resign", "take_back"})
_BELL_AFTER_SECONDS = 1
_LOW_CHECK_SECONDS = 0.5
_AFTER = frozenset({"rematch", "new_game", "review", "dismiss"})
_OUTSIDE_EVENTS = frozenset({"hint", "refuse_hint", "take_back", "abort", "rematch", "new_game"})
# The board shows these for itself.
_UNREMARKABLE = frozenset({"game_over", "stale_move", "not_your_turn"})


def open_games(
    home: BaseScreen, link: Link, event: Event, then: Callable[[], None] = lambda: None
) -> None:
    """Open each game that starts, directly above `home`, and pass on the server's refusals."""
    if isinstance(event, wire.Start) and event.game in link.games:
        show_game(home, link, link.games[event.game], then)
    elif isinstance(event, wire.Error) and event.code not in _UNREMARKABLE:
        home.app.notify(wording.sentence(event.message), severity="warning", markup=False)


def show_game(
    home: BaseScreen, link: Link, game: GameView, then: Callable[[], None] = lambda: None
) -> None:
    """`then` is called if the user leaves the game's screen, but not if a rematch replaces it."""
    stack = home.app.screen_stack
    if not any(isinstance(screen, GameScreen) and screen.game is game for screen in stack):
        home.close_screens_above()
        home.app.push_screen(GameScreen(link, game), lambda _: then())


class GameScreen(BoardScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "aim(-1)", "Aim", key_display="←→"),
        Binding("right", "aim(1)", show=False),
        Binding("enter,space,down", "drop_here", show=False),
        Binding("u", "take_back", "Take back"),
        Binding("y", "answer(True)", "Allow", tooltip="Allow the take-back"),
        Binding("x", "answer(False)", "Refuse", tooltip="Refuse the take-back"),
        Binding("h", "hint", "Hint"),
        Binding("t", "switch_thoughts", "Thoughts", tooltip="The bot's thoughts, on or off"),
        Binding("h", "refuse_hint", show=False),
        Binding("escape", "abort", "Abort"),
        Binding("escape", "resign", "Resign"),
        Binding("r", "resume", "Resume"),
        Binding("r", "rematch", "Rematch"),
        Binding("n", "new_game", "New game"),
        Binding("v", "review", "Review"),
        Binding("s", "share", "Share"),
        Binding("escape", "dismiss", "Leave"),
    ]

    def __init__(self, link: Link, game: GameView) -> None:
        super().__init__(link, game)
        self.bind_columns("Drop")
        self._aim = game.rules.columns // 2
        self._hinted: Board | None = None
        self._hint: Columns = ()
        self._over = False
        self._shows_thoughts = load_preferences().thoughts
        self._moved_at: float = -_BELL_AFTER_SECONDS
        self._keys_state: object = None
        self._was_low = False

    @property
    def heading(self) -> str:
        if self.game.is_in_event:
            return "Event game"
        kind = "Rated game" if self.game.rated else "Unrated game"
        return " · ".join(filter(None, [kind, wording.describe_score(self.game)]))

    @property
    def takes_offers(self) -> bool:
        return self.game.end is not None

    def compose_choices(self) -> ComposeResult:
        with Grid(id="afterwards"):
            if self.game.is_in_event:
                yield Choice("esc", "Event", "screen.dismiss")
            else:
                yield Choice("r", "Resume", "screen.resume")
                yield Choice("r", "Rematch", "screen.rematch")
                yield Choice("n", "New game", "screen.new_game")
            yield Choice("v", "Review", "screen.review")
            yield Choice("q", "Quit", "app.quit")

    def on_mount(self) -> None:
        self._ring()
        self.set_interval(_LOW_CHECK_SECONDS, self._warn_of_time)
        self.app.run_worker(analyst.prepare(self.game.rules), group="preparing")

    def on_unmount(self) -> None:
        self.link.forget(self.game)

    def hear(self, event: Event) -> None:
        if isinstance(event, wire.Turn | wire.End) and event.game == self.game.id:
            self._ring()
        elif isinstance(event, wire.Welcome) and self._hinted and not self._hint:
            self._hinted = None  # The question went with the connection.
            self.action_hint()
        elif isinstance(event, coaching.Hint) and self.game.board.moves == event.analysis.moves:
            self._hinted = self.game.board
            self._hint = columns_of(event.analysis)
        elif isinstance(event, wire.Error) and not self._hint:
            self._hinted = None
        # The question is moot, and its key might otherwise reach the finished game.
        if self.game.end and isinstance(self.app.screen, Confirm):
            self.app.screen.action_close()

    def _ring(self) -> None:
        """Not for a reply that comes while the user's own disc is still falling."""
        has_waited = time.monotonic() - self._moved_at >= _BELL_AFTER_SECONDS
        is_news = has_waited or self.link.faces_a_person(self.game)
        if is_news and not self.game.seats[1:] and load_preferences().bell:
            self.app.bell()

    def _warn_of_time(self) -> None:
        game, now = self.game, time.monotonic()
        if game.awaits_us:
            left = game.seconds_to_begin(game.board.to_move, now)
            left = game.seconds_left(game.board.to_move, now) if left is None else left
            is_low = left is not None and left < LOW_SECONDS
            if is_low and not self._was_low:
                self._ring()
            self._was_low = is_low

    def draw(self) -> None:
        game, view = self.game, self.board_view
        if (
            state := (game.has_our_disc, game.wish, has_reports(game.thoughts))
        ) != self._keys_state:
            self._keys_state = state
            self.refresh_bindings()
        view.show(game.board)
        view.pointer = self._aim if self.link.can_play(game) else None
        hinted = self._hinted == game.board and game.end is None
        view.scores = self._hint if hinted else ()
        # A hint is of this position, and the bot's thought of the one before.
        ply = len(game.board.moves) if hinted else game.last_ply_of(game.seats[0].other)
        self.draw_thought(ply, is_wanted=self._shows_thoughts, is_blank=hinted)
        self.move_list.show(view.board.moves, len(view.board.moves))
        if game.end and view.is_settled:
            self._draw_result(game.end)
        else:
            self._draw_turn(hinted)
        self.draw_players(over=self._over)

    def _draw_turn(self, hinted: bool) -> None:
        if not self.link.online:
            unsent = self.link.unsent
            then = f"Your {unsent} will be sent." if unsent else "The game will carry on."
            self.news.show("Reconnecting…", then, tone="$error")
        elif self.game.board.open_columns:
            advice = ""
            if hinted:
                ply, rules = len(self.game.board.moves), self.game.rules
                advice = analyst.waiting_note(rules)
                if self._hint:
                    advice = describe_value(self._hint, ply, rules)
            ours = self.game.board.to_move in self.game.seats
            if hinted and self._hint and self.link.faces_a_person(self.game):
                advice = f"{'You both see it' if ours else 'They took a hint'}. {advice}"
            advice = wording.describe_wish(self.game) or advice
            if not advice and self.link.offers:
                challenger = one_line(next(iter(self.link.offers)))
                advice = f"{challenger} challenges you, for after this game."
            tone = "$success" if ours else "$quiet"
            self.news.show(wording.describe_turn(self.game), advice, tone=tone)

    def _draw_result(self, end: wire.End) -> None:
        rating = wording.describe_rating_change(self.game.rating) if self.game.rating else ""
        tone = "$foreground"
        if end.winner is not None:
            tone = "$success" if end.winner in self.game.seats else "$error"
        result = wording.describe_result(self.game, end)
        if (paused := self.link.pending.paused) and paused.game == self.game.id:
            result = "Paused", "The game was kept for you"
        self.news.show(*result, rating, tone=tone)
        if not self._over:
            self._over = True
            self.add_class("-over")
            self.set_class(self.game.may_resume, "-resumable")
            self.refresh_bindings()
            if pointer := wording.point_to_log(end, self.link.opponent_log):
                self.notify(pointer, markup=False, timeout=15)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _OUTSIDE_EVENTS and self.game.is_in_event:
            return False
        if action == "switch_thoughts":
            return has_reports(self.game.thoughts)
        if action == "hint" and self.game.rated:
            return False
        game = self.game
        if action == "abort":
            return game.may_abort
        if action == "resume":
            return game.may_resume and not game.is_in_event
        if action == "rematch" and game.may_resume:
            return False
        if action == "answer":
            return bool(
                game.wish and game.wish.state == "asked" and game.wish.seat not in game.seats
            )
        if action == "take_back" and (game.rated or not game.has_our_disc):
            return False
        if action == "share":
            return self._over or not game.rated
        return action not in (_DURING if self._over else _AFTER)

    def on_board_view_pointed(self, pointed: BoardView.Pointed) -> None:
        if pointed.column != self._aim:
            self._aim = pointed.column
            self.redraw()

    def action_aim(self, step: int) -> None:
        if self.link.can_play(self.game):
            self._aim = (self._aim + step) % self.game.rules.columns
            self.redraw()

    def action_drop_here(self) -> None:
        self.action_drop(self._aim)

    def action_drop(self, column: int) -> None:
        if not self.link.can_play(self.game):
            return
        self._aim = column
        if column in self.game.board.open_columns:
            self.link.play(self.game, column)
            self._moved_at = time.monotonic()
        else:
            self.notify(f"Column {self.game.rules.column_names[column]} is full.", timeout=2)
        self.redraw()

    def action_switch_thoughts(self) -> None:
        self._shows_thoughts = not self._shows_thoughts
        remember(thoughts=self._shows_thoughts)
        self.redraw()

    def action_refuse_hint(self) -> None:
        self.notify("Hints are for unrated games.", timeout=2)

    def action_hint(self) -> None:
        if self.game.awaits_us and self._hinted != self.game.board:
            self._hinted, self._hint = self.game.board, ()
            self.redraw()
            if self.link.faces_a_person(self.game):
                self.link.send(coaching.GetHint(self.game.id))
            else:
                self._find_hint(self.game.board)

    @work(group="solver", exclusive=True)
    async def _find_hint(self, board: Board) -> None:
        try:
            self._hint = await analyst.columns(board)
        except DropfourError as error:
            self._hinted = None
            self.notify(wording.sentence(str(error)), severity="error", markup=False)
        self.redraw()

    def action_take_back(self) -> None:
        self._moved_at = time.monotonic()
        self.link.take_back(self.game)
        self.redraw()

    def action_answer(self, agree: bool) -> None:
        self.link.send(coaching.AnswerTakeBack(self.game.id, agree))
        self.redraw()

    def action_share(self) -> None:
        self.open(Share(self.game.board, self.game.players))

    def action_abort(self) -> None:
        question, abort = "Leave? The game will have no result.", coaching.Abort(self.game.id)
        self.open(Confirm(question, "Abort", lambda: self.link.send(abort)))

    def action_resign(self) -> None:
        mover = one_line(self.game.players[self.game.board.to_move])
        question = f"Does {mover} resign?" if self.game.seats[1:] else "Resign this game?"
        if self.game.end is None:
            self.open(Confirm(question, "Resign", lambda: self.link.resign(self.game)))

    def action_rematch(self) -> None:
        self.open(Waiting(self.link, next_game(self.game, swap_seats=True)))

    def action_resume(self) -> None:
        self.open(Waiting(self.link, resumption(self.game)))

    def action_new_game(self) -> None:
        request = self.link.last_seek if self.game.rated else next_game(self.game, swap_seats=False)
        self.open(Waiting(self.link, request))

    def action_review(self) -> None:
        self.open(AnalysisScreen(self.link, self.game))
