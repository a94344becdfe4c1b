"""What release 2.0 stored must open whole in every later one. Never change the files in 2.0/."""

import json
import lzma
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from dropfour_bots.analysis.progress import Card, Progress
from dropfour_bots.engine.ntuple.network import load_network
from dropfour_client.local.identity import saved_token
from dropfour_client.tui.model.account import Preferences, load_preferences
from dropfour_client.tui.model.notebook import load_progress
from dropfour_protocol import parse_moves
from dropfour_protocol.rules import STANDARD
from dropfour_server.clock import TimeControl
from tests.client.tournament.classes import write
from tests.released.class_of_2_0 import FILES, TOURNAMENT
from tests.released.test_1_0_postgres import copy_to
from tests.released.test_1_1 import games_in
from tests.support import dropfour_here
from tests.wire import OPERATOR, join, server_here, stored_games

MISSED = "4446147655766155576451233726"
PROGRESS = Progress(
    missed=1,
    current=Card(MISSED),
    is_counted=True,
    cards=(Card(MISSED, due=4, is_repeat=True, owed=2),),
    is_joined=True,
)


@pytest.fixture(autouse=True)
def released(home):
    shutil.copytree(Path(__file__).parent / "2.0", home)


@pytest.fixture
async def url(released, home, location):
    """Other machines can reach it, so that it takes uploads only from those let in."""
    if "://" in location:
        copy_to(location, home / "arena.db")
    else:
        shutil.copy(home / "arena.db", location)
    clock = TimeControl(100, 10_000)
    async with server_here(location, hosted_clock=clock, behind_proxy=True) as url:
        yield url


def token(name):
    return saved_token("ws://127.0.0.1:7620", name)


def reported(thoughts):
    """Without the times, and without what the bot left unsaid."""
    return [{key: value for key, value in one.items() if key != "ms"} for one in thoughts]


async def test_accounts_keep_their_players_terms_uploads_and_puzzles(url, home):
    operator = await join(url, token=OPERATOR)
    zoe = await join(url, "Zoë", kind="human", token=token("Zoë"))
    cy = json.loads((home / "dropfour-account.json").read_text())["account"]["token"]

    tokens = (token("ann"), token("bob"), cy)
    accounts = [await operator.ask("get_account", "account", token=one) for one in tokens]
    league = await operator.ask("get_league", "league")
    uploads = await zoe.ask("get_uploads", "uploads", name="ann", token=token("Zoë"))
    kept = await zoe.ask("get_progress", "progress")

    assert [(a["person"], a["bots"], a["issued_to"], a["may_upload"]) for a in accounts] == [
        ("Zoë", ["ann"], "ann", True),
        (None, ["bob"], "bob", True),
        ("Cy", ["Cy-left"], None, True),
    ]
    due = datetime(2040, 3, 5, 12, tzinfo=UTC)
    assert league["deadline"] == due.timestamp()
    assert accounts[0]["deadline"] == (due + timedelta(days=1.5)).timestamp()
    assert (league["rows"][0]["most_bots"], league["rows"][0]["handed_in"]) == (5, 1)
    assert uploads["playing"] == 1
    assert [(one["version"], one["verdict"], one["note"]) for one in uploads["versions"]] == [
        (2, "accepted", ""),
        (1, "accepted", "Keeps left"),
    ]
    assert Progress.parse(kept["progress"]) == PROGRESS


async def test_a_finished_game_and_a_running_one_keep_their_thoughts(url):
    zoe = await join(url, "Zoë", kind="human", token=token("Zoë"))
    turn = await zoe.expect("turn")
    await zoe.send("resign", game=turn["game"])
    await zoe.expect("end")

    finished, resumed = [
        (await zoe.ask("get_games", "games", game=game["game"]))["games"][0]["thoughts"]
        for game in await stored_games(url)
    ]

    of_ann = {"work": 7, "score": -1.5, "depth": 2, "line": [0], "text": "à gauche"}
    assert reported(finished) == [{}, of_ann, {}, of_ann, {}, of_ann, {}]
    assert all(thought["ms"] >= 0 for thought in finished)
    assert turn["moves"] == [3, 4]
    assert reported(resumed)[1] == {
        "score": 12,
        "columns": [0, 1, 2, 3, 4, None, 6],
        "labels": [None, None, None, None, "best", None, None],
    }


def test_a_half_played_rubric_resumes_to_the_grades_that_it_would_have_given(home):
    journal = home / "results/journal.jsonl"
    whole, lines = games_in(journal), journal.read_text("utf-8").splitlines(True)
    write(home, FILES | {"results/journal.jsonl": "".join(lines[:-8])})

    done = dropfour_here(*TOURNAMENT, cwd=home)

    assert "Resuming with 10 games" in done.stderr
    assert games_in(journal) == whole
    assert len(journal.read_text("utf-8").splitlines()) == len(lines)  # No position is asked again.
    grades = (home / "results/grades.csv").read_text().splitlines()
    assert grades == ["Name,Grade", "ann,18.33", "bob,11.67", "cy,3.00", "dee,"]
    assert "Lilac Alpaca" in (home / "results/report.html").read_text("utf-8")


def test_the_ntuple_weights_play_as_they_did(home):
    path = home / "ntuple.weights"
    path.write_bytes(lzma.decompress((home / "ntuple.weights.xz").read_bytes()))

    network = load_network(path)
    column, values = network.look(parse_moves("4453"))

    assert (network.games, network.seed, network.is_careful) == (2, 1, True)
    assert (column, values[5]) == (5, pytest.approx(0.0021066634))


def test_the_terminals_preferences_and_puzzle_progress_are_kept():
    assert load_preferences() == Preferences("Zoë", dark=False, thoughts=True)
    assert load_progress(STANDARD) == PROGRESS
