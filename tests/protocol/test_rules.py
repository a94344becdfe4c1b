import pickle

import msgpack
import msgspec
import pytest
from hypothesis import given

from dropfour_protocol import Board, Rules, RulesError, codec
from dropfour_protocol import messages as wire
from tests.boards import any_rules


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("7x6:4", Rules()),
        ("8x7", Rules(8, 7, 4)),
        (" 11 X 9 : 5\n", Rules(11, 9, 5)),
        ("4\u00d78:8", Rules(4, 8, 8)),
    ],
)
def test_rules_read_however_they_are_typed(text, rules):
    assert Rules.parse(text) == rules


@given(any_rules())
def test_rules_read_back_as_they_are_written(rules):
    assert Rules.parse(str(rules)) == rules


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3x6", "4 to 16 columns, not 3"),
        ("7x17", "4 to 16 rows, not 17"),
        ("7x6:0", "3 to 8 discs, not 0"),
        ("16x16:9", "3 to 8 discs, not 9"),
        ("7x6:8", "no line of 8 fits on 7 columns and 6 rows"),
        ("8x7x5", r"write COLUMNSxROWS\[:CONNECT\]"),
        ("9" * 5000 + "x6", "is not a board"),
    ],
    ids=lambda value: value[:12],
)
def test_impossible_rules_are_refused_with_the_cause(text, cause):
    with pytest.raises(RulesError, match=cause):
        Rules.parse(text)


def test_the_same_moves_on_another_board_are_another_position():
    board = Board.after([3], Rules(7, 6, 5))

    assert board != Board.after([3])
    assert eval(repr(board)) == board


def test_the_wire_always_names_the_rules():
    def sent(rules):
        return msgpack.unpackb(codec.encode(wire.Welcome(1, rules=rules)))

    assert sent(Rules())["rules"] == {"columns": 7, "rows": 6, "connect": 4}
    assert sent(Rules(8, 7))["rules"] == {"columns": 8, "rows": 7, "connect": 4}
    assert codec.read_to_player(sent(Rules(8, 7))).rules == Rules(8, 7)
    assert codec.read_to_player(sent(Rules()) | {"rules": None}).rules == Rules()


def test_a_board_that_release_1_0_pickled_is_standard():
    pickled = (
        b"cmsgspec._utils\nrebuild\np0\n(cdropfour_protocol.board\nBoard\np1\n(dp2\nVmoves\np3\n"
        b"(I3\nI3\nI4\nI2\ntp4\nsVmover_discs\np5\nI270532608\nsVall_discs\np6\nI274743296\n"
        b"sV_won\np7\nI00\nstp8\nRp9\n."
    )

    assert pickle.loads(pickled) == Board.after([3, 3, 4, 2])


def test_a_saved_record_with_no_rules_is_a_standard_game():
    saved = b'{"game": "g", "players": ["a", "b"], "moves": [3], "winner": 0, "reason": "resigned"}'

    assert msgspec.json.decode(saved, type=wire.GameRecord).rules == Rules()
