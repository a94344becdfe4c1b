import io
import json
from itertools import product
from random import Random

import numpy as np
import pytest

from dropfour_client.formats.lines import arriving
from dropfour_client.formats.positions import Position, read_file, read_position, read_stream
from dropfour_protocol import (
    Board,
    NotationError,
    Rules,
    Seat,
    draw_board,
    format_moves,
    parse_moves,
)
from dropfour_protocol.move_order import board_with

ROWS = ["......."] * 4 + ["...O...", "..XX..."]
CELLS = [".XO".index(mark) for mark in "".join(ROWS)]
ARRAY = np.array(CELLS).reshape(6, 7)
SPIEL_STATE = {"board": [list(row.lower()) for row in reversed(ROWS)], "current_player": "o"}
SERIALIZED = "# OpenSpiel\n[Meta]\nVersion: 1\n\n[Game]\nconnect_four({})\n[State]\n{}\n\n"


def drawn(marks=".XO", between="", row="{}", above="", below="", rows=ROWS):
    lines = (between.join(marks[".XO".index(mark)] for mark in line) for line in rows)
    return above + "".join(row.format(line, 6 - n) + "\n" for n, line in enumerate(lines)) + below


def spiel_episode(**parameters):
    return {
        "name": "open_spiel_connect_four",
        "configuration": {"openSpielGameParameters": parameters},
        "info": {"actionHistory": ["3", "3", "2"], "initialActions": [3]},
        "steps": [[{"status": "ACTIVE", "action": {"submission": -1}}] * 2],
    }


def streamed(source):
    return [
        format_moves(entry.game.moves) if isinstance(entry, Position) else str(entry.error)
        for entry in read_stream(source)
    ]


RULE = "+---" * 7 + "+\n"
FORMS = [
    "d1 d2 c1",
    "1. d1 d2 2. c1",
    "1.d1 d2? 2.c1! 1-0",
    "1) 4 2) 4 3) 3",
    "https://connect4.gamesolver.org/?pos=443",
    "example.org/en?lang=en&pos=443#top",
    "http://arena.example.org/#/analyse/443",
    "http://arena.example.org/#/analyse/4455?line=4431&move=3&seat=0",
    "http://arena.example.org/#/analyse/443?line=47&on=game",
    "x3 o3 x2",
    "score,moves\n2,443",
    'Name;Position\n"two\nlines";4,4,3',
    "#,moves\n#1,443",
    "score,moves\n2.0,443.0",
    "score moves\n2 443",
    "| id | moves |\n|---|---|\n| 1 | 443 |",
    f'board,note\n"{drawn()}",x',
    draw_board(parse_moves("443")),
    drawn(),
    drawn(below="-------\n1234567\n"),
    drawn(above="```\n-------\n", below="```"),
    drawn("-XO"),
    drawn("_xo", " ", above="1 2 3 4 5 6 7\n"),
    drawn(".X0", " ", "{1} {0}", below="  a b c d e f g\n"),
    drawn("·XO", " ", "{1} | {0} |", above="    0 1 2 3 4 5 6\n"),
    drawn(" XO", "|", "|{}|", below="---------------\n 1 2 3 4 5 6 7\n"),
    drawn(" XO", " | ", above="1 | 2 | 3 | 4 | 5 | 6 | 7\n"),
    drawn(" XO", " ", "| {} |"),
    drawn(" XO", "", "|{}|", below="|_______|"),
    drawn(" XO", "][", "[{}]"),
    drawn(" ●○", " │ ", "│ {} │", "┌───┬───┐\n", "└───┴───┘"),
    drawn("012", " | ", "| {} |\n" + RULE[:-1], above=RULE),
    drawn("012"),
    drawn("012", ","),
    drawn(".YR", "\t"),
    drawn("⚪🔴🟡"),
    drawn([".", "\x1b[31mX\x1b[0m", "\x1b[33mO\x1b[0m"], " "),
    drawn(["' '", "'X'", "'O'"], ", ", "[{}]"),
    drawn(["None", "0", "1"], ", ", "[{}]"),
    drawn(["0", "-1", "1"], " "),
    "/".join(ROWS),
    str(ARRAY),
    str(ARRAY.astype(float)),
    repr(ARRAY.astype(np.int8)),
    str(ARRAY.flatten()),
    repr(ARRAY.flatten()),
    str(ARRAY.tolist()),
    json.dumps(ARRAY.tolist(), indent=2),
    str(CELLS),
    " ".join(map(str, CELLS)),
    str({"remainingOverageTime": 60, "board": CELLS, "mark": 2}),
    json.dumps({"board": CELLS}, indent=1),
    json.dumps(SPIEL_STATE),
    json.dumps(spiel_episode(rows=6)),
    SERIALIZED.format("", "3\n3\n2"),
    json.dumps({"serializedGameAndState": SERIALIZED.format("rows=6", "history=0:3,1:3,0:2\nn=3")}),
]


@pytest.mark.parametrize("text", FORMS, ids=range(len(FORMS)))
def test_every_form_is_the_same_position_to_every_caller(text):
    assert read_position(text).moves == (3, 3, 2)
    assert [found.game.moves for found in read_file(f"12\n{text}", "file")] == [(0, 1), (3, 3, 2)]
    assert streamed(text.split("\n")) == ["443"]


def bottom(*rows):
    return drawn(rows=["......."] * (6 - len(rows)) + list(rows))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("d1 d1", "lands on d2"),
        ("1. d1 d2 3. c1", "must run 1, 2, 3"),
        ("1. 4453", "two moves after it"),
        ("X4 O4 X3", "columns are written 1-7"),
        ("x3 x3", "take turns"),
        ("https://example.org/#/game/3f9a-7", "dropfour analyse 3f9a-7"),
        ("https://example.org/443", "as in .pos=4453"),
        ("[3, 3, 2]", "from 0 or from 1"),
        (str(CELLS[1:]), "42 cells, and this has 41"),
        (str(ARRAY.T.tolist()), "6 rows of 7 cells, and this has 7"),
        (drawn(rows=ROWS[1:]), "this has 5"),
        (drawn(rows=ROWS[:1] + ROWS), "this has 7"),
        (drawn(row="{}."), "7 cells in each row"),
        (drawn("012", " ", "0 {}"), "7 cells in each row"),
        (drawn(rows=ROWS[::-1]), "upside down"),
        (bottom("...O...", "X......"), "column 4 has an empty cell under it$"),
        (bottom("XX....."), "has 2 discs and the second has 0"),
        (bottom("...O..."), "has 0 discs and the second has 1"),
        (bottom("X......", "O......"), "in every order"),
        (bottom(*["XO....."] * 4), "both players"),
        (bottom("OOO....", "XXXX..O"), "play went on"),
        (drawn(".RY", rows=[*ROWS[:4], ROWS[0], "..XO..."]), "either colour"),
        (drawn().replace("XX", "XR"), "two kinds of disc"),
        (json.dumps(SPIEL_STATE | {"current_player": "x"}), "not x's turn"),
        (json.dumps(spiel_episode(x_in_row=9)), "3 to 8 discs, not 9"),
        (SERIALIZED.format("rows=3", "3"), "4 to 16 rows"),
        ("moves,score\n4,4,3", "more cells than the heading"),
        ("moves,score\n#N/A,2\n44,1", "line 2: move 1 of .#N/A"),
        ("moves,moves\n4,3", "two columns"),
        ("44\n43", "holds 2 positions"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_ambiguous_or_impossible_is_refused_with_the_cause(text, cause):
    with pytest.raises(NotationError, match=cause):
        read_position(text)


def test_the_grid_of_any_game_is_reached_again():
    rng = Random(1)
    for _ in range(40):
        board = Board()
        while board.outcome() is None:
            # Wins are put off, so that the boards fill up.
            quiet = set(board.open_columns) - set(board.winning_columns(board.to_move))
            board = board.drop(rng.choice(sorted(quiet) or board.open_columns))
        for played in (board, Board.after(board.moves[: rng.randrange(42)])):
            assert Board.after(read_position(draw_board(played)).moves).grid == played.grid


def test_exactly_the_grids_that_games_reach_are_given_an_order():
    boards, reached = [Board()], set()
    for _ in range(10):
        grids = {tuple(map(tuple, board.grid)): board for board in boards}
        reached |= set(grids)
        boards = [b.drop(n) for b in grids.values() for n in b.open_columns if n < 2]
    stacks = [stack for height in range(7) for stack in product(Seat, repeat=height)]
    ordered = set()
    for left, right in product(stacks, stacks):
        try:
            if len(left + right) < 10:
                ordered.add(tuple(map(tuple, board_with([left, right, *[()] * 5], Rules()).grid)))
        except NotationError:
            pass
    assert ordered == reached


def test_a_position_is_given_before_more_input_is_awaited():
    def typed(text):
        for line in text.splitlines():
            yield from (line, None)
        pytest.fail("it waited")

    for text in ("1 2 3 4 5 6 7", "1212112", drawn(), "score,moves\n2,443", str(CELLS)):
        assert isinstance(next(read_stream(typed(text))), Position)


def test_a_bad_grid_costs_only_itself():
    text = f"44\n{drawn(rows=ROWS[1:])}45\n{drawn()}{drawn()}"

    first, bad, *rest = streamed(text.split("\n"))

    assert (first, rest) == ("44", ["45", "443", "443"])
    assert "this has 5" in bad


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_stream_reads_the_same_across_its_chunks(encoding):
    text = drawn("⚪🔴🟡", above="1 2 3 4 5 6 7\n", below="\n").replace("\n", "\r\n") * 800

    assert streamed(arriving(io.BufferedReader(io.BytesIO(text.encode(encoding))))) == ["443"] * 800
