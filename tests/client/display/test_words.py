from types import SimpleNamespace

import pytest

from dropfour_client.display.words import describe_rating, listed, one_line


@pytest.mark.parametrize(("interval", "text"), [(0, "1500"), (40, "1500 ± 40")])
def test_only_the_pinned_anchor_has_no_interval(interval, text):
    assert describe_rating(SimpleNamespace(after=1500, interval=interval, at_least=None)) == text


def test_a_long_list_is_cut_short():
    assert listed("abcde") == "a, b, c, d, e"
    assert listed("abcdefg") == "a, b, c, d, e and 2 more"


def test_one_line_is_composed_and_harmless():
    assert one_line(" Zoe\u0308\r\n\x1b[2J") == "Zoë \ufffd[2J"
