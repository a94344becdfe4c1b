"""Versions, digests and seeds are as release 1.0 made them, or ratings and journals are lost."""

import json
from itertools import islice
from pathlib import Path

import pytest

from dropfour_bots.spec import parse_spec
from dropfour_bots.submissions.versions import bot_version
from dropfour_client.games.openings import parse_openings
from dropfour_protocol import format_moves
from tests.client.tournament.classes import outcomes, write
from tests.released.class_of_1_0 import COMMAND, FILES
from tests.support import dropfour_here

JOURNAL = (Path(__file__).parent / "1.0-class" / "journal.jsonl").read_text().splitlines(True)


@pytest.fixture
def submissions(tmp_path):
    return write(tmp_path / "class", FILES)


@pytest.mark.parametrize(
    ("spec", "version"),
    [
        ("minimax:ties=first,depth=4", "depth=4,ties=first"),
        ("learner:memory=m.txt", "memory=73afe300622a"),
        ("ntuple:weights=ann.txt", "weights=020848a331c9"),
        ("ann.py", "40fdb97174be"),
        ("ann.py:depth=3", "0afefc01bc0c"),
        ("kaggle:bob.py", "91612443cd42"),
        ("cy/project/bot.py", "81c49d1757f5"),
        ("exec:dee/run", "a937e41a5534"),
        ("exec:python3 ann.py -v", "4fb858774191"),
    ],
)
def test_a_bot_keeps_its_version(submissions, monkeypatch, spec, version):
    monkeypatch.chdir(submissions)

    assert bot_version(parse_spec(spec)) == version


@pytest.mark.parametrize(
    ("kind", "described", "first"),
    [
        ("random:4", "random 4-ply openings", ["7523", "1436", "6331"]),
        ("random:9", "random 9-ply openings", ["633127742", "567445756", "721631143"]),
        ("balanced:6", "balanced 6-ply openings", ["752314", "672227", "116714"]),
    ],
)
def test_a_seed_keeps_its_openings(kind, described, first):
    openings = parse_openings(kind)

    assert str(openings) == described
    assert [format_moves(moves) for moves in islice(openings.stream(7), 3)] == first


def test_a_seed_keeps_its_match(submissions):
    options = ["--games=4", "--seed=7", "--move-ms=60000", "--save=games.jsonl"]

    dropfour_here("match", "ann.py", "dumb", *options, cwd=submissions)

    games = map(json.loads, (submissions / "games.jsonl").read_text().splitlines())
    assert [format_moves(game["moves"]) for game in games] == [
        "752365446342",
        "75234414514433357721232",
        "14365643533233712656",
        "143671667461354367455",
    ]


def test_a_half_played_class_resumes_to_the_games_that_it_would_have_had(submissions, tmp_path):
    write(tmp_path, {"results/journal.jsonl": "".join(JOURNAL[:-12])})

    done = dropfour_here(*COMMAND, cwd=tmp_path)

    games = [game for game in map(json.loads, JOURNAL) if game["type"] == "game"]
    assert "Resuming with 8 games" in done.stderr
    assert outcomes(tmp_path / "results") == sorted(
        (game["players"], game["round"], game["moves"], game["reason"]) for game in games
    )
    assert "eve: eve.py failed to load: SyntaxError: expected ':' (line 3)" in done.stdout
