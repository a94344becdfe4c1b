"""What each move of a game was worth, as far as that is proved."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from dropfour_bots.scores import Bounds, win_at
from dropfour_protocol import Board, Rules, Seat

# What is proved of the mover's score after each column; None for a full one.
Columns = tuple[Bounds | None, ...]


def result_of(score: int) -> int:
    """1 for a win, 0 for a draw, -1 for a loss."""
    return (score > 0) - (score < 0)


def moves_to_end(score: int, ply: int, rules: Rules) -> int:
    """How many more discs the winner drops, after `ply` discs, given the mover's score."""
    return win_at(ply + 1 + (score < 0), rules) + 1 - abs(score)


def plies_to_end(score: int, ply: int, rules: Rules) -> int:
    """How many more discs both sides drop, after `ply` discs. It may be up to two too many."""
    return rules.cells + 2 - 2 * abs(score) - ply


def exact_columns(scores: Iterable[int | None]) -> Columns:
    """Exact scores, such as `Solver.scores` gives, as bounds that meet."""
    return tuple(None if score is None else Bounds(score, score) for score in scores)


def is_exact(columns: Columns) -> bool:
    return all(one.low == one.high for one in columns if one)


def best_of(columns: Columns) -> Bounds:
    """What the position itself is worth."""
    playable = [one for one in columns if one]
    return Bounds(max(one.low for one in playable), max(one.high for one in playable))


def best_columns(columns: Columns) -> list[int]:
    """The columns that no other can beat. Where too little is proved, there are none."""
    return [
        column
        for column, one in enumerate(columns)
        if one and all(one.low >= other.high for other in _others(columns, column))
    ]


def surest_columns(columns: Columns) -> list[int]:
    """The columns that are proved to give the most. Where all is exact, they are the best."""
    most = best_of(columns).low
    return [column for column, one in enumerate(columns) if one and one.low == most]


def _others(columns: Columns, column: int) -> list[Bounds]:
    return [one for other, one in enumerate(columns) if one and other != column]


@dataclass(frozen=True)
class MoveReview:
    """The move in `column`, with `ply` discs on the board.

    A move that `is_given` belongs to an imposed opening, so the mover does not answer for it.
    """

    rules: Rules
    ply: int
    seat: Seat
    column: int
    columns: Columns
    is_given: bool = False

    @property
    def scores(self) -> tuple[int | None, ...]:
        """Each column's exact score, or None if it is full or its score is unknown."""
        return tuple(one.score if one else None for one in self.columns)

    @property
    def played(self) -> Bounds:
        """What the move was worth."""
        played = self.columns[self.column]
        assert played
        return played

    @property
    def best(self) -> Bounds:
        return best_of(self.columns)

    @property
    def best_columns(self) -> list[int]:
        return best_columns(self.columns)

    @property
    def shortfall(self) -> int:
        """By how much another column is proved to score more."""
        return max(0, self.best.low - self.played.high)

    @property
    def keeps(self) -> bool | None:
        """Whether the move gave up neither a win nor a draw. None where that is unknown."""
        if (result := self.played.result) is None:
            return None
        if result < result_of(self.best.low):
            return False
        return True if result == result_of(self.best.high) else None

    @property
    def is_judged(self) -> bool:
        return self.keeps is not None

    @property
    def is_blunder(self) -> bool:
        return not self.is_given and self.keeps is False

    @property
    def could_blunder(self) -> bool:
        """The move is judged, and some column is proved to change the result."""
        worst = min(one.high for one in self.columns if one)
        return not self.is_given and self.is_judged and result_of(worst) < result_of(self.best.low)


def review_of(board: Board, column: int, columns: Columns) -> MoveReview:
    return MoveReview(board.rules, len(board.moves), board.to_move, column, columns)


@dataclass(frozen=True)
class Review:
    moves: tuple[MoveReview, ...]

    def with_opening(self, plies: int) -> "Review":
        """The same game, with its first `plies` moves given."""
        return Review(tuple(replace(move, is_given=move.ply < plies) for move in self.moves))

    def accuracy(self, seat: int) -> float | None:
        """The share, 0 to 1, of the seat's moves that kept the result, where it could be spoilt.

        Counting every move would flatter whoever loses early, and then has nothing left to lose.
        It is None if no move is known to have had that chance.
        """
        tests = [move for move in self.moves if move.seat == seat and move.could_blunder]
        return sum(not move.is_blunder for move in tests) / len(tests) if tests else None

    def unknown(self, seat: int) -> int:
        """How many of the seat's free moves are not judged."""
        return sum(m.seat == seat and not (m.is_given or m.is_judged) for m in self.moves)

    def first_wrong(self, seat: int) -> MoveReview | None:
        """The seat's first move that is known to have given up a win or a draw."""
        return next((move for move in self.moves if move.seat == seat and move.is_blunder), None)

    def was_always_lost(self, seat: int) -> bool:
        """The seat was lost at its first free move, and was never let off."""
        free = [move for move in self.moves if not move.is_given]
        return any(move.seat == seat for move in free) and all(
            move.best.high < 0 if move.seat == seat else move.played.low > 0 for move in free
        )

    @property
    def costliest(self) -> MoveReview | None:
        """Where a side that was always lost, and so has no blunder, hastened its loss most."""
        slips = [
            move
            for move in reversed(self.moves)
            if not move.is_given and move.shortfall and self.was_always_lost(move.seat)
        ]
        return max(slips, key=lambda move: move.shortfall, default=None)
