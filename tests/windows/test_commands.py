import json
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from pathlib import Path

import psutil

from dropfour_bots.spec import parse_spec
from dropfour_client.local.identity import new_token
from dropfour_client.local.processes import bot_process, server_process
from tests.bots.outside import is_gone, wait_for, write
from tests.client.tui.driving import in_game, play_out
from tests.support import DROPFOUR, PATIENCE, dropfour

LEFTMOST = "def choose(turn, depth=1):\n    return turn.board.open_columns[0]\n"
CLOCK = ("--move-ms", "5000")
SEED = ("--seed", "1")
# Only a process on the same console can type Ctrl-C there.
CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def output(*arguments, **options):
    run = dropfour(*arguments, encoding="utf-8", **options)
    assert run.returncode == 0, run.stderr
    return run.stdout


@contextmanager
def running(*arguments):
    """On a console of its own, with its output in said.txt."""
    with (
        Path("said.txt").open("wb") as said,
        subprocess.Popen(
            [*DROPFOUR, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=said,
            stderr=said,
            creationflags=subprocess.CREATE_NEW_CONSOLE,
        ) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def journal_has_games(folder):
    journal = Path(folder, "journal.jsonl")
    return journal.exists() and b'"game"' in journal.read_bytes()


def test_the_installed_command_writes_and_checks_a_bot():
    command = Path(sys.executable).with_name("dropfour.exe")
    subprocess.run([command, "new"], check=True, capture_output=True, timeout=PATIENCE)

    assert "FAIL" not in output("check", "my_bot.py", *CLOCK)


def test_a_match_of_two_files(tmp_path):
    one, two = (write(tmp_path / name, LEFTMOST) for name in ("one.py", "två 二.py"))

    said = output("match", f"{one}:depth=2", two, "--games", "4", "--json", *CLOCK, *SEED)

    assert json.loads(said)["games"] == 4
    assert set(json.loads(said)["endings"]) <= {"four", "full"}


def test_a_tournament_saves_on_ctrl_c_and_resumes():
    # Otherwise it might finish while a busy machine starts the process that types Ctrl-C.
    brake = Path("brake").absolute()
    pause = f"time.sleep(2 if os.path.exists({str(brake)!a}) else 0.05)"
    slow = "import os, time\n" + LEFTMOST.replace("return", f"{pause}; return")
    with zipfile.ZipFile("class.zip", "w") as archive:
        for name in ("con", "Zoë 二"):
            archive.writestr(f"{name}/bot.py", slow)
    command = ("tournament", "class.zip", "--games", "6", "--parallel", "1", *CLOCK, *SEED)
    refused = dropfour(*command, "--confine", "require")
    assert "confinement needs Linux; --confine off would run them" in refused.stderr
    command += ("--confine", "off")
    with running(*command) as process:
        wait_for(lambda: journal_has_games("class-results") or process.poll())
        brake.touch()
        family = psutil.Process(process.pid).children(recursive=True)

        subprocess.run([sys.executable, "-c", CTRL_C, str(process.pid)], check=True)

        assert process.wait(PATIENCE) == 130
    assert "saved; the same command resumes" in Path("said.txt").read_text(encoding="utf-8")
    wait_for(lambda: all(map(is_gone, family)))
    brake.unlink()
    said = output(*command)
    assert "Zoë 二" in said
    assert len(list(Path("class-results/logs").iterdir())) == 2
    assert Path("class-results/journal.jsonl").read_bytes().count(b'"game"') == 6


def test_nothing_is_left_when_a_match_is_killed():
    write(Path("bot.py"), "import time\nopen('loaded', 'w')\ntime.sleep(100)\n" + LEFTMOST)
    with running("match", "bot.py", "random") as process:
        wait_for(lambda: Path("loaded").exists() or process.poll())
        family = psutil.Process(process.pid).children(recursive=True)

    assert len(family) >= 2  # A launcher, and the Python that it starts.
    wait_for(lambda: all(map(is_gone, family)), seconds=60)


async def test_a_served_arena_has_a_bot_and_a_game_in_the_terminal(monkeypatch):
    token = new_token()
    monkeypatch.setenv("DROPFOUR_OPERATOR_TOKEN", token)
    spec = parse_spec(str(write(Path("bot.py").absolute(), LEFTMOST)))
    async with server_process("--port=0", operator_token=token) as server:
        async with bot_process(spec, server.url, name="leftmost") as bot:
            await bot.ready()
            plain = ("play", "--plain", "--server", server.url, "--name", "one")
            said = output(*plain, "--opponent", "leftmost", input="4\r\n" * 4)
            assert "plays 1." in said
        assert bot.child.process.returncode == 0
        async with in_game(server.url) as (user, other):
            await play_out(user, other, "4455667")
            await user.sees("You win")
        output("admin", "backup", "copy.db", "--server", server.url)

    assert server.command.child.process.returncode == 0
    assert Path("copy.db").read_bytes().startswith(b"SQLite format 3")


def test_the_engines_compile_solve_and_keep_time():
    assert output("solve", input="445566\r\n") == "445566 18\n"
    assert (
        json.loads(output("think", "minimax:depth=42", "--move-ms", "200", "--json"))["seconds"]
        < 20
    )
