"""A league as its users meet it, with real processes."""

import asyncio
import os
from contextlib import suppress
from pathlib import Path

from dropfour_client.local.processes import server_process
from tests.support import dropfour, eventually
from tests.wire import OPERATOR, join

TALKER = """
def choose(turn):
    print("columns:", turn.board.rules.columns)
    return turn.rng.choice(turn.board.open_columns)
"""
QUITTER = """
import os

def game_is_rated(turn):
    return not turn.game.startswith(("check", "warm"))

def choose(turn):
    if game_is_rated(turn):
        os._exit(9)
    return turn.board.open_columns[0]
"""


async def test_an_author_uploads_reads_logs_is_challenged_and_withdraws(tmp_path):
    options = ("--port=0", "--uploads", "--confine=auto", "--rules=8x7")
    async with server_process(*options, operator_token=OPERATOR) as server:

        async def run(*arguments):
            return await asyncio.to_thread(dropfour, *arguments, "--server", server.url)

        async def submit(name, code):
            (tmp_path / f"{name}.py").write_text(code)
            return await run("submit", tmp_path / f"{name}.py", "--name", name)

        accepted = await asyncio.gather(submit("ada", TALKER), submit("quitter", QUITTER))
        assert [one.returncode for one in accepted] == [0, 0], accepted
        refused = await submit("ada", "def choose(turn):\n    return 1 / 0\n")
        assert refused.returncode == 1
        assert "ZeroDivisionError: division by zero (line 2" in refused.stdout
        assert "Version 1 of ada is playing" in refused.stdout
        borrower = await submit("borrower", "from dropfour_bots import Solver\n" + TALKER)
        assert (borrower.returncode, "--allow-solver" in borrower.stdout) == (1, True)

        async def is_resting():
            return (
                "resting" in (shown := (await run("uploads", "show", "quitter")).stdout) and shown
            )

        assert "exited with status 9" in await eventually(is_resting)
        person = await join(server.url, "person", kind="human", any_rules=True)
        await person.send("challenge", opponent="ada", seat=1)
        await person.send("resign", game=(game := (await person.expect("turn"))["game"]))

        async def log():
            return (await run("uploads", "log", "ada", game)).stdout

        assert await eventually(log) == "[move 1]\ncolumns: 8\n"
        assert (await run("uploads", "withdraw", "ada")).stdout == "ada is not playing.\n"
        person.unread.clear()
        await person.send("get_games", player="quitter")
        games = (await person.expect("games"))["games"]

    assert {(g["reason"], g["rated"], g["players"][g["winner"]]) for g in games} == {
        ("crashed", True, "ada")
    }


async def test_a_new_name_finds_its_token_and_a_removal_clears_the_workers(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    (tmp_path / "bot.py").write_text(f"# The secret plan.{TALKER}")

    def copies():
        found = []
        for folder, _, names in os.walk(scratch):
            for name in names:
                with suppress(OSError):
                    found += [name] * (b"secret plan" in Path(folder, name).read_bytes())
        return found

    options = ("--port=0", "--uploads", "--confine=auto")
    async with server_process(*options, operator_token=OPERATOR) as server:

        async def run(*arguments):
            return await asyncio.to_thread(dropfour, *arguments, "--server", server.url)

        operator = await join(server.url, token=OPERATOR)
        await run("submit", tmp_path / "bot.py", "--name", "ada")
        await operator.ask("rename", "done", name="ada", to="Grace")
        assert "Version 1 of Grace is playing" in (await run("uploads", "show", "Grace")).stdout
        person = await join(server.url, "person", kind="human")
        await person.send("challenge", opponent="Grace", seat=1)
        await person.expect("turn")
        assert copies()

        await operator.ask("remove", "done", name="Grace")

        await eventually(lambda: not copies())
