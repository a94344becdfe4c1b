"""The solver on other boards: against published results, and against brute force."""

from functools import cache
from random import Random

import pytest

from dropfour_bots import SearchStopped, Solver
from dropfour_protocol import Board, Rules
from dropfour_protocol.rules import RulesError
from tests.bots.positions import best_of, brute_force, quiet_position

# From John Tromp and Christophe Steininger: the move on which the empty board is won, by the first
# player if it is odd. The other boards of up to 42 cells are drawn.
LAST_MOVES = {"6x4": 24, "8x4": 32, "9x4": 36, "8x5": 39, "6x6": 36, "7x6": 41, "6x7": 41}
PUBLISHED = [f"{c}x{r}" for r in range(4, 9) for c in range(4, 10) if c * r <= 42]

# Each takes seconds to compile, so a short run has only these. Between them they have
# one word and several, 8 lanes and 16, a sign bit in use, and both players moving last.
QUICK = {"6x4", "5x5:3", "8x7", "11x9:5"}
VARIED = ["6x4", "5x5:3", "8x7", "11x9:5", "4x9:6", "7x7", "9x6:7", "8x8:8", "16x4", "16x16:8"]


@cache
def solver_for(rules, threads=1):
    return Solver(rules=rules, book=False, threads=threads)


def board_named(name, *more):
    marks = () if name in QUICK else pytest.mark.long
    return pytest.param(Rules.parse(name), *more, id=name, marks=marks)


def late_position(rng, rules, empty):
    """After a random game in which nobody took a win, so that even a large board gets this far."""
    while True:
        board = Board(rules=rules)
        for _ in range(20 * rules.cells):
            if len(board.moves) == rules.cells - empty:
                return board
            quiet = [after for after in map(board.drop, board.open_columns) if not after.outcome()]
            board = rng.choice(quiet) if quiet else Board.after(board.moves[:-6], rules)


@pytest.mark.parametrize("rules", list(map(board_named, PUBLISHED)))
def test_the_empty_board_has_its_published_result_and_last_move(rules):
    last = LAST_MOVES.get(str(rules))
    expected = 0 if last is None else (1 + (rules.cells - last) // 2) * (1 if last % 2 else -1)

    assert solver_for(rules).score(Board(rules=rules)) == expected


@pytest.mark.parametrize("rules", list(map(board_named, VARIED)))
def test_late_positions_agree_with_brute_force(rules, full):
    rng = Random(str(rules))
    solver = solver_for(rules)
    for _ in range(200 if full else 30):
        board = late_position(rng, rules, empty=rng.randint(1, 12))
        expected = brute_force(board)
        results = [score and (score > 0) - (score < 0) for score in expected]
        assert solver.scores(board, weak=True) == results, board
        assert solver.scores(board) == expected, board
        assert solver.score(board) == best_of(expected), board


@pytest.mark.parametrize("rules", list(map(board_named, ["5x5:3", "4x4", "5x4"])))
def test_a_small_board_agrees_with_brute_force_from_further_out(rules, full):
    rng, known = Random(str(rules)), {}
    for _ in range(30):
        board = late_position(rng, rules, empty=rng.randint(13, 16 if full else 14))
        assert solver_for(rules).scores(board) == brute_force(board, known), board


@pytest.mark.parametrize(("rules", "empty"), [board_named("8x7", 34), board_named("9x7", 30)])
def test_threads_and_mirror_images_change_no_score(rules, empty):
    rng = Random(str(rules))
    for _ in range(10):
        board = quiet_position(rng, rules.cells - empty, rules)
        mirrored = Board.after((rules.columns - 1 - column for column in board.moves), rules)
        assert solver_for(rules, 2).scores(mirrored)[::-1] == solver_for(rules).scores(board), board


def test_bounds_at_any_limit_hold_the_true_score():
    rules, rng, open_ones = Rules.parse("8x7"), Random(3), 0
    solver, hurried = solver_for(rules), Solver(rules=rules, table_mb=1)
    for _ in range(20):
        board, nodes = quiet_position(rng, 24, rules), rng.choice([1, 2_000, 20_000])
        scores = solver.scores(board)
        found = [hurried.bounds(board, nodes=nodes), *hurried.column_bounds(board, nodes=nodes)]
        for bounds, score in zip(found, [best_of(scores), *scores], strict=True):
            assert bounds is score is None or bounds.low <= score <= bounds.high, board
        open_ones += found[0].score is None

    assert open_ones


def test_the_opening_of_a_large_board_is_unknown():
    board = Board(rules=Rules.parse("11x9:5"))
    solver = solver_for(board.rules)

    bounds = solver.bounds(board, nodes=50_000)

    assert (bounds.score, bounds.result) == (None, None)
    with pytest.raises(SearchStopped, match="ran out of nodes"):
        solver.score(board, nodes=1_000)


def test_a_position_under_other_rules_is_refused():
    with pytest.raises(RulesError, match="this solver is for 6x4, and the position is on 7x6"):
        solver_for(Rules.parse("6x4")).score(Board())
