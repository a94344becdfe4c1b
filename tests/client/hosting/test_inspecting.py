"""What `submit` sends is read on the other side as a tournament would read it."""

import shutil

import pytest

from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.items import Unusable
from dropfour_client.hosting.jobs import Sent, inspect_upload
from dropfour_client.local.uploading import as_one_file
from tests.support import ROOT

BOT = "def choose(turn):\n    return 3\n"


def arrived(path, course=None):
    course = Sent.of_course(course or Course()).encode()
    return inspect_upload(Sent(as_one_file(path)).encode(), course)


def test_a_file_brings_what_it_names_and_stays_the_bot(tmp_path):
    (tmp_path / "mine.py").write_text(f"import bot\nopen('weights.txt')\n{BOT}")
    for name in ("bot.py", "weights.txt", "diary.txt"):
        (tmp_path / name).write_text(BOT)

    contents = arrived(tmp_path / "mine.py")

    assert contents.spec.target == "mine.py"
    assert sorted(contents.files) == ["bot.py", "mine.py", "weights.txt"]


@pytest.mark.parametrize("form", ["folder", "zip", "gztar"])
def test_a_folder_and_its_archives_are_the_same_kaggle_agent(tmp_path, form):
    (folder := tmp_path / "agent").mkdir()
    shutil.copy(ROOT / "examples/kaggle_agent.py", folder / "main.py")
    path = folder if form == "folder" else tmp_path / shutil.make_archive(folder, form, folder)

    spec = arrived(path).spec

    assert (spec.kind, spec.target) == ("kaggle", "main.py")


def test_the_operators_adapter_and_files_are_laid_in():
    course = ROOT / "tests/client/tournament/courses/shared-package"
    given = Course.read(ROOT / "examples/adapters/board_class.py", [course / "course"])

    contents = arrived(course / "submissions/student_one/agent_student.py", given)

    assert (contents.spec.target, contents.spec.adapted) == ("board_class.py", "agent_student.py")
    assert "connectfour/board.py" in contents.files


@pytest.mark.parametrize(("name", "cause"), [("report.pdf", "report.pdf"), ("bot.zip", "damaged")])
def test_what_is_no_bot_is_refused_with_the_cause(tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"%PDF-1.7 \xff")

    with pytest.raises(Unusable, match=cause):
        arrived(tmp_path / name)
