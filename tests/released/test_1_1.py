"""What release 1.1 stored must open whole in every later one. Never change the files in 1.1/."""

import json
import shutil
from pathlib import Path

import pytest

from dropfour_bots.analysis.progress import Card, Progress
from dropfour_bots.move_tree.text import read_tree
from dropfour_client.formats.positions import read_file
from dropfour_client.local.identity import saved_token
from dropfour_client.local.uploading import download
from dropfour_client.tui.model.account import Preferences, load_preferences
from dropfour_client.tui.model.notebook import load_progress
from dropfour_protocol import Rules
from dropfour_protocol.coaching import LostGame
from dropfour_protocol.connection import connected
from dropfour_protocol.rules import STANDARD
from dropfour_server.clock import TimeControl
from tests.client.tournament.classes import write
from tests.released.class_of_1_1 import FILES, TOURNAMENT, TUNE
from tests.released.test_1_0_postgres import copy_to
from tests.support import dropfour_here
from tests.wire import OPERATOR, http, join, knock, server_here, stored_games


@pytest.fixture(autouse=True)
def released(home):
    shutil.copytree(Path(__file__).parent / "1.1", home)


@pytest.fixture
async def url(released, home, location):
    """Other machines can reach it, so that it takes uploads only from those let in."""
    if "://" in location:
        copy_to(location, home / "arena.db")
    else:
        shutil.copy(home / "arena.db", location)
    clock = TimeControl(100, 10_000)
    async with server_here(location, anchor="bot", hosted_clock=clock, behind_proxy=True) as url:
        yield url


def token(name):
    return saved_token("ws://127.0.0.1:7611", name)


def games_in(journal):
    records = map(json.loads, journal.read_text().splitlines())
    return sorted((r["players"], r["moves"], r["reason"]) for r in records if r["type"] == "game")


async def test_the_database_keeps_its_games_players_ladder_and_past_season(url):
    operator = await join(url, token=OPERATOR)

    games = await stored_games(url)
    players = (await operator.ask("get_players", "players"))["rows"]
    ladder = json.loads((await http(url, "/ladder.json"))[1])
    autumn = (await operator.ask("get_standings", "standings", season="Autumn"))["rows"]

    assert [(g["players"], len(g["moves"]), g["winner"], g["rated"]) for g in games] == [
        *[(["Zoe B", "bot"], 7, 0, True)] * 3,
        (["Zoe B", "bot"], 8, 1, True),
        (["Removed 1", "bot"], 7, 0, False),
        (["Zoe B", "ada"], 7, 0, False),
        (["bot", "Zoe B"], 7, 0, False),
        (["Zoe B", "bot"], 7, 0, False),
    ]
    assert [player["name"] for player in players] == ["ada", "bot", "Cy", "Cy-left", "Zoe B"]
    assert {r["name"]: (r["wins"], r["losses"]) for r in ladder} == {"Zoe B": (2, 1), "bot": (1, 2)}
    assert all(row["shown"] == row["proven"] is not None for row in autumn)
    assert [(r["name"], r["rating"], r["wins"]) for r in autumn] == [
        ("Zoe B", 1820, 1),
        ("bot", 1500, 0),
    ]


async def test_each_name_is_an_account_and_what_was_in_play_is_handed_in(url, home):
    operator = await join(url, token=OPERATOR)
    stored = {
        item["name"].split()[-1]: json.loads(item["value"])
        for item in json.loads((home / "local-storage.json").read_text())
    }
    tokens = [*map(token, ("ada", "bot", "Zoë")), stored["account"]["token"]]
    tokens += [bot["token"] for bot in stored["bots"]]

    accounts = [await operator.ask("get_account", "account", token=one) for one in tokens]
    rows = (await operator.ask("get_league", "league"))["rows"]

    assert [(one["person"], one["bots"], one["may_upload"]) for one in accounts] == [
        (None, ["ada"], True),
        (None, ["bot"], False),
        ("Zoe B", [], False),
        ("Cy", [], False),
        (None, ["Cy-left"], True),
    ]
    assert [(row["name"], row["handed_in"]) for row in rows] == [("ada", 1), ("Cy-left", None)]
    assert (await knock(url, token=token("Zoë"), kind="human"))[1]["name"] == "Zoe B"


async def test_an_upload_keeps_its_versions_file_and_logs(url):
    author, ada = await join(url), {"name": "ada", "token": token("ada")}

    state = await author.ask("get_uploads", "uploads", **ada)
    (game,) = state["games"]
    game_log = await author.ask("get_log", "bot_log", game=game["game"], **ada)
    trial_log = await author.ask("get_log", "bot_log", version=2, **ada)
    async with connected(url) as connection:
        file, code = await download(connection, "ada", 1, token("ada"))

    assert state["playing"] == 1
    assert [version["verdict"] for version in state["versions"]] == ["refused", "accepted"]
    assert game["record"]["players"] == ["Zoe B", "ada"]
    assert game_log["text"] == "thinking\nthinking\nthinking"
    assert trial_log["text"].endswith("SyntaxError: expected ':'")
    assert (file, len(code), code[:17]) == ("ada.py", 79, b"def choose(turn):")


async def test_one_event_keeps_its_winner_and_a_renamed_player_plays_the_other_out(url):
    bot = await join(url, "bot", token=token("bot"))
    zoe = await join(url, "Zoë", kind="human", token=token("Zoë"))

    start, turn = await bot.expect("start"), await bot.expect("turn")
    cup = await zoe.ask("get_event", "event", event=1)
    swiss = await zoe.ask("get_event", "event", event=2, follow=True)
    await bot.send("resign", game=turn["game"])
    while (final := await zoe.expect("event"))["summary"]["state"] != "finished":
        pass

    assert (start["opponent"], start["event"]) == ("Zoe B", 2)
    assert (turn["moves"], turn["bank_ms"]) == ([3, 4], 60_000)
    assert (cup["summary"]["terms"]["title"], cup["summary"]["winners"]) == ("Cup", ["bot"])
    assert [(row["name"], row["points"]) for row in swiss["rows"]] == [("Zoe B", 1), ("bot", 0)]
    assert [(row["name"], row["points"]) for row in final["rows"]] == [("Zoe B", 2), ("bot", 0)]


async def test_an_arena_of_another_board_keeps_its_game(home):
    async with server_here(home / "11x9.db", rules=Rules(11, 9, 5)) as url:
        spectator = await join(url, any_rules=True)
        (game,) = (await spectator.ask("get_games", "games"))["games"]

    assert (game["moves"], game["winner"]) == ([10, 0, 10, 0, 10, 0, 10, 0, 10], 0)


def test_a_half_played_swiss_resumes_to_the_games_and_aliases_that_it_would_have_had(home):
    journal = home / "results/journal.jsonl"
    whole, lines = games_in(journal), journal.read_text().splitlines(True)
    write(home, FILES | {"results/journal.jsonl": "".join(lines[:-6])})

    done = dropfour_here(*TOURNAMENT, cwd=home)

    assert "Resuming with 6 games" in done.stderr
    assert games_in(journal) == whole
    assert "dee: crashed ×2; shown as Ochre Egret" in done.stdout
    assert "eve: player.py failed to load: SyntaxError: expected ':' (line 1)" in done.stdout


def test_a_tuning_resumes_to_the_value_that_it_would_have_found(home):
    done = dropfour_here(*TUNE, cwd=write(home, FILES))

    assert "Resuming after 8 games" in done.stderr
    assert "Testing toward=0.649 " in done.stderr


def test_the_learners_memory_of_another_board_keeps_every_move(home):
    assert len(read_tree(home / "connect4data-8x7.txt", Rules(8, 7))) == 45


def test_the_terminals_puzzle_progress_is_kept():
    assert load_progress(STANDARD) == Progress(
        solved=1,
        missed=1,
        current=Card("5266252674731345"),
        cards=(Card("4362333357444631452147", due=5, is_repeat=True, owed=2),),
        lost=(LostGame((0, 1, 0, 1, 0, 2, 0), seat=1),),
        seen=(1568787341, 3898476981),
    )


def test_the_terminals_preferences_are_kept():
    assert load_preferences() == Preferences("Zoë", dark=False, animation=False, bell=False)


def test_a_saved_position_is_kept(home):
    (position,) = read_file((home / "saved-games.txt").read_text("utf-8"), "saved-games.txt")

    assert position.game.moves == (3, 3, 4, 2)
