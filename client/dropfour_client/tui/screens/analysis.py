"""The analysis board: step through a game, see why a move loses, and try another."""

from dataclasses import dataclass
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message

from dropfour_bots.analysis.sentences import describe_cost, result_word
from dropfour_bots.review import MoveReview, Review
from dropfour_client.display.words import MARKS, describe_accuracy, one_line
from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.tui.model import analyst, wording
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.model.study import Study
from dropfour_client.tui.screens.board import STEP_BINDINGS, BoardScreen
from dropfour_client.tui.screens.dialogs import Share
from dropfour_client.tui.widgets.graph import ValueGraph
from dropfour_protocol import Board, Seat
from dropfour_protocol.coaching import Analysis, Verdict

_BEST_MOVES_SHOWN = 10


class AnalysisScreen(BoardScreen):
    """A finished game opens on the mistake that decided it, and any other at its end."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *STEP_BINDINGS,
        Binding("enter", "play_best", show=False),
        Binding("n", "next_mistake", "Mistake"),
        Binding("r", "try_again", "Try again"),
        Binding("r,escape", "give_up", "Show values"),
        Binding("p", "play_on", "Play on"),
        Binding("g", "back_to_game", "Game"),
        Binding("s", "share", show=False),
        Binding("escape", "go_back", show=False),
    ]

    @dataclass
    class PlayOn(Message):
        link: Link
        board: Board
        seat: Seat

    def __init__(self, link: Link, game: GameView, *, note: str = "") -> None:
        super().__init__(link, game)
        self.bind_columns("Play")
        self.study = Study(game.board.moves, game.board.moves, len(game.board.moves))
        self.review: Review | None = None
        self._note = note
        self._analysis: Analysis | None = None
        self._graph = ValueGraph()
        self._is_trying = False
        self._attempt: Verdict | None = None

    @classmethod
    def of_saved(cls, link: Link, saved: SavedGame) -> "AnalysisScreen":
        note = "The move order is a guess." if saved.is_grid else ""
        return cls(link, GameView.from_saved(saved), note=note)

    @property
    def heading(self) -> str:
        return "Analysis" if self.study.line == self.study.played else "Analysis, in a variation"

    @property
    def shows_clocks(self) -> bool:
        return False

    def compose_choices(self) -> ComposeResult:
        yield self._graph

    def on_mount(self) -> None:
        self._solve(open_at_mistake=self.game.end is not None)

    # Drawing

    def draw(self) -> None:
        study, view, analysis = self.study, self.board_view, self._current()
        view.show(study.board)
        shown = None if self._is_trying else analysis
        coming = self._move_at(study.ply)
        view.scores = shown.scores if shown else ()
        view.pointer = coming.column if coming and shown else None
        self.move_list.show(study.line, study.ply, self._mistakes())
        best = shown.best_line[:_BEST_MOVES_SHOWN] if shown else ()
        self.move_list.border_subtitle = (
            best and f"best {' '.join(str(c + 1) for c in best)}"
        ) or ""
        moves = self.review.moves if self.review else ()
        scores = [-move.score if move.seat else move.score for move in moves]
        self._graph.show(scores, self._mistakes(), study.ply)
        self.draw_players(over=study.board.outcome() is not None)
        explained = self._draw_trial() if self._is_trying else self._draw_news(analysis, coming)
        view.marks = explained.cause.cells if explained and explained.cause else ()

    def _draw_trial(self) -> Verdict | None:
        if self._attempt:
            self.news.show("Not that one", self._attempt.text, "Try another.", tone="$error")
        elif analysis := self._current():
            task = f"Find a move that keeps the {_result_in(analysis)}."
            self.news.show("Try again", task, tone="$primary")
        return self._attempt

    def _draw_news(self, analysis: Analysis | None, coming: MoveReview | None) -> Verdict | None:
        """Return the verdict that it explains."""
        study, game = self.study, self.game
        turn = f"{one_line(game.players[study.board.to_move])} to move"
        last = analysis.played[-1] if analysis and analysis.played else None
        if analysis is None or self.review is None:
            self.news.show(turn, analyst.waiting_note())
        elif coming and coming.ply in self._mistakes():
            verdict = analysis.columns[coming.column]
            why = verdict.text if verdict and verdict.cause else ""
            if coming.is_blunder:
                self.news.show("A mistake", _played(coming), why, tone="$error")
            else:
                cost = f"{wording.describe_lost_side(self.review)} {_played(coming)}"
                self.news.show("This gave away most", cost, why, tone="$error")
            return verdict
        elif self._attempt:
            kept = f"That keeps the {result_word(self._attempt.score)}"
            self.news.show(kept, self._attempt.text, "Press p to play on.", tone="$success")
        elif coming:
            # A game that was lost already can still end on an oversight.
            verdict = analysis.columns[coming.column] if coming.score < coming.best_score else None
            why = verdict.text if verdict and verdict.cause else ""
            self.news.show(turn, _played(coming), why)
            return verdict
        elif game.end and study.line == study.played:
            is_clean = not any(move.is_blunder for move in self.review.moves)
            note = wording.describe_lost_side(self.review) or "No move changed the result."
            self.news.show(*wording.describe_result(game, game.end), note if is_clean else "")
        elif last and not last.keeps and study.ply > game.opening:
            self.news.show("That was a mistake", last.text, tone="$error")
            return last
        else:
            self.news.show(
                turn if analysis.columns else "The game is over", analysis.text, self._note
            )
        return None

    def about(self, seat: Seat) -> str:
        return describe_accuracy(self.review.accuracy(seat)) if self.review else ""

    def _current(self) -> Analysis | None:
        analysis = self._analysis
        return analysis if analysis and analysis.moves == self.study.board.moves else None

    def _move_at(self, ply: int) -> MoveReview | None:
        return self.review.moves[ply] if self.review and 0 <= ply < len(self.review.moves) else None

    def _mistakes(self) -> list[int]:
        if self.review is None:
            return []
        costliest = self.review.costliest if self.study.line == self.study.played else None
        return [move.ply for move in self.review.moves if move.is_blunder or move == costliest]

    def _ply_to_retry(self) -> int | None:
        """The mistake that was just made, or else the coming move, if there is a wrong one."""
        coming, last = self._move_at(self.study.ply), self._move_at(self.study.ply - 1)
        if last and last.is_blunder and not (coming and coming.is_blunder):
            return last.ply
        verdicts = analysis.columns if (analysis := self._current()) else ()
        return self.study.ply if any(one and not one.keeps for one in verdicts) else None

    # Acting

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._is_trying:
            return action in ("drop", "give_up")
        return {
            "give_up": False,
            "next_mistake": bool(self._mistakes()),
            "try_again": self._ply_to_retry() is not None,
            "play_on": self.study.board.outcome() is None,
            "back_to_game": self.study.shared < len(self.study.played),
        }.get(action, True)

    def action_drop(self, column: int) -> None:
        if column not in self.study.board.open_columns:
            return
        attempt = None
        if self._is_trying:
            if (analysis := self._current()) is None:
                return
            self._attempt = attempt = analysis.columns[column]
            if attempt and not attempt.keeps:
                self.redraw()
                return
        self.study.play(column)
        self._changed(attempt=attempt)

    def action_play_best(self) -> None:
        if (analysis := self._current()) and analysis.best_line:
            self.action_drop(analysis.best_line[0])

    def action_step(self, step: int) -> None:
        self.study.go_to(self.study.ply + step)
        self._changed()

    def action_next_mistake(self) -> None:
        mistakes = self._mistakes()
        self.study.go_to(next((ply for ply in mistakes if ply > self.study.ply), mistakes[0]))
        self._changed()

    def action_try_again(self) -> None:
        if (ply := self._ply_to_retry()) is not None:
            self.study.go_to(ply)
            self._changed(is_trying=True)

    def action_give_up(self) -> None:
        self._changed()

    def action_back_to_game(self) -> None:
        self.study.back_to_game()
        self._changed()

    def action_play_on(self) -> None:
        board = self.study.board
        # After a good retry it is the other side's turn, and the seat that was tried is the user's.
        seat = board.to_move.other if self._attempt else board.to_move
        self.post_message(self.PlayOn(self.link, board, seat))

    def action_share(self) -> None:
        self.open(Share(self.study.board, self.game.players))

    def _changed(self, *, is_trying: bool = False, attempt: Verdict | None = None) -> None:
        self._is_trying, self._attempt = is_trying, attempt
        if self.review and tuple(move.column for move in self.review.moves) != self.study.line:
            self.review = None
        self._solve()
        self.refresh_bindings()
        self.redraw()

    @work(group="solver", exclusive=True)
    async def _solve(self, *, open_at_mistake: bool = False) -> None:
        if self.review is None:
            review = await analyst.review(self.study.line)
            self.review = review.with_opening(min(self.game.opening, self.study.shared))
        if open_at_mistake:
            # The loser's last mistake is the one that decided the game.
            winner = self.game.end.winner if self.game.end else None
            mistakes = self._mistakes()
            deciding = [ply for ply in mistakes if ply % 2 != winner] or mistakes
            self.study.go_to(max(deciding, default=self.study.ply))
        self._analysis = await analyst.analyse(self.study.board)
        self.refresh_bindings()
        self.redraw()


def _played(move: MoveReview) -> str:
    cost = ", as the opening was given" if move.is_given else f": {describe_cost(move)}"
    return f"{MARKS[move.seat]} plays {move.column + 1}{cost}."


def _result_in(analysis: Analysis) -> str:
    return result_word(max(verdict.score for verdict in analysis.columns if verdict))
