"""Why a move fails, where threats alone show it. Each is played out, so none needs the solver.

In this package a "four" is a winning line, whatever its length under the rules.
"""

from collections import deque

from msgspec.structs import replace

from dropfour_protocol import Board, Seat
from dropfour_protocol.coaching import Cause, CauseKind, Cell

# A chain of threats has few branches. This bounds the work on one that has many.
_MOST_POSITIONS = 200


def cause_of_loss(board: Board, column: int) -> Cause | None:
    """How the opponent wins after `column`, if by threats alone. The line starts with the reply."""
    after, opponent = board.drop(column), board.to_move.other
    wins = after.winning_columns(opponent)
    standing = board.winning_columns(opponent)
    if not wins:
        found = forced_win(after)
        return found and replace(found, play=(column, *found.play))
    if len(standing) > 1:
        found = _cause("two_wins", board, (), standing, opponent)
    elif standing and standing != [column]:
        found = _cause("missed_block", board, (), standing, opponent)
    else:
        found = _cause("under_win", after, (), wins, opponent)
    # A win on top of the block would not be one of those that are shown.
    reply = min(found.wins, key=lambda win: win == column)
    return replace(found, play=(column, reply))


def missed_win(board: Board) -> Cause | None:
    """The win that the mover has now, at once or by threats alone."""
    if wins := board.winning_columns(board.to_move):
        return _cause("missed_win", board, (), wins, board.to_move)
    found = forced_win(board)
    return found and replace(found, kind="missed_win")


def wasted_threat(board: Board, column: int) -> Cause | None:
    """The move is right under the mover's own winning cell, which the opponent then takes."""
    after, mover = board.drop(column), board.to_move
    if after.winning_columns(mover) != [column] or after.winning_columns(mover.other):
        return None
    # A four that the new disc is part of was no threat before.
    cells = four_cells(after, column, mover)
    if landing_cell(board, column) in cells:
        return None
    return Cause("wasted_threat", (column,), (column,), tuple(sorted(cells)), (column, column))


def forced_win(start: Board) -> Cause | None:
    """The mover's shortest chain of threats, each with one answer, that ends in one with none."""
    attacker, waiting = start.to_move, deque([start])
    for _ in range(_MOST_POSITIONS):
        if not waiting:
            break
        board = waiting.popleft()
        for column in board.open_columns:
            threat = board.drop(column)
            wins = threat.winning_columns(attacker)
            if not wins or threat.winning_columns(attacker.other):
                continue
            line = threat.moves[len(start.moves) :]
            if len(wins) > 1:
                kind: CauseKind = "double_threat" if len(line) == 1 else "forced_line"
                return _cause(kind, start, line, wins, attacker)
            blocked = threat.drop(wins[0])
            if blocked.winning_columns(attacker):
                return _cause("forced_line", start, (*line, *wins), wins, attacker)
            waiting.append(blocked)
    return None


def landing_cell(board: Board, column: int) -> Cell:
    return board.rules.rows - 1 - board.moves.count(column), column


def four_cells(board: Board, column: int, seat: Seat) -> set[Cell]:
    """The cells of every four that a disc of `seat` in `column` would make."""
    rules = board.rules
    own = board.mover_discs if board.to_move is seat else board.mover_discs ^ board.all_discs
    landing = (board.all_discs + rules.bottom_cells[column]) & ~board.all_discs
    return rules.cells_of(rules.cells_in_lines(own | landing))


def _cause(
    kind: CauseKind, board: Board, line: tuple[int, ...], wins: list[int], winner: Seat
) -> Cause:
    """The cells are the winner's moves in the line, and every four that the line ends in."""
    cells: set[Cell] = set()
    for column in line:
        if board.to_move is winner:
            cells.add(landing_cell(board, column))
        board = board.drop(column)
    for column in wins:
        cells |= four_cells(board, column, winner)
    # Of two threats, the loser blocks the first.
    ending = wins[:1] if board.to_move is winner else wins[:2]
    return Cause(kind, line, tuple(wins), tuple(sorted(cells)), (*line, *ending))
