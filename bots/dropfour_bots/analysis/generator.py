"""Finding positions in which exactly one move wins, or saves the game."""

from collections.abc import Iterator
from random import Random

from dropfour_bots.analysis.progress import LEVELS
from dropfour_bots.analysis.proofs import positions_of
from dropfour_bots.analysis.values import Values
from dropfour_bots.review import is_exact, moves_to_end
from dropfour_protocol import Board, DropfourError, Rules
from dropfour_protocol.coaching import LostGame

_SHARE_OF_SAVES = 0.3
# Earlier positions are slow to solve. A save starts later, since it is played to a full board.
_FIRST_PLY_OF_A_WIN, _FIRST_PLY_OF_A_SAVE = 14, 22
# Off the standard board, a position must be solved in this many nodes. That is far less than a
# question's time allows, so the puzzle can be solved again later on a slower machine.
_MOST_NODES = 150_000
_CANDIDATES = 200
# With fewer open columns than this, a guess is too often right.
_LEAST_CHOICES = 4
_SECONDS_TO_SPARE = 1.0
_SECONDS_FOR_A_GAME = 0.4
_PUZZLES_FROM_A_GAME = 2
_PLIES_FROM_THE_GAME = 6


class NoPuzzle(DropfourError):
    """No puzzle turned up in the time. Another try may find one."""


def is_puzzle(board: Board, values: Values) -> bool:
    return (
        len(board.open_columns) > 1
        and is_solved(board, values)
        and values.best(board).low >= 0
        and len(values.keeping_columns(board)) == 1
    )


def is_solved(board: Board, values: Values) -> bool:
    """Whether a short search gives every column's exact score."""
    return is_exact(values.search(board, nodes=_MOST_NODES))


def depth(board: Board, values: Values) -> int:
    """In moves: how far off the win is, or else the slowest loss that must be seen through."""
    best = values.best(board).low
    losses = [one.high for one in values.columns(board) if one and one.high < 0]
    score = best or max(losses, default=0)
    return moves_to_end(score, len(board.moves), board.rules) if score else 0


def fits(board: Board, level: int, values: Values) -> bool:
    """Whether it is at most one move deeper than the level's new puzzles."""
    return depth(board, values) <= level + 2


def generate(level: int, values: Values, rng: Random) -> Board:
    """A puzzle one move deeper than `level`, with room to choose, or the nearest that turns up."""
    is_save = rng.random() < _SHARE_OF_SAVES
    found: list[tuple[tuple[int, bool, bool], Board]] = []  # Each with its flaws, worst first.
    # Some boards have no saves that can be solved, so there the other kind will do.
    for board in _candidates(values, rng, is_save):
        if is_puzzle(board, values):
            is_other_kind = (values.best(board).score == 0) != is_save
            if is_other_kind and values.rules.is_standard:
                continue
            miss = abs(depth(board, values) - level - 1)
            is_crowded = len(board.open_columns) < _LEAST_CHOICES
            found.append(((miss, is_crowded, is_other_kind), board))
            if not (miss or is_crowded or is_other_kind) or len(found) == _CANDIDATES:
                break
        if values.seconds_left <= (_SECONDS_TO_SPARE if found else 0):
            break
    if not found:
        raise NoPuzzle(f"no puzzle for the {values.rules} board turned up in time; ask again")
    return min(found, key=lambda candidate: candidate[0])[1]


def from_lost_game(game: LostGame, values: Values) -> list[Board]:
    """Where the loser missed the only move, the easiest first. None is too deep for every level."""
    whole = Board.after(game.moves, values.rules)
    if not whole.rules.is_standard:
        values.review_game(whole, seconds=_SECONDS_FOR_A_GAME, start=game.opening)
    plies = [ply for ply in range(game.opening, len(game.moves)) if ply % 2 == game.seat]
    positions = positions_of(whole)
    boards = ((positions[ply], game.moves[ply]) for ply in reversed(plies))
    mistakes = (board for board, played in boards if values.review(board, played).is_blunder)
    deciding = next(mistakes, None)
    found = [] if deciding is None else _first_on_best_line(deciding, values)
    found += [board for board in mistakes if is_puzzle(board, values)]
    found.sort(key=lambda board: depth(board, values))
    return [board for board in found[:_PUZZLES_FROM_A_GAME] if fits(board, LEVELS, values)]


def _first_on_best_line(board: Board, values: Values) -> list[Board]:
    """Where several moves were good, the best of them may soon lead to an only move."""
    for ply in range(_PLIES_FROM_THE_GAME + 1):
        if board.outcome() or not is_solved(board, values):
            break
        if ply % 2 == 0 and is_puzzle(board, values):
            return [board]
        board = board.drop(values.keeping_columns(board)[0])
    return []


def _candidates(values: Values, rng: Random, is_save: bool) -> Iterator[Board]:
    """From endless games, the positions that can be solved and in which nobody threatens a four.

    Where the solver's sight begins depends on the board, so it is found by going back from the
    end of each game. The first position that is out of sight is given too, to mark the time.
    """
    first_ply = _FIRST_PLY_OF_A_SAVE if is_save else _FIRST_PLY_OF_A_WIN
    while True:
        quiet = _quiet_positions(values.rules, rng)
        if values.rules.is_standard:
            yield from (board for board in quiet if len(board.moves) >= first_ply)
            continue
        for board in reversed(list(quiet)):
            yield board
            if not is_solved(board, values):
                break
            if is_puzzle(board, values):
                yield from _nearer_the_win(board, values)


def _nearer_the_win(board: Board, values: Values) -> Iterator[Board]:
    """Few positions of a large board are in sight, so a deep puzzle also supplies easier ones."""
    score = values.best(board).low
    line = values.best_line(board, score) if score > 0 else ()
    for plies in range(2, len(line) - 1, 2):
        later = Board.after(board.moves + line[:plies], board.rules)
        if not later.winning_columns(later.to_move.other):
            yield later


def _quiet_positions(rules: Rules, rng: Random) -> Iterator[Board]:
    """From one game with no gift of a four, those in which nobody threatens one."""
    board = Board(rules=rules)
    while safe := [
        after
        for after in map(board.drop, board.open_columns)
        if not (after.outcome() or after.winning_columns(after.to_move))
    ]:
        # The centre is favoured, as people favour it.
        weights = [min(after.moves[-1] + 1, rules.columns - after.moves[-1]) for after in safe]
        (board,) = rng.choices(safe, weights)
        if not board.winning_columns(board.to_move.other):
            yield board
