import asyncio
import json

import pytest
from click.testing import CliRunner

from dropfour_client.cli import dropfour as commands
from dropfour_client.local.processes import private_server
from dropfour_protocol import DropfourError
from dropfour_protocol.connection import connected
from dropfour_protocol.messages import PROTOCOL, End, Hello, Move, Schedule, Turn
from tests.support import dropfour

EXPORT = (
    '{"game": "g-1", "players": ["ann", "bob"], "moves": [3, 3]}\n'
    '{"game": "g-2", "players": ["\\u001b[2Jann", "bob"], "moves": [0]}\n'
)


def review(*arguments):
    return CliRunner().invoke(commands, ["review", *map(str, arguments)], catch_exceptions=False)


def test_json_counts_columns_from_zero():
    move = {"ply": 0, "seat": 0, "column": 2, "scores": [-2, -1, 0, 1, 0, -1, -2]}
    move |= {"keeps": False, "bounds": [[score, score] for score in move["scores"]]}
    assert json.loads(review("3", "--json").stdout) == {
        "game": None,
        "players": None,
        "accuracy": [0, None],
        "plies": [move | {"best_columns": [3], "is_blunder": True, "is_given": False}],
        "rules": {"columns": 7, "rows": 6, "connect": 4},
    }


def test_a_large_boards_game_is_reviewed_as_far_as_it_is_proved():
    options = "kakakakak", "--rules=11x9:5", "--seconds=3"
    text = review(*options).stdout
    first = json.loads(review(*options, "--json").stdout)["plies"][0]

    assert all(part in text for part in ("[?]", "[L1]", "[W1]", "? is unknown"))
    assert "accuracy n/a; no move is known to have changed the result; 4 moves unknown" in text
    assert (first["scores"], first["keeps"], first["is_blunder"]) == ([None] * 11, None, False)


def test_a_time_that_is_no_number_is_refused():
    result = review("4455", "--rules=8x7", "--seconds=nan")

    assert result.exit_code == 2
    assert "give more than 0, not nan" in result.stderr


def test_reviews_every_game_of_a_file_or_just_one(tmp_path):
    file = tmp_path / "games.jsonl"
    file.write_text(EXPORT)

    lines = review(file, "--json").stdout.splitlines()
    assert [json.loads(line)["game"] for line in lines] == ["g-1", "g-2"]
    text = review(file, "--game", "g-2").stdout
    assert "win to loss; best was 4" in text
    assert "g-1" not in text and "\x1b" not in text


@pytest.mark.parametrize("text", ["d1 d2 c1", "1. d1 d2 2. c1", "https://example.org/?pos=443"])
def test_an_argument_is_a_position_in_any_form(text):
    assert review(text).stdout == review("443").stdout


def test_nobody_is_blamed_for_the_order_found_for_a_grid():
    result = review(".......\n" * 4 + "...O...\n..XX...", "--json")

    assert [move["is_given"] for move in json.loads(result.stdout)["plies"]] == [True] * 3
    assert "no move order" in result.stderr


def test_a_file_with_no_game_is_refused(tmp_path):
    (tmp_path / "games").write_text("")

    with pytest.raises(DropfourError, match="holds no games"):
        review(tmp_path / "games")


def test_reads_standard_input():
    result = dropfour("review", "-", "--json", "--game=g-1", input=EXPORT)
    assert json.loads(result.stdout)["players"] == ["ann", "bob"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [("4408", "counting from 1"), ("missing.json", "cannot read"), ("x" * 5000, "is not a move")],
    ids=["moves", "file", "long"],
)
def test_mistakes_are_explained(source, cause):
    with pytest.raises(DropfourError, match=cause):
        review(source)


async def test_fetches_a_game_by_its_id():
    async with (
        private_server() as server,
        server.as_operator() as operator,
        connected(server.url, Hello(PROTOCOL, "ann", "a" * 16, "bot")) as ann,
        connected(server.url, Hello(PROTOCOL, "bob", "b" * 16, "bot")),
    ):
        operator.send(Schedule("final", ("ann", "bob"), (0, 1) * 3, move_ms=100_000))
        async for message in ann:
            if isinstance(message, Turn):
                ann.send(Move("final", 6, 0))
            elif isinstance(message, End):
                break
        found = await asyncio.to_thread(dropfour, "review", "final", "--server", server.url)
        missing = await asyncio.to_thread(dropfour, "review", "semi", "--server", server.url)

    assert found.stdout.startswith("Game final: 1212121\n")
    assert found.stdout.count("given\n") == 6
    assert missing.returncode == 1
    assert "has no finished game 'semi'" in missing.stderr


def test_a_loss_with_no_blunder_is_explained():
    assert review("414112414").stdout.endswith(
        "O second player: accuracy n/a; lost from the start against best play; "
        "move 4 gave away most (L8 to L1)\n"
    )


@pytest.mark.parametrize(
    "text", ['{"moves": [0, 1, 0, 1, 0, 1, 0], "opening": 2}', "moves,opening\n1212121,2\n"]
)
def test_nobody_is_blamed_for_a_given_opening(tmp_path, text):
    (tmp_path / "games").write_text(text)

    result = json.loads(review(tmp_path / "games", "--json").stdout)

    assert [move["ply"] for move in result["plies"] if move["is_given"]] == [0, 1]
    assert [move["ply"] for move in result["plies"] if move["is_blunder"]] == [5]
    assert result["accuracy"][0] == 1
