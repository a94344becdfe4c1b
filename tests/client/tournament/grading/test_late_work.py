import json
from datetime import datetime
from pathlib import Path

import pytest

from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.model import Entry, TournamentError
from tests.client.tournament.classes import write
from tests.client.tournament.grading.downloads import (
    CANVAS,
    ENGLISH,
    GRADESCOPE,
    MOODLE,
    attempt,
    bot,
    gradebook,
    to_canvas,
    worksheet,
)
from tests.client.tournament.results import game, standings_of

TEN = {"late_percent_per_day": 10}
LOCAL, EASTERN = map(datetime.fromisoformat, ["2030-01-15T23:59", "2030-01-15T23:59-05:00"])
ANN = "Name,Grade\nAnn Lee,\n"
FULL = dict.fromkeys(["onestudent", "twostudent", "Student One", "Student Two", "Ann Lee"], 1.0)


def adjust(text):
    Path("adjust.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return {"adjust": Path("adjust.csv")}


def last_cells(filled):
    return [line.rpartition(",")[2] for line in filled.splitlines()[1:]]


@pytest.mark.parametrize(
    ("time", "due", "cell"),
    [
        ("Jan 15, 2030 1159 PM", LOCAL, "100.00"),
        ("Jan 16, 2030 1200 AM", LOCAL, "90.00"),
        ("Jan 16, 2030 1159 PM", LOCAL, "90.00"),
        ("Jan 17, 2030 1200 AM", LOCAL, "80.00"),
        ("Dec 1, 2030 900 AM", LOCAL, "0.00"),
        ("Jan 15, 2030 1159 PM", EASTERN, "100.00"),
        ("Jan 16, 2030 300 AM", EASTERN, ""),  # In UTC, that is on time.
        ("Jan 16, 2030 1200 PM", EASTERN, "90.00"),
    ],
)
def test_each_day_begun_costs_its_share_of_the_maximum(grade, time, due, cell):
    filled = grade({f"11-22 - Ann Lee - {time}/bot.py": bot(1)}, ANN, FULL, due=due, **TEN)

    assert last_cells(filled) == [cell]
    assert grade.left == ({} if cell else {"Ann Lee": "NO_ZONE"})


def test_the_attempt_that_plays_gives_the_time(grade):
    files = attempt("ann", 17, {"bot.py": bot(1)}, "Ann Lee") | attempt("ann", 25, {"a.pdf": ""})

    assert last_cells(grade(files, ANN, {"Ann Lee": 0.5}, due=LOCAL, **TEN)) == ["30.00"]


def test_times_need_a_deadline(grade):
    with pytest.raises(TournamentError, match="add --due"):
        grade(attempt("ann", 17, {"bot.py": bot(1)}, "Ann Lee"), ANN, **TEN)


@pytest.mark.parametrize(
    ("created", "due", "cells"),
    [
        ("2030-01-16 04:59:59.900000000 Z", EASTERN, ["100.00", "100.00"]),
        ("2030-01-15 21:00:00 -08:00", EASTERN, ["90.00", "100.00"]),
        ("!ruby/object:Time\n    utc: 2030-01-18 05:00:00 Z", EASTERN, ["70.00", "80.00"]),
        ("2030-01-16 04:00:00 Z", LOCAL, ["", "100.00"]),
    ],
)
def test_a_group_shares_its_time_and_not_its_extensions(grade, created, due, cells):
    key = "assignment_7_export/submission_metadata.yml"
    text = GRADESCOPE[key].replace("submission_93:", f"  :created_at: {created}\nsubmission_93:")
    roster = "Name,Grade\nStudent Two,\nStudent Three,\n"
    options = adjust("student,extra_days\nStudent Three,1\n") | TEN | {"due": due}

    filled = grade(
        GRADESCOPE | {key: text}, roster, {"Student Two and Student Three": 1}, **options
    )

    assert last_cells(filled) == cells


def test_canvas_gives_no_age_so_the_teacher_must(grade):
    roster = gradebook("", "")

    assert grade(CANVAS, roster, FULL) == to_canvas("20.00", "20.00")
    assert grade(CANVAS, roster, FULL, due=EASTERN, **TEN) == to_canvas("20.00")
    assert grade.left["Two, Student"] == "LATE"
    table = adjust("student,days_late,extra_days\n1002,3.2,1\n")
    assert grade(CANVAS, roster, FULL, **table, **TEN) == to_canvas("20.00", "14.00")


@pytest.mark.parametrize(
    ("status", "due", "cell"),
    [
        ("Submitted for grading - 3 mins 31 secs late - Released", None, "18.00"),
        ("Submitted for grading - 2 days late", None, "14.00"),
        ("Submitted for grading - 1 day 3 hours late", LOCAL, "18.00"),
        ("Submitted for grading - 2 hours 1 min late", EASTERN, "18.00"),
        ("Submitted for grading - Extension granted until: 20 January 2030", LOCAL, "20.00"),
        ("Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät", None, None),
        ("Submitted for grading - 1 year 2 days late", None, None),
    ],
)
def test_moodles_worksheet_says_how_late(grade, status, due, cell):
    roster = worksheet("").replace("Submitted", status)
    roster = roster.replace("Tuesday, 15 January 2030", "Wednesday, 16 January 2030, 2:00 AM")

    rows = grade(MOODLE, roster, FULL, due=due, **TEN).splitlines()[1:]

    assert [row.split(",")[3] for row in rows] == ([cell] if cell else [])


def test_a_given_grade_settles_a_doubt_and_an_extension_prevents_a_zero(grade):
    table = (
        "Adjustments\r\n\r\nStudent;Extra Days;Grade;Reason\r\nstudent7;;12,5;ill\r\n"
        "Student Two;;19\r\n000008;;0\r\n1009;2;\r\n1001;;5\r\n"
    )
    options = adjust(table.encode("utf-16")) | TEN

    filled = grade(CANVAS, gradebook("EX", *[""] * 8), FULL, missing="zero", **options)

    assert filled == to_canvas(None, "19.00", *["0.00"] * 4, "12.50", "0.00")
    assert grade.left == {"One, Student": "EXCUSED", "Nine, Student": "EXTENSION"}


@pytest.mark.parametrize(
    ("table", "error"),
    [
        ("student,grade\nOne Studnt,1", "line 2: 'One Studnt' matches no student; did you mean"),
        ("student,grade\n,1", "line 2: '' matches no student"),
        ("student,grade\n1001,1\nstudent1,2", "line 3: One, Student is on line 2 too"),
        ("student,grade\n1001,85", "over the maximum of 20"),
        ("student,grade\n1001,85%", "line 2: grade is '85%'"),
        ("student,days_late\n1001,-1", "days_late is '-1'"),
        ("student,extra_day,grade\n1001,1,", "'extra_day'; did you mean extra_days"),
        ("student,Extension,grade\n1001,1,", "'Extension'; did you mean extra_days"),
        ("who,grade\n1001,1", "needs a column headed student"),
    ],
)
def test_a_table_that_would_need_a_guess_is_refused(grade, table, error):
    with pytest.raises(TournamentError, match=error):
        grade(CANVAS, gradebook("", ""), **adjust(table))


def published(found, names, **options):
    """Grade as if each of `names` had beaten `random` twice."""
    games = [
        game(pair, seat) for n in names for seat, pair in enumerate([(n, "random"), ("random", n)])
    ]
    results = standings_of(["random", *names], games, gauntlet=["random"])
    write(Path("out"), {row.log: "" for row in results.rows})
    Grader(found, GradingOptions(**options), Path("out")).write_grades(results, games)


@pytest.mark.parametrize(
    ("comment", "heading", "expected"),
    [
        ("", ENGLISH, "Dropfour: 20 of 20. Games: 20 of 20. Try &lt;b&gt; (automatic)"),
        ("Dropfour: 3 of 20. (automatic)", ENGLISH.replace("Feedback ", ""), "Dropfour: 20 of"),
        ("Well done", ENGLISH, "Well done"),
        ("- Well done", ENGLISH, "-"),  # The column before it.
    ],
)
def test_moodle_gets_a_summary_where_the_teacher_wrote_nothing(read, comment, heading, expected):
    found = [read(MOODLE)["Student One"]]
    write(Path(), {"sheet.csv": worksheet("", heading=heading).replace("-,\n", f"-,{comment}\n")})
    table = adjust("student,comment\n2001,Try <b>\n")

    published(found, ["Student One"], roster=Path("sheet.csv"), **table)

    (cell,) = last_cells(Path("out/grades.csv").read_text())
    assert cell.strip('"').startswith(expected)
    assert cell.count("Well") == expected.count("Well")


@pytest.mark.parametrize(
    ("own_due", "table", "score"),
    [
        (None, "", 14),
        ("2030-01-17T23:59:00.000000-08:00", "", 18),
        (None, "ann@example.invalid,1\nsomeone else,5", 16),
    ],
)
def test_the_autograder_reads_gradescopes_own_times(read, own_due, table, score):
    metadata = {
        "created_at": "2030-01-18T09:00:00.365935-08:00",
        "assignment": {"due_date": "2030-01-15T23:59:00.000000-08:00"},
        "users": [{"email": "ann@example.invalid", "assignment": {"due_date": own_due}}],
    }
    forged = json.dumps(metadata | {"created_at": "2030-01-01T00:00:00Z"})
    found = read({"bot.py": bot(1), "submission_metadata.json": forged}, is_one_submission=True)
    write(Path(), {"submission_metadata.json": json.dumps(metadata)})
    options = adjust(f"student,extra_days\n{table}") | TEN
    path = Path("results/results.json")

    published(
        [*found.values(), Found(Entry("random", "", in_gauntlet=True))],
        list(found),
        gradescope=path,
        points=20,
        **options,
    )

    results = json.loads(path.read_text())
    assert results["score"] == score
    assert results["output"].startswith(f"{score} of 20. Games: 20 of 20. ")
