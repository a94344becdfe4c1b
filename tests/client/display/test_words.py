from types import SimpleNamespace

import pytest

from dropfour_client.display.words import (
    curve_line,
    describe_forfeits,
    describe_rating,
    either,
    one_line,
)
from dropfour_protocol.errors import listed


@pytest.mark.parametrize(("interval", "text"), [(0, "1500"), (40, "1500 ± 40")])
def test_only_the_pinned_anchor_has_no_interval(interval, text):
    assert describe_rating(SimpleNamespace(after=1500, interval=interval, at_least=None)) == text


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
