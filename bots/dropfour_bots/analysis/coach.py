"""Answers a question about a position or a puzzle, for the terminal and for a server alike."""

from random import Random
from threading import Event

from dropfour_bots.analysis.proofs import POSITION_SECONDS
from dropfour_bots.analysis.puzzles import play_puzzle, set_puzzle
from dropfour_bots.analysis.values import REVIEW_SECONDS, Values
from dropfour_bots.review import Columns, Review
from dropfour_bots.solver import Solver
from dropfour_protocol import Board
from dropfour_protocol.coaching import Analyse, Analysis, GetPuzzle, PlayPuzzle, Puzzle

# Off the standard board, any question is answered in this time, with what has been proved.
_QUESTION_SECONDS = 2.5
_QUICK_SECONDS = 0.15


class Coach:
    """Takes one question at a time."""

    def __init__(self, solver: Solver, rng: Random) -> None:
        self.rules = solver.rules
        self._values = Values(solver)
        self._rng = rng

    def columns(self, board: Board, stop: Event, *, quick: bool = False) -> Columns:
        self._begin(stop)
        return self._values.search(board, _QUICK_SECONDS if quick else POSITION_SECONDS)

    def review(self, game: Board, stop: Event) -> Review:
        self._begin(stop)
        return self._values.review_game(game, seconds=REVIEW_SECONDS)

    def answer(self, question: Analyse | GetPuzzle | PlayPuzzle, stop: Event) -> Analysis | Puzzle:
        """Raise SearchStopped once `stop` is set."""
        self._begin(stop)
        match question:
            case Analyse():
                if question.quick:
                    self._values.allow(2 * _QUICK_SECONDS)
                return self._values.analyse(
                    Board.after(question.moves, self.rules),
                    review=question.review,
                    opening=question.opening,
                    seconds=_QUICK_SECONDS if question.quick else POSITION_SECONDS,
                )
            case GetPuzzle():
                return set_puzzle(question, self._values, self._rng)
            case PlayPuzzle():
                return play_puzzle(question, self._values)

    def _begin(self, stop: Event) -> None:
        self._values.stop = stop
        self._values.allow(_QUESTION_SECONDS)
