"""What `/healthz` and `admin status` say while something other than storage is wrong."""

import errno
import io
import os
import tempfile

import pytest

from dropfour_client.local.uploading import upload
from dropfour_protocol.connection import Refused
from dropfour_server import limits
from dropfour_server.services import uploads
from dropfour_server.upkeep import BackupPlan
from tests.league import ADA, judged, league, refusal, state
from tests.support import eventually
from tests.wire import OPERATOR, http, join, server_here


async def told(url, health):
    """Wait for this answer from /healthz, and return what the operator is told then."""

    async def has_come():
        return await http(url, "/healthz") == health

    await eventually(has_come)
    return (await (await join(url, token=OPERATOR)).ask("get_status", "status"))["problems"]


async def test_failing_backups_are_shown_until_one_works(tmp_path):
    plan = BackupPlan(tmp_path / "backups", hours=0.0001, keep=1)
    async with server_here(tmp_path / "arena.db", backups=plan) as url:
        plan.folder.rename(tmp_path / "away")
        plan.folder.write_text("not a folder")

        (problem,) = await told(url, (503, "Backups are failing.\n"))
        assert str(plan.folder) in problem

        plan.folder.unlink()
        assert await told(url, (200, "ok\n")) == []


async def test_an_upload_waits_while_hosting_fails_and_is_then_accepted():
    async with league() as (url, author, host):
        await upload(author, "ada", ADA, "bot.py", b"sound")
        for _ in range(2):
            await host.send("lost", job=(await host.expect("load"))["job"], cause="disk full")
        load = await host.expect("load")

        assert await told(url, (503, "Hosting is failing.\n")) == ["Hosting is failing: disk full"]
        now = await state(author)
        assert (now.versions[0].verdict, now.is_hosting) == ("waiting", False)

        await host.send("report", job=load["job"], bot=load["bots"][0])
        assert await told(url, (200, "ok\n")) == []


async def test_exhausted_space_for_uploads_is_shown(monkeypatch):
    monkeypatch.setattr(limits, "ALL_UPLOADS_BYTES", 3)
    async with league() as (url, author, host):
        await judged(author, host, b"code")

        assert await refusal(upload(author, "ada", ADA, "bot.py", b"more")) == "limit"
        (problem,) = await told(url, (503, "There is no room for more uploads.\n"))
        assert "admin remove" in problem


async def test_a_full_temporary_folder_is_named(monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(uploads, "_SPACE_SECONDS", 0.05)
    async with league() as (url, author, _):
        with monkeypatch.context() as patch:
            patch.setattr(tempfile, "TemporaryFile", Full)
            with pytest.raises(Refused, match=r"temporary folder .*No space left"):
                await upload(author, "ada", ADA, "bot.py", b"code")
            (problem,) = await told(url, (503, "The temporary folder is full.\n"))

        assert "TMPDIR" in problem
        assert await told(url, (200, "ok\n")) == []
        assert await upload(author, "ada", ADA, "bot.py", b"code") == 1
