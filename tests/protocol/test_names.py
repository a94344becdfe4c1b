import pytest
from hypothesis import given
from hypothesis import strategies as st

from dropfour_protocol.names import BadName, check_name, name_key, nearest_name


@pytest.mark.parametrize(
    "name", ["a", "x" * 32, "Zoë bot_2.0-b", "李雷", "हिन्दी", "مرحبا", "น้ำ"[:2]]
)
def test_letters_of_any_script_are_names(name):
    assert check_name(name) == name


@pytest.mark.parametrize(
    "name",
    [
        *("", "   ", "x" * 33, "[/x]bob", "a\nb", "a\tb", "\x1b[2J", "a\x00", "=1+1", "🙂"),
        *("a\u202eb", "a\u200bb", "\u3164", "mini\ufe0fmax", "\u0301a", "a" + "\u0336" * 9),
        "a" + " " * 1000 + "b",
    ],
)
def test_other_text_is_refused(name):
    with pytest.raises(BadName):
        check_name(name)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bob", "bOB"),
        ("Zoë", "Zoe\u0308"),
        ("Ｂｏｂ", "bob"),
        ("Straße", "STRASSE"),
        (" a  b ", "a b"),
    ],
)
def test_spellings_of_one_name_share_a_key(one, other):
    assert name_key(one) == name_key(other)


@given(st.text())
def test_any_text_has_a_nearest_name(text):
    name = nearest_name(text)

    assert check_name(name) == name
