import json

import pytest

from dropfour_protocol.files import FileLock
from tests.support import dropfour_here

SLOW_CLOCK = "--move-ms=60000"


def test_a_learner_ends_up_beating_a_deterministic_opponent_in_two_games(tmp_path):
    spec, opponent = f"learner:memory={tmp_path}/memory.txt", "minimax:depth=2,ties=first,eval=off"

    done = dropfour_here(
        "train", spec, "--against", opponent, "--games=201", "--seed=1", SLOW_CLOCK, "--json"
    )

    result = json.loads(done.stdout)
    assert result["games"] == result["curve"][-1]["games"] == 201
    assert result["before"]["wins"] < result["after"]["wins"] == result["after"]["games"] == 20
    assert result["after"]["distinct_games"] == 2


def test_an_authors_bot_is_told_of_exactly_the_games_asked_for(tmp_path):
    (tmp_path / "pupil.py").write_text(
        "from dropfour_bots import Bot\n"
        "class Pupil(Bot):\n"
        "    learns = True\n"
        "    def choose(self, turn):\n"
        "        return turn.rng.choice(turn.board.open_columns)\n"
        "    def game_ended(self, result):\n"
        f"        with open({str(tmp_path / 'seats')!r}, 'a') as file:\n"
        "            file.write(str(int(result.seat)))\n"
    )

    done = dropfour_here("train", "pupil.py", "--games=5", SLOW_CLOCK, cwd=tmp_path)

    assert "Share of the points" in done.stdout
    assert (tmp_path / "seats").read_text() == "01010"


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["minimax"], "minimax does not learn"),
        (["learner:learn=off"], "learns nothing"),
        (["ntuple", "--against=dumb"], "ntuple plays itself"),
        (["learner"], "in use by a test"),
    ],
)
def test_training_that_could_teach_nothing_is_refused(home, arguments, complaint):
    lock = FileLock(home / "connect4data.txt", holder="a test")
    done = dropfour_here("train", *arguments, "--games=10")
    lock.release()

    assert done.returncode == 1
    assert complaint in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_a_program_cannot_be_trained():
    done = dropfour_here("train", "exec:cat", "--games=2")

    assert done.returncode == 1
    assert "cat does not learn" in done.stderr
