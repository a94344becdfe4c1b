"""`--rules`, through each command."""

import asyncio
import csv
import json
import os
import shlex
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import parse_spec
from dropfour_client import cli
from dropfour_client.games.check_positions import check_positions
from dropfour_client.local.house import House
from dropfour_protocol import Board, DropfourError, Rules
from tests.bots.outside import write
from tests.bots.playing import ask
from tests.client.cli.test_arena_commands import line_with, output_of, running
from tests.client.tournament.classes import games_in
from tests.faults.rig import free_port
from tests.support import DROPFOUR, ROOT, dropfour, dropfour_here
from tests.wire import join

WIDE = Rules(11, 9, 5)
WIDE_IN_JSON = {"columns": 11, "rows": 9, "connect": 5}
SAVED = json.dumps({"game": "g", "moves": [10, 0] * 4, "rules": WIDE_IN_JSON})


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("match dumb ntuple --rules 8x7", "dropfour train ntuple --minutes 2 --rules 8x7"),
        ("match dumb dumb --rules 4x4:3 --openings random:16", "all but end a game on 4x4:3"),
        (f"think dumb '{SAVED}' --rules 8x7", "played on 11x9:5, not 8x7"),
    ],
    ids=lambda text: text[:24],
)
def test_what_cannot_be_done_on_a_board_is_refused_with_the_cause(
    command, cause, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.environ", os.environ.copy())

    error = CliRunner().invoke(cli.dropfour, shlex.split(command)).exception

    assert isinstance(error, DropfourError)
    assert cause in str(error)


def test_think_takes_the_rules_from_a_saved_game():
    assert "dumb plays column k" in dropfour_here("think", "dumb", SAVED).stdout


def test_a_program_is_told_the_rules_and_may_answer_with_a_letter_or_a_number(tmp_path):
    program = """
        import sys
        for line in sys.stdin:
            moves, _, rules = line.split()
            print("move", "K" if moves == "-" else rules.split("x")[0], flush=True)
    """
    spec = parse_spec(f"exec:{sys.executable} {write(tmp_path / 'bot.py', program)}")

    with closing(load_bot(spec, conditions=Conditions(rules=WIDE))) as bot:
        assert [ask(bot, Board.after(moves, WIDE))[0] for moves in ([], [0])] == [10, 10]


@pytest.mark.parametrize(
    "rules", ["7x6", "8x7", "4x4:3", "4x4", "4x16:8", "16x4:8", "8x8:8", "11x9:5"]
)
def test_checks_positions_have_one_right_answer(rules):
    wins, blocks, crowded = check_positions(rules := Rules.parse(rules))

    assert {len(board.winning_columns(board.to_move)) for board in wins} == {1}
    assert {len(board.winning_columns(board.to_move)) for board in blocks} == {0}
    assert {len(board.winning_columns(board.to_move.other)) for board in blocks} == {1}
    for board in blocks:  # If the block lost at once too, a correct bot might play elsewhere.
        blocked = board.drop(board.winning_columns(board.to_move.other)[0])
        assert not blocked.winning_columns(blocked.to_move)
    assert crowded
    assert all(0 < len(board.open_columns) < rules.columns for board in crowded)


@pytest.mark.parametrize("rules", ["7x6", "4x4:3", "8x7", "11x9:5"])
def test_check_asks_for_a_win_and_a_block_at_each_edge(rules):
    wins, blocks, _ = check_positions(rules := Rules.parse(rules))

    edges = {0, rules.columns - 1}
    assert {board.winning_columns(board.to_move)[0] for board in wins} >= edges
    assert {board.winning_columns(board.to_move.other)[0] for board in blocks} >= edges


def test_check_measures_strength_and_judges_positions_on_another_board(tmp_path, monkeypatch):
    monkeypatch.setattr("dropfour_client.games.solvable.GIVEN_NODES", 500_000)
    monkeypatch.setattr("dropfour_client.lab.check.strength._DRAWN_POSITIONS", 20)
    bot = write(tmp_path / "bot.py", "def choose(turn): return turn.board.open_columns[-1]")
    check, suite = ("check", bot, "--rules=8x7", "--move-ms=9000"), tmp_path / "suite.txt"

    assert "of 20 moves keep the exact result" in dropfour_here(*check, "--thorough").stdout
    judged = dropfour_here(*check, "--positions", write(suite, "815527287643384166357881"))
    assert judged.returncode == 1
    assert "played 8, a loss; 1 was a win" in judged.stdout
    refused = dropfour_here(*check, "--positions", write(suite, "45"))
    assert (refused.stdout, "cannot settle every move after '45'" in refused.stderr) == ("", True)


def test_check_asks_on_the_board_that_is_named(monkeypatch):
    monkeypatch.setattr("dropfour_client.lab.check.checkup.strength_positions", lambda rules: [])

    result = dropfour_here("check", ROOT / "examples/kaggle_agent.py", "--rules=11x9:5")

    assert (result.returncode, result.stdout.count("6 of 6")) == (0, 2)
    assert "too few positions in which the choice matters" in result.stdout


def test_a_match_saves_its_rules_with_its_games(tmp_path):
    bot, saved = ROOT / "examples/centre_bot.py", tmp_path / "games.jsonl"

    result = dropfour_here(
        "match", bot, "learner", "--rules=11x9:5", "--games=2", "--move-ms=9000", "--save", saved
    )

    assert "five in a row 2" in result.stdout
    assert [json.loads(line)["rules"] for line in saved.open()] == [WIDE_IN_JSON] * 2


def test_a_tournament_plays_by_its_rules_and_resumes_under_no_others(tmp_path):
    out = tmp_path / "out"
    entrants = [ROOT / "examples/kaggle_agent.py", "dumb", "--move-ms=9000", "--out", out]

    played = dropfour_here("tournament", *entrants, "--rules=11x9:5")
    refused = dropfour_here("tournament", *entrants)

    assert played.returncode == 0, played.stderr
    for game in games_in(out):
        assert game["rules"] == WIDE_IN_JSON
        assert Board.after(game["moves"], WIDE).outcome() == (game["winner"], game["reason"])
    assert "--rules was 11x9:5 and is now 7x6" in refused.stderr


def test_plain_mode_names_the_board_and_takes_letters_and_numbers():
    result = dropfour(
        "play", "--plain", "--vs=human", "--rules=10x4:3", input="j\n1\n10\nz\na\nJ\n"
    )

    assert "10 columns and 4 rows, and three in a row wins" in result.stdout
    assert "Type a, b, c, d, e, f, g, h, i or j" in result.stdout
    assert "Player 1 wins. Three in a row." in result.stdout


def test_the_house_has_the_same_bots_on_any_board():
    assert House("", "", WIDE).status() == House("", "").status()


async def test_a_bot_that_starts_before_its_server_takes_up_the_servers_rules():
    url = f"ws://127.0.0.1:{(port := free_port())}"
    process = await asyncio.create_subprocess_exec(
        *DROPFOUR, "bot", "dumb", "--server", url, "--name=early", "--no-ladder",
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
    )  # fmt: skip
    try:
        await line_with(process, "Trying again")
        async with running("serve", f"--port={port}", "--rules=11x9:5"):
            await line_with(process, "Connected")
            rival = await join(url, "rival", any_rules=True)
            await rival.send("challenge", opponent="early", seat=0)
            await rival.move(await rival.expect("turn"), 10)
            await rival.send("resign", game=(await rival.expect("turn"))["game"])
            await line_with(process, "moves k")
            (row,) = csv.DictReader(
                (await output_of("games", "--csv", "--server", url)).splitlines()
            )
    finally:
        process.terminate()
        await process.communicate()

    assert (row["moves"][0], row["rules"]) == ("k", "11x9:5")
