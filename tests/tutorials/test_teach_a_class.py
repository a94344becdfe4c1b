"""docs/tutorials/teach-a-class.md, as a reader follows it."""

import shutil
from pathlib import Path

import pytest

from dropfour_bots.isolation import confinement
from tests.support import ROOT, dropfour_here
from tests.tutorials.pages import steps


@pytest.mark.skipif(bool(confinement.obstacle()), reason="graded runs are confined")
def test_the_example_course_gives_the_grades_that_its_students_saw(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples/course", tmp_path / "examples/course")
    monkeypatch.chdir(tmp_path)
    # A reader who followed the page has left these in the checkout.
    shutil.rmtree("examples/course/download-results", ignore_errors=True)
    Path("examples/course/mine.toml").unlink(missing_ok=True)

    for (program, *arguments), shown in steps("teach-a-class.md"):
        if program == "cd":
            monkeypatch.chdir(*arguments)
            continue
        if program == "cat":
            output = Path(*arguments).read_text()
        else:
            # A short clock would make this a test of the machine.
            done = dropfour_here(*arguments, *([] if "new" in arguments else ["--move-ms=5000"]))
            assert done.returncode == 0, done.stderr
            output = done.stdout
        assert set(shown) <= set(output.splitlines()), output

    results = Path("download-results")
    assert "Six" not in (results / "grades.csv").read_text()
    page = (results / "feedback/threestudent.html").read_text()
    assert "Holds its own against the model solution" in page
    assert "IndexError" in page
    assert "onestudent" not in page
    assert "fourstudent" in (results / "copies.html").read_text()
