from itertools import islice

import pytest

from benchmarks.coach import losses
from dropfour_protocol import parse_moves


def losers_lesson(values, moves, opening=0):
    board = parse_moves(moves)
    return values.analyse(board, review=True, opening=opening).lessons[board.to_move]


@pytest.mark.parametrize(
    ("moves", "ply", "deciding", "task"),
    [
        ("271555443", 7, 5, "Column 4 was played here, and overlooked a threat."),
        ("414112414", 7, None, "Column 1 was played here, and overlooked a threat."),
        ("4444443512333256122211323561655157766", 27, 27, "Column 1 was played here, and left too"),
    ],
    ids=["a beginner's oversight", "lost from the start", "an expert's deep mistake"],
)
def test_the_lesson_is_the_easiest_slip_to_see(values, moves, ply, deciding, task):
    lesson = losers_lesson(values, moves)

    assert (lesson.ply, lesson.deciding, lesson.task[: len(task)]) == (ply, deciding, task)


def test_a_perfect_defence_is_shown_how_it_ended_and_given_no_task(values):
    lesson = losers_lesson(values, "4444466333452126622616115227555533377")

    assert (lesson.ply, lesson.task) == (35, "")
    assert lesson.advice.startswith("No move was better by now. Count who must play under")


def test_given_moves_hold_no_lesson(values):
    assert losers_lesson(values, "271555443", opening=8) is None


def test_every_loss_to_a_sparring_level_has_an_explained_moment(values):
    for _, board in islice(losses(20_000), 4):
        analysis = values.analyse(board, review=True)

        assert analysis.played[analysis.lessons[board.to_move].ply].cause.cells
