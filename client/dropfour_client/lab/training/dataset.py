"""Distinct positions, and the exact score of every column in each."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from random import Random
from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from dropfour_bots.review import result_of
from dropfour_client.workers.jobs import Workers, in_order
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.rules import STANDARD

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

MOST_POSITIONS = 1_000_000

_BATCH = 32
_BLOCK_RATE = 0.9
# After this many draws in a row that were all seen before, the rest of a ply is listed instead.
_PATIENCE = 50
# Each later ply alone has more than MOST_POSITIONS.
_LAST_SCARCE_PLY = 10
# It has one move.
_LAST_PLY = STANDARD.cells - 1
_COLUMN = (1 << STANDARD.stride) - 1
_SHIFTS = range(0, STANDARD.columns * STANDARD.stride, STANDARD.stride)

Moves = tuple[int, ...]


class Scored(NamedTuple):
    """`scores` are the mover's, by column; None for a full one."""

    moves: Moves
    scores: tuple[int | None, ...]

    @property
    def choice_matters(self) -> bool:
        """Some move gives away a result."""
        return len({result_of(score) for score in self.scores if score is not None}) > 1


def distinct_positions(count: int, plies: range, seed: int | str) -> Iterable[Moves]:
    """Unfinished positions, as many of each ply as of the next, while it has any left."""
    positions = islice(_in_turns(deque(_of_ply(ply, seed) for ply in plies)), count)
    if plies[-1] > _LAST_SCARCE_PLY:
        return positions
    if len(found := list(positions)) < count:
        raise DropfourError(
            f"plies {plies[0]} to {plies[-1]} have only {len(found):,} distinct positions, "
            f"not {count:,}; ask for fewer, or widen --plies"
        )
    return found


def choices(count: int, plies: range, seed: int | str, workers: Workers) -> Iterator[Scored]:
    """Positions with no win in one, in which the choice matters. The plies have equal shares.

    Only the solver can tell, so each round scores as many as are still wanted, and keeps some.
    """
    sources: dict[int, Iterator[Moves]] = {
        ply: filter(_has_no_win, _of_ply(ply, seed)) for ply in plies if ply < _LAST_PLY
    }
    kept = dict.fromkeys(sources, 0)
    while (found := sum(kept.values())) < count:
        if not sources:
            raise DropfourError(
                f"plies {plies[0]} to {plies[-1]} have only {found:,} positions in which the "
                f"choice matters, not {count:,}; ask for fewer, widen --plies, or add --all"
            )
        for row in scored(islice(_evening_out(sources, dict(kept)), count - found), workers):
            if row.choice_matters:
                kept[len(row.moves)] += 1
                yield row


def _has_no_win(moves: Moves) -> bool:
    board = Board.after(moves)
    return not board.winning_columns(board.to_move)


def _evening_out(sources: dict[int, Iterator[Moves]], kept: dict[int, int]) -> Iterator[Moves]:
    """Each from the ply that has fewest. A source that runs dry is taken out of `sources`."""
    fewest = sorted((kept[ply], ply) for ply in sources)
    while fewest:
        share, ply = heapq.heappop(fewest)
        if (moves := next(sources[ply], None)) is None:
            del sources[ply]
        else:
            heapq.heappush(fewest, (share + 1, ply))
            yield moves


def scored(positions: Iterable[Moves], workers: Workers) -> Iterator[Scored]:
    remaining = iter(positions)
    batches = iter(lambda: list(islice(remaining, _BATCH)), [])
    for batch in in_order(workers, _score, batches, workers.stop):
        yield from batch


def _score(positions: list[Moves], stop: Event | None) -> list[Scored]:
    scores = _solver().scores
    return [Scored(moves, tuple(scores(Board.after(moves), stop=stop))) for moves in positions]


@cache
def _solver() -> "Solver":
    from dropfour_bots.solver import Solver

    return Solver()


def _in_turns(sources: deque[Iterator[Moves]]) -> Iterator[Moves]:
    while sources:
        source = sources.popleft()
        if (moves := next(source, None)) is not None:
            yield moves
            sources.append(source)


def _of_ply(ply: int, seed: int | str) -> Iterator[Moves]:
    rng, seen, misses = Random(f"positions {seed} {ply}"), set(), 0
    while misses < _PATIENCE:
        board = _drawn(ply, rng)
        misses += 1
        if (key := _key(board)) not in seen:
            seen.add(key)
            misses = 0
            yield board.moves
    rest = [board.moves for key, board in _every_position(ply).items() if key not in seen]
    rng.shuffle(rest)
    yield from rest


def _drawn(ply: int, rng: Random) -> Board:
    """From a game whose players never complete a line, and mostly block the other's."""
    board = Board()
    while len(board.moves) < ply:
        wins = board.winning_columns(board.to_move)
        columns = [column for column in board.open_columns if column not in wins]
        if rng.random() < _BLOCK_RATE:
            threats = board.winning_columns(board.to_move.other)
            columns = [column for column in columns if column in threats] or columns
        board = board.drop(rng.choice(columns)) if columns else Board()
    return board


def _every_position(ply: int) -> dict[int, Board]:
    boards = {0: Board()}
    for _ in range(ply):
        after = (board.drop(column) for board in boards.values() for column in board.open_columns)
        boards = {_key(board): board for board in after if board.outcome() is None}
    return boards


def _key(board: Board) -> int:
    """The same for every order of moves that leads to the position, or to its mirror image."""
    code = board.mover_discs + board.all_discs
    mirrored = sum((code >> shift & _COLUMN) << _SHIFTS[-1] - shift for shift in _SHIFTS)
    return min(code, mirrored)
