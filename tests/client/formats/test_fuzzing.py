"""Whatever a reader is given, it answers with a result or a refusal."""

import io
import json
import re
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from dropfour_bots.move_tree.text import format_tree, read_tree
from dropfour_bots.move_tree.tree import MoveTree
from dropfour_bots.options import convert_options
from dropfour_bots.spec import parse_spec
from dropfour_client.formats.lines import arriving
from dropfour_client.formats.positions import Position, read_file, read_position, read_stream
from dropfour_client.formats.roster import read_roster
from dropfour_protocol import Board, DropfourError, NotationError
from dropfour_protocol.names import check_name
from tests.client.formats.test_positions import FORMS, SPIEL_STATE, spiel_episode
from tests.client.formats.test_saved_games import RECORD, episode

MANY = settings(max_examples=300)
AWKWARD = [*"\n\r\t \"',;|#[]{}()=:.-07x\\\0\ufeff\u2028²٣", "9" * 5000, "[" * 300, "1e999", "null"]


@st.composite
def damaged(draw, samples):
    """A good sample, with a few of its pieces replaced."""
    pieces = re.findall(r"\w+|\W", draw(st.sampled_from(samples)))
    new = st.sampled_from(AWKWARD) | st.sampled_from(pieces) | st.text(max_size=3)
    for _ in range(draw(st.integers(0, 4))):
        start = draw(st.integers(0, len(pieces)))
        pieces[start : start + draw(st.integers(0, 3))] = [draw(new)]
    return "".join(pieces)


def saved(samples):
    encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    return st.builds(str.encode, damaged(samples), encodings, st.just("replace")) | st.binary()


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzing") / "file"


@MANY
@given(damaged(FORMS), st.integers(0, 1))
def test_positions(text, base):
    with suppress(NotationError):
        Board.after(read_position(text, base=base).moves)


@MANY
@given(saved(FORMS))
def test_streams_of_positions(data):
    for entry in read_stream(arriving(io.BufferedReader(io.BytesIO(data)))):
        assert Board.after(entry.game.moves) if isinstance(entry, Position) else str(entry.error)


GAMES = [json.dumps(RECORD), episode([3, 3]), "game,first,second,moves,opening\ng,ann,bob,445,2\n"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=5,
)


@st.composite
def mistyped(draw):
    record = draw(st.sampled_from([RECORD, SPIEL_STATE, spiel_episode(), json.loads(episode([3]))]))
    return json.dumps(record | {draw(st.sampled_from(list(record))): draw(VALUES)})


@MANY
@given(damaged(GAMES) | mistyped())
def test_saved_games(text):
    with suppress(NotationError):
        for found in read_file(text, "file"):
            Board.after(found.game.moves)


@MANY
@given(saved(["Zoë\nann\n", 'sep=;\nGroup A\nid;Name\n1;"Zoë"\n2;ann\n', "name\tid\nann\t1\n"]))
def test_rosters(file, data):
    file.write_bytes(data)
    with suppress(DropfourError):
        names = read_roster(file)
        assert names == [check_name(name) for name in names]


def choose(depth: int = 1, rate: float = 0.5, on: bool = True, name: str = "", **others):
    pass


@MANY
@given(
    damaged(
        ["minimax:depth=4,on=off", "a.py:rate=.5,more=[1,{2:3}]", "kaggle:a.py", "exec:node 'a.js'"]
    )
)
@example("a.py:more={[1]:2}")
@example(f"a.py:more={'-' * 100_000}1")
def test_specs(text):
    with suppress(DropfourError):
        spec = parse_spec(text)
        convert_options(spec.label, choose, spec.options)


def memory_text():
    tree = MoveTree()
    for last in (1, 2):
        tree.add_game((0, 1, 0, 1, 0, last, 0), 1)
    return b"".join(format_tree(tree)).decode()


@MANY
@given(saved([memory_text()]))
def test_learners_memories(file, data):
    file.write_bytes(data)
    with suppress(DropfourError):
        written = b"".join(format_tree(read_tree(file)))
        file.write_bytes(written)
        assert b"".join(format_tree(read_tree(file))) == written
