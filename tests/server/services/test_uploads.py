"""Uploads over the wire, with the test in the place of the hosting process."""

import shutil
from base64 import b64decode
from contextlib import AsyncExitStack

import pytest

from dropfour_client.local.uploading import download, upload
from dropfour_protocol import uploads as wire
from dropfour_protocol.connection import Refused, connected
from dropfour_server import limits
from tests.league import ADA, judged, league, refusal, state
from tests.support import ROOT, eventually
from tests.wire import OPERATOR, join, knock, server_here, token_of

LARGE = bytes(range(256)) * 1100


async def test_a_refused_version_leaves_the_last_playing_and_its_author_can_go_back():
    async with league() as (_, author, host):
        await judged(author, host)
        await judged(author, host)
        now = await judged(author, host, problem="it crashed (line 3)", log="Trace\0back")
        assert (now.playing, now.versions[0].summary) == (2, "it crashed (line 3)")
        log = await author.ask(wire.GetLog("ada", None, 3, ADA), wire.BotLog)
        assert log.text == "Trace\ufffdback"

        def use(version):
            return author.ask(wire.UseUpload("ada", version, ADA), wire.Uploads)

        assert await refusal(use(3)) == "unknown_version"
        assert [(await use(version)).playing for version in (1, None)] == [1, None]


async def test_nobody_else_reads_or_changes_a_bot_or_takes_a_name():
    async with league(house_names={"minimax"}) as (url, author, host):
        await judged(author, host)
        await join(url, "person", kind="human")
        other = token_of("other")
        for request in (
            wire.GetUploads("ada", other),
            wire.GetLog("ada", None, 1, other),
            wire.GetUpload("ada", 1),
            wire.UseUpload("ADA", None, other),
            wire.Upload("Ada", "bot.py", 1, 0, b"x", other),
            wire.Upload("minimax", "bot.py", 1, 0, b"x", other),
        ):
            assert await refusal(author.ask(request, wire.Received)) == "bad_token"
        with pytest.raises(Refused, match="that is not the token of ada"):
            await author.ask(wire.GetUploads("ADA", other), wire.Uploads)
        for name in ("person", "\u0430da"):
            assert await refusal(upload(author, name, token_of(name), "a.py", b"x")) == "bad_name"
        assert await refusal(author.ask(wire.Host(1), wire.Load)) == "not_operator"
        assert (await knock(url, "ada"))[1]["code"] == "bad_name"
        piece = await host.ask("get_upload", "upload_piece", name="ada", version=1)
        assert b64decode(piece["data"]) == b"code"


async def test_an_upload_that_is_cut_off_or_out_of_bounds_leaves_nothing():
    async with league() as (url, author, _):
        async with connected(url) as cut_off:
            await cut_off.ask(wire.Upload("ada", "bot.py", 9, 0, b"part", ADA), wire.Received)
        for file, size, offset, code in (
            ("bot.py", 9, 4, "bad_upload"),
            ("bot.py", 2, 0, "bad_upload"),
            ("../bot.py", 5, 0, "bad_upload"),
            ("bot.py", wire.MOST_BYTES + 1, 0, "limit"),
        ):
            piece = wire.Upload("ada", file, size, offset, b"piece", ADA)
            assert await refusal(author.ask(piece, wire.Received)) == code
        assert await refusal(state(author)) == "unknown_player"


async def test_kept_versions_and_the_rate_are_limited(location, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_VERSIONS", 2)
    monkeypatch.setattr(limits, "UPLOADS_PER_HOUR", 6)
    async with league(location) as (_, author, host):
        for problem in ("", "", "", "no", "no", "no"):
            now = await judged(author, host, problem=problem)
        assert ([one.version for one in now.versions], now.playing) == ([6, 5, 3, 2], 3)
        assert await refusal(download(author, "ada", 6, ADA)) == "unknown_version"
        assert await refusal(upload(author, "ada", ADA, "bot.py", b"x")) == "limit"


async def test_good_games_do_not_push_out_the_log_of_a_failure_or_an_event(location, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_GAME_LOGS", 2)
    async with league(location) as (_, author, host):
        await judged(author, host)
        bot = {"name": "ada", "version": 1, "key": ""}
        await host.send("report", job=0, bot=bot, game="event1-1-1-1")
        for number in range(5):
            await host.send("report", job=0, bot=bot, game=f"g{number}", problem="x" * (not number))

        async def kept():
            games = [(one.game, one.in_event) for one in (await state(author)).games]
            return games == [("g4", False), ("g3", False), ("g0", False), ("event1-1-1-1", True)]

        await eventually(kept)


async def test_a_backup_of_an_arena_from_1_0_has_the_uploads_and_the_waiting_trial(
    location, tmp_path
):
    shutil.copy(ROOT / "tests/released/1.0/arena.db", tmp_path / "arena.db")
    if "://" in location:
        from tests.released.test_1_0_postgres import copy_to

        copy_to(location, tmp_path / "arena.db")
    async with league(location) as (_, author, host):
        await host.ask("set_registration", "done", open=True)
        await judged(author, host, LARGE)
        await upload(author, "ada", ADA, "next.py", b"next")
        backup, size = b"", 1
        while len(backup) < size:
            piece = await host.ask("backup", "backup_piece", offset=len(backup))
            backup, size = backup + b64decode(piece["data"]), piece["size"]
    (tmp_path / "backup.db").write_bytes(backup)

    async with league(tmp_path / "backup.db") as (_, author, host):
        assert (await state(author)).playing == 1
        assert await download(author, "ada", 1, ADA) == ("bot.py", LARGE)
        assert (await host.expect("load"))["bots"][0]["version"] == 2


async def test_a_standby_hosts_only_while_no_other_does():
    async with league() as (url, author, host):
        standby = await join(url, token=OPERATOR)
        await standby.send("host", cores=1, standby=True)
        await judged(author, host)
        await host.socket.close()
        await upload(author, "ada", ADA, "bot.py", b"more")
        await standby.send("host", cores=1, standby=True)
        assert (await standby.expect("load"))["trial"]


async def test_a_server_without_uploads_says_so():
    async with server_here() as url, connected(url) as author:
        assert await refusal(upload(author, "ada", ADA, "bot.py", b"x")) == "no_uploads"


async def test_uploads_follow_a_new_name_and_go_with_a_removed_player(location):
    async with league(location) as (url, author, host):
        await judged(author, host)
        operator = await join(url, token=OPERATOR)

        await operator.ask("rename", "done", name="ada", to="Grace")
        now = await state(author)
        assert (now.name, now.playing) == ("Grace", 1)

        await operator.ask("remove", "done", name="Grace")
        assert await refusal(state(author)) == "unknown_player"
        assert (await operator.ask("get_uploads", "uploads", name="Removed 1"))["versions"] == []


async def test_a_closed_server_gives_no_space_to_a_name_that_it_would_not_register():
    async with league() as (_, author, host):
        await host.ask("set_registration", "done", open=False)

        for token, code in ((ADA, "registration_closed"), ("", "bad_token")):
            first = wire.Upload("ada", "bot.py", 2, 0, b"x", token)
            assert await refusal(author.ask(first, wire.Received)) == code


async def test_a_crowd_of_unfinished_uploads_pushes_out_nobody():
    async with league() as (url, author, _), AsyncExitStack() as stack:
        await author.ask(wire.Upload("ada", "bot.py", 2, 0, b"x", ADA), wire.Received)
        for number in range(300):
            other = await stack.enter_async_context(connected(url))
            name = "ada" if number == 0 else f"crowd {number}"
            first = wire.Upload(name, "bot.py", wire.MOST_BYTES, 0, b"x", token_of(f"{number}"))
            await other.ask(first, wire.Received)

        last = await author.ask(wire.Upload("ada", "bot.py", 2, 1, b"y", ADA), wire.Received)
        assert last.version == 1


async def test_an_author_has_one_upload_arriving_and_its_space_comes_back(monkeypatch):
    monkeypatch.setattr(limits, "ARRIVING_BYTES_PER_ADDRESS", 6)
    async with league() as (url, first, _), connected(url) as second:
        for connection in (first, second):
            await connection.ask(wire.Upload("ada", "bot.py", 9, 0, b"part", ADA), wire.Received)
        rest = wire.Upload("ada", "bot.py", 9, 4, b"more", ADA)

        assert await refusal(first.ask(rest, wire.Received)) == "bad_upload"
        await second.ask(rest, wire.Received)
        assert await refusal(upload(first, "bob", token_of("bob"), "bot.py", b"x")) == "limit"
        assert await upload(first, "ada", ADA, "bot.py", b"x") == 1


async def test_a_rest_outlasts_a_restart_and_a_new_name_and_ends_with_a_chosen_version(location):
    async with league(location) as (url, author, host):
        await judged(author, host)
        person = await join(url, "person", kind="human")
        for _ in range(3):
            await person.send("challenge", opponent="ada")
            load = await host.expect("load")
            await host.send("report", job=load["job"], bot=load["bots"][0], problem="no")
            await person.expect("error")

        async def has_logged_all():
            return len((await state(author)).games) == 3

        await eventually(has_logged_all)
        await host.ask("set_registration", "done", open=True)  # Writes are made in order.
    async with league(location) as (url, author, host):
        await host.ask("rename", "done", name="ada", to="Grace")
        assert "did not load" in (await state(author)).resting
        await author.ask(wire.UseUpload("ada", 1, ADA), wire.Uploads)
    async with league(location) as (url, author, host):
        assert (await state(author)).resting == ""
