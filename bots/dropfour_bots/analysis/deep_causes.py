"""Why a move fails where threats alone do not show it: by the solver's best line after it."""

from collections.abc import Collection

from dropfour_bots.analysis.causes import four_cells, landing_cell
from dropfour_protocol import Board
from dropfour_protocol.coaching import Cause, CauseKind, Cell

# Every lost line ends in some four. It is a reason only if it is near, or has taken shape.
_NEAR_PLIES = 12
_CELLS_PER_OPENING_PLY = 4


def cause_in_best_line(board: Board, column: int, line: tuple[int, ...]) -> Cause:
    """The threat that decides `line`, the best play from after `column` to the opponent's four.

    The loser holds out longest, so at their last turn every move loses at once. Either they face
    two threats, side by side or one on top of the other, or they face none and must play under one.
    """
    play, winner = (column, *line), board.to_move.other
    last_turn = Board.after(board.moves + play[:-2], board.rules)
    wins = last_turn.winning_columns(winner)
    kind: CauseKind = "trap" if wins else "no_safe_move"
    fours = [four_cells(last_turn, win, winner) for win in wins]
    if len(wins) < 2:
        wins = wins or [play[-1]]
        fours.append(four_cells(last_turn.drop(wins[0]), wins[0], winner))
    play = (*play[:-2], wins[0], wins[-1])
    grid = board.drop(column).drop(line[0]).grid
    in_place = max(sum(grid[row][at] is winner for row, at in four) for four in fours)
    if len(play) > _NEAR_PLIES and in_place < max(2, board.rules.connect - 2):
        kind = "far_threat"
    return Cause(kind, play[1:-1], tuple(wins), tuple(sorted(set().union(*fours))), play)


def off_centre(
    board: Board, column: int, line: tuple[int, ...], keeping: Collection[int]
) -> Cause | None:
    """For an opening mistake where the centre was right: its cell had more fours left to join.

    `keeping` are the columns that keep the result. A board of even width has two centre columns.
    """
    rules = board.rules
    middle = rules.centre_first[: 2 - rules.columns % 2]
    if column in middle or len(board.moves) >= rules.cells // _CELLS_PER_OPENING_PLY:
        return None
    for centre in (landing_cell(board, one) for one in middle if one in keeping):
        if open_fours(board, centre) > open_fours(board, landing_cell(board, column)):
            return Cause("off_centre", line, (), (centre,), (column, *line))
    return None


def open_fours(board: Board, cell: Cell) -> int:
    """How many winning lines pass through the cell, and hold no disc of the mover's opponent."""
    length = board.rules.connect
    free = {
        (row, column)
        for row, seats in enumerate(board.grid)
        for column, seat in enumerate(seats)
        if seat is not board.to_move.other
    }
    return sum(
        all(
            (cell[0] + step * down, cell[1] + step * across) in free
            for step in range(-n, length - n)
        )
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
        for n in range(length)
    )
