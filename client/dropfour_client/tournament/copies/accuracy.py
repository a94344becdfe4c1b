"""Finds entries that play almost perfectly where the result lies too far ahead for their time."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from dropfour_client.tournament.copies.choices import Choices
from dropfour_protocol import Board
from dropfour_protocol.board import CELLS

# With so many discs the solver answers from its book, in about a millisecond.
DISCS = range(6, 12)
LEAST_MOVES, _MOST_MOVES, _MOST_TRIED = 30, 80, 250
_MOVES_A_MISTAKE = 40
# How far a quick search sees in 100 ms, and how much further in ten times as long.
_PLIES_IN_100_MS, _PLIES_A_TENFOLD, _LEAST_PLIES = 14, 3, 8

Scores = Sequence[int | None]


class Accuracy(NamedTuple):
    """Of its `moves` in hard positions, `kept` kept the exact result."""

    kept: int
    moves: int
    move_ms: float

    @property
    def is_near_perfect(self) -> bool:
        mistakes = self.moves - self.kept
        return self.moves >= LEAST_MOVES and mistakes <= self.moves // _MOVES_A_MISTAKE


def accuracies(choices: Choices) -> dict[str, Accuracy]:
    """Of the entries with enough early moves on the standard board, each on a sample."""
    early = {
        name: {moves: column for moves, column in columns.items() if len(moves) in DISCS}
        for name, columns in choices.columns.items()
    }
    enough = {name: columns for name, columns in early.items() if len(columns) >= LEAST_MOVES}
    if not enough:
        return {}
    judge = _Judge()
    return {name: judge.accuracy(early[name], choices.move_ms(name)) for name in enough}


class _Judge:
    def __init__(self) -> None:
        from dropfour_bots.solver import Solver  # Importing it compiles it.

        self._scores = cache(Solver(table_mb=16).scores)

    def accuracy(self, columns: Mapping[bytes, int], move_ms: float) -> Accuracy:
        tenfolds = math.log10(max(move_ms, 1) / 100)
        sight = max(_LEAST_PLIES, _PLIES_IN_100_MS + _PLIES_A_TENFOLD * tenfolds)
        sample = Random(0).sample(sorted(columns), min(len(columns), _MOST_TRIED))
        # Two orders of moves may lead to one position, which must count once.
        boards = ((Board.after(moves), columns[moves]) for moves in sample)
        seen, kept, count = set(), 0, 0
        for board, column in boards:
            if (discs := (board.mover_discs, board.all_discs)) in seen:
                continue
            seen.add(discs)
            if right := _right_columns(self._scores(board), len(board.moves), sight):
                kept, count = kept + (column in right), count + 1
            if count == _MOST_MOVES:
                break
        return Accuracy(kept, count, move_ms)


def _right_columns(scores: Scores, discs: int, sight: float) -> set[int]:
    """The columns that keep the result, if no search of `sight` plies could pick them out."""

    def is_seen(score: int) -> bool:
        return score != 0 and CELLS + 2 - 2 * abs(score) - discs <= sight

    known = {column: score for column, score in enumerate(scores) if score is not None}
    best = max(known.values())
    least = min(best, 1)
    right = {column for column, score in known.items() if score >= least}
    tempting = [score for score in known.values() if score < least and not is_seen(score)]
    return right if best >= 0 and not is_seen(best) and len(tempting) >= len(right) else set()
