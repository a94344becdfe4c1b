"""Distinct positions, and the exact score of every column in each."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, islice
from random import Random
from threading import Event
from typing import NamedTuple

from dropfour_bots.scores import is_small
from dropfour_client.games.solvable import Judge, long_game, solvable_plies
from dropfour_client.workers.jobs import Workers, in_order
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.rules import STANDARD, Rules

MOST_POSITIONS = 1_000_000

_BATCH = 32
_STANDARD_PLIES = range(8, 37)
_LAST_FEW = STANDARD.cells - _STANDARD_PLIES[-1]
# After this many draws in a row that were all seen before, the rest of a ply is listed instead.
_PATIENCE = 50
# On the standard board, each later ply alone has more than MOST_POSITIONS.
_LAST_SCARCE_PLY = 10
# A ply that this many games in a row fall short of is out of reach.
_GAMES_TO_REACH_A_PLY = 2000
# On a large board: the work for one position, and how many are tried before a run begins.
_NODES, _TRIALS = 2_000_000, 7
# Off the standard board, a ply is given up if it takes this many positions to keep one.
_TRIES_TO_KEEP_ONE = 200

Moves = tuple[int, ...]


class Scored(NamedTuple):
    """`scores` are the mover's, by column; None for a full one."""

    moves: Moves
    scores: tuple[int | None, ...]


@dataclass(frozen=True)
class Wanted:
    """The positions that a data set is to have.

    Unless `every_kind` will do, the choice must matter, and there must be no win in one.
    """

    count: int
    plies: range
    seed: int | str
    rules: Rules = STANDARD
    every_kind: bool = False

    def shortage(self, found: int) -> DropfourError:
        kind = "distinct positions" if self.every_kind else "positions in which the choice matters"
        have = "have" if self.rules.is_standard else "gave"
        cure = "ask for fewer, or widen --plies"
        if not self.every_kind:
            cure = "ask for fewer, widen --plies, or add --all"
        return DropfourError(
            f"plies {self.plies[0]} to {self.plies[-1]} {have} only {found:,} {kind}, "
            f"not {self.count:,}; {cure}"
        )


def usual_plies(rules: Rules) -> range:
    """The plies that are quick to solve, without the first few and the last few."""
    if rules.is_standard:
        return _STANDARD_PLIES
    quick = solvable_plies(rules)
    last = min(quick[-1], rules.cells - _LAST_FEW)
    first = max(quick[0], min(_STANDARD_PLIES[0], last // 4))
    return range(first, max(first, last) + 1)


def require_possible(wanted: Wanted) -> None:
    """Refuse what a short trial shows to be out of reach, before the file is touched."""
    count, plies, rules = wanted.count, wanted.plies, wanted.rules
    if wanted.every_kind and plies[-1] <= _LAST_SCARCE_PLY:
        positions = chain.from_iterable(of_ply(ply, wanted.seed, rules) for ply in plies)
        if (found := sum(1 for _ in islice(positions, count))) < count:
            raise wanted.shortage(found)
    if not is_small(rules) and plies[0] < (quick := solvable_plies(rules)[0]):
        trials = list(islice(_candidates(plies[0], replace(wanted, seed=0)), _TRIALS))
        if 2 * _score(trials, replace(wanted, every_kind=True), None).count(None) > len(trials):
            raise DropfourError(
                f"on {rules}, most positions of {plies[0]} discs are beyond the solver; "
                f"begin --plies at about {quick}, or leave it out"
            )


def scored_positions(wanted: Wanted, workers: Workers) -> Iterator[Scored]:
    """Unfinished positions, as many of each ply as of the next, while it has any left.

    Only the solver can tell which to keep, so each round scores as many as are still wanted.
    """
    sources = {ply: _candidates(ply, wanted) for ply in wanted.plies}
    kept, tried = Counter[int](), Counter[int]()

    def counted(positions: Iterable[Moves]) -> Iterator[Moves]:
        for moves in positions:
            tried[len(moves)] += 1
            yield moves

    while (missing := wanted.count - kept.total()) > 0:
        if not sources:
            raise wanted.shortage(kept.total())
        positions = counted(islice(_evening_out(sources, kept.copy()), missing))
        for batch in in_order(workers, _score, _batches(positions), wanted, workers.stop):
            for row in filter(None, batch):
                kept[len(row.moves)] += 1
                yield row
        # Only between rounds, so that nothing depends on how far ahead the workers are.
        for ply in () if wanted.rules.is_standard else list(sources):
            if tried[ply] >= _TRIES_TO_KEEP_ONE * (kept[ply] + 1):
                del sources[ply]


def _candidates(ply: int, wanted: Wanted) -> Iterator[Moves]:
    positions = of_ply(ply, wanted.seed, wanted.rules)
    if wanted.every_kind:
        yield from positions
    elif ply < wanted.rules.cells - 1:  # The last ply has one move.
        for moves in positions:
            board = Board.after(moves, wanted.rules)
            if not board.winning_columns(board.to_move):
                yield moves


def _evening_out(sources: dict[int, Iterator[Moves]], kept: Counter[int]) -> Iterator[Moves]:
    """Each from the ply that has fewest. A source that runs dry is taken out of `sources`."""
    fewest = sorted((kept[ply], ply) for ply in sources)
    while fewest:
        share, ply = heapq.heappop(fewest)
        if (moves := next(sources[ply], None)) is None:
            del sources[ply]
        else:
            heapq.heappush(fewest, (share + 1, ply))
            yield moves


def _batches(positions: Iterator[Moves]) -> Iterator[list[Moves]]:
    return iter(lambda: list(islice(positions, _BATCH)), [])


def _score(positions: list[Moves], wanted: Wanted, stop: Event | None) -> list[Scored | None]:
    """None for a position that is too hard, or not of the kind wanted."""
    judge, rows = _judge(wanted.rules), list[Scored | None]()
    for moves in positions:
        solved = judge.solve(Board.after(moves, wanted.rules), exact=True, stop=stop)
        if solved and (wanted.every_kind or solved.choice_matters):
            rows.append(Scored(moves, tuple(one.low if one else None for one in solved.columns)))
        else:
            rows.append(None)
    return rows


def _judge(rules: Rules) -> Judge:
    """With no limit, threads share one table. Under a limit they would change each other's work."""
    return _shared_judge(rules) if is_small(rules) else Judge(rules, _NODES)


@cache
def _shared_judge(rules: Rules) -> Judge:
    return Judge(rules, None)


def of_ply(ply: int, seed: int | str, rules: Rules = STANDARD) -> Iterator[Moves]:
    """Distinct unfinished positions with that many discs, until they run out."""
    rng, seen, misses = Random(f"positions {seed} {ply}"), set(), 0
    while misses < _PATIENCE and (board := _drawn(ply, rng, rules)):
        misses += 1
        if (key := _key(board)) not in seen:
            seen.add(key)
            misses = 0
            yield board.moves
    # The way to a later ply leads through far more positions than it has itself.
    if ply <= min(_LAST_SCARCE_PLY, rules.cells // 2) and misses == _PATIENCE:
        rest = [one.moves for key, one in _every_position(ply, rules).items() if key not in seen]
        rng.shuffle(rest)
        yield from rest


def _drawn(ply: int, rng: Random, rules: Rules) -> Board | None:
    for _ in range(_GAMES_TO_REACH_A_PLY):
        for board in islice(long_game(rules, rng), ply, None):
            return board
    return None


def _every_position(ply: int, rules: Rules) -> dict[int, Board]:
    boards = {0: Board(rules=rules)}
    for _ in range(ply):
        after = (board.drop(column) for board in boards.values() for column in board.open_columns)
        boards = {_key(board): board for board in after if board.outcome() is None}
    return boards


def _key(board: Board) -> int:
    """The same for every order of moves that leads to the position, or to its mirror image."""
    code, stride = board.mover_discs + board.all_discs, board.rules.stride
    shifts, column = range(0, board.rules.columns * stride, stride), (1 << stride) - 1
    mirrored = sum((code >> shift & column) << shifts[-1] - shift for shift in shifts)
    return min(code, mirrored)
