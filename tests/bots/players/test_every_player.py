import re
import shlex
from contextlib import closing

import pytest

from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import SpecError
from tests.bots.playing import DRAWN_GAME, ask, bot, positions
from tests.support import ROOT, dropfour

SPECS = ["random", "dumb", "montecarlo", "minimax", "learner:learn=off", "mcts:simulations=300"]
ENDLESS_GAMES = "montecarlo:playouts=1000000000000"
PAGE = (ROOT / "docs/reference/built-in-bots.md").read_text()


@pytest.mark.parametrize("spec", SPECS)
def test_a_seed_gives_one_legal_move_whatever_was_played_before(spec):
    boards = positions(60, range(42))
    player = bot(spec)

    forwards = [ask(player, board, seed=7) for board in boards]
    backwards = [ask(player, board, seed=7) for board in reversed(boards)]

    assert forwards == backwards[::-1]
    assert all(move in b.open_columns for b, (move, _) in zip(boards, forwards, strict=True))


@pytest.mark.parametrize("spec", SPECS)
def test_the_last_cell_is_played(spec):
    assert ask(bot(spec), DRAWN_GAME[:-1])[0] == 3


@pytest.mark.parametrize(
    "spec",
    [ENDLESS_GAMES, f"{ENDLESS_GAMES},threads=256", "minimax:depth=42", "mcts", "mcts:threads=256"],
)
@pytest.mark.parametrize("move_ms", [1, 10])
def test_a_short_clock_cuts_endless_work_short(spec, move_ms):
    column, work = ask(bot(spec), "44", move_ms=move_ms)

    assert column in range(7)
    assert 0 < work < move_ms * 1_000_000


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("montecarlo:playouts=0", "montecarlo's playouts must be from 1 to"),
        ("minimax:depth=43", "minimax's depth must be from 1 to 42, not 43"),
        ("sparring:level=11", "sparring's level must be from 1 to 10, not 11"),
        ("minimax:ties=last", "minimax's ties must be random or first"),
        ("mcts:simulations=-1", "mcts's simulations must be from 1 to"),
        ("mcts:threads=0", "mcts's threads must be from 1 to 256, not 0"),
        ("montecarlo:threads=257", "montecarlo's threads must be from 1 to 256, not 257"),
        ("learner:learn=maybe", "learner's learn must be on or off"),
    ],
)
def test_a_bad_option_is_refused_with_what_is_allowed(spec, message):
    with pytest.raises(SpecError, match=message):
        bot(spec)


def test_the_manual_lists_every_bot():
    assert [kind for kind in BUILT_IN if f"| `{kind}` |" not in PAGE] == []


def test_the_manuals_think_commands_run():
    commands = re.findall(r"^dropfour (think .*)", PAGE, re.MULTILINE)

    assert commands
    for command in commands:
        finished = dropfour(*shlex.split(command, comments=True))
        assert finished.returncode == 0, finished.stderr


def test_the_manuals_memory_file_is_read(tmp_path):
    path = tmp_path / "memory.txt"
    path.write_text(re.search(r"^# Dropfour learner.*?(?=```)", PAGE, re.M | re.S)[0])

    with closing(bot(f"learner:memory={path}")) as learner:
        assert learner.tree.values_after([]) == [0, 0, 0, 2, 0, 0, 0]
