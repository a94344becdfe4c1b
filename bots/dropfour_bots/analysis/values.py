"""What each move is worth, and the best line."""

from functools import lru_cache
from threading import Event
from typing import TYPE_CHECKING

from dropfour_bots.analysis import causes, sentences
from dropfour_bots.review import result_of
from dropfour_protocol import Board
from dropfour_protocol.coaching import Analysis, Verdict

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

Scores = tuple[int | None, ...]

_POSITIONS_KEPT = 20_000


class Values:
    """Remembers the positions that it has solved. A search raises SearchStopped once `stop` is set.

    What was solved until then is kept, so asking again gets further.
    """

    def __init__(self, solver: "Solver") -> None:
        self._solver = solver
        self.scores = lru_cache(_POSITIONS_KEPT)(self._solve)
        self.stop = Event()

    def _solve(self, board: Board) -> Scores:
        return tuple(self._solver.scores(board, stop=self.stop))

    def best_score(self, board: Board) -> int:
        return max(score for score in self.scores(board) if score is not None)

    def keeping_columns(self, board: Board) -> list[int]:
        """Those that keep the result: the best first, and among equals the most central."""
        scores, result = self.scores(board), result_of(self.best_score(board))
        ranked = [
            (-score, board.rules.centre_first.index(column), column)
            for column, score in enumerate(scores)
            if score is not None and result_of(score) == result
        ]
        return [column for *_, column in sorted(ranked)]

    def best_line(self, board: Board) -> tuple[int, ...]:
        """To the end of the game. The winner hurries, and the loser holds out."""
        start, score = len(board.moves), self.best_score(board)
        while not board.outcome():
            columns = sorted(board.open_columns, key=board.rules.centre_first.index)
            best = next(c for c in columns if self._solver.reaches(board, c, score, stop=self.stop))
            board, score = board.drop(best), -score
        return board.moves[start:]

    def verdict(self, board: Board, column: int) -> Verdict:
        score, best = self.scores(board)[column], self.best_score(board)
        assert score is not None
        keeps = result_of(score) == result_of(best)
        missed = causes.missed_win(board) if best > 0 and not keeps else None
        loss = causes.cause_of_loss(board, column) if score < 0 else None
        cause = missed if missed and not missed.line else loss or missed
        label = sentences.describe_score(score, len(board.moves))
        text = sentences.describe_move(board, column, score, best, cause)
        return Verdict(score, label, keeps, text, cause)

    def analyse(self, board: Board, *, review: bool = False) -> Analysis:
        moves = board.moves
        # From the end, so that each search finds the later positions in the solver's table.
        plies = reversed(range(len(moves) if review else 0))
        played = tuple(self.verdict(Board.after(moves[:ply]), moves[ply]) for ply in plies)[::-1]
        if outcome := board.outcome():
            text = "The board is full." if outcome.winner is None else "Four in a row."
            return Analysis(moves, (), (), text, played, board.winning_plies())
        scores = self.scores(board)
        columns = tuple(
            None if score is None else self.verdict(board, column)
            for column, score in enumerate(scores)
        )
        text = sentences.describe_value(board, scores)
        return Analysis(moves, columns, self.best_line(board), text, played)
