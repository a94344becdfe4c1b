import pytest

from dropfour_protocol import DropfourError
from tests.client.tournament.grading.downloads import (
    CANVAS,
    ENGLISH,
    GITHUB,
    GRADESCOPE,
    MOODLE,
    attempt,
    bot,
    gradebook,
    to_canvas,
    to_moodle,
    worksheet,
)

ONE = {"onestudent_1001_50001_bot.py": bot(1)}


def excel(text):
    """As a German Excel saves it."""
    return text.replace(", ", "\0").replace(",", ";").replace("\0", ", ").replace(".", ",")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: f"sep=,\n{text}",
        lambda text: f"Grades of 2030\n\n{text}\n,,,\n",
        lambda text: text.replace(",0.00", ',"A, ""late""\nroom"'),
    ],
)
def test_only_certain_grades_go_back_to_canvas(grade, saved):
    scores = {"onestudent": 1, "twostudent": 0.5, "sixstudent": 1 / 3}

    filled = grade(CANVAS, saved(gradebook(*[""] * 9)), scores)

    assert filled == to_canvas("20.00", "10.00", *["0.00"] * 3, "6.67")
    assert grade.left == {
        "Seven, Student": "NOT_RUN",
        "Eight, Student": "NOT_RUN",
        "Nine, Student": "MISSING",
    }


@pytest.mark.parametrize(
    ("encoding", "written"), [("utf-8-sig", "utf-8-sig"), ("utf-16", "utf-8"), ("cp1252", "utf-8")]
)
def test_canvas_gets_utf_8_with_the_rosters_separator_and_decimal_mark(grade, encoding, written):
    def saved(text):
        return excel(text).replace('"', "").replace("Section A", "Séance €")

    filled = grade(ONE, saved(gradebook("")).encode(encoding), {"onestudent": 1})

    assert filled == saved(to_canvas("20.00")).encode(written)


def test_canvas_gets_commas_for_tabs(grade):
    roster = gradebook("").replace(",", "\t").replace("\t ", ", ")

    assert grade(ONE, roster, {"onestudent": 1}) == to_canvas("20.00")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["Jiří Dvořák", "Šárka Černá", "Tomáš Růžička"]),
        ("cp1250", ["Łukasz Wójcik", "Małgorzata Dąbrowska", "Paweł Żak"]),
        ("cp1251", ["Иван Петров", "Анна Смирнова", "Ольга Кузнецова"]),
        ("cp1252", ["Hélène Lefèvre", "José Muñoz", "Søren Åberg"]),
        ("cp1254", ["Ayşe Yılmaz", "Çağrı Öztürk", "İbrahim Şahin"]),
        ("cp932", ["山田 太郎", "佐藤 花子", "鈴木 一郎"]),
    ],
)
def test_a_roster_in_a_windows_code_page_is_read_and_written_back(grade, encoding, names):
    rows = "Name,ID,Grade\n{},1,{{}}\n{},2,\n{},3,\n".format(*names)

    filled = grade({"1.py": bot(1)}, rows.format("").encode(encoding), {"1": 1})

    assert filled == rows.format("100.00").encode(encoding)
    assert list(grade.left) == names[1:]


def test_a_name_whose_encoding_is_misjudged_goes_back_as_it_came(grade):
    roster = "Name,ID,Grade\nDvořák,1,".encode("cp1250")

    assert grade({"1.py": bot(1)}, roster, {"1": 1}) == roster + b"100.00\n"


def test_a_decimal_comma_gains_quotes(grade):
    before = gradebook('""', "").replace("20.00", '"20,00"')

    assert grade(ONE, before, {"onestudent": 1}) == to_canvas("20.00").replace("20.00", '"20,00"')


@pytest.mark.parametrize(
    ("flags", "grades"),
    [
        ({}, [None] * 5),
        ({"missing": "zero"}, [None, None, None, None, "0.00"]),
        ({"overwrite": True}, [None, "10.00", None, "0.00", None]),
        ({"overwrite": True, "missing": "zero"}, [None, "10.00", "0.00", "0.00", "0.00"]),
    ],
)
def test_a_grade_entered_by_hand_and_a_missing_one_each_need_their_flag(grade, flags, grades):
    files = ONE | {"twostudent_1002_50002_bot.py": bot(2), "fourstudent_1004_50003_a.py": bot(4)}

    filled = grade(files, gradebook("EX", "3.00", "15.00", "0", ""), {"twostudent": 0.5}, **flags)

    assert filled == to_canvas(*grades)
    assert "Four, Student" not in grade.left
    assert grade.left["One, Student"] == "EXCUSED"
    assert ("it holds 3.00, and this run gives 10.00" in grade.said) != ("overwrite" in flags)


def test_a_section_that_is_not_in_the_download_never_gets_0(grade):
    roster = gradebook("", "", "").replace("student3,Section A", "student3,Section B")

    assert grade(ONE, roster, missing="zero") == to_canvas("0.00", "0.00")
    assert grade.left == {"Three, Student": "OTHER_SECTION"}


@pytest.mark.parametrize(
    ("draft", "extension"),
    [
        ("Draft (not submitted)", "No submission - Extension granted until: 5 March 2030"),
        ("Entwurf (nicht abgegeben) - Bewertet", "Keine Abgabe - Verlängert bis: 5. März 2030"),
    ],
)
def test_moodles_drafts_and_extensions_are_the_teachers_to_decide(grade, draft, extension):
    roster = worksheet(*[""] * 6)
    for status in (draft, extension, extension, "Submitted", extension, "No submission - 3 days"):
        roster = roster.replace(",Submitted,", f',"{status}",', 1)

    filled = grade(MOODLE, roster, {"Student One": 1, "Student Two": 1}, missing="zero")

    assert filled == to_moodle(None, "20.00", None, None, None, "0.00")
    assert list(grade.left.values()) == ["DRAFT", "EXTENSION", "NOT_RUN", "EXTENSION"]
    assert "Student One: this run gives 20.00" in grade.said
    assert grade.found["Student One"].notes == ("a draft, which was never submitted",)


@pytest.mark.parametrize(
    "files", [{"ann/a.py": bot(1), "ann/b.py": bot(2)}, {"ann/Bot.java": ""}, {"ann.zip": "torn"}]
)
def test_an_entry_of_which_no_code_ran_never_gets_0(grade, files):
    filled = grade(files | {"bob.py": bot(3)}, "Login\nann\nbob\n", missing="zero")

    assert filled == "Login,Grade\nann,\nbob,0.00\n"
    assert grade.left == {"ann": "NOT_RUN"}


def test_one_who_has_left_the_course_is_listed_and_is_not_taken_for_a_namesake(grade):
    files = ONE | {"twostudent_1777_50002_bot.py": bot(2)}

    assert grade(files, gradebook("", ""), {"twostudent": 1}) == to_canvas("0.00")
    assert grade.left == {"twostudent": "UNMATCHED", "Two, Student": "MISSING"}


def test_two_students_with_one_name_are_told_apart_by_id(grade):
    files = ONE | {"onestudent_1002_50002_bot.py": bot(2)}

    filled = grade(files, gradebook("", "").replace("Two", "One"), {"onestudent (1002)": 1})

    assert filled == to_canvas("0.00", "20.00").replace("Two", "One")


@pytest.mark.parametrize("column", ["Connect 4 bot (7001)", "connect 4 bot", "7001"])
def test_one_assignment_of_several_is_named_and_the_others_are_left_out(grade, column):
    roster = gradebook("").replace("Final Score", "User study (7002)").replace("(read only)", "5")

    assert grade(ONE, roster, {"onestudent": 1}, column=column) == to_canvas("20.00")


def test_brightspaces_export_is_filled(grade):
    start, end = "OrgDefinedId,Username,Last Name,First Name,", "End-of-Line Indicator\n"
    ours = "Connect 4 Points Grade <Numeric MaxPoints:20 Weight:5>,"
    other = "User study Points Grade <Numeric MaxPoints:5>,"
    roster = f"{start}{other}{ours}{end}#901,#ann,A,Ann,4,,#\n#902,#bob,B,Bob,3,,#\n"

    filled = grade({"ann.py": bot(1)}, roster, {"ann": 0.5}, column="connect 4")

    assert filled == f"{start}{ours}{end}#901,#ann,A,Ann,10.00,#\n"


@pytest.mark.parametrize(
    ("files", "roster", "options", "cause"),
    [
        (ONE, gradebook("").replace("Final Score", "Essay (2)"), {}, "name one with --grade-col"),
        (ONE, gradebook(""), {"column": "Final Score"}, "no column of grades called 'Final Score'"),
        (
            ONE,
            gradebook(""),
            {"points": 10},
            "out of 20.00, but --points or the course file says 10",
        ),
        (ONE, gradebook("").replace("20.00", ""), {}, "say how many with --points"),
        (ONE, gradebook("").replace("20.00", "1.000"), {}, "can be read two ways"),
        (ONE, gradebook("", "").replace("1002", "1001"), {}, r"One, Student \(line 4\), Two"),
        (ONE, "Name\nStudent One\nOne Student\n", {}, "add a column with their ids"),
        (ONE, "Name,ID\nStudent One,7\nStudent Two,1001\n", {}, "may be any of"),
        (ONE, "Name\nOne, Student\n", {}, "line 2: there are more cells than headings"),
        (ONE, "a,b\n1001,2\n", {}, "says who each row is"),
        (ONE, "ID,Bot (Real)\n1001,-\n", {}, r"name one of 'Bot \(Real\)' with --grade-column"),
        (ONE, "ID,Essay,Bot\n1001,4,\n", {"column": "Bt"}, "add a column headed Grade"),
        (ONE, "ID,Essay,Bot\n1001,4,\n", {"column": "Bot"}, "say how many with --points"),
        (ONE, "Username,End-of-Line Indicator\n#a,#\n", {}, "no assignment that is graded in"),
        (ONE, "ID,Name\n", {}, "has 0 students"),
        ({"anon_x7Kq2_50001_bot.py": bot(1)}, gradebook(""), {}, "turn anonymous marking off"),
        (MOODLE, worksheet("", "").replace("200", "300"), {}, "same course and assignment"),
        (MOODLE, worksheet("").replace("Status", "Olek"), {"missing": "zero"}, "an extension"),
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

    heading, *rows = filled.splitlines()
    given = language.get("heading", ENGLISH).replace('"', "").split(",")
    assert {given[0], given[5], given[8]} <= set(heading.split(","))
    assert given[9] not in heading
    column = heading.split(",").index(given[5])
    assert [row.split(",")[column] for row in rows] == ["0.00", "15.00", "0.00"]


def test_blind_marking_on_moodle_goes_by_number(grade):
    files = {f"Participant_200{n}_assignsubmission_file/bot.py": bot(n) for n in (1, 2)}
    rows = "Identifier,Status,Grade,Maximum Grade\nParticipant 2002,{},,10\nParticipant 2001,,,10"

    filled = grade(files, rows.format("1 day late"), {"Participant 2002": 1})

    assert filled == "Identifier,Grade\nParticipant 2002,10.00\nParticipant 2001,0.00\n"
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

    assert filled == to_moodle("20.00", "20.00")
    assert list(grade.found) == [entry, "Student Three"]
    assert grade.found[entry].notes == ("graded for Student One and Student Two",)


def test_students_who_work_alone_do_not_share_a_grade_with_their_table(grade):
    groups = ["A", "A", "B", "C", "B"]

    filled = grade(
        MOODLE, worksheet(*[""] * 5, groups=groups), {"Student Three": 1}, missing="zero"
    )

    assert filled == to_moodle("0.00", "0.00", "20.00", None, "0.00")


def test_a_canvas_group_needs_its_members_named(grade):
    files = {"teamred_1001_50001_bot.py": bot(1)}
    groups = "name,canvas_user_id,group_name\nOne,1001,Red\nTwo,1002,Red\nThree,1003,Blue\n"

    assert grade(files, gradebook("", "", ""), {"teamred": 1}, missing="zero") == to_canvas("20.00")
    assert "teamred seems to be a group; say who is in it with --groups" in grade.said
    filled = grade(files, gradebook("", "", ""), {"teamred": 1}, groups=groups, missing="zero")
    assert filled == to_canvas("20.00", "20.00", "0.00")


def test_gradescopes_students_are_found_in_canvas_by_their_student_ids(grade):
    # Excel has dropped the zeros, and one's Canvas id equals another's student id.
    def saved(text):
        return text.replace(",00000", ",").replace("1005", "1")

    filled = grade(GRADESCOPE, saved(gradebook(*[""] * 5)), {"Student Two and Student Three": 1})

    assert filled == saved(to_canvas("0.00", "20.00", "20.00"))


def test_blackboards_own_export_is_filled(grade):
    files = attempt("s1", 9, {"bot.py": bot(1)}, "Student One")
    rows = (
        '"Last Name","First Name","Username","Total [Total Pts: up to 30 Score] |1",'
        '"Bot [Total Pts: 30 Score] |2"\n"One","Student","s1","","{}"\n"Two","Student","s2","","{}"'
    )

    assert grade(files, rows.format("Needs Grading", ""), {"Student One": 1}) == (
        "Last Name,First Name,Username,Bot [Total Pts: 30 Score] |2\nOne,Student,s1,30.00\n"
    )


CLASSROOM = (
    "github_username,roster_identifier,student_repository_name,points_awarded,points_available\n"
    "student-one,000002,connect4-student-one,{},0\n"
    "partner,000003,connect4-student-one,{},0\n"
    "student-two,000001,connect4-student-two,{},0\n"
)


def test_github_classrooms_list_is_a_roster_or_the_way_to_one(grade):
    scores, listing = {"student-one": 1}, CLASSROOM.format("", "", "")

    expected = CLASSROOM.replace(",points_available", "").replace(",0\n", "\n")
    assert grade(GITHUB, listing, scores, points=5) == expected.format("5.00", "5.00", "0.00")
    filled = grade(GITHUB, gradebook("", "", ""), scores, groups=listing)
    assert filled == to_canvas("0.00", "20.00", "20.00")


@pytest.mark.parametrize(
    ("roster", "filled"),
    [
        ("Username\nANN\nbob\ncy\n", "Username,Grade\nANN,50.00\nbob,0.00\ncy,\n"),
        ("ann\nbob", "ann,50.00\nbob,0.00\n"),
        ("ID,Major,Year\nann,Art,2\nbob,,1", "ID,Grade\nann,50.00\nbob,0.00\n"),
        ("ID,Name\nann,x;=1+1\nbob,B", 'ID,Name,Grade\n"ann","x;\'=1+1","50.00"\nbob,B,0.00\n'),
        ("Name;Mark;Room\nAnn\nBob;;2\n", "Name;Mark\nAnn;50,00\nBob;0,00\n"),
    ],
)
def test_a_plain_list_gains_its_grades(grade, roster, filled):
    assert grade({"ann.py": bot(1), "bob.py": bot(2)}, roster, {"ann": 0.5}) == filled


def test_nobody_gets_0_while_an_unmatched_bot_may_be_theirs(grade):
    filled = grade({"ann.py": bot(1), "bobby.py": bot(2)}, "Login\nann\nbob\n", missing="zero")

    assert filled == "Login,Grade\nann,0.00\nbob,\n"
    assert grade.left == {"bobby": "UNMATCHED", "bob": "PARTNER"}


def test_a_plain_lists_group_shares_a_grade_only_when_that_is_certain(grade):
    rows = "ID,Group,Grade\n1,2,{}\n2,1,{}\n3,1,{}\n"
    files, scores = {"1.py": bot(1), "2.py": bot(2)}, {"2": 1}

    assert grade(files, rows.format("", "", ""), scores, missing="zero") == rows.format(
        "0.00", "100.00", ""
    )
    filled = grade(files, rows.format("", "", ""), scores, groups=rows.format("", "", ""))
    assert filled == rows.format("0.00", "100.00", "100.00")


def test_a_row_of_totals_in_a_worksheet_is_no_student(grade):
    assert grade(MOODLE, worksheet("") + "Total,,,,,,20\n") == to_moodle("0.00")
