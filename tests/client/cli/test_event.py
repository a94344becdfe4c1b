"""A graded event, and the operator's commands, from the command line."""

import asyncio
import csv
import json

import pytest

from dropfour_client.local.identity import save_token
from tests.support import dropfour, eventually
from tests.wire import OPERATOR, join, play_game, server_here, token_of

CANVAS = """\
Student,ID,SIS Login ID,Section,Connect 4 (123)
    Points Possible,,,,20
"Lovelace, Ada",1,alovelace,A,
"Bitdiddle, Ben",2,bb7,A,
"Absent, Abe",3,abe,A,
"Fect, Cy",4,cy,A,
"""


@pytest.fixture
async def url(monkeypatch):
    monkeypatch.setenv("DROPFOUR_OPERATOR_TOKEN", OPERATOR)
    async with server_here() as url:
        monkeypatch.setenv("DROPFOUR_SERVER", url)
        yield url


async def run(*arguments, **options):
    return await asyncio.to_thread(dropfour, *arguments, **options)


async def test_a_round_robin_grades_by_login_or_name_and_a_no_show_gives_nothing(url, tmp_path):
    (roster := tmp_path / "canvas.csv").write_text(CANVAS)
    operator = await join(url, token=OPERATOR)
    for name in ("alovelace", "cy", "Ben Bitdiddle"):
        await operator.ask("set_token", "done", name=name, token=token_of(name))
    ada, cy = await join(url, "alovelace"), await join(url, "cy")
    ben = await join(url, "Ben Bitdiddle")
    save_token(url, "alovelace", token_of("alovelace"))
    export = "event", "show", 1, "--out", tmp_path / "out", "--roster", roster

    created = await run("event", "create", "Lab 3", "--wait-seconds=0", "--pause-seconds=0")
    assert created.stdout == "1\n"
    assert "alovelace is in" in (await run("event", "join", 1, "--name=alovelace")).stdout
    for entrant in (ben, cy):
        await entrant.ask("join_event", "event", event=1)
    await ben.socket.close()
    assert "event 1 is open, so has no results" in (await run(*export)).stderr
    await run("event", "start", 1)
    declined = await run("event", "join", 1, "--name=alovelace", "--leave", input="")
    assert "Withdraw alovelace? That forfeits" in declined.stderr
    for loser in (ada, cy):
        game, _ = await asyncio.gather(ada.expect("start"), cy.expect("start"))
        await loser.send("resign", game=game["game"])

    async def is_over():
        return (await ada.ask("get_event", "event", event=1))["summary"]["winners"]

    def grades():
        rows = csv.reader((tmp_path / "out/grades.csv").read_text().splitlines()[2:])
        return {row[1]: row[-1] for row in rows}

    await eventually(is_over)
    shown = await run(*export)

    assert (shown.stdout.count("Round "), shown.stdout.count("(event1-")) == (4, 2)
    assert "Crosstable" in shown.stdout
    assert grades() == {"1": "10.00", "4": "10.00"}
    assert "give --groups first.\n  Absent, Abe" in shown.stderr
    assert "Bitdiddle, Ben: It never played" in shown.stderr
    report = (tmp_path / "out/report.html").read_text()
    assert not [word for word in ("lovelace", "Bitdiddle", "Absent", "Lab 3") if word in report]

    await run(*export, "--missing=zero")
    assert grades() == {"1": "10.00", "2": "0.00", "3": "0.00", "4": "10.00"}

    await operator.ask("set_account", "done", name="cy", issued=False)
    assert "Not issued, so given no grade: cy" in (await run(*export)).stderr
    assert grades() == {"1": "10.00"}


async def test_exported_games_keep_their_thoughts(url, tmp_path):
    operator = await join(url, token=OPERATOR)
    terms = {"title": "Cup", "format": "knockout", "move_ms": 60_000, "games": 1}
    await operator.ask("create_event", "event", terms=terms)
    bots = [await join(url, name) for name in ("ada", "bob")]
    for bot in bots:
        await bot.ask("join_event", "event", event=1)
    await operator.send("start_event", event=1)
    starts = [await bot.expect("start") for bot in bots]
    first, second = bots[:: -1 if starts[0]["seat"] else 1]
    turn = await first.expect("turn")
    ply = len(turn["moves"])
    await first.send("move", game=turn["game"], ply=ply, column=3, thought={"score": 7})
    await second.send("resign", game=(await second.expect("turn"))["game"])

    async def is_over():
        return (await first.ask("get_event", "event", event=1))["summary"]["winners"]

    await eventually(is_over)
    await run("event", "show", 1, "--out", tmp_path / "out")

    assert json.loads((tmp_path / "out/games.jsonl").read_text())["thoughts"][ply]["score"] == 7


@pytest.mark.parametrize(
    "command", [("admin", "remove", "ada"), ("admin", "season"), ("event", "cancel", 1)]
)
async def test_what_cannot_be_undone_asks_first(url, command):
    await play_game(await join(url, "ada", kind="human"), await join(url, "bob"), "bob")
    operator = await join(url, token=OPERATOR)
    terms = {"title": "Cup", "format": "swiss", "move_ms": 1000}
    await operator.ask("create_event", "event", terms=terms)

    async def league():
        status = await operator.ask("get_status", "status")
        return status["players"], len(status["seasons"]), len(status["events"])

    declined = await run(*command, input="")
    assert (declined.returncode, await league()) == (1, (2, 0, 1))
    assert "cannot be undone" in declined.stderr

    assert (await run(*command, input="y\n")).returncode == 0
    assert await league() != (2, 0, 1)


async def test_the_operator_sees_the_league_and_everyone_in_it(url):
    await play_game(await join(url, "ada", kind="human"), await join(url, "bob"), "bob")
    await (await join(url, token=OPERATOR)).ask("ban", "done", name="bob")

    status, players = await asyncio.gather(
        run("admin", "status"), run("admin", "players", "--json")
    )

    assert "2; 1 online, 1 banned" in status.stdout
    rows = json.loads(players.stdout)
    assert [(row["name"], row["games"], row["banned"]) for row in rows] == [
        ("ada", 1, False),
        ("bob", 1, True),
    ]
