import json
import re
import shlex
import signal
import subprocess

import psutil
import pytest

from tests.support import DROPFOUR, PATIENCE, ROOT, dropfour, dropfour_here, eventually

EARLIER = '{"game":"1","players":["a","b"],"moves":[],"winner":0,"reason":"resigned"}\n'
SLOW_CLOCK = "--move-ms=60000"
LEFTMOST = "def choose(turn):\n    return turn.board.open_columns[0]\n"


def match(*arguments, **options):
    done = dropfour_here("match", *arguments, SLOW_CLOCK, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def saved(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_an_odd_match_plays_paired_openings_and_reports_what_it_saved(tmp_path):
    (tmp_path / "games.jsonl").write_text(EARLIER)

    result = match("dumb", "random", "--games=41", "--seed=1", "--save", tmp_path / "games.jsonl")

    games = saved(tmp_path / "games.jsonl")
    winners = [game["players"][game["winner"]] for game in games if game["winner"] is not None]
    assert result["games"] == len(games) == sum(result["endings"].values()) == 41
    assert (result["wins"], result["losses"]) == (winners.count("dumb"), winners.count("random"))
    assert result["first_player_wins"] == sum(game["winner"] == 0 for game in games)
    assert result["verdict"].startswith("dumb is stronger than random")
    for first, second in zip(games[::2], games[1::2], strict=False):
        assert first["players"] == second["players"][::-1] == ["dumb", "random"]
        assert first["moves"][:4] == second["moves"][:4]


@pytest.mark.parametrize(("bot", "options"), [("dumb", ["--sprt"]), ("mine.py", ["--games=8"])])
def test_a_seed_gives_the_same_games_at_any_parallel(tmp_path, bot, options):
    (tmp_path / "mine.py").write_text(
        "def choose(turn):\n    return turn.rng.choice(turn.board.open_columns)\n"
    )

    def games(parallel):
        flags = "--seed=7", f"--parallel={parallel}", "--save=games.jsonl"
        result = match(bot, "random", *options, *flags, cwd=tmp_path)
        return result.get("sprt"), [game["moves"] for game in saved(tmp_path / "games.jsonl")]

    assert games(1) == games(16)


def test_an_sprt_between_bots_that_repeat_themselves_ends_with_no_answer(tmp_path):
    (tmp_path / "left.py").write_text(LEFTMOST)

    result = match("left.py", "left.py", "--sprt", "--openings=empty", cwd=tmp_path)

    assert (result["stopped"], result["sprt"]["accepted"]) == ("repeats", None)
    assert result["distinct_games"] == 2
    assert "repeats are no evidence" in result["verdict"]


def test_an_author_sees_why_their_bot_forfeited(tmp_path):
    (tmp_path / "broken.py").write_text("def choose(turn):\n    print('hm')\n    return 1 / 0\n")
    (tmp_path / "wide.py").write_text("def choose(turn):\n    return 7\n")

    done = dropfour(
        "match", "broken.py", "wide.py", "--games=4", SLOW_CLOCK, "--json", cwd=tmp_path
    )

    assert json.loads(done.stdout)["endings"] == {"crashed": 2, "illegal": 2}
    assert done.stderr.count("return 1 / 0") == done.stderr.count("returned 7") == 1


def test_a_bot_that_cannot_start_costs_no_saved_games(tmp_path):
    (tmp_path / "games.jsonl").write_text(EARLIER)

    done = dropfour_here("match", "missing.py", "random", "--save=games.jsonl", cwd=tmp_path)

    assert (done.returncode, done.stdout) == (1, "")
    assert "missing.py" in done.stderr.splitlines()[-1]
    assert (tmp_path / "games.jsonl").read_text() == EARLIER


def test_a_learner_plays_from_a_copy_unless_its_memory_is_named(home, tmp_path):
    assert dropfour_here("train", "learner", "--games=10", SLOW_CLOCK).returncode == 0
    before = (home / "connect4data.txt").read_text()
    (tmp_path / "own.txt").write_text(before)

    match("learner", "learner:memory=own.txt", "--games=10", cwd=tmp_path)

    assert (home / "connect4data.txt").read_text() == before
    assert len((tmp_path / "own.txt").read_text()) > len(before)


def test_a_perfect_player_makes_no_blunder_from_balanced_openings():
    result = match("perfect", "dumb", "--games=2", "--openings=balanced", "--review", "--seed=1")

    perfect, dumb = result["review"]
    assert (result["losses"], perfect["blunders"]) == (0, 0)
    assert dumb["blunders"] == len(dumb["positions"]) == result["wins"] > 0


async def test_ctrl_c_prints_the_result_so_far_and_leaves_no_process(tmp_path):
    games = tmp_path / "games.jsonl"
    command = [*DROPFOUR, "match", "random", "minimax:depth=1", "--games=1000000"]
    command += [f"--save={games}", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            await eventually(lambda: games.exists() and games.stat().st_size)
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=PATIENCE)

    result = json.loads(output)
    assert (process.returncode, result["stopped"]) == (130, "interrupted")
    assert result["games"] == len(saved(games))
    assert b"Traceback" not in errors
    assert len(children) == 3  # The fork server, a monitor and minimax.
    assert not any(child.is_running() for child in children)


def test_the_manuals_first_example_prints_what_it_shows():
    page = (ROOT / "docs/guides/matches.md").read_text()
    command, shown = re.search(r"```console\n\$ dropfour (.*?)\n(.*?)```", page, re.DOTALL).groups()

    done = dropfour_here(*shlex.split(command), SLOW_CLOCK)

    def untimed(text):
        return [line for line in text.splitlines() if " ms" not in line]

    assert untimed(done.stdout) == untimed(shown)


def test_players_get_a_fixed_hash_seed_and_one_thread_unless_told_otherwise(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setenv("MKL_NUM_THREADS", "3")
    names = ("PYTHONHASHSEED", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
    telling = f"import os\nopen('seen', 'w').write(' '.join(map(os.getenv, {names})))\n"
    (tmp_path / "mine.py").write_text(telling + LEFTMOST)

    match("mine.py", "random", "--games=2", cwd=tmp_path)

    assert (tmp_path / "seen").read_text() == "0 1 3"


@pytest.mark.parametrize("text", [LEFTMOST, '{"depth": 3}', EARLIER + "my notes"])
def test_save_replaces_nothing_but_saved_games(tmp_path, text):
    (tmp_path / "keep.py").write_text(text)

    done = dropfour_here("match", "random", "dumb", "--save=keep.py", cwd=tmp_path)

    assert done.returncode == 1
    assert "keep.py holds something other than saved games" in done.stderr
    assert (tmp_path / "keep.py").read_text() == text
