"""A grid has no move order. This finds one, or says why there is none."""

from collections.abc import Sequence
from itertools import accumulate, product
from operator import mul

from dropfour_protocol.board import Board, Seat
from dropfour_protocol.notation import NotationError
from dropfour_protocol.rules import Rules

Stacks = Sequence[Sequence[Seat]]  # Each column's discs, from the bottom.
_Line = set[tuple[int, int]]

# Enough for any grid of 8 columns and 7 rows, in about a second.
_MOST_PART_BUILT_GRIDS = 8**8


def refuse_floating(columns: Sequence[Sequence[bool]]) -> None:
    """Each column says which of its cells hold a disc, from the bottom."""

    def floats(column: Sequence[bool]) -> bool:
        return not all(column[: sum(column)])

    for number, column in enumerate(columns, 1):
        if floats(column):
            hanging = not any(floats(other[::-1]) for other in columns)
            hint = "; if the grid is upside down, put its top row first" if hanging else ""
            raise NotationError(f"a disc in column {number} has an empty cell under it{hint}")


def board_with(stacks: Stacks, rules: Rules) -> Board:
    """The same stacks always give the same moves."""
    discs = [seat for stack in stacks for seat in stack]
    first, second = discs.count(Seat.FIRST), discs.count(Seat.SECOND)
    if first - second not in (0, 1):
        raise NotationError(
            f"the first player (X or 1) has {first} discs and the second has {second}; "
            "the first must have as many, or one more"
        )
    if lines := _lines(stacks, rules.connect):
        for last in _winning_moves(stacks, lines, Seat((len(discs) - 1) % 2), rules):
            before = [stack[:-1] if n == last else stack for n, stack in enumerate(stacks)]
            if (moves := _order(before)) is not None:
                return Board.after([*moves, last], rules)
    elif (moves := _order(stacks)) is not None:
        return Board.after(moves, rules)
    raise NotationError(
        "no game reaches this grid: in every order of its discs, "
        "one player would have to move twice in a row, or the second would have to start"
    )


def _lines(stacks: Stacks, length: int) -> list[tuple[Seat, _Line]]:
    owners = {(x, y): seat for x, stack in enumerate(stacks) for y, seat in enumerate(stack)}
    lines = (
        (seat, {(x + n * across, y + n * up) for n in range(length)})
        for ((x, y), seat), (across, up) in product(
            owners.items(), ((0, 1), (1, 0), (1, 1), (1, -1))
        )
    )
    return [(seat, line) for seat, line in lines if all(owners.get(at) == seat for at in line)]


def _winning_moves(
    stacks: Stacks, lines: list[tuple[Seat, _Line]], last_mover: Seat, rules: Rules
) -> list[int]:
    if len({seat for seat, _ in lines}) > 1:
        raise NotationError(f"no game reaches this grid: both players have {rules.line_name}")
    tops = [
        column
        for column, stack in enumerate(stacks)
        if all(seat == last_mover and (column, len(stack) - 1) in line for seat, line in lines)
    ]
    if not tops:
        raise NotationError(f"no game reaches this grid: play went on after {rules.line_name}")
    return tops


def _order(stacks: Stacks) -> list[int] | None:
    """Moves in turn that build the stacks, whatever lines they make.

    A part-built grid is a number, whose digits are the columns' heights. The standard board has
    at most 823,543, so a set of them is one integer's bits, and a shift drops a disc in all at
    once. No grid takes longer than another of its size, as it would with backtracking.
    """
    *strides, size = accumulate((len(stack) + 1 for stack in stacks), mul, initial=1)
    if size > _MOST_PART_BUILT_GRIDS:
        raise NotationError("this grid has too many discs to find their order; give its moves")
    takes = [
        [_taking(seat, stack, stride, size) for stack, stride in zip(stacks, strides, strict=True)]
        for seat in Seat
    ]
    # `reached[n]` holds the grids that n moves can build.
    reached = [1]
    for ply in range(sum(map(len, stacks))):
        after = 0
        for grids, stride in zip(takes[ply % 2], strides, strict=True):
            after |= (reached[-1] & grids) << stride
        reached.append(after)
    if not reached.pop():
        return None
    moves, grid = [], size - 1
    for ply in reversed(range(len(reached))):
        # Going backwards, the edges come first, as they tend to be played last.
        column = next(
            n
            for n in sorted(range(len(stacks)), key=lambda n: -abs(n - len(stacks) // 2))
            if strides[n] <= grid and (reached[ply] & takes[ply % 2][n]) >> grid - strides[n] & 1
        )
        moves.append(column)
        grid -= strides[column]
    return moves[::-1]


def _taking(seat: Seat, stack: Sequence[Seat], stride: int, size: int) -> int:
    """The grids in which this stack's next disc is `seat`'s."""
    period = "".join("01"[disc == seat] * stride for disc in (None, *reversed(stack)))
    return int(period * (size // len(period)), 2)
