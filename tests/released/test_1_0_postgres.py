"""Release 1.0's arena, as it would be in PostgreSQL: its schema, with the rows of its file."""

import json
import shutil
from pathlib import Path

import sqlalchemy as sa

from dropfour_client.local.identity import saved_token
from dropfour_client.local.uploading import download, upload
from dropfour_protocol.connection import connected
from dropfour_server.clock import TimeControl
from dropfour_server.store.engines import engines_for
from dropfour_server.store.migrating import revision_of, upgrade
from tests.wire import OPERATOR, http, join, server_here, stored_games, token_of


def copy_to(postgres, file):
    """With the schema of the file's own revision."""
    source, target, tables = (
        sa.create_engine(f"sqlite:///{file}"),
        engines_for(postgres),
        sa.MetaData(),
    )
    tables.reflect(source, only=lambda name, _: name != "alembic_version")
    with source.connect() as rows, target.reading.begin() as connection:
        upgrade(connection, revision_of(rows))
        for table in tables.sorted_tables:
            for row in rows.execute(table.select()).mappings():
                connection.execute(table.insert(), dict(row))
            if "number" in table.c:
                counter = sa.func.pg_get_serial_sequence(table.name, "number")
                connection.execute(sa.select(sa.func.setval(counter, sa.func.max(table.c.number))))
    source.dispose()
    target.reading.dispose()


async def test_the_migration_keeps_the_games_the_ladder_and_the_running_game(home, postgres):
    shutil.copytree(Path(__file__).parent / "1.0", home)
    copy_to(postgres, home / "arena.db")

    async def contents(location):
        async with server_here(location, anchor="bot") as url:
            token = saved_token("ws://127.0.0.1:7604", "Zoë")
            turn = await (await join(url, "Zoë", kind="human", token=token)).expect("turn")
            ladder = json.loads((await http(url, "/ladder.json"))[1])
            return turn["moves"], len(ladder), ladder, await stored_games(url)

    migrated = await contents(postgres)

    assert migrated[:2] == ([3, 4], 2)
    assert migrated == await contents(home / "arena.db")


async def test_the_new_tables_work_on_a_migrated_database_of_either_kind(home, location):
    shutil.copytree(Path(__file__).parent / "1.0", home)
    if location.startswith("postgres"):
        copy_to(location, home / "arena.db")
    else:
        shutil.copy(home / "arena.db", location)
    token, settings = saved_token("ws://127.0.0.1:7604", "Zoë"), {"hosted_clock": TimeControl(1, 1)}

    async with server_here(location, **settings) as url, connected(url) as author:
        operator = await join(url, token=OPERATOR)
        await operator.ask("set_token", "done", name="ada", token=token_of("ada"))
        await upload(author, "ada", token_of("ada"), "bot.py", b"code")
        terms = {"title": "Cup", "format": "swiss", "move_ms": 1000}
        await operator.ask("create_event", "event", terms=terms)
        await operator.ask("join_event", "event", event=1, name="Zoë", token=token)
        await operator.ask("end_season", "done", name="1.0")
        await operator.ask("rename", "done", name="Zoë", to="Zoe B")
        await operator.ask("remove", "done", name="rogue")
    async with server_here(location, **settings) as url, connected(url) as author:
        zoe = await join(url, "Zoë", kind="human", token=token)
        event = await zoe.ask("get_event", "event", event=1)
        past, now = [await zoe.ask("get_standings", "standings", season=s) for s in ("1.0", None)]

        assert (await download(author, "ada", 1, token_of("ada")))[1] == b"code"
        assert [game["players"] for game in await stored_games(url)] == [["Zoe B", "bot"]] * 4
    assert [row["name"] for row in event["rows"]] == ["Zoe B"]
    assert {row["name"]: row["wins"] for row in past["rows"]} == {"Zoe B": 2, "bot": 1}
    assert not any(row["games"] for row in now["rows"])
