"""Thoughts on the wire and in the database, and who may see them when."""

import pytest
import sqlalchemy as sa

from dropfour_server import limits, upkeep
from dropfour_server.store import thoughts
from tests.support import eventually
from tests.wire import FIRST_WINS, OPERATOR, join, server_here

IDEA = {"score": 12, "line": [0, 1], "text": "<b>mine</b>"}


def said(position):
    """Each thought, less its time."""
    return [one and {k: v for k, v in one.items() if k != "ms"} for one in position["thoughts"]]


async def play(first, second, columns, thought=IDEA):
    """Only `first` reports. Returns the game's id."""
    for ply, column in enumerate(columns):
        turn = await (mover := (first, second)[ply % 2]).expect("turn")
        fields = {"game": turn["game"], "ply": len(turn["moves"]), "column": column}
        await mover.send("move", **fields, thought=None if ply % 2 else thought)
    return turn["game"]


async def whole_game(first, second, thought=IDEA):
    await first.send("challenge", opponent="b", seat=0, rated=False)
    game = await play(first, second, FIRST_WINS, thought)
    await second.expect("end")
    return game


async def test_a_game_keeps_its_thoughts_and_times_across_a_restart(location):
    async with server_here(location) as url:
        a, b = await join(url, "a"), await join(url, "b")
        operator = await join(url, token=OPERATOR)
        await operator.send(
            "schedule", game="g", players=["a", "b"], opening=[3, 3], move_ms=60_000
        )
        game = await play(a, b, FIRST_WINS[:2])
        await a.expect("turn")
    async with server_here(location) as url:
        a, b = await join(url, "a"), await join(url, "b")
        await play(a, b, FIRST_WINS[2:])
        await a.expect("end")

        (record,) = (await a.ask("get_games", "games", game=game))["games"]
        assert said(record) == [None, None, IDEA, {}, IDEA, {}, IDEA, {}, IDEA]
        assert sum(one["ms"] for one in record["thoughts"][2::2]) == pytest.approx(
            record["used_ms"][0], abs=0.1
        )
        assert (await a.ask("watch", "position", game=game))["thoughts"] == record["thoughts"]
        assert (await a.ask("get_games", "games", thoughts=True))["games"] == [record]
        assert (await a.ask("get_games", "games"))["games"][0]["thoughts"] == []


@pytest.mark.parametrize(
    ("thinker_token", "opponent", "rated", "is_shown"),
    [
        (None, {}, False, False),
        (None, {"kind": "human"}, False, False),
        (OPERATOR, {}, False, False),
        (OPERATOR, {"kind": "human"}, True, False),
        (OPERATOR, {"kind": "human"}, False, True),
        (OPERATOR, {"token": OPERATOR}, True, True),
    ],
)
async def test_a_running_game_shows_them_only_where_they_can_help_nobody(
    thinker_token, opponent, rated, is_shown
):
    async with server_here() as url:
        a = await join(url, "a", **({"token": thinker_token} if thinker_token else {}))
        b, spectator = await join(url, "b", **opponent), await join(url)
        await b.send("challenge", opponent="a", seat=1, rated=rated)
        game = await play(a, b, (0, 1))
        await a.expect("turn")

        during = await spectator.ask("watch", "position", game=game)
        await a.send("resign", game=game)

        assert said(during) == ([IDEA, {}] if is_shown else [])
        assert said(await spectator.expect("position")) == [IDEA, {}]


@pytest.mark.parametrize("bad", [7, {"score": "high"}, {"line": [9]}, {"ms": 0}, {"columns": [1]}])
async def test_a_bad_thought_is_dropped_and_its_move_stands(bad):
    async with server_here() as url:
        a, b = await join(url, "a"), await join(url, "b")
        await a.send("challenge", opponent="b", seat=0)
        game = await play(a, b, [3], bad)

        assert (await a.next())["code"] == "bad_thought"
        assert (await b.expect("turn"))["moves"] == [3]
        await b.send("resign", game=game)
        await b.expect("end")
        assert said(await b.ask("watch", "position", game=game)) == [{}]


async def test_a_take_back_takes_the_thought_with_it():
    async with server_here() as url:
        a, b = await join(url, "a", token=OPERATOR), await join(url, "b", kind="human")
        await b.send("challenge", opponent="a", seat=1, rated=False)
        game = await play(a, b, (0, 1, 0))
        await b.expect("turn")

        await b.ask("take_back", "turn", game=game)

        assert said(await b.ask("watch", "position", game=game)) == [IDEA]


async def test_a_page_with_thoughts_is_cut_short_and_loses_no_game(monkeypatch):
    monkeypatch.setattr(thoughts, "_PAGE_BYTES", 1)
    async with server_here() as url:
        a, b = await join(url, "a"), await join(url, "b")
        older, newer = await whole_game(a, b), await whole_game(a, b)

        first = await b.ask("get_games", "games", thoughts=True)
        last = await b.ask("get_games", "games", thoughts=True, cursor=first["cursor"])

    assert [[one["game"] for one in page["games"]] for page in (first, last)] == [[newer], [older]]
    assert last["cursor"] is None


async def test_old_games_lose_their_reports_and_keep_their_times(location, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_THOUGHTS", 1)
    monkeypatch.setattr(upkeep, "_PRUNING_SECONDS", 0.05)
    async with server_here(location) as url:
        a, b = await join(url, "a"), await join(url, "b")
        person = await join(url, "person", kind="human")
        await person.send("challenge", opponent="a", seat=1, rated=False)
        await play(a, person, FIRST_WINS)
        await person.expect("end")
        await whole_game(a, b)
        await whole_game(a, b)

        async def is_pruned():
            page = await b.ask("get_games", "games", thoughts=True, oldest_first=True)
            return [said(game)[0] for game in page["games"]] == [IDEA, {}, IDEA]

        await eventually(is_pruned)


async def test_removing_a_player_removes_the_thoughts_of_its_games(tmp_path):
    async with server_here(tmp_path / "arena.db") as url:
        await whole_game(await join(url, "a"), await join(url, "b"))
        operator = await join(url, token=OPERATOR)
        await operator.ask("remove", "done", name="b")

    with sa.create_engine(f"sqlite:///{tmp_path / 'arena.db'}").connect() as connection:
        assert connection.scalar(sa.text("SELECT count(*) FROM thoughts")) == 0
