import pytest

from dropfour_protocol import DropfourError
from tests.client.tournament.grading.downloads import (
    CANVAS,
    GITHUB,
    GRADESCOPE,
    MOODLE,
    attempt,
    bot,
    gradebook,
    worksheet,
)

ONE = {"onestudent_1001_50001_bot.py": bot(1)}


def excel(text):
    """As a German Excel saves it."""
    return text.replace(", ", "\0").replace(",", ";").replace("\0", ", ").replace(".", ",")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").rstrip().encode(),
        lambda text: excel(text).replace("Section A", "Séance €").encode("cp1252"),
        lambda text: f"sep=;\n{excel(text)}".encode(),
        lambda text: text.replace(",", "\t").encode("utf-16"),
        lambda text: f"\ufeff{text}".encode("utf-16-be"),
        lambda text: f"Grades of 2030\n\n{text}\n,,,\n".encode(),
        lambda text: text.replace("Section A", '"A, ""late""\nroom"').encode(),
    ],
)
def test_only_the_grades_change_in_canvas_gradebook(grade, saved):
    scores = {"onestudent": 1, "twostudent": 0.5, "sixstudent": 1 / 3}

    filled = grade(CANVAS, saved(gradebook(*[""] * 9)), scores)

    assert filled == saved(gradebook("20.00", "10.00", *["0.00"] * 3, "6.67", *["0.00"] * 3))
    assert grade.found["Nine, Student" if b"\t" not in filled else "Nine Student"].entry.problem


def test_a_cell_keeps_its_quotes_and_a_decimal_comma_gains_them(grade):
    before = gradebook('""', "").replace("20.00", '"20,00"')

    assert grade(ONE, before, {"onestudent": 1}) == gradebook('"20,00"', '"0,00"').replace(
        "20.00", '"20,00"'
    )


def test_what_the_teacher_entered_by_hand_stays(grade):
    files = ONE | {"twostudent_1002_50002_bot.py": bot(2)}

    assert grade(files, gradebook("EX", "3.00", "15.00")) == gradebook("EX", "0.00", "15.00")
    assert "Keep what is already in their cell: One, Student; Three, Student" in grade.said
    assert "which is replaced: Two, Student" in grade.said


def test_one_who_has_left_the_course_is_listed_and_is_not_taken_for_a_namesake(grade):
    files = ONE | {"twostudent_1777_50002_bot.py": bot(2)}

    assert grade(files, gradebook("", ""), {"twostudent": 1}) == gradebook("0.00", "0.00")
    assert "twostudent (class/twostudent_1777) matches nobody on the roster" in grade.said


def test_two_students_with_one_name_are_told_apart_by_id(grade):
    files = ONE | {"onestudent_1002_50002_bot.py": bot(2)}

    filled = grade(files, gradebook("", "").replace("Two", "One"), {"onestudent (1002)": 1})

    assert filled == gradebook("0.00", "20.00").replace("Two", "One")


@pytest.mark.parametrize("column", ["Connect 4 bot (7001)", "connect 4 bot", "7001"])
def test_one_assignment_of_several_is_named(grade, column):
    def wider(text):
        return text.replace("Final Score", "Essay (7002)").replace("(read only)", "5.00")

    filled = grade(ONE, wider(gradebook("")), {"onestudent": 1}, column=column)

    assert filled == wider(gradebook("20.00"))


@pytest.mark.parametrize(
    ("files", "roster", "options", "cause"),
    [
        (ONE, gradebook("").replace("Final Score", "Essay (2)"), {}, "name one with --grade-col"),
        (ONE, gradebook(""), {"column": "Final Score"}, "no column of grades called 'Final Score'"),
        (ONE, gradebook(""), {"points": 10}, "is out of 20.00, and --points is 10"),
        (ONE, gradebook("").replace("20.00", ""), {}, "say how many with --points"),
        (ONE, gradebook("").replace("20.00", "1.000"), {}, "can be read two ways"),
        (ONE, gradebook("", "").replace("1002", "1001"), {}, r"One, Student \(line 4\), Two"),
        (ONE, "Name\nStudent One\nOne Student\n", {}, "add a column with their ids"),
        (ONE, "Name,ID\nStudent One,7\nStudent Two,1001\n", {}, "may be any of"),
        (ONE, "Name\nOne, Student\n", {}, "line 2: there are more cells than headings"),
        (ONE, "a,b\n1001,2\n", {}, "says who each row is"),
        (ONE, "ID,Name\n", {}, "has 0 students"),
        ({"anon_x7Kq2_50001_bot.py": bot(1)}, gradebook(""), {}, "turn anonymous marking off"),
        (MOODLE, worksheet("", "").replace("200", "300"), {}, "same course and assignment"),
        (MOODLE, worksheet("").replace("20.00", "fail pass"), {}, "which is no number"),
        (MOODLE, worksheet("").replace("Student One", "Other"), {}, "this assignment's own"),
        ({"1001.py": bot(1), "Student One.py": bot(2)}, gradebook(""), {}, "has two submissions"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_is_ambiguous_is_refused(grade, files, roster, options, cause):
    with pytest.raises(DropfourError, match=cause):
        grade(files, roster, **options)


@pytest.mark.parametrize(
    "language",
    [
        {},
        {
            "word": "Teilnehmer/in",
            "heading": "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,"
            "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
        },
        {
            "word": "Osallistuja",
            "heading": "Tunniste,Koko nimi,Sähköposti,Tila,Ryhmä,Arvosana,Maksimi,"
            "Muokattu (palautus),Muokattu (arviointi),Palaute",
        },
    ],
)
def test_moodles_worksheet_is_filled_in_any_language(grade, language):
    filled = grade(MOODLE, worksheet(*[""] * 5, **language), {"Student Two": 0.75})

    assert filled == worksheet("0.00", "15.00", "0.00", "0.00", "0.00", **language)


def test_blind_marking_on_moodle_goes_by_number(grade):
    files = {f"Participant_200{n}_assignsubmission_file/bot.py": bot(n) for n in (1, 2)}
    rows = (
        "Identifier,Status,Grade,Maximum Grade\nParticipant 2002,{},{},10\nParticipant 2001,,{},10"
    )

    filled = grade(files, rows.format("1 day late", "", ""), {"Participant 2002": 1})

    assert filled == rows.format("1 day late", "10.00", "0.00")
    assert grade.found["Participant 2002"].notes == ("handed in late",)


@pytest.mark.parametrize(
    ("owners", "entry"),
    [
        (["Red_2003"], "Red"),
        (["Red-Student One_2001", "Red-Student Two_2002"], "Red-Student One"),
    ],
)
def test_a_moodle_group_plays_once_for_all_its_members(grade, owners, entry):
    files = {f"{owner}_assignsubmission_file/bot.py": bot("red") for owner in owners}
    groups = ["Red", "Red", "Blue"]

    filled = grade(files, worksheet("", "", "", groups=groups), {entry: 1})

    assert filled == worksheet("20.00", "20.00", "0.00", groups=groups)
    assert list(grade.found) == [entry, "Student Three"]
    assert grade.found[entry].notes == ("graded for Student One and Student Two",)


def test_students_who_work_alone_do_not_share_a_grade_with_their_table(grade):
    groups = ["A", "A", "B", "C", "B"]

    filled = grade(MOODLE, worksheet(*[""] * 5, groups=groups), {"Student Three": 1})

    assert filled == worksheet("0.00", "0.00", "20.00", "0.00", "0.00", groups=groups)


def test_a_canvas_group_needs_its_members_named(grade):
    files = {"teamred_1001_50001_bot.py": bot(1)}
    groups = "name,canvas_user_id,group_name\nOne,1001,Red\nTwo,1002,Red\nThree,1003,Blue\n"

    assert grade(files, gradebook("", "", ""), {"teamred": 1}) == gradebook("20.00", "", "")
    assert "teamred seems to be a group; say who is in it with --groups" in grade.said
    filled = grade(files, gradebook("", "", ""), {"teamred": 1}, groups=groups)
    assert filled == gradebook("20.00", "20.00", "0.00")


def test_gradescopes_students_are_found_in_canvas_by_their_student_ids(grade):
    # Excel has dropped the zeros, and one's Canvas id equals another's student id.
    def saved(text):
        return text.replace(",00000", ",").replace("1005", "1")

    filled = grade(GRADESCOPE, saved(gradebook(*[""] * 5)), {"Student Two and Student Three": 1})

    assert filled == saved(gradebook("0.00", "20.00", "20.00", "0.00", "0.00"))


def test_blackboards_own_export_is_filled(grade):
    files = attempt("s1", 9, {"bot.py": bot(1)}, "Student One")
    rows = (
        '"Last Name","First Name","Username","Total [Total Pts: up to 30 Score] |1",'
        '"Bot [Total Pts: 30 Score] |2"\n"One","Student","s1","","{}"\n"Two","Student","s2","","{}"'
    )

    assert grade(files, rows.format("", ""), {"Student One": 1}) == rows.format("30.00", "0.00")


CLASSROOM = (
    "github_username,roster_identifier,student_repository_name,points_awarded,points_available\n"
    "student-one,000002,connect4-student-one,{},0\n"
    "partner,000003,connect4-student-one,{},0\n"
    "student-two,000001,connect4-student-two,{},0\n"
)


def test_github_classrooms_list_is_a_roster_or_the_way_to_one(grade):
    scores, listing = {"student-one": 1}, CLASSROOM.format("", "", "")

    assert grade(GITHUB, listing, scores, points=5) == CLASSROOM.format("5.00", "5.00", "0.00")
    filled = grade(GITHUB, gradebook("", "", ""), scores, groups=listing)
    assert filled == gradebook("0.00", "20.00", "20.00")


@pytest.mark.parametrize(
    ("roster", "filled"),
    [
        ("Username\nANN\nbob\ncy\n", "Username,Grade\nANN,50.00\nbob,0.00\ncy,0.00\n"),
        ("ann\nbob", "ann,50.00\nbob,0.00"),
        ("Name;Mark;Room\nAnn\nBob;;2\n", "Name;Mark;Room\nAnn;50,00\nBob;0,00;2\n"),
    ],
)
def test_a_plain_list_gains_its_grades(grade, roster, filled):
    assert grade({"ann.py": bot(1), "bob.py": bot(2)}, roster, {"ann": 0.5}) == filled


def test_nobody_gets_0_while_an_unmatched_bot_may_be_theirs(grade):
    filled = grade({"ann.py": bot(1), "bobby.py": bot(2)}, "Login\nann\nbob\n", {"bobby": 1})

    assert filled == "Login,Grade\nann,0.00\nbob,\n"
    assert "bobby (class/bobby.py) matches nobody" in grade.said
    assert "left without a grade: bob" in grade.said


def test_a_plain_lists_group_shares_a_grade_only_when_that_is_certain(grade):
    rows = "ID,Group,Grade\n1,2,{}\n2,1,{}\n3,1,{}\n"
    files, scores = {"1.py": bot(1), "2.py": bot(2)}, {"2": 1}

    assert grade(files, rows.format("", "", ""), scores) == rows.format("0.00", "100.00", "")
    filled = grade(files, rows.format("", "", ""), scores, groups=rows.format("", "", ""))
    assert filled == rows.format("0.00", "100.00", "100.00")


def test_a_row_of_totals_in_a_worksheet_is_no_student(grade):
    assert grade(MOODLE, worksheet("") + "Total,,,,,,20\n") == worksheet("0.00") + "Total,,,,,,20\n"
