"""Every test with `location` runs on SQLite and on PostgreSQL."""

import gc
import sqlite3
import weakref
from contextlib import closing
from functools import partial

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.messages import GameRecord
from dropfour_server.clock import BOT_LADDER, Clock
from dropfour_server.records import FinishedGame, GameSnapshot, Registration, Terms
from dropfour_server.store import games, players, schema
from dropfour_server.store.backup import take_backup
from dropfour_server.store.database import open_database
from dropfour_server.store.engines import engines_for
from dropfour_server.store.errors import StorageError
from dropfour_server.store.migrating import migrate, revision_of, upgrade

NAMES = ("Zoë", "李雷", "c")


def terms(names=NAMES[:2], version="", rated=True):
    return Terms(names, (version, ""), (False, True), rated, False, 0, seed=2**63 - 1)


def finished(game, names=NAMES[:2], moves=(3, 3), reason="resigned", **details):
    made = terms(names, **details)
    record = GameRecord(game, names, moves, 0, reason, made.rated, 0, (1.5, 2.5), 1e9 + 0.25)
    return FinishedGame(record, made)


@pytest.fixture
async def database(location):
    with open_database(location) as database:
        for name in NAMES:
            await database.write(players.save_registration, Registration(name, "bot", "hash"))
        yield database


def execute(location, statement):
    engine = engines_for(location).reading
    with engine.begin() as connection:
        result = connection.execute(sa.text(statement))
        rows = result.all() if result.returns_rows else None
    engine.dispose()
    return rows


def test_the_migrations_make_the_schema_as_a_new_database_has_it(location):
    def made_by(make):
        with engine.connect() as connection:  # It is rolled back.
            assert sa.inspect(connection).get_table_names() == []
            make(connection)
            assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
            tables = sa.inspect(connection).get_multi_columns().items()
            defaults = {(table, c["name"]): c["default"] for table, all in tables for c in all}
            return revision_of(connection), defaults

    engine = engines_for(location).reading
    assert made_by(migrate) == made_by(partial(upgrade, revision="head"))
    engine.dispose()


async def test_a_running_game_is_kept_until_its_result_replaces_it_once(database):
    clocks = (Clock.start(BOT_LADDER, 100), Clock.start(None, 100))
    game = finished("'; DROP TABLE games; --")
    saved = GameSnapshot(game.record.game, terms(), (3,), clocks)

    await database.write(games.save, [], [GameSnapshot(saved.game, terms(), (), clocks)])
    await database.write(games.save, [], [saved])
    assert await database.read(games.load_running) == [saved]

    for _ in range(2):
        await database.write(games.save, [game], [saved])
    assert await database.read(games.load_running) == []
    assert await database.read(games.find, [saved.game, "x", "\0"], Rules()) == {
        saved.game: game.record
    }
    assert len(await database.read(games.rated_between, 0, 99)) == 1


async def test_a_group_that_fails_leaves_nothing(database):
    with pytest.raises(StorageError):
        await database.write(games.save, [finished("a"), finished("b", ("c", "nobody"))], [])

    assert database.trouble is not None
    assert await database.read(games.find, ["a"], Rules()) == {}


@pytest.mark.parametrize("oldest_first", [True, False])
async def test_pages_hold_a_players_games_from_both_seats_and_no_aborted_one(
    database, oldest_first
):
    pairs = [("c", "Zoë"), ("Zoë", "李雷"), ("李雷", "c")]
    played = [finished(str(number), pairs[number % 3]) for number in range(9)]
    await database.write(games.save, [*played, finished("x", pairs[0], reason="aborted")], [])

    pages, cursor = [], None
    while not pages or cursor is not None:
        options = {"player": "c", "cursor": cursor, "limit": 3, "oldest_first": oldest_first}
        page = await database.read(games.page, Rules(), **options)
        pages.append("".join(game.game for game in page.games))
        cursor = page.cursor

    assert pages == (["023", "568"] if oldest_first else ["865", "320"])


async def test_only_the_same_versions_playing_the_same_rated_game_repeat(database):
    played = [
        finished("unrated", rated=False),
        finished("aborted", reason="aborted"),
        finished("first"),
        finished("again"),
        finished("new version", version="2"),
        finished("other moves", moves=(3, 4)),
        finished("other seats", NAMES[1::-1]),
    ]
    await database.write(games.save, played, [])

    rated = await database.read(games.rated_between, 0, await database.read(games.last_number))
    assert [game.repeat for game in rated] == [False, True, False, False, False]


@pytest.mark.parametrize("query", [games.repeats_among, partial(games.find, rules=Rules())])
async def test_a_query_frees_its_ids_without_the_collector_which_a_server_seldom_runs(
    database, query
):
    class Id(str):
        pass

    def is_freed(connection):
        query(connection, ["the first is kept with the compiled statement"])
        ids = [Id("a")]
        watched = weakref.ref(ids[0])
        query(connection, ids)
        ids.clear()
        return watched() is None

    gc.disable()
    try:
        assert await database.read(is_freed)
    finally:
        gc.enable()


async def test_any_number_of_ids_is_found_with_a_few_statements(database):
    ids = [str(number) for number in range(1030)]
    await database.write(games.save, [finished(game) for game in ids], [])
    statements = set()

    def repeats(connection, count):
        sa.event.listen(connection, "before_cursor_execute", lambda *call: statements.add(call[2]))
        return games.repeats_among(connection, ids[:count])

    for count in [*range(70), 1023, 1024, 1025, 1030]:
        assert await database.read(repeats, count) == set(ids[1:count])
    assert len(statements) <= 11


async def test_a_long_rating_history_is_thinned_and_keeps_its_last_point(database):
    def fill(connection):
        for second in range(450):
            players.save_ratings(connection, second, {"c": 1000 + second})

    await database.write(fill)

    chart = await database.read(players.rating_chart, "c")
    assert (len(chart), chart[-1]) == (150, (449, 1449))


async def test_a_backup_opens_as_a_database(database, tmp_path):
    game = finished("a")
    await database.write(games.save, [game], [])

    with take_backup(database.engines) as backup:
        (tmp_path / "copy.db").write_bytes(backup.read())

    with open_database(str(tmp_path / "copy.db")) as copy:
        assert await copy.read(games.find, ["a"], Rules()) == {"a": game.record}
        assert len(await copy.read(players.load_registrations)) == 3


def test_a_second_server_is_refused_until_the_first_stops(location):
    with (
        open_database(location),
        pytest.raises(DropfourError, match="in use by another Dropfour server"),
        open_database(location.replace("postgresql:", "postgres:")),
    ):
        pass
    with open_database(location) as database:
        assert database.trouble is None


def test_a_database_from_a_newer_release_is_refused(location):
    with open_database(location):
        pass
    execute(location, "UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(StorageError, match="newer release"), open_database(location):
        pass
    assert execute(location, "SELECT * FROM alembic_version") == [("9999",)]


def test_another_programs_database_is_refused(location):
    execute(location, "CREATE TABLE games (title TEXT)")

    with pytest.raises(StorageError, match="other program"), open_database(location):
        pass


@pytest.mark.parametrize("is_sqlite", [True, False])
def test_a_file_that_is_not_ours_is_left_as_it_was(tmp_path, is_sqlite):
    path = tmp_path / "thesis"
    if is_sqlite:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("CREATE TABLE chapters (title)")
    else:
        path.write_text("x")
    before = path.read_bytes()

    with pytest.raises(StorageError, match="--db"), open_database(str(path)):
        pass
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


def test_a_password_is_kept_out_of_errors(postgres):
    wrong = sa.make_url(postgres).set(password="hunter2", database="missing")

    with pytest.raises(StorageError) as error, open_database(wrong.render_as_string(False)):
        pass
    assert "missing" in str(error.value) and "hunter2" not in str(error.value)


@pytest.mark.parametrize("postgres", ["SQL_ASCII", "LATIN1"], indirect=True)
def test_a_database_that_cannot_hold_every_name_is_refused_untouched(postgres):
    import psycopg

    cause_and_cure = "is in (SQL_ASCII|LATIN1), .* `createdb --encoding=UTF8"
    with pytest.raises(StorageError, match=cause_and_cure), open_database(postgres):
        pass
    with psycopg.connect(postgres) as connection:
        assert not connection.execute("SELECT 1 FROM pg_stat_user_tables").fetchall()


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_the_environments_client_encoding_costs_no_name(postgres, monkeypatch, encoding):
    monkeypatch.setenv("PGCLIENTENCODING", encoding)

    with open_database(postgres) as database, database.engines.writing.connect() as connection:
        assert connection.scalar(sa.select(sa.literal("李雷"))) == "李雷"
