import codecs
import re
from contextlib import closing
from random import Random

import pytest

from dropfour_bots.move_tree import memory as memory_module
from dropfour_bots.move_tree import text
from dropfour_bots.move_tree.memory import Memory, read_memory
from dropfour_bots.move_tree.text import DamagedMemory
from dropfour_protocol import parse_moves
from dropfour_protocol.files import FileError, FileInUse
from tests.bots.playing import bot, play
from tests.support import eventually

HEADER = "# Dropfour learner memory, format 1: column (1-7), then value for the first player\n"
TWO_GAMES = """\
1 0
 2 0
  1 0
   2 0
    1 0
     2 0
      1 +1
      7 -1
       2 -1
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.txt"


def add(memory, moves, value=1):
    memory.tree.add_game(parse_moves(moves).moves, value)


def test_the_default_file_is_made_on_first_start(home):
    with closing(bot("learner")):
        assert (home / "connect4data.txt").read_text() == HEADER


def test_closing_saves_an_indented_tree(path):
    with closing(Memory(path)) as memory:
        add(memory, "12121272", -1)
        add(memory, "1212121")

    assert path.read_text() == HEADER + TWO_GAMES


def test_a_trained_tree_comes_back_as_it_was(path):
    rng, opponent = Random(1), bot("dumb")
    with closing(bot(f"learner:memory={path}")) as learner:
        for _ in range(300):
            play((learner, opponent), rng)

    assert len(learner.tree) > 3000
    assert list(read_memory(path).walk()) == list(learner.tree.walk())


async def test_it_saves_as_it_goes(path):
    with closing(Memory(path)) as memory:
        add(memory, "1212121")

        assert await eventually(lambda: len(read_memory(path))) == 7


def test_games_that_end_during_a_save_wait_for_the_next(path, monkeypatch):
    def interrupted(tree):
        for number, line in enumerate(text.format_tree(tree)):
            if number == 2:
                add(memory, "12121272", -1)
            yield line

    monkeypatch.setattr(memory_module, "_CHECK_SECONDS", 600)
    with closing(Memory(path)) as memory:
        monkeypatch.setattr(memory_module, "format_tree", interrupted)
        add(memory, "1212121")
        memory.sync()

        assert len(read_memory(path)) == 7
    assert path.read_text() == HEADER + TWO_GAMES


async def test_deleting_the_file_resets_a_running_learner(path):
    path.write_text(TWO_GAMES)
    with closing(Memory(path)) as memory:
        add(memory, "4141414")
        path.unlink()

        await eventually(path.exists)

        assert len(memory.tree) == 0
    assert path.read_text() == HEADER


def test_a_deletion_during_a_save_is_not_undone(path, monkeypatch):
    def interrupted(tree):
        yield from text.format_tree(tree)
        if tree:
            path.unlink()

    with closing(Memory(path)) as memory:
        monkeypatch.setattr(memory_module, "format_tree", interrupted)
        add(memory, "4141414")

    assert path.read_text() == HEADER


def test_a_file_swapped_in_while_running_is_adopted(path):
    with closing(Memory(path)) as memory:
        path.write_text(TWO_GAMES)
        add(memory, "4141414")

    assert len(memory.tree) == 9
    assert path.read_text() == TWO_GAMES


async def test_a_file_damaged_while_running_is_reported_and_left_alone(path, caplog):
    memory = Memory(path)
    path.write_text("my notes\n")
    add(memory, "4141414")

    await eventually(lambda: "not saving" in caplog.text)
    with pytest.raises(DamagedMemory, match="line 1"):
        memory.close()

    assert path.read_text() == "my notes\n"


def test_a_second_writer_is_refused_until_the_first_has_closed(path):
    with closing(Memory(path)), pytest.raises(FileInUse, match=r"a learner \(process \d+\)"):
        Memory(path)

    Memory(path).close()


def test_a_folder_is_not_a_memory(tmp_path):
    with pytest.raises(FileError, match="is not a file"):
        Memory(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("   2 0\n    1", "   2 zero\n    1", "line 4: '2 zero' is not a column (1-7) and a value"),
        ("7 -1", "8 -1", "line 8: '8 -1' is not a column"),
        ("\n 2 0", "\n  2 0", "line 2: it is indented too far"),
        ("7 -1", "1 -1", "line 8: column 1 is listed twice"),
        ("       2 -1\n", "", "line 8: the game 1212127 stops before its end"),
        ("1 +1", "1 -1", "line 7: the game 1212121 is worth 1, not -1"),
        ("\n 2 0", "\n 2 +5", "line 2: its value is 5, but its replies sum to 0"),
        ("1 +1\n", "1 +1\n       3 +1\n", "line 8: the game is over"),
    ],
)
def test_damage_is_reported_by_line_and_never_overwritten(path, old, new, message):
    path.write_text(damaged := TWO_GAMES.replace(old, new))

    # The second time shows that the lock was given back.
    for _ in range(2):
        with pytest.raises(DamagedMemory, match=re.escape(message)):
            Memory(path)

    assert path.read_text() == damaged


def test_a_file_past_the_limit_is_refused(path, monkeypatch):
    monkeypatch.setattr("dropfour_bots.move_tree.tree.MOST_MOVES", 8)
    path.write_text(TWO_GAMES)

    with pytest.raises(DamagedMemory, match="line 9: a memory holds at most 8 moves"):
        read_memory(path)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + TWO_GAMES.replace("\n", "\r\n").encode(),
        TWO_GAMES.encode("utf-16"),
        TWO_GAMES.replace("\n", "  \n\n# a note\n").encode(),
        TWO_GAMES.replace(" ", "\t").replace("+", "").rstrip().encode(),
    ],
)
def test_a_file_saved_by_an_editor_reads_the_same(path, saved):
    path.write_bytes(saved)

    assert b"".join(text.format_tree(read_memory(path))).decode() == HEADER + TWO_GAMES
