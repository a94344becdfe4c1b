"""Picks the lost games that teach the most, and the move to look at in each."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from threading import Event, Timer
from typing import NamedTuple

from dropfour_bots.analysis import causes, sentences
from dropfour_bots.analysis.values import Values
from dropfour_protocol import Board, Rules
from dropfour_protocol.coaching import Cause, Cell

# The plainest first. A longer forced line teaches less than what the solver finds.
_PLAIN = ("missed_win", "missed_block", "under_win", "double_threat")
_MOST_LOSSES = 20
# One game that was lost early must not take all of the solver's time.
_SHARE_FOR_ONE = 0.2
_SHARE_FOR_SEARCHES = 0.8
_NOTHING_FOUND = "No one move was found that lost this game. The trouble began before the threats."


class Loss(NamedTuple):
    """A game that ended with the opponent's line. Its first `opening` moves were given."""

    board: Board
    opening: int

    def choices(self) -> Iterator[tuple[Board, int]]:
        """Each position in which the loser chose, and its column, from the last one back."""
        moves = self.board.moves
        for ply in range(len(moves) - 2, self.opening - 1, -2):
            yield Board.after(moves[:ply], self.board.rules), moves[ply]


class Lesson(NamedTuple):
    """What one lost game teaches.

    `text` is about the move after `ply` discs, if any, and `cells` show its cause.
    """

    loss: Loss
    text: str
    ply: int | None = None
    kind: str = ""
    cells: tuple[Cell, ...] = ()


class Tutor:
    """The solver gets `seconds` for each call, and is loaded only if plain slips are too few."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._values: dict[Rules, Values] = {}

    def lessons(self, losses: Sequence[Loss], count: int) -> list[Lesson]:
        """Up to `count`, of different kinds if they can be. Earlier losses are preferred."""
        slips = [_slip(loss) for loss in list(dict.fromkeys(losses))[:_MOST_LOSSES]]
        plain = _varied([one for one in slips if one.kind in _PLAIN])
        deep = [one for one in slips if one.kind not in _PLAIN]
        deep = self._solved(deep, count - len(plain)) + sorted(deep, key=lambda one: not one.kind)
        chosen: dict[object, Lesson] = {}
        for one in plain + deep:
            # Games that part only after the mistake teach the same.
            if all(one.loss != other.loss for other in chosen.values()):
                chosen.setdefault(one.loss.board.moves[: one.ply], one)
        return list(chosen.values())[:count]

    def _solved(self, slips: Sequence[Lesson], count: int) -> list[Lesson]:
        if count <= 0 or not slips:
            return []
        from dropfour_bots.solver import SearchStopped, Solver  # Numba takes half a second.

        if (rules := slips[0].loss.board.rules) not in self._values:
            self._values[rules] = Values(Solver(rules=rules))
        values, found = self._values[rules], list[Lesson]()
        deadline = time.monotonic() + self._seconds
        for one in slips:
            if len(found) >= count or (left := deadline - time.monotonic()) <= 0:
                break
            seconds = min(left, self._seconds * _SHARE_FOR_ONE)
            values.stop = Event()
            # Off the standard board the searches end sooner, to leave time for what they proved.
            values.allow(seconds * _SHARE_FOR_SEARCHES)
            timer = Timer(seconds, values.stop.set)
            timer.start()
            try:
                with suppress(SearchStopped):
                    found += _turning_point(one.loss, values)
            finally:
                timer.cancel()
        return found


def _slip(loss: Loss) -> Lesson:
    """The last move that lost by threats alone, where another would not have."""
    for board, column in loss.choices():
        if board.winning_columns(board.to_move):
            return _lesson(loss, board, column, causes.missed_win(board), [])
        if (cause := causes.cause_of_loss(board, column)) is None:
            break
        if safe := [one for one in board.open_columns if not causes.cause_of_loss(board, one)]:
            return _lesson(loss, board, column, cause, safe)
    return Lesson(loss, _NOTHING_FOUND)


def _lesson(loss: Loss, board: Board, column: int, cause: Cause | None, safe: list[int]) -> Lesson:
    assert cause
    better = [] if cause.kind == "missed_block" else safe
    text = sentences.describe_slip(column, cause, board.rules, better)
    return Lesson(loss, text, len(board.moves), cause.kind, cause.cells)


def _turning_point(loss: Loss, values: Values) -> list[Lesson]:
    """The last move from a position that was not lost yet. The opening may have left none."""
    for board, column in loss.choices():
        if values.is_lost(board):
            continue
        verdict, ply = values.verdict(board, column), len(board.moves)
        if verdict.keeps is not False:
            break
        text = f"{verdict.text} {sentences.describe_value(values.columns(board), ply, board.rules)}"
        return [Lesson(loss, text, ply, "solved", verdict.cause.cells if verdict.cause else ())]
    return []


def _varied(slips: Sequence[Lesson]) -> list[Lesson]:
    """The first of each kind, then the second of each, and so on."""
    kinds = [one.kind for one in slips]
    turns = [(kinds[:n].count(kind), _PLAIN.index(kind), n) for n, kind in enumerate(kinds)]
    return [slips[n] for _, _, n in sorted(turns)]
