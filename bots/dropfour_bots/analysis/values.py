"""What each move is worth, and the best line."""

from functools import lru_cache
from threading import Event
from typing import TYPE_CHECKING

from dropfour_bots.analysis import causes, sentences
from dropfour_bots.analysis.deep_causes import CENTRE, cause_in_best_line, off_centre
from dropfour_bots.analysis.moments import lesson_for
from dropfour_bots.review import MoveReview, judge_each
from dropfour_protocol import Board
from dropfour_protocol.board import SEATS
from dropfour_protocol.coaching import Analysis, Cause, Verdict

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

Scores = tuple[int | None, ...]

_POSITIONS_KEPT = 20_000
# A move in a lost game is a slip if it brings the end this many moves nearer.
_MOVES_THAT_MATTER = 3


class Values:
    """Remembers the positions that it has solved. A search raises SearchStopped once `stop` is set.

    What was solved until then is kept, so asking again gets further.
    """

    def __init__(self, solver: "Solver") -> None:
        self._solver = solver
        self.scores = lru_cache(_POSITIONS_KEPT)(self._solve)
        self.best_line = lru_cache(_POSITIONS_KEPT)(self._play_out)
        self.stop = Event()

    def _solve(self, board: Board) -> Scores:
        return tuple(self._solver.scores(board, stop=self.stop))

    def review(self, board: Board, column: int) -> MoveReview:
        return MoveReview(len(board.moves), board.to_move, column, self.scores(board))

    def best_score(self, board: Board) -> int:
        return max(score for score in self.scores(board) if score is not None)

    def is_lost(self, board: Board) -> bool:
        """For the mover. Much quicker than its scores."""
        columns = _centre_first(board)
        return not any(self._solver.reaches(board, c, 0, stop=self.stop) for c in columns)

    def keeping_columns(self, board: Board) -> list[int]:
        """Those that keep the result: the best first, and among equals the most central."""
        moves = [self.review(board, column) for column in _centre_first(board)]
        return [move.column for move in sorted(moves, key=lambda move: -move.score) if move.keeps]

    def _play_out(self, board: Board) -> tuple[int, ...]:
        """To the end of the game. The winner hurries, and the loser holds out."""
        start, score = len(board.moves), self.best_score(board)
        while not board.outcome():
            columns = _centre_first(board)
            best = next(c for c in columns if self._solver.reaches(board, c, score, stop=self.stop))
            board, score = board.drop(best), -score
        return board.moves[start:]

    def verdict(self, board: Board, column: int, *, deep: bool = True) -> Verdict:
        """A move's review, with its cause. A `deep` cause takes another search to find."""
        move = self.review(board, column)
        cause = self._cause(board, move, deep=deep)
        label = sentences.describe_score(move.score, move.ply)
        is_slip = not move.keeps or (cause is not None and move.score < move.best_score)
        text = sentences.describe_move(move, cause)
        return Verdict(move.score, label, move.keeps, text, cause, is_slip)

    def analyse(self, board: Board, *, review: bool = False, opening: int = 0) -> Analysis:
        moves = board.moves
        played = judge_each(moves, self.verdict) if review else ()
        lessons = tuple(lesson_for(seat, moves, played, opening) for seat in SEATS if review)
        if outcome := board.outcome():
            text = "The board is full." if outcome.winner is None else "Four in a row."
            return Analysis(moves, (), (), text, played, board.winning_plies(), lessons)
        scores = self.scores(board)
        columns = tuple(
            None if score is None else self.verdict(board, column, deep=review)
            for column, score in enumerate(scores)
        )
        text = sentences.describe_value(scores, len(moves))
        return Analysis(moves, columns, self.best_line(board), text, played, (), lessons)

    def _cause(self, board: Board, move: MoveReview, *, deep: bool) -> Cause | None:
        """The plainest of those that hold."""
        column = move.column
        if move.score < move.best_score and board.winning_columns(board.to_move):
            return causes.missed_win(board)
        if move.score < 0 and (loss := causes.cause_of_loss(board, column)):
            return loss
        if not move.keeps:
            missed = causes.missed_win(board) if move.best_score > 0 else None
            if found := missed or causes.wasted_threat(board, column):
                return found
        is_costly = not move.keeps or move.best_score - move.score >= _MOVES_THAT_MATTER
        if not (deep and is_costly and move.score < 0):
            return None
        line = self.best_line(board.drop(column))
        found = cause_in_best_line(board, column, line)
        is_centre_right = not move.keeps and CENTRE in self.keeping_columns(board)
        if found.kind == "far_threat" and is_centre_right:
            return off_centre(board, column, line) or found
        return found


def _centre_first(board: Board) -> list[int]:
    return sorted(board.open_columns, key=board.rules.centre_first.index)
