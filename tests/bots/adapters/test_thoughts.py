"""What outside bots report, and the marks on what they print."""

import shlex

import pytest

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.thinking import make_turn, thought_of
from dropfour_protocol import parse_moves
from dropfour_protocol.thoughts import INFINITY, Thought


def thought_from(bot):
    turn = make_turn(parse_moves("4453"), move_ms=60_000, game="g7")
    assert bot.choose(turn) == 3
    return thought_of(turn, 0)


def reporting(*calls):
    lines = "".join(f"    turn.report({call})\n" for call in calls)
    return f"import numpy as np\ndef choose(turn):\n{lines}    return 3\n"


def printing(*lines):
    echoes = "".join(f"echo {shlex.quote(line)}; " for line in (*lines, "move 4"))
    return "exec:sh -c " + shlex.quote(f"while read line; do {echoes} done")


def test_a_python_bot_may_report_in_several_calls_and_in_numpy(load):
    source = reporting(
        "depth=1, work=np.int64(9), text='first'",
        "depth=2.0, score=-np.inf, line=np.array([3, 3]), columns={3: np.float32(0.5)}",
        "text='a\\x1b[2J\\nb' + 'c' * 10**7",
    )

    assert thought_from(load(source)) == Thought(
        0,
        work=9,
        score=-INFINITY,
        depth=2,
        line=(3, 3),
        columns=(None, None, None, 0.5, None, None, None),
        text="a\ufffd[2J b" + "c" * 193,
    )


@pytest.mark.parametrize(
    ("call", "why"),
    [
        ("scor=1", "a thought has no 'scor'"),
        ("score=np.nan", "NaN is no number"),
        ("score=object()", "is not a number, a list or text"),
        ("line='4453'", "Expected `array`, got `str` - at `line`"),
        ("line=[7]", "a column outside 0-6"),
        ("columns=[1, 2]", "one entry for each of the 7 columns"),
        ("work=-1", ">= 0"),
    ],
)
def test_a_bad_thought_is_logged_once_and_the_move_stands(load, log, call, why):
    bot = load(reporting(call))

    assert [thought_from(bot), thought_from(bot)] == [Thought(0)] * 2
    assert sum(line.startswith("A thought was dropped") and why in line for line in log) == 1


def test_a_program_reports_any_subset_in_any_order(load, log):
    lines = "info depth 1", "info line 4453 work 13496 score -1.5 depth 8", "info: its own log"
    bot = load(spec=printing(*lines, "info columns 1 - - 9 - - 0 text Keep the line Open"))

    columns = (1, None, None, 9, None, None, 0)
    assert thought_from(bot) == Thought(
        0, 13496, -1.5, 8, (3, 3, 4, 2), columns, text="Keep the line Open"
    )
    assert log[-1] == "info: its own log"


def test_a_programs_bad_line_is_logged_and_its_move_stands(load, log):
    assert thought_from(load(spec=printing("info score high"))) == Thought(0)
    assert "A thought was dropped: cannot read the score in `info score high`" in log


def test_prints_are_marked_by_game_and_move(load, log):
    source = "def choose(turn):\n    print('one')\n    print('two')\n    return 3\n"

    thought_from(load(source, conditions=Conditions(warms_up=False, names_games=True)))

    assert log.whole == ["[game g7, move 5]", "one", "two"]
