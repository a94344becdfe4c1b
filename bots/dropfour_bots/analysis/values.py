"""What each move is worth, and the best line."""

from typing import TYPE_CHECKING

from dropfour_bots.analysis import causes, sentences
from dropfour_bots.analysis.deep_causes import cause_in_best_line, off_centre
from dropfour_bots.analysis.moments import lesson_for
from dropfour_bots.analysis.proofs import POSITION_SECONDS, Proofs, positions_of
from dropfour_bots.review import Columns, MoveReview
from dropfour_bots.scores import Bounds
from dropfour_protocol import Board
from dropfour_protocol.board import SEATS
from dropfour_protocol.coaching import Analysis, Cause, Verdict

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

REVIEW_SECONDS = 1.25
_LINES_KEPT = 20_000
# A move in a lost game is a slip if it brings the end this many moves nearer.
_MOVES_THAT_MATTER = 3


def bounds_of(verdict: Verdict) -> Bounds:
    if verdict.score is not None:
        return Bounds(verdict.score, verdict.score)
    assert verdict.bounds
    return Bounds(*verdict.bounds)


def columns_of(analysis: Analysis) -> Columns:
    return tuple(bounds_of(verdict) if verdict else None for verdict in analysis.columns)


class Values(Proofs):
    """Verdicts on moves, with their causes, from what is proved."""

    def __init__(self, solver: "Solver") -> None:
        super().__init__(solver)
        self._lines: dict[tuple[int, int], tuple[int, ...]] = {}

    def is_lost(self, board: Board) -> bool:
        """Whether every move is proved to lose. This is much quicker than finding their scores."""
        return all(self.reaches(board, column, 0) is False for column in _centre_first(board))

    def keeping_columns(self, board: Board) -> list[int]:
        """The columns proved to keep the result: the best first, and then the most central."""
        moves = [self.review(board, column) for column in _centre_first(board)]
        moves.sort(key=lambda move: -move.played.low)
        return [move.column for move in moves if move.keeps]

    def best_line(self, board: Board, score: int | None) -> tuple[int, ...]:
        """To the end of the game, given the mover's score. The winner hurries; the loser holds out.

        It is empty if the score is unknown, or the time runs out.
        """
        key = board.mover_discs, board.all_discs
        if key not in self._lines:
            if score is None or not (line := self._play_out(board, score)):
                return ()
            if len(self._lines) >= _LINES_KEPT:
                self._lines.clear()
            self._lines[key] = line
        return self._lines[key]

    def verdict(self, board: Board, column: int, *, deep: bool = True) -> Verdict:
        """A move's review, with its cause. A `deep` cause takes another search to find."""
        move = self.review(board, column)
        played, cause = move.played, self._cause(board, move, deep=deep)
        return Verdict(
            score=played.score,
            label=sentences.describe_score(played, move.ply, self.rules),
            keeps=move.keeps,
            text=sentences.describe_move(move, cause),
            cause=cause,
            is_slip=move.keeps is False or (cause is not None and move.shortfall > 0),
            bounds=(played.low, played.high) if played.score is None else None,
        )

    def analyse(
        self,
        board: Board,
        *,
        review: bool = False,
        opening: int = 0,
        seconds: float = POSITION_SECONDS,
    ) -> Analysis:
        """The value of each column and, with `review`, a verdict on each move so far.

        `seconds` are for the position itself. A review takes a little longer again.
        """
        moves, outcome = board.moves, board.outcome()
        proved = () if outcome else self.search(board, seconds)
        played = self._verdicts_on(board) if review else ()
        lessons = tuple(lesson_for(seat, board, played, opening) for seat in SEATS if review)
        if outcome:
            won = f"{self.rules.line_name.capitalize()}."
            text = "The board is full." if outcome.winner is None else won
            return Analysis(moves, (), (), text, played, board.winning_plies(), lessons)
        line = self.best_line(board, self.best(board).score)
        columns = tuple(
            self.verdict(board, column, deep=review) if one else None
            for column, one in enumerate(proved)
        )
        text = sentences.describe_value(self.columns(board), len(moves), self.rules)
        return Analysis(moves, columns, line, text, played, (), lessons)

    def _verdicts_on(self, game: Board) -> tuple[Verdict, ...]:
        """The last move's is found first, in case the time for causes runs out."""
        moves, boards = self.review_game(game, seconds=REVIEW_SECONDS).moves, positions_of(game)
        return tuple(self.verdict(boards[move.ply], move.column) for move in reversed(moves))[::-1]

    def _play_out(self, board: Board, score: int) -> tuple[int, ...]:
        start = len(board.moves)
        while not board.outcome():
            for column in _centre_first(board):
                if (is_best := self.reaches(board, column, score)) is None:
                    return ()
                if is_best:
                    break
            board, score = board.drop(column), -score
        return board.moves[start:]

    def _cause(self, board: Board, move: MoveReview, *, deep: bool) -> Cause | None:
        """The plainest of those that hold."""
        column, is_lost, is_wrong = move.column, move.played.high < 0, move.keeps is False
        if move.shortfall and board.winning_columns(board.to_move):
            return causes.missed_win(board)
        # Following threats takes time too, and a long game on a large board has many.
        if not self.seconds_left:
            return None
        if is_lost and (loss := causes.cause_of_loss(board, column)):
            return loss
        if is_wrong:
            missed = causes.missed_win(board) if move.best.low > 0 else None
            if found := missed or causes.wasted_threat(board, column):
                return found
        is_costly = is_wrong or move.shortfall >= _MOVES_THAT_MATTER
        if not (deep and is_costly and is_lost and (score := move.played.score)):
            return None
        if not (line := self.best_line(board.drop(column), -score)):
            return None
        found = cause_in_best_line(board, column, line)
        if found.kind == "far_threat" and is_wrong:
            return off_centre(board, column, line, self.keeping_columns(board)) or found
        return found


def _centre_first(board: Board) -> list[int]:
    return sorted(board.open_columns, key=board.rules.centre_first.index)
