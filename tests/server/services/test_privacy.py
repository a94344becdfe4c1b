"""Who can read the database, and what a removal leaves in the bytes of its files."""

import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from dropfour_server.mentions import Mentions
from dropfour_server.records import Registration
from dropfour_server.store import erasing
from dropfour_server.store.database import open_database
from dropfour_server.store.errors import StorageError
from tests.league import judged, league, state
from tests.support import ROOT, eventually
from tests.wire import OPERATOR, http, join, play_game, server_here

CUP = {"title": "Cup", "format": "round-robin", "move_ms": 60_000, "games": 1}


def files_holding(folder, *secrets):
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if any(s in path.read_bytes().lower() for s in secrets)]


@pytest.fixture
def plain_sqlite(monkeypatch):
    """As most builds of SQLite are, whatever this one is."""
    connect = sqlite3.connect

    def leaving_deleted_rows(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    monkeypatch.setattr(sqlite3, "connect", leaving_deleted_rows)


@pytest.mark.parametrize("release", [None, "1.0", "1.1"])
def test_only_its_owner_can_read_a_database(tmp_path, release):
    if release:
        shutil.copy(ROOT / "tests/released" / release / "arena.db", tmp_path)
        (tmp_path / "arena.db").chmod(0o644)
    before = os.umask(0)
    try:
        with open_database(str(tmp_path / "arena.db")):
            modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.glob("arena*")}
    finally:
        os.umask(before)

    assert modes == dict.fromkeys(["arena.db", "arena.db-wal", "arena.db-shm"], 0o600)


async def test_a_removal_leaves_neither_name_nor_code_in_any_file(tmp_path, plain_sqlite):
    (logs := tmp_path / "logs").mkdir()
    (logs / "server.log").write_bytes(b"Zuleika joined\n\xff bob joined\nZenobia left")
    async with league(tmp_path / "arena.db", log_folder=logs) as (url, author, host):
        operator = await join(url, token=OPERATOR)
        ada = await join(url, "ada", kind="bot")
        zuleika = await join(url, "Zuleika", version="zuleika-2")
        await operator.ask("create_event", "event", terms=CUP)
        await zuleika.ask("join_event", "event", event=1)
        await play_game(await join(url, "bob", kind="human"), zuleika, "Zuleika")
        await play_game(ada, zuleika, "Zuleika")
        await operator.ask("end_season", "done", name="Autumn")
        await judged(author, host, b"secret plan " * 50_000, name="Zuleika")
        await judged(author, host)
        bot = {"name": "ada", "version": 1, "key": ""}
        await host.send("report", job=0, bot=bot, game="before", log="against ZULEIKA")

        async def logged():
            return [one.game for one in (await state(author)).games]

        await eventually(logged)
        await operator.ask("rename", "done", name="Zuleika", to="Zenobia")
        assert files_holding(tmp_path, b"secret plan")

        await operator.ask("remove", "done", name="Zenobia")

        assert files_holding(tmp_path, b"zuleika", b"zenobia", b"secret plan") == []
        await host.expect("forget")
        await host.send("report", job=0, bot=bot, game="after", log="Zenobia has gone")

        async def has_both():
            return await logged() == ["after", "before"]

        await eventually(has_both)
        assert (await operator.ask("get_log", "bot_log", name="ada", game="after"))[
            "text"
        ] == "******* has gone"
    assert files_holding(tmp_path, b"zuleika", b"zenobia", b"secret plan") == []
    assert (logs / "server.log").read_bytes() == b"******* joined\n\xff bob joined\n******* left"


async def test_an_erasing_that_fails_is_shown_and_is_finished_later(
    tmp_path, plain_sqlite, monkeypatch
):
    def blocked(engine):
        raise StorageError("a backup is reading")

    async with server_here(tmp_path / "arena.db") as url:
        await join(url, "Zuleika")
        operator = await join(url, token=OPERATOR)
        with monkeypatch.context() as patch:
            patch.setattr(erasing, "erase", blocked)
            refusal = await operator.ask("remove", "error", name="Zuleika")

        assert "is removed, but is still in the database's files" in refusal["message"]
        assert await http(url, "/healthz") == (503, "A removed player is not yet erased.\n")
        assert files_holding(tmp_path, b"zuleika")
    with closing(sqlite3.connect(tmp_path / "arena.db")) as connection:
        version = connection.execute("PRAGMA schema_version").fetchone()
    async with server_here(tmp_path / "arena.db"):

        def is_rebuilt():
            with closing(sqlite3.connect(tmp_path / "arena.db")) as connection:
                return connection.execute("PRAGMA schema_version").fetchone() != version

        await eventually(is_rebuilt)
    assert files_holding(tmp_path, b"zuleika") == []


def test_only_whole_words_are_mentions():
    mentions = Mentions(Registration("Zoë", "bot", "", former_names="a.b\n"))

    assert mentions.masked("zoë, vs_ZOË; Zoëtrope a.b axb") == "****, vs_****; Zoëtrope *** axb"
