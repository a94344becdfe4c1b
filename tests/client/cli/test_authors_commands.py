"""`new`, `check` and `think`, as an author runs them."""

import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import parse_spec
from dropfour_client.cli import check, new, think
from dropfour_client.lab.check.checkup import check_up
from dropfour_protocol import DropfourError
from tests.bots import outside
from tests.bots.outside import LONG_CLOCK_MS, returning, write
from tests.support import dropfour


@pytest.fixture(scope="module", autouse=True)
def one_fork_server():
    with FORK_SERVER.in_use():
        yield


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


TAKES_0_FOR_NONE = """
def choose(turn):
    board = turn.board
    win, block = (next(iter(board.winning_columns(s)), None) for s in (turn.seat, turn.seat.other))
    return win or block or board.open_columns[-1]
"""


def invoke(module, *arguments):
    return CliRunner().invoke(module.command, arguments, catch_exceptions=False)


def test_the_starter_bot_passes_its_check():
    assert "dropfour check 'my bots/é.py'" in invoke(new, "my bots/é").output

    checked = dropfour("check", "my bots/é.py", "--move-ms", LONG_CLOCK_MS)

    assert checked.returncode == 0
    assert [line[:19].rstrip() for line in checked.stdout.splitlines()[:6]] == [
        "ok    loads",
        "ok    plays legally",
        "ok    takes wins",
        "ok    blocks",
        "ok    keeps time",
        "ok    strength",
    ]


@pytest.mark.parametrize(
    ("script", "came_back"),
    [
        (
            "read line; echo what?; exit 3",
            "exited with status 3; the last that it printed was `what?`",
        ),
        ("while read line; do :; done", "never answered; it printed nothing"),
    ],
)
def test_a_program_that_gives_no_move_does_not_load(monkeypatch, script, came_back):
    monkeypatch.setattr("dropfour_bots.adapters.program._IDLE_SECONDS", 0.5)

    checked = invoke(check, f"exec:sh -c '{script}'", "--move-ms=100")

    assert f"FAIL  loads          it was sent `- 20`, and {came_back}" in checked.stdout


def test_new_never_overwrites(tmp_path):
    mine = write(tmp_path / "my_bot.py", "my work")

    with pytest.raises(DropfourError, match=r"my_bot\.py already exists; name another"):
        invoke(new)
    assert mine.read_text() == "my work"


@pytest.mark.parametrize(
    ("source", "move_ms", "verdicts", "detail"),
    [
        (outside.FAILS_ON_IMPORT, LONG_CLOCK_MS, "FAIL skip skip skip skip skip", "no_such_module"),
        (outside.RAISES, LONG_CLOCK_MS, "ok FAIL skip skip skip skip", "ZeroDivisionError"),
        (returning(3), LONG_CLOCK_MS, "ok FAIL skip skip skip skip", "that column is full"),
        (outside.LOOPS, 10, "ok skip skip skip FAIL skip", "gave no answer in 10 ms"),
        (
            returning("(turn.board.winning_columns(turn.seat) or turn.board.open_columns)[0]"),
            LONG_CLOCK_MS,
            "ok ok ok warn ok ok",
            "1 of 6: after 6246152744523 it played 1, where 3 blocks",
        ),
        (
            TAKES_0_FOR_NONE,
            LONG_CLOCK_MS,
            "ok ok warn warn ok ok",
            "5 of 6: after 453724 it played 7, where 1 wins",
        ),
    ],
)
def test_check_finds_the_step_at_fault(tmp_path, source, move_ms, verdicts, detail):
    spec = parse_spec(str(write(tmp_path / "bot.py", source)))

    results = list(check_up(spec, move_ms=move_ms, bank_ms=0))

    assert [result.verdict for result in results] == verdicts.split()
    assert any(detail in result.detail for result in results)


def test_a_failed_check_has_status_1_and_shows_the_traceback(tmp_path):
    checked = dropfour("check", write(tmp_path / "bot.py", outside.RAISES))

    assert checked.returncode == 1
    assert "return 1 // 0" in checked.stdout


def test_a_flood_of_prints_leaves_the_json_whole(tmp_path):
    bot = write(tmp_path / "bot.py", outside.PRINTS)

    thought = dropfour("think", bot, "44", "--json", "--move-ms", LONG_CLOCK_MS)

    assert json.loads(thought.stdout)["column"] == 6
    assert 65_000 < len(thought.stderr) < 66_000


def test_think_refuses_an_answer_that_the_server_would_find_late(tmp_path):
    bot = write(tmp_path / "bot.py", "import time\n" + returning("time.sleep(1) or 1"))

    with pytest.raises(DropfourError, match=r"ms of its 10|no answer in 10 ms"):
        invoke(think, str(bot), "--move-ms=10")


def test_debug_stops_at_a_breakpoint_and_has_no_clock(tmp_path):
    source = """
        import time
        from dropfour_bots import Bot
        class Mine(Bot):
            def game_started(self, game): self.column = 5
            def choose(self, turn):
                time.sleep(0.4)
                breakpoint()
                return self.column
    """
    arguments = ["think", write(tmp_path / "bot.py", source), "44", "--debug", "--move-ms=1"]

    thought = dropfour(*arguments, "--json", input="p turn.board\ncontinue\n")
    left = dropfour(*arguments, input="quit\n")

    assert json.loads(thought.stdout)["column"] == 5
    assert "Board.after([3, 3])" in thought.stderr
    assert (left.returncode, left.stderr.strip()) == (130, "")


def test_debug_is_not_for_programs():
    with pytest.raises(DropfourError, match="--debug is for Python bots"):
        invoke(think, "exec:sh", "--debug")


def test_check_and_think_read_a_memory_that_another_learner_holds():
    with closing(load_bot(parse_spec("learner"))):
        for command in ("check", "think"):
            done = dropfour(command, "learner", f"--move-ms={LONG_CLOCK_MS}")
            assert done.returncode == 0, done.stdout + done.stderr


def test_think_takes_moves_with_spaces():
    result = CliRunner().invoke(think.command, ["dumb", *"121212", "--json"])

    assert json.loads(result.stdout)["column"] == 0


@pytest.mark.parametrize(
    ("slip", "cure"),
    [
        ("my_bot", "did you mean my_bot.py?"),
        ("my_bot:depth=2", "did you mean my_bot.py:depth=2?"),
        ("./nf", "write exec:./nf"),
        ("nf", "write exec:./nf"),
    ],
)
def test_a_slip_in_naming_a_file_gets_its_cure(tmp_path, monkeypatch, slip, cure):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_bot.py").touch()
    (tmp_path / "nf").touch(0o755)

    with pytest.raises(DropfourError) as error:
        parse_spec(slip)

    assert str(error.value).endswith(cure)
