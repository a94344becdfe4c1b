"""The coach off the standard board, where only some of a game can be solved."""

from functools import cache
from random import Random
from threading import Event

import pytest

from dropfour_bots.analysis import sentences
from dropfour_bots.analysis.coach import Coach
from dropfour_bots.analysis.deep_causes import off_centre, open_fours
from dropfour_bots.analysis.progress import BadProgress, Card, Progress
from dropfour_bots.analysis.values import Values
from dropfour_bots.review import Review, moves_to_end, review_of
from dropfour_bots.scores import Bounds, win_at
from dropfour_bots.solver import Solver
from dropfour_protocol import Board, Rules, parse_moves
from dropfour_protocol.coaching import LONGEST_PROGRESS, GetPuzzle, LostGame, PlayPuzzle

SMALL, LARGE, WIDE = Rules(5, 4, 3), Rules(8, 7), Rules(11, 9, 5)
WIN, DRAW, LOSS = Bounds(1, 9), Bounds(0, 0), Bounds(-9, -1)
ANY, NO_LOSS, NO_WIN = Bounds(-9, 9), Bounds(0, 9), Bounds(-9, 0)


@cache
def solver_for(rules):
    return Solver(rules=rules, table_mb=16)


def first_of(*columns):
    return review_of(Board(rules=WIDE), 0, columns)


@pytest.mark.parametrize(
    ("columns", "keeps", "cost"),
    [
        ((ANY, WIN), None, "its result is unknown"),
        ((NO_WIN, WIN), None, "its result is unknown"),
        ((LOSS, ANY), None, "a loss; whether another did better is unknown"),
        ((DRAW, NO_LOSS), None, "a draw; whether another did better is unknown"),
        ((WIN, ANY), True, "still a win"),
        ((DRAW, NO_WIN), True, "a best move, and a draw"),
        ((LOSS, LOSS), True, "still a loss"),
        ((LOSS, NO_LOSS), False, "draw or win to loss; best was b"),
        ((DRAW, WIN, ANY), False, "win to draw; b was better"),
    ],
)
def test_a_move_is_judged_only_by_what_is_proved(columns, keeps, cost):
    move = first_of(*columns)

    assert (move.keeps, move.is_blunder) == (keeps, keeps is False)
    assert sentences.describe_cost(move) == cost


def test_an_unknown_move_never_counts_in_accuracy():
    unknown = (first_of(ANY, WIN, LOSS), first_of(LOSS, ANY), first_of(WIN, ANY))

    assert Review(unknown).accuracy(0) is None
    review = Review((*unknown, first_of(WIN, LOSS), first_of(LOSS, WIN)))
    assert (review.accuracy(0), review.unknown(0)) == (0.5, 2)


def test_a_distance_is_shown_only_where_it_is_proved():
    at_once = Bounds(win_at(1, WIDE), win_at(1, WIDE))
    labels = [sentences.describe_score(b, 0, WIDE) for b in (at_once, WIN, DRAW, LOSS, NO_LOSS)]

    assert labels == ["W1", "win", "draw", "loss", "?"]
    assert sentences.describe_value((ANY, WIN), 0, WIDE) == "Column b wins."
    assert sentences.describe_value((ANY, LOSS, ANY), 0, WIDE) == (
        "The result is unknown: the solver cannot see that far. Column b loses."
    )


@pytest.mark.parametrize("rules", [SMALL, Rules(5, 5), WIDE], ids=str)
def test_a_distance_counts_the_winners_discs_on_an_odd_or_an_even_board(rules):
    for ply in (6, 7):
        assert moves_to_end(win_at(ply + 5, rules), ply, rules) == 3
        assert moves_to_end(-win_at(ply + 4, rules), ply, rules) == 2


def test_a_review_proves_the_end_of_a_game_and_leaves_its_opening_unknown():
    analysis = Values(solver_for(WIDE)).analyse(parse_moves("kakakakak", rules=WIDE), review=True)

    assert [one.label for one in analysis.played] == [*"???????", "L1", "W1"]
    assert [one.keeps for one in analysis.played] == [None] * 8 + [True]
    assert analysis.played[7].text == "Column a does not block the five in column k."
    assert (analysis.text, analysis.lessons[1].deciding) == ("Five in a row.", None)
    assert analysis.lessons[1].advice.endswith("can make five.")


def test_with_no_time_left_nothing_is_guessed():
    values = Values(solver_for(LARGE))
    values.allow(0)
    analysis = values.analyse(parse_moves("4545", rules=LARGE), review=True)

    verdicts = {(one.score, one.keeps, one.is_slip) for one in analysis.columns + analysis.played}
    assert (verdicts, analysis.best_line) == ({(None, None, False)}, ())


def test_what_is_proved_in_a_hurry_agrees_with_the_exact_scores():
    solver, rng = solver_for(SMALL), Random(2)
    for _ in range(40):
        game, hurried = Board(rules=SMALL), Values(solver)
        while not game.outcome():
            quiet = [after for after in map(game.drop, game.open_columns) if not after.outcome()]
            game = rng.choice(quiet or [game.drop(game.open_columns[0])])
        for move in hurried.review_game(game, seconds=0).moves:
            exact = solver.scores(Board.after(game.moves[: move.ply], SMALL))
            for bounds, score in zip(move.columns, exact, strict=True):
                assert bounds is score is None or bounds.low <= score <= bounds.high


@pytest.mark.parametrize(("rules", "first_ply"), [(SMALL, 0), (LARGE, 38), (WIDE, 84)], ids=str)
def test_every_cause_plays_out_as_it_says(rules, first_ply):
    values, rng, kinds = Values(solver_for(rules)), Random(1), set()
    board, left = Board(rules=rules), 60
    while left:
        quiet = [after for after in map(board.drop, board.open_columns) if not after.outcome()]
        board = rng.choice(quiet) if quiet else Board(rules=rules)
        if len(board.moves) < first_ply:
            continue
        left -= 1
        for column in board.open_columns:
            if cause := values.verdict(board, column).cause:
                kinds.add(cause.kind)
                end = Board.after(board.moves + cause.play, rules)
                if cause.kind != "wasted_threat":
                    is_missed = cause.kind == "missed_win"
                    assert (end.outcome().winner == board.to_move) == is_missed
                    assert cause.kind == "off_centre" or end.winning_cells() & set(cause.cells)

    assert "missed_win" in kinds


def test_the_centre_and_its_lines_follow_the_rules():
    empty = Board(rules=LARGE)

    assert [open_fours(Board(rules=SMALL), (3, column)) for column in range(5)] == [3, 4, 6, 4, 3]
    assert off_centre(empty, 3, (0,), keeping=[4]) is None
    assert off_centre(empty, 0, (0,), keeping=[2]) is None
    assert "Column 5 held" in sentences.describe_slip(0, off_centre(empty, 0, (0,), [4]), LARGE)


@pytest.mark.parametrize("rules", [SMALL, LARGE], ids=str)
def test_a_puzzle_is_set_and_played_to_its_end(rules):
    coach, stop = Coach(solver_for(rules), Random(1)), Event()
    puzzle = coach.answer(GetPuzzle(), stop)
    start = Board.after(puzzle.moves, rules)
    results = sorted(one.result for one in coach.columns(start, stop) if one)

    assert results[-2] < results[-1] == (puzzle.goal == "win")
    for _ in range(12):
        if puzzle.state != "done":
            puzzle = coach.answer(PlayPuzzle(puzzle.progress, puzzle.moves), stop)
    assert puzzle.state == "done"


def test_in_a_puzzle_an_unknown_move_is_no_miss():
    progress = Progress(current=Card("ffgg"), rules=WIDE)
    coach = Coach(solver_for(WIDE), Random(1))

    puzzle = coach.answer(PlayPuzzle(str(progress), (5, 5, 6, 6), 0), Event())

    assert (puzzle.state, puzzle.is_counted, puzzle.moves) == ("open", False, (5, 5, 6, 6))


def test_progress_belongs_to_one_board():
    with pytest.raises(BadProgress, match="is for the 7x6 board, not 8x7"):
        Progress.parse('{"solved": 3}', LARGE)
    with pytest.raises(BadProgress, match="damaged"):
        Progress.parse('{"current": {"moves": "8"}}')


def test_progress_on_the_largest_board_still_fits_a_message():
    rules = Rules(16, 16, 8)
    cards, lost = (Card("p" * 250),) * 60, (LostGame((15,) * 250, 0),) * 10

    assert len(str(Progress(cards=cards, lost=lost, rules=rules))) <= LONGEST_PROGRESS
