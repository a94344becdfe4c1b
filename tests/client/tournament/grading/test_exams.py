import pytest

from dropfour_client.games import solvable
from dropfour_client.tournament.grading import exams
from dropfour_client.tournament.model import TournamentError
from dropfour_protocol import Rules

SMALL, LARGE = Rules(5, 4, 3), Rules(8, 7)


def test_a_seed_keeps_its_positions_on_the_standard_board():
    assert exams._answer_key("built-in", Rules(), 7).exam.digest == "09b82892192aabe2"


def test_another_board_has_built_in_positions_from_the_seed():
    key, again, other = (exams._answer_key("built-in", SMALL, seed) for seed in (1, 1, 2))

    assert key == again != other
    assert len(set(key.exam.positions)) == exams.BUILT_IN_COUNT


def test_a_board_with_too_few_positions_needs_a_file(monkeypatch):
    monkeypatch.setattr(solvable, "_PATIENCE", 1)

    with pytest.raises(TournamentError, match=r"on 5x4:3 the solver found only .* a file"):
        exams._answer_key("built-in", SMALL, 1)


def test_a_file_is_solved_under_the_rules_or_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(solvable, "GIVEN_NODES", 500_000)
    (file := tmp_path / "hard.txt").write_text("815527287643384166357881\n")

    assert exams._answer_key(str(file), LARGE, 1).right == [{0}]
    file.write_text("815527287643384166357881\n45\n")
    with pytest.raises(TournamentError, match=r"hard\.txt: the solver cannot settle .* '45'"):
        exams._answer_key(str(file), LARGE, 1)
