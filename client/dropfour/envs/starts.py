"""Where an environment's games start."""

import os
import warnings
from collections.abc import Collection, Iterable, Mapping
from random import Random
from typing import Any

from dropfour_client.games.openings import Openings, parse_openings
from dropfour_protocol import Board, DropfourError, Rules, Seat, parse_moves

Position = str | Board | Collection[int]
GivenOpenings = str | os.PathLike[str] | Iterable[Position]


class Starts:
    """Chooses each game's first position. `seat` is the learner's, if it always has the same."""

    def __init__(self, openings: GivenOpenings, rules: Rules, seat: int | None = None) -> None:
        self._rules, self._seat = rules, seat
        if isinstance(openings, str | os.PathLike):
            self._openings = parse_openings(os.fspath(openings), rules)
        elif lines := tuple(self._read(position).moves for position in openings):
            self._openings = Openings("file", lines=lines, rules=rules)
        else:
            raise DropfourError("the list of openings is empty; give one, such as '4453'")
        for moves in self._openings.lines if seat is not None else ():
            self._playable(Board.after(moves, rules))

    @property
    def are_empty(self) -> bool:
        return self._openings.kind == "empty"

    def draw(self, rng: Random) -> Board:
        return Board.after(self._openings.draw(rng), self._rules)

    def asked_for(self, options: Mapping[str, Any] | None) -> Board | None:
        """The position in `reset`'s options, if any."""
        others = dict(options or {})
        moves = others.pop("moves", None)
        if others:  # PettingZoo's own checks pass an option that nothing has, so it is no error.
            warnings.warn(f"reset has no option {next(iter(others))!r}, only 'moves'", stacklevel=3)
        return None if moves is None else self._playable(self._read(moves))

    def seat_at(self, board: Board, drawn: int) -> Seat:
        """The learner's. It moves next wherever its opponent could end the game at once."""
        if self._seat is not None:
            return Seat(self._seat)
        return board.to_move if _may_end(board) else Seat(drawn)

    def _read(self, position: Position) -> Board:
        if isinstance(position, Board):
            board = position
        elif isinstance(position, str):
            board = parse_moves(position, rules=self._rules)
        elif isinstance(position, Collection) and all(hasattr(c, "__index__") for c in position):
            board = Board.after(map(int, position), self._rules)
        else:
            raise DropfourError(
                f"a position is text such as '4453', a list of columns or a Board, not {position!r}"
            )
        if board.rules != self._rules:
            raise DropfourError(f"that position is on {board.rules}, not {self._rules}")
        if board.outcome() is not None:
            raise DropfourError(f"the game {board} is over; take back its last move")
        return board

    def _playable(self, board: Board) -> Board:
        if self._seat not in (None, board.to_move) and _may_end(board):
            raise DropfourError(
                f"after {board} the opponent could end the game before your first step; "
                "leave out seat, or take back a move"
            )
        return board


def _may_end(board: Board) -> bool:
    return len(board.moves) + 1 == board.rules.cells or bool(board.winning_columns(board.to_move))
