import asyncio
import csv
import stat

import pytest

from dropfour_client.formats.class_list import RosterError
from dropfour_client.formats.roster import read_roster
from dropfour_protocol import DropfourError
from dropfour_protocol.messages import End
from tests.faults.rig import Player, more, playing
from tests.league import judged, league
from tests.support import dropfour
from tests.wire import OPERATOR, join, knock, server_here, stored_games, token_of


@pytest.fixture
async def url(tmp_path, monkeypatch):
    monkeypatch.setenv("DROPFOUR_OPERATOR_TOKEN", OPERATOR)
    async with server_here(tmp_path / "arena.db") as url:
        monkeypatch.setenv("DROPFOUR_SERVER", url)
        yield url


async def admin(*arguments):
    return await asyncio.to_thread(dropfour, "admin", *arguments)


async def test_a_closed_server_lets_in_the_roster_and_nobody_else(url, tmp_path):
    await join(url, "early")
    roster = tmp_path / "class.csv"
    roster.write_bytes("\ufeffID;Name\r\n1;Zoë\r\n2;-bot\r\n3;EARLY\r\n".encode())

    await admin("registration", "closed")
    result = await admin("issue", roster)
    issued = list(csv.DictReader(result.stdout.splitlines()))

    assert [row["name"] for row in issued] == ["Zoë", "'-bot"]
    assert "not issued, so not graded: EARLY." in result.stderr
    assert "Issued before: Zoë, -bot." in (await admin("issue", roster)).stderr
    await join(url, "Zoë", token=issued[0]["token"])
    await join(url, "early")
    assert (await knock(url, "stranger"))[1]["code"] == "registration_closed"


async def test_a_roster_run_again_adds_late_students_and_loses_no_token(url, tmp_path, monkeypatch):
    monkeypatch.delenv("DROPFOUR_SERVER")
    roster, out = tmp_path / "class.csv", tmp_path / "tokens.csv"
    for names in ("Zoë", "Zoë\nlate"):
        roster.write_text(names)
        await admin("--server", url, "issue", roster, "--out", out)
    refused = await admin("issue", roster, "--out", roster, "--server", url)

    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["name"] for row in rows] == ["Zoë", "late"]
    for row in rows:
        await join(url, row["name"], token=row["token"])
    assert stat.S_IMODE(out.stat().st_mode) == 0o600
    assert "not a file of tokens" in refused.stderr


async def test_a_bot_without_its_token_is_told_how_to_give_it(url):
    await join(url, "ann")

    result = await asyncio.to_thread(dropfour, "bot", "random", "--name=ann")

    assert "is taken" in result.stderr and "DROPFOUR_TOKEN" in result.stderr


async def test_a_reset_and_a_ban_take_effect_at_once(url):
    old = await join(url, "a")

    token = (await admin("reset", "A")).stdout.strip()
    assert (await old.expect("error"))["code"] == (await knock(url, "a"))[1]["code"] == "bad_token"
    new = await join(url, "a", token=token)

    await admin("ban", "a")
    assert (await new.expect("error"))["code"] == "banned"
    assert (await knock(url, "a", token=token))[1]["code"] == "banned"
    await admin("ban", "a", "--lift")
    await join(url, "a", token=token)


async def test_bans_and_closed_registration_outlive_the_server(location):
    async with server_here(location) as url:
        await join(url, "a")
        operator = await join(url, token=OPERATOR)
        await operator.ask("ban", "done", name="a")
        await operator.ask("set_registration", "done", open=False)

    async with server_here(location) as url:
        codes = [(await knock(url, name))[1]["code"] for name in "ab"]

    assert codes == ["banned", "registration_closed"]


async def test_a_backup_taken_while_games_run_holds_every_result_before_it(url, tmp_path):
    a, b = (Player(url, name, slots=4, think_seconds=0.01) for name in "ab")
    a.keep_challenging("b", 4)
    async with playing(a, b):
        await more(lambda: a.heard(End), 10)
        before = await stored_games(url)
        await admin("backup", tmp_path / "copy.db")

    assert stat.S_IMODE((tmp_path / "copy.db").stat().st_mode) == 0o600
    async with server_here(tmp_path / "copy.db") as restored:
        assert (await stored_games(restored))[: len(before)] == before
        await join(restored, "a")


async def test_a_wrong_operator_token_gets_one_sentence(url, monkeypatch):
    monkeypatch.setenv("DROPFOUR_OPERATOR_TOKEN", "not-the-operators-token")

    result = await admin("registration", "closed")

    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "DROPFOUR_OPERATOR_TOKEN" in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        "name\nZoë\nbot 007\n",
        "Zoë\nbot 007",
        "Zoë,,\n\nbot 007,,\n",
        'id,NAME ,email\n1,"Zoë",z@example.org\n,,\n2, bot 007 ,b@example.org\n',
        "sep=;\nGroup A, spring;;\n\nid;Name;mark\n1;Zoë;1,5\n2;bot 007;2,5\n",
        "Student name\tBot name\nx\tZoë\ny\tbot 007\n",
    ],
)
def test_a_roster_reads_however_it_was_saved(tmp_path, text):
    (tmp_path / "r.csv").write_text(text, newline="\r\n")

    assert read_roster(tmp_path / "r.csv") == ["Zoë", "bot 007"]


def test_canvas_gradebook_names_its_students_and_nobody_else(tmp_path):
    (path := tmp_path / "r.csv").write_text(
        "Student,ID,SIS User ID,SIS Login ID,Section,Connect 4 (123)\n"
        ",,,,,Manual Posting\n"
        "    Points Possible,,,,,20\n"
        '"Lovelace, Ada",1,s1,ada,A,\n'
        '"Student, Test",9,,0f3a,A,\n'
    )

    assert read_roster(path, "SIS Login ID") == ["ada"]
    with pytest.raises(
        RosterError, match=r"choose another --column:\n  line 4, 'Lovelace, Ada'.*$"
    ):
        read_roster(path)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("first,last\na,b\n", "--column"),
        ("name,name\na,b\n", "two columns"),
        ("name\nann\nANN\n", "line 3.*same name as on line 2"),
        ("name,id\n=1+1,1\n,2\n", r"(?s)line 2, '=1\+1'.*line 3"),
        ("name\nlast, first\n", "line 2"),
        ("Name,ID\nLovelace, Ada,1\n", "line 2: there are more cells than headings"),
        ("name\n", "0 names"),
    ],
)
def test_an_unclear_roster_is_refused_with_the_cause(tmp_path, text, complaint):
    (tmp_path / "r.csv").write_text(text)

    with pytest.raises(DropfourError, match=complaint):
        read_roster(tmp_path / "r.csv")


async def test_a_league_is_frozen_listed_exported_and_entered_in_a_final(tmp_path, monkeypatch):
    async def said(*arguments):
        done = await asyncio.to_thread(dropfour, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    async with league() as (url, author, host):
        monkeypatch.setenv("DROPFOUR_OPERATOR_TOKEN", OPERATOR)
        monkeypatch.setenv("DROPFOUR_SERVER", url)
        for name in ("ada", "bo", "cy"):
            await host.ask("set_token", "done", name=name, token=token_of(name))
        for name in ("ada", "bo", "stranger"):
            await judged(author, host, name.encode(), name)

        await said("admin", "freeze")
        await host.ask("set_account", "done", name="bo", extra_days=1)
        assert "Handed in nothing (1): cy" in await said("admin", "players")
        exported = await said("admin", "export-uploads", out := tmp_path / "out")
        final = await said("event", "create", "Final", "--enter=all")

    assert {one.parent.name: one.read_text() for one in out.glob("*/*")} == {
        "ada": "ada",
        "bo": "bo",
    }
    assert "after their deadline: bo\nNot issued, so left out: stranger." in exported
    assert "3 entrants" in final
