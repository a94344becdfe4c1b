"""Release 1.0's arena, as it would be in PostgreSQL: its schema, with the rows of its file."""

import json
import shutil
from pathlib import Path

import sqlalchemy as sa
from alembic import command

from dropfour_client.local.identity import saved_token
from dropfour_server.store.database import _alembic
from dropfour_server.store.engines import engines_for
from tests.wire import http, join, server_here, stored_games


def copy_to(postgres, file):
    source, target, tables = (
        sa.create_engine(f"sqlite:///{file}"),
        engines_for(postgres),
        sa.MetaData(),
    )
    tables.reflect(source, only=lambda name, _: name != "alembic_version")
    with source.connect() as rows, target.reading.begin() as connection:
        config = _alembic()
        config.attributes["connection"] = connection
        command.upgrade(config, "0001")
        for table in tables.sorted_tables:
            connection.execute(
                table.insert(), [*map(dict, rows.execute(table.select()).mappings())]
            )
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
