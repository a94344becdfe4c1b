"""Each student is graded on their latest real bot, whatever a classmate hands in."""

from pathlib import Path

import pytest

from dropfour_protocol import DropfourError
from tests.client.tournament.classes import KAGGLE, RANDOM, notebook, tarred, write
from tests.client.tournament.grading.downloads import HELPED, HELPER, attempt, bot

UUID = "0a1b2c3d-4e5f-6a7b-8c9d-0e1f2a3b4c5d"
OLD, NEW = bot("old"), bot("new")
NAMES = ["Ann Lee", "Bob Moss"]


def in_folders(**students):
    return {f"{who}/{name}": text for who, own in students.items() for name, text in own.items()}


def code_of(read, one):
    return read.files[one.entry.name][one.entry.target].decode()


@pytest.mark.parametrize("start", ["ann_1001_500{}_", "ann/"], ids=["canvas", "folder"])
def test_helpers_that_were_handed_in_again_are_found(read, start):
    own = {"bot-7.py": HELPED, f"helper-{UUID}.py": "open('w.npy')\n" + HELPER, "w-2.npy": "new"}
    files = {start.format(n) + name: text for n, (name, text) in enumerate(own.items())}

    read(files | {"bob_1002_5009_bot.py": RANDOM})

    assert read.files["ann"]["helper.py"].endswith(HELPER.encode())
    assert read.files["ann"]["w.npy"] == b"new"


@pytest.mark.parametrize("main", [None, "bot.py"])
@pytest.mark.parametrize(
    "files",
    [
        {"bot-1.py": NEW, "agent.py": OLD},
        {"bot-2.py": OLD, "bot-10.py": NEW},
        {"bot-7.py": OLD, f"bot-{UUID}.py": NEW},
        {"old/bot.py": OLD, "project/src/bot.py": NEW},
        {"Version 9/bot.py": OLD, "Version 10/bot.py": NEW},
    ],
)
def test_the_latest_of_a_students_files_plays(read, files, main):
    found = read(in_folders(ann=files, bob={"bot.py": RANDOM}), main=main)

    assert (code_of(read, found["ann"]), found["ann"].notes) == (NEW, ())


def test_a_file_that_main_does_not_name_never_plays_in_silence(read):
    files = in_folders(
        ann={"mine.py": NEW},
        bob={"a.py": OLD, "b.py": NEW},
        cy={"hw.tar.gz": tarred({"main.py": KAGGLE, "agent.py": KAGGLE})},
    )

    found = read(files, main="bot.py")

    assert found["ann"].entry.remark == "it has no bot.py, so mine.py plays"
    assert found["bob"].entry.problem.endswith("may be the bot (a.py, b.py); call one bot.py")
    assert found["cy"].entry.target == "main.py"


def test_a_repeat_beside_the_first_is_for_the_teacher_to_decide(read):
    files = in_folders(ann={"bot.py": OLD, "bot-1.py": NEW}, bob={"bot.py": RANDOM})
    doubt = "bot-1.py may be later than bot.py; remove one of them"

    assert read(files)["ann"].notes == (doubt,)
    assert read(files, is_graded=True)["ann"].entry.problem == doubt


@pytest.mark.parametrize(
    "name",
    [
        lambda who, n: f"Submitted files/{who}/Connect 4/Version {n + 8}/",
        lambda who, n: f"{len(who)}-50 - {who} - Oct 6, 2030 {('', '1205 AM', '926 PM')[n]}/",
        lambda who, n: f"{len(who)}-50 - {who} - {('', 'Sep 30', 'Oct 1')[n]}, 2030 900 AM - ",
        lambda who, n: f"{len(who)}-50 - {who} - {n + 8} October 2030 2126/",
        lambda who, n: f"{who.replace(' ', '_')}@example.invalid_{n + 8}_",
    ],
    ids=["teams", "brightspace", "flat brightspace", "british brightspace", "autolab"],
)
def test_the_latest_attempt_plays_and_is_matched_to_its_student(read, grade, name):
    files = {
        name("Ann Lee", 1) + "bot.py": OLD,
        name("Ann Lee", 2) + "mine.py": NEW,
        name("Bob Moss", 1) + "bot.py": NEW,
        name("Bob Moss", 2) + "essay.pdf": "%PDF",
    }
    rows = ["Name,Email,Grade", *(f"{n},{n.replace(' ', '_')}@example.invalid," for n in NAMES)]

    ann, bob = read(files).values()
    filled = grade(files, "\n".join(rows), {ann.entry.name: 1.0, bob.entry.name: 0.5})

    assert code_of(read, ann) == code_of(read, bob) == NEW
    assert ann.notes == ("the latest of 2 attempts",)
    assert bob.notes == ("attempt 1 of 2, since no later one has code",)
    assert [row.rpartition(",")[2] for row in filled.splitlines()[1:]] == ["100.00", "50.00"]


def test_a_later_write_up_on_blackboard_leaves_the_bot_in_play(read):
    found = read(
        attempt("ann", 9, {"bot.py": NEW}, "Ann") | attempt("ann", 10, {"a.pdf": ""}, "Ann")
    )

    assert code_of(read, found["Ann"]) == NEW


def test_teams_grades_the_one_assignment_that_has_code(read):
    files = {
        "Submitted files/Ann/Connect 4/Version 1/bot.py": NEW,
        "Submitted files/Ann/Essay/Version 3/essay.pdf": "",
        "Working files/Ann/Connect 4/bot.py": OLD,
    }

    assert code_of(read, read(files)["Ann"]) == NEW
    with pytest.raises(DropfourError, match=r"several assignments \(Chess, Connect 4\)"):
        read({"Submitted files/Ann/Chess/Version 1/bot.py": OLD})


def test_copying_a_rivals_bot_does_not_make_it_a_starter(read, tmp_path):
    files = in_folders(
        ann={"bot.py": NEW, "baseline.py": OLD},
        bob={"bot.py": bot(2), "kept/bot.py": NEW},
        cy={"bot.py": bot(3)},
    )
    write(tmp_path, {"given/bot.py": NEW})

    ann, bob, _ = read(files, is_graded=True).values()

    assert ann.entry.problem.startswith("one other student has the same bot.py")
    assert bob.entry.target == read(files)["ann"].entry.target == "bot.py"
    for options, target in [
        ({"main": "bot.py"}, "bot"),
        ({"starter": [Path("given")]}, "baseline"),
    ]:
        ann = read(files, is_graded=True, **options)["ann"]
        assert ann.entry.target == f"{target}.py"


@pytest.mark.parametrize(
    "own",
    [
        {"Jin Bak/bot.py": RANDOM, "Jin Bak/mine.py": NEW},
        {"test_case/bot.py": RANDOM, "test_case/mine.py": NEW},
        {"bot.py": RANDOM, "Copy of bot.ipynb": notebook(NEW)},
    ],
)
def test_a_starter_that_three_students_kept_gives_way_whatever_the_student_is_called(read, own):
    others = {who: {"bot.py": RANDOM, "mine.py": bot(who)} for who in ("bob", "cy")}

    found = read(in_folders(ann=own, dee={"bot.py": OLD}, **others))

    assert "# new" in code_of(read, found["ann"])
    assert not any(one.notes for one in found.values())
