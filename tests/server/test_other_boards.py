import shutil
from random import Random

import pytest

from dropfour_protocol import Board, Rules
from dropfour_server.ladder.matchmaking import random_opening
from dropfour_server.store.database import open_database
from dropfour_server.store.errors import StorageError
from tests.support import ROOT
from tests.wire import OPERATOR, join, knock, play_game, server_here

WIDE = Rules(11, 9, 5)
ON_THE_WIRE = {"columns": 11, "rows": 9, "connect": 5}
FIVE_IN_THE_LAST_COLUMN = [10, 0, 10, 0, 10, 0, 10, 0, 10]


@pytest.mark.parametrize("name", ["old bot", None])
async def test_a_client_that_knows_only_the_standard_board_is_refused_with_the_cause(name):
    async with server_here(rules=WIDE) as url:
        _, error = await knock(url, name)

    assert (error["code"], error["fatal"]) == ("unsupported_rules", True)
    assert "11 columns and 9 rows, with lines of 5" in error["message"]


async def test_games_are_refereed_stored_and_resumed_by_the_arenas_rules(tmp_path):
    async with server_here(tmp_path / "arena.db", rules=WIDE) as url:
        a, welcome = await knock(url, "a", any_rules=True)
        b = await join(url, "b", any_rules=True)
        end = await play_game(a, b, "b", FIVE_IN_THE_LAST_COLUMN)
        await a.send("challenge", opponent="b", seat=0)
        await a.move(await a.expect("turn"), 9)
        await b.expect("turn")
    async with server_here(tmp_path / "arena.db", rules=WIDE) as url:
        b = await join(url, "b", any_rules=True)
        turn = await b.expect("turn")
        (record,) = (await b.ask("get_games", "games"))["games"]

    assert welcome["rules"] == record["rules"] == ON_THE_WIRE
    assert (end["winner"], end["reason"]) == (0, "four")
    assert (record["moves"], turn["moves"]) == (FIVE_IN_THE_LAST_COLUMN, [9])


async def test_an_ordered_opening_may_be_longer_than_a_standard_game():
    opening = [column for column in (0, 2, 4, 6, 8) for _ in range(9)]
    async with server_here(rules=WIDE) as url:
        operator = await join(url, token=OPERATOR, any_rules=True)
        _, b = [await join(url, name, any_rules=True) for name in "ab"]
        await operator.send("schedule", game="g", players=["a", "b"], opening=opening)

        assert (await b.expect("turn"))["moves"] == opening


@pytest.mark.parametrize(("made", "asked"), [("8x7", "7x6"), ("7x6", "8x7"), ("8x7", "8x7:5")])
def test_a_database_made_under_other_rules_is_refused_and_left_as_it_is(tmp_path, made, asked):
    path = tmp_path / "arena.db"
    if made == "7x6":
        shutil.copy(ROOT / "tests/released/1.0/arena.db", path)
    else:
        with open_database(str(path), Rules.parse(made)):
            pass
    before = path.read_bytes()

    cause = f"plays {made}, not {asked}; open it with --rules {made},"
    with pytest.raises(StorageError, match=cause), open_database(str(path), Rules.parse(asked)):
        pass
    assert path.read_bytes() == before


@pytest.mark.parametrize("rules", [Rules(4, 4, 3), WIDE], ids=str)
def test_the_ladders_openings_use_every_column_and_give_no_win_at_once(rules):
    boards = [Board.after(random_opening(Random(seed), rules), rules) for seed in range(200)]

    assert {column for board in boards for column in board.moves} == set(range(rules.columns))
    assert not any(board.winning_columns(seat) for board in boards for seat in (0, 1))
