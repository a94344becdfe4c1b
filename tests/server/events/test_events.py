from itertools import combinations

import pytest

from dropfour_server.events.pairings import count_pairings, meet
from dropfour_server.events.standings import Crosstable, Place, rank


def table_of(results):
    """`a>b` is a win for a, and `a=b` a draw."""
    table = Crosstable(sorted(set(results) - set("=> ")))
    for one, sign, other in results.split():
        points = 1 if sign == ">" else 0.5
        table.add(one, other, points)
        table.add(other, one, 1 - points)
    return table


@pytest.mark.parametrize(
    ("names", "gauntlet", "pairs"),
    [("abc", "", "ab ac bc"), ("abXY", "XY", "aX aY bX bY"), ("ab", "X", ""), ("", "", "")],
)
def test_who_meets(names, gauntlet, pairs):
    met = [one + other for one, other in combinations(names, 2) if meet(one, other, gauntlet)]

    assert met == pairs.split()
    assert count_pairings(names, gauntlet) == len(met)


def test_equal_points_share_a_rank_until_head_to_head_parts_them():
    table = table_of("b>a a>c a>d b>c d>b c>d")

    assert rank(table, "abcd") == {"a": Place(1), "b": Place(1), "c": Place(3), "d": Place(3)}
    assert rank(table, "abcd", tie_break=True) == {
        "b": Place(1, head_to_head=1),
        "a": Place(2, head_to_head=0),
        "c": Place(3, head_to_head=1),
        "d": Place(4, head_to_head=0),
    }


def test_sonneborn_berger_parts_only_those_level_head_to_head():
    table = table_of("a>b a>c b=c X>a X>a b>X c>Y a=Y b>Y c>Y X>Y")

    assert rank(table, "abc", tie_break=True) == {
        "a": Place(1, head_to_head=2),
        "b": Place(2, head_to_head=0.5, sonneborn_berger=1.25 + 3 + 0.5),
        "c": Place(3, head_to_head=0.5, sonneborn_berger=1.25 + 0.5 + 0.5),
    }


def test_a_circle_of_wins_stays_level():
    table = table_of("a>b b>c c>a a>d b>d c>d")

    assert rank(table, "abcd", tie_break=True) == dict.fromkeys("abc", Place(1)) | {"d": Place(4)}


def test_in_a_gauntlet_beating_the_stronger_opponent_counts_for_more():
    table = table_of("X>a a>Y b>X Y>b X>c c>Y")

    assert rank(table, "abc", tie_break=True) == {
        "b": Place(1, sonneborn_berger=2),
        "a": Place(2, sonneborn_berger=1),
        "c": Place(2, sonneborn_berger=1),
    }
