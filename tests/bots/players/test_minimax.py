import pytest
from numba import njit

from dropfour_bots.engine import alphabeta
from dropfour_bots.engine.alphabeta import WIN, new_search
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.players import minimax
from dropfour_protocol import Rules, Seat
from tests.boards import lines_on
from tests.bots.playing import AMPLE_MS, ask, bot, choices, positions, share_of_points

evaluate = njit(alphabeta.evaluate)

LINES = lines_on(Rules())


def plain_prospects(grid, seat, lines=LINES):
    score, threats = 0, set()
    for line in lines:
        owners = [grid[row][column] for row, column in line]
        if seat.other not in owners:
            score += owners.count(seat)
            if owners.count(seat) == len(line) - 1:
                threats.add(line[owners.index(None)])
    heights = [len(grid) - row for row, _ in threats]
    return score + sum(16 if height % 2 == (seat is Seat.FIRST) else 8 for height in heights)


def unpruned(board, depth, uses_evaluation):
    if outcome := board.outcome():
        return 0 if outcome.winner is None else len(board.moves) - WIN
    if depth == 0:
        return evaluate(board.mover_discs, board.all_discs) if uses_evaluation else 0
    return max(-unpruned(board.drop(c), depth - 1, uses_evaluation) for c in board.open_columns)


def test_the_evaluation_agrees_with_counting_on_a_grid():
    for board in positions(200, range(42)):
        grid, seat = board.grid, board.to_move
        expected = plain_prospects(grid, seat) - plain_prospects(grid, seat.other)

        assert evaluate(board.mover_discs, board.all_discs) == expected, board


@pytest.mark.parametrize("uses_evaluation", [True, False])
@pytest.mark.parametrize(
    ("depth", "count", "plies"),
    [(1, 60, range(42)), (2, 60, range(42)), (3, 60, range(24)), (4, 20, range(16)), (8, 20, [34])],
)
def test_pruning_and_deepening_change_no_score_and_no_tie(depth, count, plies, uses_evaluation):
    player = bot(f"minimax:depth={depth},ties=first,eval={uses_evaluation}")
    for board in positions(count, plies, seed=depth):
        scores = {
            column: -unpruned(board.drop(column), depth - 1, uses_evaluation)
            for column in board.open_columns
        }
        best = max(scores.values())
        columns = [column for column, score in scores.items() if score == best]
        search = new_search(deadline=deadline_after(AMPLE_MS), uses_evaluation=uses_evaluation)

        assert minimax.look_ahead(search, board, depth).best == (best, columns), board
        assert ask(player, board)[0] == columns[0], board


def test_ties_go_to_the_left_or_anywhere():
    assert choices(bot("minimax:depth=4,eval=off,ties=first"), "") == {0}
    assert choices(bot("minimax:depth=4,eval=off"), "") == set(range(7))


def test_depth_counts_plies():
    assert choices(bot("minimax:depth=1,eval=off"), "12121") == set(range(7))
    assert choices(bot("minimax:depth=2,eval=off"), "12121") == {0}
    assert choices(bot("minimax:depth=3,eval=off"), "4455") == {2, 5}


def test_with_no_time_at_all_it_still_blocks(monkeypatch):
    monkeypatch.setattr(minimax, "deadline_after", lambda milliseconds: 0)

    column, nodes = ask(bot("minimax:depth=42"), "71717")

    assert column == 6
    assert nodes < 400


def test_the_evaluation_and_the_depth_both_add_strength():
    assert share_of_points(bot("minimax"), bot("minimax:eval=off"), 60) > 0.75
    assert share_of_points(bot("minimax:eval=off"), bot("minimax:depth=2,eval=off"), 60) > 0.75


def test_signature_of_the_ladders_anchor():
    boards = positions(30, range(16))

    assert sum(ask(bot("minimax"), board)[1] for board in boards) == 92_324
