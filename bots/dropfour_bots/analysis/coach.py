"""Answers a question about a position or a puzzle, for the terminal and for a server alike."""

from random import Random
from threading import Event

from dropfour_bots.analysis.puzzles import play_puzzle, set_puzzle
from dropfour_bots.analysis.values import Values
from dropfour_bots.review import Review, judge_each
from dropfour_bots.solver import Solver
from dropfour_protocol import Board
from dropfour_protocol.coaching import Analyse, Analysis, GetPuzzle, PlayPuzzle, Puzzle


class Coach:
    """Takes one question at a time."""

    def __init__(self, solver: Solver, rng: Random) -> None:
        self._values = Values(solver)
        self._rng = rng

    def review(self, moves: tuple[int, ...], stop: Event) -> Review:
        self._values.stop = stop
        return Review(judge_each(moves, self._values.review))

    def answer(self, question: Analyse | GetPuzzle | PlayPuzzle, stop: Event) -> Analysis | Puzzle:
        """Raise SearchStopped once `stop` is set."""
        self._values.stop = stop
        match question:
            case Analyse():
                board = Board.after(question.moves)
                return self._values.analyse(board, review=question.review, opening=question.opening)
            case GetPuzzle():
                return set_puzzle(question, self._values, self._rng)
            case PlayPuzzle():
                return play_puzzle(question, self._values)
