"""A damaged database is named, and never built on."""

import os
import shutil

import pytest

from dropfour_server.records import Registration
from dropfour_server.store import damage, games, players
from dropfour_server.store.backup import save_backup
from dropfour_server.store.database import open_database
from dropfour_server.store.errors import Damaged, StorageError
from dropfour_server.upkeep import BackupPlan
from tests.server.store.test_store import NAMES, finished
from tests.support import eventually
from tests.wire import http, join, knock, play_game, server_here, stored_games

PAGE = 4096


@pytest.fixture
async def file(tmp_path):
    """A database of 300 games, closed. Beside it, `killed/` has it as a kill leaves it."""
    path = tmp_path / "data" / "arena.db"
    with open_database(str(path)) as database:
        for name in NAMES:
            await database.write(players.save_registration, Registration(name, "bot", "hash"))
        await database.write(games.save, [finished(str(number)) for number in range(300)], [])
        shutil.copytree(path.parent, tmp_path / "killed")
    return path


@pytest.fixture
def killed(file, tmp_path):
    return tmp_path / "killed" / "arena.db"


def zero_a_page_of_games(path):
    data = path.read_bytes()
    page = data.index(b"150Zo") // PAGE
    with path.open("r+b") as file:
        file.seek(page * PAGE)
        file.write(bytes(PAGE))


def refusal_of(path):
    def contents():
        return {file.name: file.read_bytes() for file in path.parent.iterdir()}

    before = contents()
    with pytest.raises(StorageError) as refusal, open_database(str(path)):
        pass
    assert contents() == before
    return str(refusal.value)


@pytest.mark.parametrize("short", [1, 100, PAGE, 3 * PAGE + 7])
def test_a_cut_file_is_refused_unchanged_however_large(file, short, monkeypatch):
    monkeypatch.setattr(damage, "_READ_AT_START_BYTES", 0)
    os.truncate(file, file.stat().st_size - short)

    assert f"is damaged (it is cut {short:,} bytes short)" in refusal_of(file)


@pytest.mark.parametrize("left", [1, 20, 50])
def test_a_file_cut_within_its_header_is_refused_unchanged(file, left):
    os.truncate(file, left)

    assert "damaged" in refusal_of(file)


def test_a_small_file_with_a_zeroed_page_is_refused_unchanged(file):
    zero_a_page_of_games(file)

    assert "serve a backup with --db" in refusal_of(file)


@pytest.mark.parametrize("state", ["empty", "missing", "another file"])
def test_a_log_without_its_database_is_refused_unchanged(file, killed, state):
    killed.unlink()
    if state == "empty":
        killed.touch()
    elif state == "another file":
        with open_database(str(file)) as database:
            save_backup(database.engines, killed)

    assert f"holds the latest games of a database, but arena.db is {state}" in refusal_of(killed)


@pytest.mark.parametrize("page", [0, 1])
def test_a_log_with_a_zeroed_page_is_refused_unchanged(killed, page):
    with killed.with_name("arena.db-wal").open("r+b") as log:
        log.seek(page * PAGE)
        log.write(bytes(PAGE))

    assert "arena.db-wal is damaged" in refusal_of(killed)


async def test_a_log_whose_last_commit_is_torn_is_no_damage(killed):
    with killed.with_name("arena.db-wal").open("r+b") as log:
        log.seek(-3 * PAGE, os.SEEK_END)
        log.write(bytes(PAGE))

    with open_database(str(killed)) as database:
        assert await database.read(games.last_number) == 0


async def test_a_kill_while_the_log_was_copied_in_is_no_damage(file, killed):
    killed.write_bytes(file.read_bytes()[: 2 * PAGE + 100])

    with open_database(str(killed)) as database:
        assert await database.read(games.last_number) == 300


async def test_damage_in_a_large_file_is_found_after_the_start_and_stops_all_writing(
    file, monkeypatch, caplog
):
    async with server_here(file):
        pass  # It saves the ladder, so the next start reads no old game.
    monkeypatch.setattr(damage, "_READ_AT_START_BYTES", 0)
    zero_a_page_of_games(file)
    before = file.read_bytes()

    async with server_here(file) as url:
        await eventually(lambda: "Nothing more is written" in caplog.text)
        status, health = await http(url, "/healthz")
        newcomer = (await knock(url, "newcomer"))[1]
        spectator = await join(url)
        await spectator.send("get_games", limit=999)
        export = await spectator.next()

    assert (status, newcomer["code"], export["code"]) == (503, "damaged", "damaged")
    assert "damaged" in health and "restore a backup" in export["message"]
    assert file.read_bytes() == before
    assert "is damaged" in refusal_of(file)


async def test_a_read_that_meets_damage_stops_the_writing(file, monkeypatch):
    monkeypatch.setattr(damage, "_READ_AT_START_BYTES", 0)
    zero_a_page_of_games(file)

    with open_database(str(file)) as database:
        with pytest.raises(Damaged):
            await database.read(games.rated_between, 0, 300)
        with pytest.raises(Damaged):
            await database.write(players.save_registration, Registration("new", "bot", "hash"))
        assert len(await database.read(players.load_registrations)) == 3


async def test_postgresqls_own_report_of_damage_stops_the_writing(postgres):
    def meet_damage(connection):
        connection.exec_driver_sql("DO $$ BEGIN RAISE data_corrupted; END $$")

    with open_database(postgres) as database:
        with pytest.raises(Damaged):
            await database.read(meet_damage)
        with pytest.raises(Damaged):
            await database.write(players.save_registration, Registration("new", "bot", "hash"))


async def test_scheduled_backups_keep_the_newest_and_restore(location, tmp_path):
    async with server_here(location) as url:
        await play_game(await join(url, "ann", kind="human"), await join(url, "bot"), "bot")
        played, ladder = await stored_games(url), await http(url, "/ladder.json")
    folder = tmp_path / "backups"
    name = "arena" if location.endswith(".db") else location.rpartition("/")[2]
    folder.mkdir()
    old = [folder / f"{name}-2020010{day}-120000.db" for day in (1, 2, 3)]
    for path in [*old, folder / "thesis.db"]:
        path.touch()
        os.utime(path, (0, 0))

    async with server_here(location, backups=BackupPlan(folder, hours=1, keep=2)):
        await eventually(lambda: not old[1].exists())
    (newest,) = set(folder.iterdir()) - {old[2], folder / "thesis.db"}

    assert len([*folder.iterdir()]) == 3
    async with server_here(shutil.copy(newest, tmp_path / "restored.db")) as url:
        await join(url, "ann", kind="human"), await join(url, "bot")
        assert (await stored_games(url), await http(url, "/ladder.json")) == (played, ladder)
        assert (await knock(url, "bot", token="not-the-bots-own-token"))[1]["code"] == "bad_token"


async def test_a_damaged_database_pushes_no_good_backup_out(file, tmp_path, monkeypatch, caplog):
    async with server_here(file):
        pass
    monkeypatch.setattr(damage, "_READ_AT_START_BYTES", 0)
    zero_a_page_of_games(file)
    (good := tmp_path / "backups" / "arena-20200101-120000.db").parent.mkdir()
    good.touch()
    os.utime(good, (0, 0))

    async with server_here(file, backups=BackupPlan(good.parent, hours=1, keep=1)):
        await eventually(lambda: "is damaged" in caplog.text)

    assert [*good.parent.iterdir()] == [good]
