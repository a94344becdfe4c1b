"""Finding positions in which exactly one move wins, or saves the game."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from dropfour_bots.analysis.progress import LEVELS
from dropfour_bots.analysis.values import Values
from dropfour_bots.review import moves_to_end
from dropfour_protocol import Board
from dropfour_protocol.coaching import LostGame

_SHARE_OF_SAVES = 0.3
# Earlier positions are slow to solve. A save starts later, since it is played to a full board.
_FIRST_PLY_OF_A_WIN, _FIRST_PLY_OF_A_SAVE = 14, 22
_CANDIDATES = 40
_PUZZLES_FROM_A_GAME = 2
_PLIES_FROM_THE_GAME = 6


def is_puzzle(board: Board, values: Values) -> bool:
    return (
        len(board.open_columns) > 1
        and values.best_score(board) >= 0
        and len(values.keeping_columns(board)) == 1
    )


def depth(board: Board, values: Values) -> int:
    """In moves: how far off the win is, or else the slowest loss that must be seen through."""
    best, losses = values.best_score(board), list(filter(None, values.scores(board)))
    return moves_to_end(best or max(losses), len(board.moves)) if best or losses else 0


def fits(board: Board, level: int, values: Values) -> bool:
    """Whether it is at most one move deeper than the level's new puzzles."""
    return depth(board, values) <= level + 2


def generate(level: int, values: Values, rng: Random) -> Board:
    """A puzzle whose depth is one more than `level`, or the nearest that soon turns up."""
    is_save = rng.random() < _SHARE_OF_SAVES
    first_ply = _FIRST_PLY_OF_A_SAVE if is_save else _FIRST_PLY_OF_A_WIN
    puzzles = (
        board
        for board in _quiet_positions(rng, first_ply)
        if is_puzzle(board, values) and (values.best_score(board) == 0) == is_save
    )
    found = []
    for board in islice(puzzles, _CANDIDATES):
        found.append((abs(depth(board, values) - level - 1), board))
        if found[-1][0] == 0:
            break
    return min(found, key=lambda candidate: candidate[0])[1]


def from_lost_game(game: LostGame, values: Values) -> list[Board]:
    """Where the loser missed the only move, the easiest first. None is too deep for every level."""
    plies = [ply for ply in range(game.opening, len(game.moves)) if ply % 2 == game.seat]
    boards = ((Board.after(game.moves[:ply]), game.moves[ply]) for ply in reversed(plies))
    mistakes = (board for board, played in boards if played not in values.keeping_columns(board))
    deciding = next(mistakes, None)
    found = [] if deciding is None else _first_on_best_line(deciding, values)
    found += [board for board in mistakes if is_puzzle(board, values)]
    found.sort(key=lambda board: depth(board, values))
    return [board for board in found[:_PUZZLES_FROM_A_GAME] if fits(board, LEVELS, values)]


def _first_on_best_line(board: Board, values: Values) -> list[Board]:
    """Where several moves were good, the best of them may soon lead to an only move."""
    for ply in range(_PLIES_FROM_THE_GAME + 1):
        if board.outcome():
            break
        if ply % 2 == 0 and is_puzzle(board, values):
            return [board]
        board = board.drop(values.keeping_columns(board)[0])
    return []


def _quiet_positions(rng: Random, first_ply: int) -> Iterator[Board]:
    """From endless games with no gift of a four, those in which nobody threatens one."""
    while True:
        board = Board()
        while safe := [
            after
            for after in map(board.drop, board.open_columns)
            if not after.winning_columns(after.to_move)
        ]:
            # The centre is favoured, as people favour it.
            (board,) = rng.choices(safe, [4 - abs(after.moves[-1] - 3) for after in safe])
            if len(board.moves) >= first_ply and not board.winning_columns(board.to_move.other):
                yield board
