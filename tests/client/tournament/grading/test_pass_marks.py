"""The stopping rule of an all-or-nothing part, by seeded simulation."""

from random import Random

import pytest

from dropfour_client.tournament.grading.pass_marks import MOST_GAMES, is_surely_above, judge, line

STUDENTS = 1000


def verdicts(mark, strength, *, alike=1):
    """With `alike=2`, both games of an opening always end the same way: the worst case."""
    rng = Random(f"{mark} {strength}")
    for _ in range(STUDENTS):
        points = []
        while (verdict := judge(points, mark)).has_passed is None:
            more = (verdict.games - len(points)) // alike
            points += [rng.random() < strength for _ in range(more)] * alike
        yield verdict


def passes(*arguments, **options):
    return sum(verdict.has_passed for verdict in verdicts(*arguments, **options)) / STUDENTS


@pytest.mark.parametrize("alike", [1, 2])
@pytest.mark.parametrize("mark", [0.5, 0.9])
def test_a_bot_five_points_above_the_mark_passes_99_times_in_100(mark, alike):
    assert passes(mark, mark + 0.05, alike=alike) >= 0.99


@pytest.mark.parametrize(("mark", "most"), [(0.5, 0.08), (0.9, 0.01)])
def test_a_bot_five_points_below_seldom_does(mark, most):
    assert passes(mark, mark - 0.05) <= most


def test_a_clear_case_is_settled_at_once_and_a_close_one_at_the_cap():
    assert judge([1] * 60, 0.5) == (60, True)
    assert judge([0, 1] * 30, 0.9) == (60, False)
    assert judge([0, 1] * 30, 0.5) == (100, None)
    assert judge([0, 1] * 500, 0.5) == (MOST_GAMES, True)


def test_doubt_does_not_grow_with_fewer_games():
    assert round(line(0.9), 3) == 0.884
    assert judge([1] * 9 + [0], 0.9, most=10) == (10, True)
    assert judge([1] * 8 + [0] * 2, 0.9, most=10) == (10, False)
    assert not is_surely_above([1] * 19 + [0], 0.9)
    assert is_surely_above([1] * 26, 0.9)


def test_losing_a_game_on_purpose_never_turns_a_fail_into_a_pass():
    rng = Random(1)
    for _ in range(300):
        points = [rng.random() < 0.88 for _ in range(MOST_GAMES)]
        thrown = [won and rng.random() < 0.99 for won in points]

        assert judge(thrown, 0.9).has_passed <= judge(points, 0.9).has_passed
