"""Finding copies among separate solutions, and the page that shows them."""

import io
import stat
import sys
from itertools import islice
from random import Random

import pytest

from dropfour_bots.solver import Solver
from dropfour_bots.submissions.items import File
from dropfour_client.games.solvable import Judge, is_quiet, long_game
from dropfour_client.tournament.copies.accuracy import accuracies, judged_discs
from dropfour_client.tournament.copies.choices import Choices
from dropfour_client.tournament.copies.evidence import gather
from dropfour_client.tournament.copies.page import page
from dropfour_client.tournament.copies.pairs import Comparison
from dropfour_client.tournament.intake.likeness import sources_of
from dropfour_client.tournament.model import PlayedGame
from dropfour_protocol import Board, Rules
from dropfour_protocol.rules import STANDARD
from tests.client.tournament.classes import RANDOM, grades_in, notebook, write
from tests.client.tournament.copies.assignment import DISGUISES, SOLUTIONS, STARTER, disguised
from tests.client.tournament.results import HOSTILE
from tests.support import dropfour

CLASS = {name: STARTER + code for name, code in SOLUTIONS.items()}
TEXTBOOK = SOLUTIONS["textbook"]
C_LIKE = """
int search(int[][] grid, int who, int depth, int alpha, int beta) {
    if (depth == 0 || full(grid)) { return estimate(grid, who) - estimate(grid, 3 - who); }
    for (int col = 0; col < 7; col++) {
        int row = height(grid, col);
        if (row == 6) { continue; }
        grid[row][col] = who;
        int score = wins(grid, row, col) ? 900 : -search(grid, 3 - who, depth - 1, -beta, -alpha);
        grid[row][col] = 0;
        if (score > alpha) { alpha = score; }
        if (alpha >= beta) { break; }
    }
    return alpha;
}
"""


def sources(content, name="bot.py"):
    data = content if isinstance(content, bytes) else content.encode()
    return sources_of([File(name, len(data), lambda: io.BytesIO(data))])


def code_of(entries):
    return {name: one if isinstance(one, tuple) else sources(one) for name, one in entries.items()}


def compare(entries, given=""):
    return Comparison(code_of(entries), sources(given))


def pairs(entries, given=""):
    return [pair.names for pair in compare(entries, given).pairs()]


def html(entries):
    return page(gather(code_of(entries), [], [], STANDARD))


@pytest.mark.parametrize("disguise", DISGUISES)
@pytest.mark.parametrize("author", SOLUTIONS)
def test_a_disguised_copy_is_the_only_pair(author, disguise):
    assert pairs(CLASS | {"copy": STARTER + disguise(SOLUTIONS[author])}) == [(author, "copy")]


def test_starter_code_is_left_out_if_it_is_given_or_much_of_the_class_has_it():
    two = {name: CLASS[name] for name in ("textbook", "negamax")}

    assert pairs(two) == [("textbook", "negamax")]
    assert pairs(two, given=STARTER) == pairs(CLASS) == []
    assert compare(CLASS | {"idle": STARTER}).too_short == ["idle"]


def test_no_starter_code_is_marked():
    comparison = compare(CLASS | {"copy": CLASS["textbook"]})

    starts = comparison.tokens["copy"].places[comparison.matching("copy", "textbook"), 1]

    assert len(STARTER) < min(starts) < len(STARTER) + 100


def test_other_code_around_a_copy_does_not_hide_it():
    thief = STARTER + SOLUTIONS["branches"] + SOLUTIONS["a class"] + TEXTBOOK

    assert pairs({"author": CLASS["textbook"], "thief": thief}, STARTER) == [("author", "thief")]


def test_a_group_is_joined_by_as_few_pairs_as_can_be():
    assert len(pairs(dict.fromkeys("abcd", TEXTBOOK))) == 3


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (notebook(TEXTBOOK, "train()"), "bot.ipynb"),
        (TEXTBOOK.replace("\n", "\r\n").encode("utf-8-sig"), "BOT.PY"),
        (TEXTBOOK.replace("    ", "\t").encode("utf-16"), "bot.py"),
    ],
    ids=["notebook", "Windows", "UTF-16"],
)
def test_a_copy_is_found_however_it_was_saved(content, name):
    (pair,) = compare({"a": TEXTBOOK, "b": sources(content, name)}).pairs()

    assert pair.share > 0.6


@pytest.mark.parametrize("suffix", [".c", ".cpp", ".java", ".js", ".rs"])
def test_other_languages_are_read_without_their_comments_and_braces(suffix):
    copy = C_LIKE.replace("grid", "b").replace("{ break; }", "/* it's\n cut */ break; // here")
    entries = {"a": sources(C_LIKE, f"a{suffix}"), "b": sources(copy, f"b{suffix}")}

    assert [pair.share for pair in compare(entries).pairs()] == [1]


@pytest.mark.parametrize("name", ["bot.py", "bot.c", "bot.ipynb"])
def test_no_text_stops_the_comparison(name):
    units = ["", "/* ", "'", '"""\\', " ", "\n", "(", "from a", "\0", "é\u202e"]
    entries = {unit: sources(unit * (600_000 // max(1, len(unit))), name) for unit in units}

    assert "<b><bdi>a</bdi></b> and <b><bdi>b" in html(entries | dict.fromkeys("ab", TEXTBOOK))


def test_the_page_marks_what_matches_and_keeps_code_and_names_as_text():
    copy = TEXTBOOK.replace("score = 0", f"score = 0  # {HOSTILE[1]}\x1b")

    text = html({HOSTILE[1]: TEXTBOOK, HOSTILE[2]: copy, "weights": "1," * 40_000})

    assert "<mark>score = 0</mark>  # &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;�" in text
    assert "<img" not in text and "<!--" not in text
    assert "only the first part was compared: weights." in text


def test_moves_are_compared_where_both_had_the_same_position_after_the_opening():
    def game(name, moves):
        return PlayedGame(("staff", name), 1, moves, 1, None, "full")

    choices = Choices("ab", [game("a", (3, 3, 0, 1, 0, 5)), game("b", (3, 3, 0, 2, 0, 5))])

    assert choices.agreement("a", "b") == (1, 2)
    assert choices.usual_agreement() is None


def test_only_near_perfect_play_is_flagged():
    rng, solver, games = Random(1), Solver(table_mb=16), []
    for _ in range(250):
        # Nobody can have won with three discs, so these positions are all in play.
        board = Board.after(rng.sample([*range(7)] * 2, 6))
        best = max(board.open_columns, key=solver.scores(board).__getitem__)
        good = best if rng.random() < 0.8 else rng.choice(board.open_columns)
        for name, column in (("book", best), ("good", good)):
            games.append(PlayedGame((name, "staff"), 1, (*board.moves, column), 6, None, "full"))

    found = accuracies(Choices(["book", "good", "absent"], games))

    assert {name: one.is_near_perfect for name, one in found.items()} == {
        "book": True,
        "good": False,
    }


def test_a_graded_class_gets_a_private_page_and_its_grades(tmp_path):
    entries = {"ann": TEXTBOOK, "bob": disguised(TEXTBOOK), "cy": SOLUTIONS["negamax"]}
    write(tmp_path / "c", {f"{name}.py": STARTER + code for name, code in entries.items()})
    write(tmp_path, {"starter.py": STARTER})
    options = ["--starter=starter.py", "--points=10", "--gauntlet=random", "--games=8"]
    options += ["--openings=random:4"]

    done = dropfour("tournament", "c", *options, "--move-ms=2000", "--confine=off", cwd=tmp_path)

    path = tmp_path / "c-results/copies.html"
    assert "copies.html shows 1 pair with much the same code" in done.stderr
    assert "The same move in <b>100%</b>" in path.read_text(encoding="utf-8")
    assert sys.platform == "win32" or stat.S_IMODE(path.stat().st_mode) == 0o600
    assert "copies" not in (path.parent / "report.html").read_text(encoding="utf-8")
    assert grades_in(path.parent).keys() == entries.keys()


def test_identical_files_are_listed_even_when_too_short_to_compare(tmp_path):
    write(tmp_path / "c", {"ann.py": RANDOM, "bob.py": RANDOM, "cy.py": f"{RANDOM}\nx = 1"})
    options = ["--points=10", "--games=2", "--openings=empty", "--move-ms=2000", "--confine=off"]

    dropfour("tournament", "c", *options, cwd=tmp_path)

    text = (tmp_path / "c-results/copies.html").read_text(encoding="utf-8")
    assert "Identical files: 1 group" in text
    assert "<li><b><bdi>ann</bdi></b>; <b><bdi>bob</bdi></b></li>" in text


def test_on_a_large_board_accuracy_is_judged_where_the_solver_reaches():
    rng, discs = Random(1), judged_discs(rules := Rules(8, 7))
    judge, games = Judge(rules, 200_000), []
    while len(games) < 120:
        for board in filter(is_quiet, islice(long_game(rules, rng), discs[0], discs[-1])):
            if (solved := judge.solve(board)) and solved.choice_matters:
                wrong = set(board.open_columns) - solved.right_columns
                for name, columns in (("right", solved.right_columns), ("wrong", wrong)):
                    players = (name, "staff")[:: -1 if board.to_move else 1]
                    moves = (*board.moves, min(columns))
                    games.append(PlayedGame(players, 1, moves, len(board.moves), None, "full"))

    found = accuracies(Choices(["right", "wrong"], games, discs), rules)

    assert found["right"].kept == found["right"].moves == found["wrong"].moves > 0
    assert found["wrong"].kept == 0
