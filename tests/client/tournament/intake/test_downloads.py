from pathlib import Path

import pytest

from dropfour_bots.submissions import archives
from dropfour_protocol import DropfourError
from tests.client.tournament.classes import KAGGLE, RANDOM, notebook, tarred, write, zipped
from tests.client.tournament.grading.downloads import (
    CANVAS,
    GITHUB,
    GRADESCOPE,
    HELPED,
    HELPER,
    MOODLE,
    attempt,
    bot,
)


def plays(found):
    return {name: one.entry.problem or one.entry.target for name, one in found.items()}


def ids(found):
    return {name: [dict(person.ids) for person in one.people] for name, one in found.items()}


@pytest.mark.parametrize("packing", ["folder", "zip", "wrapped", "tarball", "pieces", "sections"])
def test_canvas_gives_each_student_their_own_files(read, packing):
    wrapped = {f"HW 4/{name}": content for name, content in CANVAS.items()}
    files = list(CANVAS.items())
    found = read(
        {
            "zip": {"all.zip": zipped(CANVAS), "gradebook.csv": ""},
            "wrapped": {"all.zip": zipped(wrapped | {"__MACOSX/HW 4/._x": "", ".DS_Store": ""})},
            "tarball": {"all.tar.gz": tarred(wrapped)},
            "sections": {"a.zip": zipped(dict(files[:4])), "b.zip": zipped(dict(files[4:]))},
        }.get(packing, CANVAS),
        *(f"class/{name}" for name in CANVAS if packing == "pieces"),
    )

    assert {name: sorted(files) for name, files in read.files.items()} == {
        "onestudent": ["bot.py"],
        "twostudent": ["bot.py"],
        "threestudent": ["bot.py", "helper.py"],
        "fourstudent": ["bot.py", "helper.py"],
        "fivestudent": ["bot.py", "write up.pdf"],
        "sixstudent": ["bot.py", "order.txt"],
    }
    assert {name: one.entry.problem for name, one in found.items() if one.entry.problem} == {
        "sevenstudent": "only a text entry was handed in, and no file",
        "eightstudent": "only a link was handed in, and no file",
    }
    assert found["twostudent"].notes == ("handed in late",)
    assert "is a Canvas download" in read.said[0]
    assert "studenttest_1099 is the test student, and is left out" in read.said[-1]


@pytest.mark.parametrize(
    ("name", "student", "user", "target"),
    [
        ("o_neilzoe\u0308_1009_50020_my_bot.py", "o_neilzoë", "1009", "my_bot.py"),
        ("team_2_1009_50020_bot.py", "team_2", "1009", "bot.py"),
        ("team_2030_LATE_1009_50020_bot.py", "team_2030", "1009", "bot.py"),
        ("nine9_1009_50020_2030_01_bot.py", "nine9", "1009", "2030_01_bot.py"),
        ("nine_1009_50020_1001_50001_bot.py", "nine", "1009", "1001_50001_bot.py"),
        ("nine_1009_50020_a_LATE_1001_50001_b.py", "nine", "1009", "a_LATE_1001_50001_b.py"),
        ("LATE_anon_x7Kq2_50020_bot.py", "anon_x7Kq2", "x7Kq2", "bot.py"),
        ("onestudent_1009_50020_bot.py", "onestudent (1009)", "1009", "bot.py"),
    ],
)
def test_canvas_names_may_hold_anything(read, name, student, user, target):
    found = read(CANVAS | {name: RANDOM})

    assert (ids(found)[student], plays(found)[student]) == ([{"canvas": user}], target)
    assert len(found) == 9


def test_canvas_repeats_lose_their_numbers_and_the_students_own_numbers_stay(read):
    files = {
        "bot-2.py": "# weights.csv book-8.txt\n" + RANDOM,
        "weights-1.csv": "",
        "book-8.txt": "",
        "part-1.npy": "",
        "part-2.npy": "",
        "notes-1.b.pdf": "",
    }
    own = {f"nine_1009_{50020 + n}_{name}": text for n, (name, text) in enumerate(files.items())}
    older = {"nine_1009_50019_bot-1.py": "old"}
    packed = {"ten_1010_50030_hw.tar-1.gz": tarred({"./main.py": KAGGLE})}

    found = read(CANVAS | older | own | packed)

    expected = ["book-8.txt", "bot.py", "notes.b.pdf", "part-1.npy", "part-2.npy", "weights.csv"]
    assert sorted(read.files["nine"]) == expected
    assert read.files["nine"]["bot.py"].endswith(RANDOM.encode())
    assert plays(found)["ten"] == "main.py"


def test_one_canvas_id_with_two_names_is_refused(read):
    with pytest.raises(DropfourError, match="same Canvas id and different students' names"):
        read(CANVAS | {"other_1001_50020_bot.py": RANDOM})


def test_a_stray_file_in_a_download_is_listed_and_given_to_nobody(read):
    assert len(read(CANVAS | {"onestudent.py": RANDOM})) == 8
    assert "class/onestudent.py is nobody's submission, and is left out" in read.said


@pytest.mark.parametrize(
    "names",
    [
        ["ann_2030_01_bot", "bob_2030_02_bot", "cy_2030_03_bot"],
        ["hw_4_1001_ann", "hw_4_1002_bob"],
        ["ann_1001_1_bot", "bob_1002_1_bot"],
        ["ann_1001_50001_bot", "bob", "cy"],
    ],
)
def test_numbers_in_a_plain_class_do_not_make_it_a_download(read, names):
    assert list(read({f"{name}.py": RANDOM for name in names})) == names


@pytest.mark.parametrize("is_flat", [False, True])
def test_moodle_in_both_layouts(read, is_flat):
    flat = {name.replace("_/", "/").replace("/", "_"): text for name, text in MOODLE.items()}

    found = read(flat if is_flat else MOODLE)

    assert plays(found) == {
        "Student One": "bot.py",
        "Student Two": "bot.py",
        "Student Three": "bot.py",
        "Student Four": "only online text was handed in, and no file",
    }
    assert sorted(read.files["Student Two"]) == ["bot.py", "helper.py"]
    assert ids(found)["Student Three"] == [{"moodle": "2003"}]


def test_a_flat_moodle_package_keeps_its_underscores(read):
    start = "Student One_2001_assignsubmission_file_"

    read({f"{start}__init__.py": "from ._aid import *\n" + RANDOM, f"{start}_aid.py": ""})

    assert sorted(read.files["Student One"]) == ["__init__.py", "_aid.py"]


def test_gradescope_names_the_students_of_each_folder(read):
    found = read(GRADESCOPE)

    assert plays(found) == {
        "Student One": "bot.py",
        "Student Two and Student Three": "bot.py",
        "Student Four": "it holds no bot, only write-up.pdf; "
        "a bot is a .py file, a program, or its source",
    }
    assert ids(found)["Student One"] == [{"student": "000001", "email": "student1@example.invalid"}]


def test_damaged_gradescope_metadata_is_refused(read):
    with pytest.raises(DropfourError, match=r"submission_metadata\.yml is damaged"):
        read(GRADESCOPE | {"assignment_7_export/submission_metadata.yml": "a: [b"})


def test_blackboards_latest_attempt_plays(read):
    german = ("Name", "Ursprünglicher Dateiname", "Dateiname")
    found = read(
        attempt("s_one", 9, {"bot.py": "old", "gone.py": ""}, "Student One")
        | attempt("s_one", 10, {"bot.py": HELPED, "helper.py": HELPER}, "Student One")
        | attempt("s_two", 9, {"é.zip": zipped({"bot.py": RANDOM})}, "Student Two", german)
        | attempt("s_3", 9, {"bot.py": RANDOM, "données.txt": ""}, "Student Three", german)
        | attempt("s_4", 9, {}, "Student Four")
    )

    assert {name: sorted(files) for name, files in read.files.items()} == {
        "Student One": ["bot.py", "helper.py"],
        "Student Two": ["bot.py"],
        "Student Three": ["bot.py", "données.txt"],
    }
    assert ids(found)["Student One"] == [{"login": "s_one"}]
    assert found["Student One"].notes == ("the latest of 2 attempts",)
    assert plays(found)["Student Four"] == "the latest attempt has no file"


def test_github_classroom_names_each_clone_by_its_login(read):
    assert plays(read(GITHUB)) == {"student-one": "bot.py", "student-two": "bot.py"}


STUB = "def choose(turn):\n    '''Yours.'''\n    raise NotImplementedError('write me')\n"


@pytest.mark.parametrize(
    ("starter", "own", "target"),
    [
        ({"bot.py": RANDOM}, {"mine.py": bot(1)}, "mine.py"),
        ({"bot.py": RANDOM}, {"bot.py": RANDOM.replace("\n", "\r\n"), "a/b.py": bot(1)}, "a/b.py"),
        ({"bot.py": RANDOM}, {"mine.py": "def clever(obs, config): return 0"}, "mine.py"),
        ({"bot.py": RANDOM}, {"mine.ipynb": notebook(RANDOM)}, "mine.ipynb"),
        ({"bot.py": RANDOM}, {"run": "#!/bin/sh\n"}, "./run"),
        ({"demo/easy.py": RANDOM}, {"bot.py": "def chose(turn): return 3"}, "bot.py"),
        ({}, {"bot.py": STUB, "mine.py": RANDOM}, "mine.py"),
        ({"bot.py": RANDOM}, {"plot.py": "", "old_bot.py": bot(1)}, "bot.py"),
        ({"bot.py": "import search\n" + RANDOM}, {"search.py": "def choose(a, b): 1"}, "bot.py"),
    ],
)
def test_a_starter_file_never_wins_over_the_students_own(read, starter, own, target):
    files = {f"ann/{name}": text for name, text in (starter | own).items()}
    files |= {f"bob/{name}": text for name, text in (starter or {"a.py": ""}).items()}

    assert plays(read(files))["ann"] == target


def test_a_starter_that_only_one_student_kept_can_be_named(read, tmp_path):
    write(tmp_path, {"given/bot.py": RANDOM})

    found = read(
        {"bot.py": RANDOM, "mine.py": bot(1)}, starter=[Path("given")], is_one_submission=True
    )

    assert plays(found) == {"class": "mine.py"}


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({"hw.tar.gz": tarred({"ann/bot.py": RANDOM, "ann/._bot.py": "x"})}, "bot.py"),
        ({"hw.TGZ": tarred({"bot.py": RANDOM}, "w")}, "bot.py"),
        (
            {"hw.tar.gz": tarred({"main.py": "from agent import act", "agent.py": KAGGLE})},
            "main.py",
        ),
        ({"hw.zip": zipped({"bot.py": RANDOM}), "plots.py": ""}, "bot.py"),
        ({"run": "#!/bin/sh\n", "data.tar.gz": tarred({"a": ""})}, "./run"),
        ({"a.ipynb": notebook(RANDOM), "b.ipynb": notebook("x = 1")}, "a.ipynb"),
        ({"bot.ipynb": notebook(RANDOM), "mine.py": RANDOM}, "mine.py"),
    ],
)
def test_the_bot_is_found_in_archives_and_notebooks(read, files, target):
    found = read({f"ann/{name}": text for name, text in files.items()} | {"bob.py": RANDOM})

    assert plays(found)["ann"] == target


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (tarred({"bot.py": RANDOM, "zeros": bytes(2 << 20)}), "more than the limit of 1 MB"),
        (tarred({"../bot.py": RANDOM}), "leads out of it"),
        (tarred({"bot.py": RANDOM})[:-20], "is damaged"),
        (b"not a tar", "is damaged"),
    ],
    ids=["size", "path", "cut short", "text"],
)
def test_a_bad_tarball_breaks_only_its_own_entry(read, monkeypatch, data, cause):
    monkeypatch.setattr(archives, "ENTRY_MB", 1)

    found = plays(read({"ann.tar.gz": data, "bob.tar.gz": tarred({"bot.py": RANDOM})}))

    assert cause in found["ann"]
    assert found["bob"] == "bot.py"


@pytest.mark.parametrize(
    ("files", "main", "expected"),
    [
        ({"ann.tar.gz": tarred({"ann/mine.py": RANDOM})}, None, {"ann": "mine.py"}),
        ({"ann.tar.gz": tarred({"main.py": KAGGLE, "w.bin": ""})}, None, {"ann": "main.py"}),
        ({"all.tgz": tarred({"a.py": RANDOM, "b.py": RANDOM})}, None, {"a": "a.py", "b": "b.py"}),
        ({"bot.py": RANDOM, "old.py": RANDOM, "a.pdf": ""}, "bot.py", {"class": "bot.py"}),
        ({"bot.py": RANDOM, "a/bot.py": RANDOM}, "bot.py", {"a": "bot.py", "bot": "bot.py"}),
    ],
)
def test_one_students_files_are_not_taken_for_a_class(read, files, main, expected):
    assert plays(read(files, main=main)) == expected


def test_files_handed_in_beside_a_zip_join_the_bot_that_uses_them(read):
    files = {"hw.zip": zipped({"hw/bot.py": HELPED + "open('w.npy')"}), "helper-1.py": HELPER}
    files |= {"w.npy": "", "essay.pdf": ""}

    read({f"ann_1001_{5000 + n}_{name}": data for n, (name, data) in enumerate(files.items())})

    assert sorted(read.files["ann"]) == ["bot.py", "helper.py", "w.npy"]
