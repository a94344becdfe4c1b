"""The kernels' twin in plain Python: slow, easy to check, and what the tests compare against."""

import math
from collections import defaultdict

from dropfour_bots.engine.bitboard import STRIDE
from dropfour_bots.engine.dice import face, roll
from dropfour_bots.engine.ntuple.method import (
    COHERENCE_SLOPE,
    EXPLORATION_ODDS,
    LAST_REVIEWED_PLY,
    NEGLIGIBLE_ERROR,
    REVIEW_MARGIN,
    TRACE_DECAY,
    TRACE_LENGTH,
    Method,
)
from dropfour_bots.engine.ntuple.tuples import Tuples
from dropfour_protocol import Board, Seat
from dropfour_protocol.board import ROWS

# The side to move, a tuple's number, and the states of its cells.
Feature = tuple[Seat, int, str]

_RESULTS = {Seat.FIRST: 1.0, None: 0.0, Seat.SECOND: -1.0}


class PlainNetwork:
    def __init__(self, tuples: Tuples, method: Method) -> None:
        self.tuples, self.method = tuples, method
        self.weights: dict[Feature, float] = defaultdict(float)
        self.error_sums: dict[Feature, float] = defaultdict(float)
        self.error_sizes: dict[Feature, float] = defaultdict(float)

    def features(self, board: Board) -> list[Feature]:
        columns = []
        for cells in zip(*reversed(board.grid), strict=True):
            discs = "".join("xo"[seat] for seat in cells if seat is not None)
            columns.append(f"{discs}_".ljust(ROWS, ".")[:ROWS].ljust(STRIDE))
        return [
            (board.to_move, number, "".join([states[cell] for cell in cells]))
            for states in ("".join(columns), "".join(reversed(columns)))
            for number, cells in enumerate(self.tuples)
        ]

    def value(self, board: Board) -> float:
        return math.tanh(math.fsum(self.weights.get(key, 0) for key in self.features(board)))

    def best(self, board: Board, columns: list[int]) -> int:
        sign = _RESULTS[board.to_move]
        return max(columns, key=lambda column: sign * self.value(board.drop(column)))

    def learn_from_game(self, dice: int) -> Board:
        board = Board()
        trace: list[tuple[Board, float]] = []
        while not board.outcome():
            column, is_random, dice = self._choose(board, dice)
            guess, after = self.value(board), board.drop(column)
            if board.moves:
                trace = [(board, 1 - guess**2), *trace][:TRACE_LENGTH]
            if ending := after.outcome():
                self._correct(trace, _RESULTS[ending.winner] - guess)
            elif not is_random:
                self._correct(trace, self.method.discount * self.value(after) - guess)
            board = after
        if self.method.reviews:
            self._review(board.moves)
        return board

    def _choose(self, board: Board, dice: int) -> tuple[int, bool, int]:
        if wins := board.winning_columns(board.to_move):
            return wins[0], False, dice
        columns = (self.method.careful and _safe_columns(board)) or board.open_columns
        dice = roll(dice) % 2**64
        if face(dice, EXPLORATION_ODDS):
            return self.best(board, columns), False, dice
        dice = roll(dice) % 2**64
        return columns[face(dice, len(columns))], True, dice

    def _review(self, moves: tuple[int, ...]) -> None:
        for ply in range(min(len(moves) - 2, LAST_REVIEWED_PLY), -1, -1):
            board = Board.after(moves[:ply])
            sign = _RESULTS[board.to_move]
            least = sign * self._outlook(board, discount=1) - REVIEW_MARGIN
            for column in board.open_columns:
                after = board.drop(column)
                if column == moves[ply] or sign * self.value(after) >= least:
                    self._teach(after, self._outlook(after, self.method.discount))

    def _outlook(self, board: Board, discount: float) -> float:
        if board.winning_columns(board.to_move):
            return _RESULTS[board.to_move]
        if safe := _safe_columns(board):
            return discount * self.value(board.drop(self.best(board, safe)))
        return _RESULTS[board.to_move.other]

    def _teach(self, board: Board, target: float) -> None:
        guess = self.value(board)
        if abs(target - guess) * (1 - guess**2) > NEGLIGIBLE_ERROR:
            self._correct([(board, 1 - guess**2)], target - guess)

    def _correct(self, trace: list[tuple[Board, float]], error: float) -> None:
        """`trace` holds positions, the latest first, each with tanh's slope at its value."""
        shares: dict[Feature, float] = defaultdict(float)
        for age, (board, slope) in enumerate(trace):
            for key in self.features(board):
                shares[key] += error * TRACE_DECAY**age * slope
        for key, share in shares.items():
            size = self.error_sizes[key]
            coherence = abs(self.error_sums[key]) / size if size else 1
            rate = math.exp(COHERENCE_SLOPE * (coherence - 1))
            self.weights[key] += self.method.step_size * share * rate
            self.error_sums[key] += share
            self.error_sizes[key] += abs(share)


def _safe_columns(board: Board) -> list[int]:
    opponent = board.to_move.other
    return [
        column for column in board.open_columns if not board.drop(column).winning_columns(opponent)
    ]
