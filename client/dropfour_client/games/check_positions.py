"""The positions that `dropfour check` asks about."""

from collections.abc import Iterable, Iterator
from operator import sub
from random import Random
from typing import NamedTuple

from dropfour_protocol import Board, Rules, parse_moves

_DIRECTIONS = 4
_GAMES_SEARCHED = 100


class CheckPositions(NamedTuple):
    """Each of `wins` and `blocks` has one right answer. The `crowded` have full columns."""

    wins: list[Board]
    blocks: list[Board]
    crowded: list[Board]


# The wins and blocks lie along a row, up a column, on the two diagonals, and in two corners. A bot
# misses a corner if it takes column 0 for "none", or if a loop stops one short.
_STANDARD = (
    ("3547545714", "122737572", "556463645446", "3641464214423", "453724", "777146753676"),
    ("6246152744523", "12273757", "6336671544433", "534476716566", "45372", "77714675367"),
    ("444444", "111111777777444444", "62357527534762742426543625153713634641711"),
)


def check_positions(rules: Rules) -> CheckPositions:
    """On another board they come from random games, the same ones each time."""
    if rules.is_standard:
        return CheckPositions(*([*map(parse_moves, texts)] for texts in _STANDARD))
    rng = Random(0)
    by_direction: dict[tuple[int, ...], tuple[Board, Board]] = {}
    at_edges: list[tuple[Board, Board]] = []
    for _ in range(_GAMES_SEARCHED):
        is_complete = len(by_direction) == _DIRECTIONS and at_edges
        if not is_complete and (found := _missed_block(_game(rules, rng))):
            by_direction.setdefault(_direction(found[0]), found)
            at_edges = at_edges or _at_edges(*found)
    wins, blocks = zip(*dict.fromkeys([*by_direction.values(), *at_edges]), strict=True)
    game = list(_game(rules, rng))
    narrowed = {len(board.open_columns): board for board in game}
    return CheckPositions([*wins], [*blocks], [*narrowed.values()][1::2])


def _game(rules: Rules, rng: Random) -> Iterator[Board]:
    """The unfinished positions of a random game, in which nobody wins who can help it."""
    board = Board(rules=rules)
    while board.outcome() is None:
        yield board
        wins = board.winning_columns(board.to_move)
        board = board.drop(rng.choice([c for c in board.open_columns if c not in wins] or wins))


def _missed_block(game: Iterable[Board]) -> tuple[Board, Board] | None:
    """The first chance to win and the position before it, if one move there would have saved it."""
    before = None
    for board in game:
        if wins := board.winning_columns(seat := board.to_move):
            assert before is not None
            is_clear = len(wins) == 1 and before.winning_columns(seat) == wins
            is_fair = is_clear and not before.drop(wins[0]).winning_columns(seat)
            return (board, before) if is_fair else None
        before = board
    return None


def _at_edges(win: Board, block: Board) -> list[tuple[Board, Board]]:
    """The positions and their mirror images, if the answer is the first or the last column."""
    last = win.rules.columns - 1
    if win.winning_columns(win.to_move) not in ([0], [last]):
        return []

    def mirrored(board: Board) -> Board:
        return Board.after([last - column for column in board.moves], board.rules)

    return [(win, block), (mirrored(win), mirrored(block))]


def _direction(board: Board) -> tuple[int, ...]:
    (column,) = board.winning_columns(board.to_move)
    first, second, *_ = sorted(board.drop(column).winning_cells())
    return tuple(map(sub, second, first))
