"""What release 1.0 stored must open whole in every later one. Never change the files in 1.0/."""

import json
import lzma
import shutil
from pathlib import Path

import pytest

from dropfour_bots.engine.ntuple.network import load_network
from dropfour_bots.move_tree.text import read_tree
from dropfour_client.local.identity import saved_token
from dropfour_client.tui.model.account import load_preferences
from dropfour_protocol import parse_moves
from tests.support import dropfour
from tests.wire import http, join, knock, server_here, stored_games


@pytest.fixture(autouse=True)
def released(home):
    shutil.copytree(Path(__file__).parent / "1.0", home)


async def test_the_database_keeps_its_games_ladder_tokens_bans_and_running_game(home):
    async with server_here(home / "arena.db", anchor="bot") as url:
        zoe = await join(url, "Zoë", kind="human", token=saved_token("ws://127.0.0.1:7604", "Zoë"))
        turn = await zoe.expect("turn")
        games = await stored_games(url)
        ladder = json.loads((await http(url, "/ladder.json"))[1])
        chart = (await zoe.ask("get_profile", "profile", name="Zoë"))["chart"]
        refusals = [(await knock(url, name))[1]["code"] for name in ("rogue", "stranger")]

    assert (turn["moves"], turn["bank_ms"]) == ([3, 4], 300_000)
    assert [(g["players"], len(g["moves"]), g["winner"], g["rated"]) for g in games] == [
        (["Zoë", "bot"], 7, 0, True),
        (["Zoë", "bot"], 7, 0, True),
        (["Zoë", "bot"], 8, 1, True),
        (["Zoë", "bot"], 7, 0, False),
    ]
    assert {row["name"]: (row["wins"], row["losses"]) for row in ladder} == {
        "Zoë": (2, 1),
        "bot": (1, 2),
    }
    assert chart[0][1] > 1500
    assert refusals == ["banned", "registration_closed"]


def test_the_learners_memory_keeps_every_move(home):
    tree = read_tree(home / "connect4data.txt")

    assert len(tree) == 162
    assert tree.values_after([1, 0, 6])[3] == -1


def test_the_ntuple_weights_play_as_they_did(home):
    (home / "ntuple.weights").write_bytes(
        lzma.decompress((home / "ntuple.weights.xz").read_bytes())
    )

    network = load_network(home / "ntuple.weights")

    assert (network.games, network.choose(parse_moves("4453"))) == (2, 1)


def test_the_clients_settings_are_kept():
    assert (load_preferences().name, load_preferences().dark) == ("Zoë", False)


def test_a_tournament_resumes_without_playing_again(home):
    result = dropfour("tournament", "random", "dumb", "--out=results", cwd=home)

    games = map(json.loads, (home / "results/games.jsonl").read_text().splitlines())
    assert result.returncode == 0
    assert [game["ended_at"] for game in games] == [1798198454.718, 1798198454.733]
