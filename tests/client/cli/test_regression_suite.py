"""`match --save-blunders`, `check --positions` and `think --positions`, on one file."""

import json

import pytest

from dropfour_bots.spec import parse_spec
from dropfour_client.lab.check import checkup
from tests.bots.outside import LONG_CLOCK_MS, write
from tests.support import dropfour, dropfour_here

CLOCK = f"--move-ms={LONG_CLOCK_MS}"
LEFTMOST = "def choose(turn):\n    print('hmm')\n    return turn.board.open_columns[0]"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "bot.py", LEFTMOST)


def test_saved_blunders_fail_the_bot_that_made_them_and_pass_a_better_one(tmp_path):
    (suite := tmp_path / "suite.txt").write_text("# Mine.\n12121")
    write(tmp_path / "openings.txt", "43435511\n676767")
    match = ["match", "bot.py", "dumb", "--games=4", "--seed=1", "--openings=openings.txt", CLOCK]

    played = dropfour_here(*match, "--save-blunders", suite, "--json")
    text = suite.read_text()
    again = dropfour_here(*match, "--save-blunders", suite)
    checked = dropfour_here("check", "bot.py", "--positions", suite, CLOCK)

    assert text.startswith("# Mine.\n12121\n")
    assert "\n676767  # played 1, a loss; 6 was a win (missed a win)\n" in text
    assert (suite.read_text(), "Added 0 positions" in again.stderr) == (text, True)
    slowest = [move["ms"] for move in json.loads(played.stdout)["review"][0]["slowest"]]
    assert (len(slowest), slowest) == (3, sorted(slowest, reverse=True))
    assert checked.returncode == 1
    assert f"FAIL  positions      1 of {len(text.splitlines()) - 1} moves keep" in checked.stdout
    assert dropfour_here("check", "perfect", "--positions", suite, CLOCK).returncode == 0


@pytest.mark.parametrize("text", [LEFTMOST, "name,moves\nfirst,4453\n"])
def test_blunders_are_not_added_to_another_kind_of_file(tmp_path, text):
    (other := tmp_path / "other.txt").write_text(text)

    done = dropfour_here("match", "random", "dumb", "--save-blunders", other)

    assert (done.returncode, done.stdout, other.read_text()) == (1, "", text)


@pytest.mark.parametrize(
    ("arguments", "is_told"),
    [("random dumb", True), ("random dumb --sprt", True), ("dumb random", False)],
)
def test_the_author_of_a_weaker_bot_is_told_of_the_review(arguments, is_told):
    done = dropfour_here("match", *arguments.split(), "--seed=1", CLOCK)

    assert ("goes wrong, add --review" in done.stderr) == is_told


def test_think_answers_each_position_of_a_file_or_of_its_input(tmp_path):
    suite = write(tmp_path / "suite.txt", "121212  # A win.\n23232\n")

    named = dropfour_here("think", "dumb", "--positions", suite, "--json")
    with suite.open() as file:
        redirected = dropfour("think", "dumb", "-", stdin=file)
    piped, silent = (dropfour("think", "dumb", "-", "--json", input=text) for text in ("23232", ""))

    answers = [json.loads(line) for line in named.stdout.splitlines()]
    assert [(len(one["moves"]), one["column"]) for one in answers] == [(6, 0), (5, 1)]
    assert [line.partition(" (")[0] for line in redirected.stdout.splitlines()] == [
        "121212: column 1",
        "23232: column 2",
    ]
    assert json.loads(piped.stdout)["column"] == 1
    assert json.loads(silent.stdout)["moves"] == []
    assert "- is the empty board" in silent.stderr


def test_check_keeps_the_prints_in_a_log():
    done = dropfour_here("check", "bot.py", CLOCK)

    assert "hmm" not in done.stdout + done.stderr
    with open(done.stderr.partition("What it printed is in ")[2].strip()) as log:  # noqa: PTH123
        assert "hmm" in log.read()


def test_strength_is_not_measured_on_too_few_moves(monkeypatch):
    monkeypatch.setattr(checkup, "_STRENGTH_SECONDS", -1)

    *_, strength = checkup.check_up(parse_spec("dumb"), move_ms=LONG_CLOCK_MS, bank_ms=0)

    assert strength.verdict == "skip"
    assert strength.detail.startswith("not measured: it made 0 moves")


def test_kaggles_opponent_is_answered_with_the_nearest_of_ours():
    assert "minimax:depth=4,eval=off" in dropfour_here("match", "dumb", "negamax").stderr
