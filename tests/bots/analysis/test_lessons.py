from dropfour_bots.analysis.lessons import Loss, Tutor
from dropfour_protocol import Rules, parse_moves
from dropfour_protocol.rules import STANDARD


def lessons(*games, opening=0, rules=STANDARD):
    losses = [Loss(parse_moves(moves, rules=rules), opening) for moves in games]
    return [(one.ply, one.text) for one in Tutor(600).lessons(losses, 3)]


def test_different_kinds_of_slip_come_before_a_second_of_one_kind():
    assert lessons("4141424", "3131323", "4141414", "4455362") == [
        (5, "Column 2 does not block the four in column 4."),
        (
            3,
            "Column 5 lets the opponent force a win: column 3 makes two threats at once, "
            "in columns 2 and 6. Column 3 or 6 avoids that.",
        ),
        (5, "Column 2 does not block the four in column 3."),
    ]


def test_a_slip_needs_no_solver_and_so_is_found_on_any_board():
    assert lessons("818181818", rules=Rules.parse("9x7:5")) == [
        (7, "Column 1 does not block the five in column 8.")
    ]


def test_a_given_move_is_nobodys_mistake():
    ((ply, text),) = lessons("4141414", opening=6)

    assert (ply, text[:11]) == (None, "No one move")


def test_the_solver_finds_a_mistake_that_no_threat_shows():
    assert lessons("1177455532344336113555444737727666661122") == [
        (
            26,
            "Column 3 leaves too few safe moves. With best play they run out, and a disc must go "
            "under the opponent's winning cell in column 2. Best is 7, which wins in 5.",
        )
    ]
