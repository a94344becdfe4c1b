"""Finds entries that play almost perfectly where the result lies too far ahead for their time."""

import math
from collections.abc import Mapping
from functools import cache, partial
from random import Random
from typing import NamedTuple

from dropfour_bots.review import plies_to_end
from dropfour_client.games.solvable import DRAWN_NODES, Judge, Solved, solvable_plies
from dropfour_client.tournament.copies.choices import Choices
from dropfour_protocol import Board, Rules
from dropfour_protocol.rules import STANDARD

# With so many discs the solver answers from its book, in about a millisecond.
_BOOK_DISCS = range(6, 12)
LEAST_MOVES, _MOST_MOVES, _MOST_TRIED = 30, 80, 250
_MOVES_A_MISTAKE = 40
# How far a quick search sees in 100 ms, and how much further in ten times as long.
_PLIES_IN_100_MS, _PLIES_A_TENFOLD, _LEAST_PLIES = 14, 3, 8


class Accuracy(NamedTuple):
    """An entry's record in hard positions: of its `moves`, `kept` kept the exact result."""

    kept: int
    moves: int
    move_ms: float

    @property
    def is_near_perfect(self) -> bool:
        mistakes = self.moves - self.kept
        return self.moves >= LEAST_MOVES and mistakes <= self.moves // _MOVES_A_MISTAKE


def judged_discs(rules: Rules) -> range:
    """How full the positions are. With no book, they are the earliest that are quick to solve."""
    first = _BOOK_DISCS[0] if rules.is_standard else max(_BOOK_DISCS[0], solvable_plies(rules)[0])
    return range(first, min(first + len(_BOOK_DISCS), rules.cells))


def accuracies(choices: Choices, rules: Rules = STANDARD) -> dict[str, Accuracy]:
    """The accuracy of each entry with enough moves among the `judged_discs`, from a sample."""
    discs = judged_discs(rules)
    early = {
        name: {moves: column for moves, column in columns.items() if len(moves) in discs}
        for name, columns in choices.columns.items()
    }
    enough = {name: columns for name, columns in early.items() if len(columns) >= LEAST_MOVES}
    if not enough:
        return {}
    marker = _Marker(rules)
    return {name: marker.accuracy(early[name], choices.move_ms(name)) for name in enough}


class _Marker:
    def __init__(self, rules: Rules) -> None:
        judge = Judge(rules, None if rules.is_standard else 2 * DRAWN_NODES)
        self._rules, self._solve = rules, cache(partial(judge.solve, exact=True))

    def accuracy(self, columns: Mapping[bytes, int], move_ms: float) -> Accuracy:
        tenfolds = math.log10(max(move_ms, 1) / 100)
        sight = max(_LEAST_PLIES, _PLIES_IN_100_MS + _PLIES_A_TENFOLD * tenfolds)
        sample = Random(0).sample(sorted(columns), min(len(columns), _MOST_TRIED))
        # Two orders of moves may lead to one position, which must count once.
        boards = ((Board.after(moves, self._rules), columns[moves]) for moves in sample)
        seen, kept, count = set(), 0, 0
        for board, column in boards:
            if (discs := (board.mover_discs, board.all_discs)) in seen:
                continue
            seen.add(discs)
            if (solved := self._solve(board)) and (right := _right_columns(solved, sight)):
                kept, count = kept + (column in right), count + 1
            if count == _MOST_MOVES:
                break
        return Accuracy(kept, count, move_ms)


def _right_columns(solved: Solved, sight: float) -> frozenset[int]:
    """The columns that keep the result, if no search of `sight` plies could pick them out."""
    ply, rules = len(solved.board.moves), solved.board.rules
    if rules.cells - ply <= sight:
        return frozenset()

    def is_seen(score: int) -> bool:
        return score != 0 and plies_to_end(score, ply, rules) <= sight

    known = {column: one.low for column, one in enumerate(solved.columns) if one}
    best, right = max(known.values()), solved.right_columns
    tempting = [column for column in known.keys() - right if not is_seen(known[column])]
    is_hard = best >= 0 and not is_seen(best) and len(tempting) >= len(right)
    return right if is_hard else frozenset()
