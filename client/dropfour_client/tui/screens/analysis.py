"""The analysis board: step through a game, see why a move loses, and try another."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Label

from dropfour_bots.analysis.sentences import UNKNOWN, describe_cost, result_word
from dropfour_bots.analysis.values import columns_of
from dropfour_bots.review import MoveReview, Review, best_of
from dropfour_client.display.thoughts import has_reports
from dropfour_client.display.words import MARKS, describe_accuracy, one_line
from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.tui.model import analyst, wording
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.model.study import Study
from dropfour_client.tui.screens.board import STEP_BINDINGS, BoardScreen
from dropfour_client.tui.screens.dialogs import Share
from dropfour_client.tui.widgets.graph import ValueGraph
from dropfour_client.tui.widgets.panel import MoveList
from dropfour_protocol import Board, Seat
from dropfour_protocol.coaching import Analysis, Lesson, Verdict

_BEST_MOVES_SHOWN = 10
_LEGEND = "W3 wins in 3 moves; L3 loses"
_PARTIAL_LEGEND = f"W3 wins in 3; {UNKNOWN} is unknown"


class _Explained(NamedTuple):
    """The verdict on a move that follows `ply` discs."""

    ply: int
    verdict: Verdict


class AnalysisScreen(BoardScreen):
    """A finished game opens on its lesson, with the answer hidden, and any other at its end.

    A bot's loss opens on its first wrong move, with nothing hidden.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        *STEP_BINDINGS,
        Binding("enter", "play_best", "Best move", show=False),
        Binding("w", "play_out", "Play it out"),
        Binding("w", "give_up", "Show why"),
        Binding("d", "deciding_move", "Deciding"),
        Binding("d", "decline", "Decline the challenge", show=False),
        Binding("t", "try_again", "Try again"),
        Binding("g", "switch_line", "Other line"),
        Binding("p", "play_on", "Play on"),
        Binding("n", "next_mistake", "Next mistake", show=False),
        Binding("s", "share", "Save", show=False),
        Binding("escape", "go_back", "Back", show=False),
    ]

    @dataclass
    class PlayOn(Message):
        link: Link
        board: Board
        seat: Seat
        opponent: str | None

    def __init__(
        self, link: Link, game: GameView, *, note: str = "", ply: int | None = None
    ) -> None:
        super().__init__(link, game)
        self.bind_columns("Play")
        moves = game.board.moves
        self.study = Study(game.rules, moves, moves, len(moves) if ply is None else ply)
        self.review: Review | None = None  # Of the game, whichever line is shown.
        self._note = note
        self._analysis: Analysis | None = None
        self._lesson: Lesson | None = None
        self._opens_at_lesson = game.end is not None and ply is None
        self._graph = ValueGraph()
        self._variation_list = MoveList(game.rules)
        self._variation_list.border_title = "Variation"
        self._variation_list.id = "variation"
        self._is_trying = False
        self._tried: int | None = None
        self._success: _Explained | None = None
        self._explained: _Explained | None = None
        self._playing_out: _Explained | None = None

    @classmethod
    def of_saved(cls, link: Link, saved: SavedGame) -> "AnalysisScreen":
        note = "The move order is a guess." if saved.is_grid else ""
        return cls(link, GameView.from_saved(saved), note=note)

    @property
    def heading(self) -> str:
        return "Analysis" if self.study.is_in_game else "Analysis, in a variation"

    @property
    def shows_clocks(self) -> bool:
        return False

    def compose_choices(self) -> ComposeResult:
        yield Label(_LEGEND if self.game.rules.is_standard else _PARTIAL_LEGEND, id="legend")
        yield self._graph
        yield self._variation_list

    def on_mount(self) -> None:
        self._solve()

    # Drawing

    def draw(self) -> None:
        study, view = self.study, self.board_view
        view.show(study.board)
        shown = None if self._is_trying else self._current()
        view.scores = columns_of(shown) if shown else ()
        view.pointer = study.line[study.ply] if shown and study.ply < len(study.line) else None
        self.set_class(bool(study.variation), "-varied")
        in_game = study.ply if study.is_in_game else min(study.ply, study.fork)
        self.move_list.show(study.played, in_game, self._mistakes())
        self._variation_list.show(
            study.variation, 0 if study.is_in_game else study.ply, start=study.fork
        )
        names = study.rules.column_names
        best = " ".join(names[c] for c in shown.best_line[:_BEST_MOVES_SHOWN]) if shown else ""
        self.move_list.border_subtitle = best and f"Enter: best {best}"
        moves = self.review.moves if self.review else ()
        self._graph.show(moves, self._mistakes(), in_game, self.game.thoughts)
        self.draw_thought(study.ply, is_blank=self._is_trying or study.ply > in_game)
        self.draw_players(over=study.board.outcome() is not None)
        explained = self._draw_trial() if self._is_trying else self._draw_news()
        if explained != self._explained:
            self._explained = explained
            self.refresh_bindings()
        view.marks = explained.verdict.cause.cells if explained and explained.verdict.cause else ()

    def _draw_trial(self) -> _Explained | None:
        ply, lesson, analysis = self.study.ply, self._lesson, self._current()
        if analysis and self._tried is not None and (verdict := analysis.columns[self._tried]):
            self.news.show("Not that one", verdict.text, tone="$error")
            return _Explained(ply, verdict)
        if lesson and lesson.ply == ply and lesson.task:
            self.news.show(f"{MARKS[ply % 2]} to move", lesson.task, tone="$primary")
        elif analysis:
            best = best_of(columns_of(analysis))
            aim = f"keeps the {result_word(best)}" if best.result in (0, 1) else "holds out"
            self.news.show("Try again", f"Find a move that {aim}.", tone="$primary")
        return None

    def _draw_news(self) -> _Explained | None:
        study, game, analysis, ply = self.study, self.game, self._current(), self.study.ply
        turn = f"{one_line(game.players[study.board.to_move])} to move"
        last = analysis.played[-1] if analysis and analysis.played else None
        if self._playing_out:
            self.news.show("Press → to step through", self._playing_out.verdict.text)
            return self._playing_out
        if self._success:
            verdict, advice = self._success.verdict, self._advice_at(self._success.ply)
            tone = "$success" if verdict.keeps else "$primary"
            self.news.show(wording.describe_attempt(verdict), verdict.text, advice, tone=tone)
        elif analysis is None or self.review is None:
            self.news.show(turn, analyst.waiting_note(study.rules))
        elif study.is_in_game and ply < len(study.played):
            return self._draw_move(turn, self.review.moves[ply], analysis)
        elif game.end and study.is_in_game:
            note = wording.describe_faultless(self.review)
            self.news.show(
                *wording.describe_result(game, game.end), "" if self._mistakes() else note
            )
        elif last and last.keeps is False and (ply > game.opening or not study.is_in_game):
            self.news.show("That was a mistake", last.text, tone="$error")
            return _Explained(ply - 1, last)
        else:
            title = turn if analysis.columns else "The game is over"
            self.news.show(title, analysis.text, self._note)
        return None

    def _draw_move(self, turn: str, move: MoveReview, analysis: Analysis) -> _Explained | None:
        """A game that was lost already can still end on an oversight, so that is explained too."""
        verdict, advice = analysis.columns[move.column], self._advice_at(move.ply)
        if verdict is None or move.is_given or not (verdict.is_slip or advice):
            self.news.show(turn, _played(move))
            return None
        deciding = self._lesson.deciding if self._lesson else None
        if move == self._first_wrong(move.seat):
            title, advice = f"{MARKS[move.seat]}'s first wrong move", "s copies this position."
        elif move.is_blunder:
            title = "The deciding mistake" if move.ply == deciding else "A mistake"
        elif move.best.high < 0:
            is_always_lost = deciding is None and not self._has_unknown(move.seat)
            since = "from the start" if advice and is_always_lost else "already"
            title = f"{MARKS[move.seat]} was lost {since}"
        else:
            title = turn
        self.news.show(title, verdict.text, advice, tone="$error")
        return _Explained(move.ply, verdict)

    def about(self, seat: Seat) -> str:
        if self.review is None:
            return ""
        accuracy, unknown = describe_accuracy(self.review.accuracy(seat)), self.review.unknown(seat)
        return f"{accuracy}, {unknown} unknown" if unknown else accuracy

    def _first_wrong(self, seat: int) -> MoveReview | None:
        """Where a bot first gave up a win or a draw."""
        row = self.link.standings.get(self.game.players[seat])
        is_bot = (row and row.kind == "bot") or has_reports(self.game.thoughts[seat::2])
        return self.review.first_wrong(seat) if self.review and is_bot else None

    def _has_unknown(self, seat: int) -> bool:
        return bool(self.review and self.review.unknown(seat))

    def _advice_at(self, ply: int) -> str:
        return self._lesson.advice if self._lesson and self._lesson.ply == ply else ""

    def _current(self) -> Analysis | None:
        analysis = self._analysis
        return analysis if analysis and analysis.moves == self.study.board.moves else None

    def _mistakes(self) -> list[int]:
        return [move.ply for move in self.review.moves if move.is_blunder] if self.review else []

    def _ply_to_retry(self) -> int | None:
        """The move that is explained, or the mistake just made, or any that has a wrong answer."""
        study = self.study
        if self._explained and self._explained.verdict.is_slip:
            return self._explained.ply
        if study.is_in_game and study.ply - 1 in self._mistakes():
            return study.ply - 1
        verdicts = analysis.columns if (analysis := self._current()) else ()
        return study.ply if any(one and one.is_slip for one in verdicts) else None

    # Acting

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        lesson = self._lesson
        if action in ("accept", "decline"):
            return self.has_offer
        if action == "deciding_move":  # While a challenge shows, its key declines that.
            return (
                not self.has_offer
                and lesson is not None
                and lesson.deciding not in (None, self.study.ply)
            )
        if self._is_trying:
            return action in ("drop", "give_up", "step", "go_back")
        return {
            "give_up": False,
            "play_out": bool(self._explained and self._explained.verdict.cause),
            "next_mistake": bool(self._mistakes()),
            "try_again": self._ply_to_retry() is not None,
            "play_on": self.study.board.outcome() is None,
            "switch_line": bool(self.study.variation),
        }.get(action, True)

    def action_drop(self, column: int) -> None:
        if column not in self.study.board.open_columns:
            return
        if self._is_trying:
            self._tried = column
            self._judge_attempt()
        else:
            self.study.play(column)
            self._changed()

    def action_play_best(self) -> None:
        if (analysis := self._current()) and analysis.best_line:
            self.study.follow(analysis.moves + analysis.best_line)
            self.action_step(1)

    def action_play_out(self) -> None:
        if (explained := self._explained) and (cause := explained.verdict.cause):
            self.study.follow(self.study.line[: explained.ply] + cause.play)
            self.study.go_to(explained.ply + 1)
            self._changed(playing_out=explained)

    def action_step(self, step: int) -> None:
        self.study.go_to(self.study.ply + step)
        shown = self._playing_out
        self._changed(playing_out=shown if shown and self.study.ply > shown.ply else None)

    def action_next_mistake(self) -> None:
        mistakes = self._mistakes()
        self.study.show_game(next((ply for ply in mistakes if ply > self.study.ply), mistakes[0]))
        self._changed()

    def action_deciding_move(self) -> None:
        if self._lesson and self._lesson.deciding is not None:
            self.study.show_game(self._lesson.deciding)
            self._changed()

    def action_try_again(self) -> None:
        if (ply := self._ply_to_retry()) is not None:
            self.study.go_to(ply)
            self._changed(is_trying=True)

    def action_give_up(self) -> None:
        self._changed()

    def action_switch_line(self) -> None:
        self.study.switch()
        self._changed()

    def action_play_on(self) -> None:
        board, game = self.study.board, self.game
        if len(game.seats) == 1:
            self.post_message(self.PlayOn(self.link, board, game.seats[0], game.opponent))
        else:
            # After a good retry it is the other side's turn, and the user's is the one that tried.
            seat = board.to_move.other if self._success else board.to_move
            self.post_message(self.PlayOn(self.link, board, seat, None))

    def action_share(self) -> None:
        self.open(Share(self.study.board, self.game.players))

    def _judge_attempt(self) -> None:
        """A good attempt is played. It may have had to wait for the values."""
        analysis, column = self._current(), self._tried
        verdict = analysis.columns[column] if analysis and column is not None else None
        if column is None or verdict is None or verdict.is_slip:
            self.redraw()
        else:
            self.study.play(column)
            self._changed(success=_Explained(self.study.ply - 1, verdict))

    def _changed(
        self,
        *,
        is_trying: bool = False,
        success: _Explained | None = None,
        playing_out: _Explained | None = None,
    ) -> None:
        self._is_trying, self._success, self._playing_out = is_trying, success, playing_out
        self._tried, self._opens_at_lesson = None, False
        self._solve()
        self.refresh_bindings()
        self.redraw()

    @work(group="solver", exclusive=True)
    async def _solve(self) -> None:
        study, opening = self.study, self.game.opening
        whole = Board.after(study.played, study.rules)
        if self.review is None:
            self._lesson = self._lesson_in(await analyst.analyse(whole, opening))
            self.review = (await analyst.review(whole)).with_opening(opening)
        winner = self.game.end.winner if self.game.end and not self.game.seats else None
        wrong = None if winner is None else self._first_wrong(1 - winner)
        if self._opens_at_lesson and wrong:
            study.go_to(wrong.ply)
        elif self._opens_at_lesson and self._lesson:
            study.go_to(self._lesson.ply)
            self._is_trying = bool(self._lesson.task)
        analysis = await analyst.analyse(study.board, opening)
        # That search may have judged a move that was unknown.
        self.review = (await analyst.review(whole)).with_opening(opening)
        self._analysis = analysis
        self.refresh_bindings()
        self._judge_attempt()

    def _lesson_in(self, whole: Analysis) -> Lesson | None:
        """The user's own, or else the loser's, or else that of whoever has one."""
        end, own = self.game.end, self.game.seats if len(self.game.seats) == 1 else ()
        loser = 1 - end.winner if end and end.winner is not None else len(whole.moves) % 2
        return next(filter(None, (whole.lessons[seat] for seat in (*own, loser, 1 - loser))), None)


def _played(move: MoveReview) -> str:
    cost = ", as the opening was given" if move.is_given else f": {describe_cost(move)}"
    return f"{MARKS[move.seat]} plays {move.rules.column_names[move.column]}{cost}."
