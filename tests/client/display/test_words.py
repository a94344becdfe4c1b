from msgspec.structs import replace

from dropfour_client.display.standings import standings_table
from dropfour_client.display.words import (
    curve_line,
    describe_forfeits,
    describe_rating,
    describe_strength,
    either,
    one_line,
)
from dropfour_protocol.errors import listed
from dropfour_protocol.messages import Rating, Standing


def test_a_player_has_one_rating_and_the_interval_is_a_detail():
    row = Standing(1, "ada", "human", 450, 892, 1, 0, 1, 0, proven=0, provisional=True, shown=696)

    assert (describe_rating(row), describe_strength(row)) == ("696?", "0 to 1342")
    assert describe_rating(Rating("game", 1389, 0, at_least=424)) == "1389"
    assert describe_rating(replace(row, shown=None)) == "new"


def test_the_sparring_levels_are_folded_unless_they_are_asked_for():
    level = Standing(1, "sparring-9", "bot", 2100, 9, 1, 1, 0, 0, shown=2050, sparring=True)

    assert standings_table([level, replace(level, name="mine", sparring=False)]).row_count == 1
    assert standings_table([level], sparring=True).row_count == 1


def test_a_long_list_is_cut_short():
    assert listed("abcde") == "a, b, c, d, e"
    assert listed("abcdefg") == "a, b, c, d, e and 2 more"


def test_columns_are_numbered_from_one():
    assert [either(columns) for columns in ([3], [0, 6], [0, 1, 2])] == ["4", "1 or 7", "1, 2 or 3"]
    assert either([0, 1, 2], between=" or ") == "1 or 2 or 3"


def test_forfeits_are_counted_in_one_order():
    assert describe_forfeits({"crashed": 2, "unplayed": 9, "timeout": 1}) == (
        "out of time ×1, crashed ×2"
    )


def test_a_curves_line_ends_in_a_bar():
    assert curve_line(1500, 0.1, "other") == "    1,500  other   10.0%  ####"
    assert curve_line(0, 0) == "        0    0.0%"


def test_one_line_is_composed_and_harmless():
    assert one_line(" Zoe\u0308\r\n\x1b[2J") == "Zoë \ufffd[2J"
