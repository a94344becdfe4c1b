"""`serve`, `bot`, `ladder`, `games` and the bare command, as processes."""

import asyncio
import csv
import json
import signal
import ssl
import stat
import subprocess
import sys
from contextlib import asynccontextmanager

import psutil
import pytest

from dropfour_client.cli.serve import command as serve
from dropfour_client.display.standings import fetch_standings
from dropfour_client.local.house import HOUSE_SPECS
from dropfour_client.local.identity import token_for
from dropfour_protocol.names import SPARRING_NAMES
from tests.bots.outside import is_gone
from tests.faults.rig import Link, Server, free_port
from tests.support import DROPFOUR, dropfour, dropfour_here, eventually
from tests.wire import FIRST_WINS, join, play_game, server_here


@asynccontextmanager
async def running(*arguments):
    process = await asyncio.create_subprocess_exec(
        *DROPFOUR, *arguments, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()


async def output_of(*arguments):
    result = await asyncio.to_thread(dropfour, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


async def line_with(process, text):
    while text not in (line := (await process.stdout.readline()).decode()):
        assert line, "the process ended"
    return line


async def test_the_ladder_and_the_games_in_each_format(monkeypatch):
    async with server_here() as url:
        monkeypatch.setenv("DROPFOUR_SERVER", url)
        end = await play_game(await join(url, "-ann", kind="human"), await join(url, "b"), "b")
        ladder, games = [
            await asyncio.gather(*(output_of(name, *flag) for flag in (["--json"], ["--csv"], [])))
            for name in ("ladder", "games")
        ]

    best, _ = json.loads(ladder[0])
    expected = {"rank": 1, "name": "-ann", "kind": "human", "games": 1, "wins": 1, "draws": 0}
    assert best | expected == best and best["rating"] > 1500 and best["interval"] > 0
    assert next(csv.DictReader(ladder[1].splitlines()))["name"] == "'-ann"
    assert f"-ann human {best['shown']}? 1 1 0 0" in " ".join(ladder[2].split())
    game = json.loads(games[0])
    expected = {"game": end["game"], "players": ["-ann", "b"], "moves": [*FIRST_WINS], "winner": 0}
    assert game | expected == game
    assert games[1].splitlines()[1].startswith(f"{end['game']},'-ann,b,1212121,0,four,True,")
    assert games[2] == f"{end['game']}  -ann 1-0 b, four in a row  1212121\n"


async def test_a_watched_ladder_prints_each_change():
    async with (
        server_here() as url,
        running("ladder", "--watch", "--json", "--server", url) as watch,
    ):
        assert await watch.stdout.readline() == b"[]\n"
        _newcomer = await join(url, "newcomer")

        assert json.loads(await watch.stdout.readline())[0]["name"] == "newcomer"


async def test_a_bot_prints_its_games_keeps_its_token_and_returns_after_a_restart(tmp_path, home):
    async with (
        Server(tmp_path / "arena.db") as server,
        running("bot", "dumb", "--server", server.url, "--name", "mine") as bot,
    ):
        await eventually(lambda: "mine joined" in server.log)
        await server.stop(signal.SIGTERM)
        await server.start()
        await eventually(lambda: "mine joined" in server.log)
        rival = await join(server.url, "rival")
        start = await rival.ask("challenge", "start", opponent="mine")
        await rival.send("resign", game=start["game"])

        assert "won against rival, playing second: resignation" in await line_with(bot, "rival")

    (saved,) = (home / "tokens").iterdir()
    assert bot.returncode == 0
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert saved.read_text().strip() == token_for(
        server.url.replace("127.0.0.1", "localhost"), "MINE"
    )
    assert token_for("ws://arena.example:7604", "mine") != token_for(server.url, "mine")


async def test_a_course_file_makes_a_league_that_closes_when_it_is_due(tmp_path):
    (tmp_path / "course.toml").write_text("due = 2020-03-05T23:59:00-05:00\npoints = 20\n")
    (bot := tmp_path / "bot.py").write_text("def choose(turn):\n    return 3\n")
    course = f"--course={tmp_path / 'course.toml'}"

    async with Server(tmp_path / "arena.db", course, "--no-hosting") as server:
        done = await asyncio.to_thread(
            dropfour, "submit", bot, "--name=ada", "--server", server.url
        )

    assert "the deadline passed at 2020-03-0" in done.stderr


async def test_the_local_arena_plays_mends_itself_leaves_no_process_and_keeps_its_ladder(home):
    port = free_port()
    url = f"ws://127.0.0.1:{port}"

    everyone = len(HOUSE_SPECS) - 1 + len(SPARRING_NAMES)

    async def everyone_has_played():
        rows = await fetch_standings(url)
        return sum(row.games > 0 and row.online for row in rows) == everyone and rows

    def house_bot(name):
        children = psutil.Process(arena.pid).children()
        return [c for c in children if not is_gone(c) and f"--name={name}" in c.cmdline()]

    async with running(f"--port={port}") as arena:
        await line_with(arena, "random")
        reading = asyncio.create_task(arena.stdout.read())
        before = await eventually(everyone_has_played, seconds=280)
        (first,) = house_bot("dumb")
        first.kill()
        await eventually(lambda: house_bot("dumb") not in ([], [first]))
        children = psutil.Process(arena.pid).children(recursive=True)
        token = (home / "operator-token").read_text().strip()
        assert not any(token in " ".join(child.cmdline()) for child in children)
        arena.send_signal(signal.SIGINT)
        await reading
        assert await arena.wait() == 0
    assert all(map(is_gone, children))

    async with running(f"--port={port}") as arena:
        await line_with(arena, "random")
        after = {row.name: row.games for row in await fetch_standings(url)}
        children = psutil.Process(arena.pid).children(recursive=True)
        arena.kill()
        await eventually(lambda: all(map(is_gone, children)))
    assert all(after[row.name] >= row.games for row in before)


async def test_wss_with_a_certificate_and_behind_a_proxy(tmp_path, monkeypatch):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test".split()  # noqa: SIM905
    request += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(request, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    async with (
        Server(":temporary:", f"--tls-cert={certificate}", f"--tls-key={key}") as secure,
        server_here(behind_proxy=True) as plain,
        Link(int(plain.rpartition(":")[2]), tls=tls) as proxy,
    ):
        url = secure.url.replace("ws:", "wss:")
        untrusted = await asyncio.to_thread(dropfour, "ladder", "--server", url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))

        assert await fetch_standings(url) == await fetch_standings(f"{proxy.url}/arena") == []
    assert "is not trusted" in untrusted.stderr


def test_every_serve_option_has_a_variable():
    shared_with_tournament = {"adapter", "include", "build", "run", "confine", "allow_read"}
    shared_with_tournament.add("course")
    for option in (one for one in serve.params if one.name not in shared_with_tournament):
        assert option.envvar == f"DROPFOUR_{option.name.upper()}"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ladder", "--server", "127.0.0.1:{port}"], "no server answers"),
        (["games", "--json", "--csv"], "exclude each other"),
        (["bot", "minimux"], "did you mean minimax"),
        (["bot", "random", "--name", "[bob]"], "a name cannot hold"),
        (["serve", "--port", "0", "--db", "mysql://x"], "not supported"),
        (["serve", "--port", "70000"], "--port"),
        (["--port", "{port}", "ladder"], "after serve"),
        (["serve", "--port", "0", "--db", "x" * 300], "too long"),
        (["think", "dumb", "40"], "counting from 1"),
    ],
)
def test_a_mistake_gets_one_sentence(arguments, cause):
    # `serve` changes its process for good, as by freezing the garbage collector.
    run = dropfour if arguments[0] == "serve" else dropfour_here
    result = run(*(argument.format(port=free_port()) for argument in arguments))

    assert result.returncode != 0
    assert cause in result.stderr and result.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        ("dropfour_client.cli", "numba textual numpy sqlalchemy websockets asyncio rich"),
        (
            "dropfour_client.cli.serve dropfour_client.local.house dropfour_server.server",
            "numba textual alembic",
        ),
        ("dropfour_client.cli.bot dropfour_bots.players.random", "numba textual numpy sqlalchemy"),
    ],
)
def test_a_process_imports_only_what_it_uses(modules, unwanted):
    program = f"import sys, {modules.replace(' ', ', ')}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert set(loaded) & set(unwanted.split()) == set()
