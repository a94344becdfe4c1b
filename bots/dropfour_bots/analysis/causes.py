"""Why a move fails. Each cause is proved by playing it out, so none needs the solver."""

from collections import deque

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
        return forced_win(after)
    if len(standing) > 1:
        return _cause("two_wins", board, (), standing, opponent)
    if standing and standing != [column]:
        return _cause("missed_block", board, (), standing, opponent)
    return _cause("under_win", after, (), wins, opponent)


def missed_win(board: Board) -> Cause | None:
    """The win that the mover has now, at once or by threats alone."""
    if wins := board.winning_columns(board.to_move):
        return _cause("missed_win", board, (), wins, board.to_move)
    found = forced_win(board)
    return found and Cause("missed_win", found.line, found.wins, found.cells)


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


def _cause(
    kind: CauseKind, board: Board, line: tuple[int, ...], wins: list[int], winner: Seat
) -> Cause:
    """The cells are the winner's moves in the line, and every four that the line ends in."""
    cells: set[Cell] = set()
    for column in line:
        if board.to_move is winner:
            cells.add((board.rules.rows - 1 - board.moves.count(column), column))
        board = board.drop(column)
    rules = board.rules
    own = board.mover_discs if board.to_move is winner else board.mover_discs ^ board.all_discs
    for column in wins:
        landing = (board.all_discs + rules.bottom_cells[column]) & ~board.all_discs
        cells |= rules.cells_of(rules.cells_in_lines(own | landing))
    return Cause(kind, line, tuple(wins), tuple(sorted(cells)))
