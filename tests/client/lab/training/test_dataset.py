import csv
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from dropfour_bots import Solver
from dropfour_bots.observations import observe
from dropfour_bots.spec import parse_spec
from dropfour_client.cli import dataset
from dropfour_client.lab.check import strength
from dropfour_client.lab.check.checkup import check_up
from dropfour_client.lab.training.dataset import Wanted, of_ply, require_possible
from dropfour_protocol import Board, DropfourError, Rules, format_moves, parse_moves


def picture(moves):
    grid = [[-1 if cell is None else cell for cell in row] for row in Board.after(moves).grid]
    return str(min(grid, [row[::-1] for row in grid]))


def write(path, *options):
    arguments = ["--positions=40", "--plies=28..41", "--seed=3", f"--out={path}", *options]
    return CliRunner().invoke(dataset.command, arguments)


def test_every_early_position_is_found_once_and_no_more_are_promised():
    # There are 1, 4, 25, 121 and 568 positions of 0 to 4 plies, mirror images counted once.
    found = [moves for ply in range(5) for moves in of_ply(ply, seed=1)]

    assert len(set(map(picture, found))) == len(found) == 719
    with pytest.raises(DropfourError, match="only 719 distinct positions"):
        require_possible(Wanted(720, range(5), seed=1, every_kind=True))


def test_both_formats_hold_the_same_exact_scores(tmp_path):
    write(tmp_path / "a.CSV", "--all", "--parallel=1"), write(tmp_path / "b.npz", "--all")

    heading, *rows = csv.reader((tmp_path / "a.CSV").read_text().splitlines())
    arrays, solver = np.load(tmp_path / "b.npz"), Solver()
    assert (heading[:2], len(rows)) == (["moves", "column_1"], 40)
    assert {len(row[0]) for row in rows} == set(range(28, 42))
    for index, (moves, *cells) in enumerate(rows):
        scores = solver.scores(board := parse_moves(moves))
        assert cells == ["" if score is None else str(score) for score in scores]
        assert arrays["moves"][index] == moves
        assert arrays["scores"][index].tolist() == [-128 if s is None else s for s in scores]
        for name, array in observe(board).items():
            assert np.array_equal(arrays[name][index], array)


def test_by_default_the_choice_matters_in_every_position_and_the_plies_have_equal_shares(tmp_path):
    for name, workers in ("a.csv", 1), ("b.csv", 2):
        write(tmp_path / name, "--positions=39", f"--parallel={workers}")

    _, *rows = csv.reader((text := (tmp_path / "a.csv").read_text()).splitlines())
    assert text == (tmp_path / "b.csv").read_text()
    assert sorted(len(row[0]) for row in rows) == sorted([*range(28, 41)] * 3)
    for moves, *cells in rows:
        assert not (board := parse_moves(moves)).winning_columns(board.to_move)
        assert len({np.sign(int(cell)) for cell in cells if cell}) > 1


def test_plies_with_too_few_choices_are_refused(tmp_path):
    refusal = write(tmp_path / "a.csv", "--plies=41", "--parallel=1").exception

    assert "only 0 positions in which the choice matters" in str(refusal)


@pytest.mark.parametrize(("kept", "lines"), [(3, 4), (0, 1)])
def test_ctrl_c_writes_what_was_scored_or_else_keeps_the_old_file(
    tmp_path, monkeypatch, kept, lines
):
    def interrupted(wanted, workers):
        yield from [((3,), (0,) * 7)] * kept
        raise KeyboardInterrupt

    monkeypatch.setattr(dataset, "scored_positions", interrupted)
    (out := tmp_path / "a.csv").write_text("old\n")

    assert write(out, "--all").exit_code == 1
    assert len(out.read_text().splitlines()) == lines


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--plies=9..3", "rising"),
        ("--plies=8..42", "from 0 to 41"),
        ("--out=a.txt", ".csv or .npz"),
    ],
)
def test_a_bad_option_is_named(tmp_path, option, cause):
    assert cause in write(tmp_path / "a.csv", option).output


def test_the_strength_positions_are_those_of_their_command():
    rows = Path(strength.__file__).with_name("strength.csv").read_text().splitlines()[1:]
    positions, solver = list(strength.strength_positions()), Solver()

    in_turns = zip(*(islice(of_ply(ply, seed=1), 20) for ply in range(6, 36)), strict=True)
    drawn = map(format_moves, chain.from_iterable(in_turns))
    assert [row.partition(",")[0] for row in rows] == list(drawn)
    assert len(positions) == 342
    for board, columns in positions[::20]:
        assert solver.scores(board) == [one and one.score for one in columns]


def test_strength_is_the_share_of_moves_that_keep_the_result():
    measured = strength.Strength()
    for solved in strength.strength_positions():
        pick = min if len(solved.board.moves) < 16 else max
        measured.add(solved, pick(solved.board.open_columns, key=solved.columns.__getitem__))

    summary, stages, *worst = measured.describe().splitlines()
    assert summary.startswith("67% of 342 moves")
    assert stages == "By stage: opening 0%, middle game 100%, endgame 100%. To study (columns 1-7):"
    assert len(worst) == 3


def test_a_bot_that_fails_only_on_a_short_think_is_only_warned(tmp_path):
    (bot := tmp_path / "bot.py").write_text(
        "def choose(turn): return turn.board.open_columns[0] if turn.time_ms > 50 else None"
    )

    *_, short = check_up(parse_spec(str(bot)), move_ms=60_000, bank_ms=0)
    *_, thorough = check_up(parse_spec(str(bot)), move_ms=60_000, bank_ms=0, thorough=True)

    assert (short.verdict, thorough.verdict) == ("warn", "ok")
    assert "of 342 moves" in thorough.detail


@pytest.mark.parametrize("rules", [Rules(5, 4, 3), Rules(8, 7)], ids=str)
def test_another_boards_file_names_its_rules_and_is_the_same_on_any_workers(rules, tmp_path):
    for name, workers in ("a.csv", 1), ("b.csv", 2):
        options = [f"--rules={rules}", f"--parallel={workers}", f"--out={tmp_path / name}"]
        CliRunner().invoke(dataset.command, ["--positions=12", "--seed=1", *options])

    heading, *rows = csv.reader((text := (tmp_path / "a.csv").read_text()).splitlines())
    solver = Solver(rules=rules)
    assert text == (tmp_path / "b.csv").read_text()
    assert (heading[-2:], len(rows)) == ([f"column_{rules.columns}", "rules"], 12)
    for moves, *cells, named in rows:
        scores = solver.scores(parse_moves(moves, rules=Rules.parse(named)))
        assert cells == ["" if score is None else str(score) for score in scores]


def test_plies_beyond_the_solver_are_refused_before_the_file_is_touched(tmp_path, monkeypatch):
    monkeypatch.setattr("dropfour_client.lab.training.dataset._NODES", 10_000)

    refusal = write(tmp_path / "a.npz", "--rules=8x7", "--plies=2..30").exception

    assert "most positions of 2 discs are beyond the solver" in str(refusal)
    assert not (tmp_path / "a.npz").exists()
