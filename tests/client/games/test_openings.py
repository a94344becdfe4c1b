from itertools import islice
from random import Random

import pytest

from dropfour_bots.solver import Solver
from dropfour_client.games.openings import OpeningsError, balanced_opening, parse_openings
from dropfour_protocol import Board


def first(count, text, seed=1):
    return list(islice(parse_openings(str(text)).stream(seed), count))


def test_random_openings_follow_the_seed_and_do_not_repeat():
    openings = first(500, "random:4")

    assert openings == first(500, "Random") != first(500, "random:4", seed=2)
    assert len(set(openings)) == 500
    assert {len(opening) for opening in openings} == {4}


def test_openings_start_again_once_all_are_used():
    openings = first(14, "random:1")

    assert sorted(openings[:7]) == sorted(openings[7:]) == [(column,) for column in range(7)]


def test_no_random_opening_is_over_or_won_in_one():
    for board in map(Board.after, first(100, "random:20")):
        assert board.outcome() is None
        assert not board.winning_columns(board.to_move)


def test_balanced_openings_are_drawn():
    solver = Solver(table_mb=16)

    assert [solver.score(Board.after(opening)) for opening in first(5, "balanced")] == [0] * 5


@pytest.mark.parametrize("text", ["empty", "EMPTY", "random:0"])
def test_empty_board(text):
    assert first(2, text) == [(), ()]


@pytest.mark.parametrize(
    "content",
    [
        b"4453\n12\n",
        b"\xef\xbb\xbf4453\r\n\r\n12",
        b'My openings\nmoves;\n"4453";\n;\n12;\n',
        b"# centre\n4 4 5 3  # sharp\n1,2\n",
        b"DDEC\nab\n",
        b"https://example.org/?pos=4453\n1. a1 b1\n",
        b"score;name;moves\n-2;sharp;d1 d2 e1 c1\n2;edge;1 2\n",
        "4453\n12\n".encode("utf-16"),
    ],
)
def test_a_file_is_read_as_people_save_it_and_played_in_order(tmp_path, content):
    (tmp_path / "book.txt").write_bytes(content)

    assert first(3, tmp_path / "book.txt") == [(3, 3, 4, 2), (0, 1), (3, 3, 4, 2)]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("44\n403\n", "line 2: .* not from 0"),
        ("1212121\n", "line 1: the game 1212121 is over"),
        ("4453 2\n", "line 1: '4453 2' is more than one move string"),
        ("44\nnonsense\n", "line 2"),
        ("https://example.org/4453\n44\n", "line 1: a link"),
        ("name,moves\nsharp,\n", "line 2: .* has none"),
        ("d4x\n44\n", "line 1"),
        ("\n# nothing\n", "holds no openings"),
    ],
)
def test_a_wrong_file_is_refused_by_line(tmp_path, content, complaint):
    (tmp_path / "book.txt").write_text(content)

    with pytest.raises(OpeningsError, match=complaint):
        parse_openings(str(tmp_path / "book.txt"))


def test_a_title_is_not_skipped_in_silence(tmp_path, caplog):
    (tmp_path / "book.txt").write_text("Sharp 4453\n12\n")

    assert first(1, tmp_path / "book.txt") == [(0, 1)]
    assert "line 1: skipped 'Sharp 4453' as a title" in caplog.text


@pytest.mark.parametrize("text", ["random:x", "random:-1", "random:41", "balanced:0", "rnd", ""])
def test_a_wrong_kind_is_refused(text):
    with pytest.raises(OpeningsError):
        parse_openings(text)


@pytest.fixture(scope="module")
def solver():
    return Solver()


@pytest.mark.parametrize("plies", [1, 2, 5, 8, 14])
def test_balanced_openings_are_drawn_and_repeat(solver, plies):
    opening = balanced_opening(Random(plies), plies, solver)
    assert len(opening) == plies
    assert solver.score(Board.after(opening)) == 0
    assert balanced_opening(Random(plies), plies, solver) == opening


def test_the_empty_board_is_not_balanced(solver):
    with pytest.raises(OpeningsError, match="1 to"):
        balanced_opening(Random(0), 0, solver)
