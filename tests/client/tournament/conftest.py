from pathlib import Path
from tempfile import TemporaryFile

import msgspec
import pytest

from dropfour_bots.submissions.bundles import BundleStore
from dropfour_client.formats.class_list import read_class_list
from dropfour_client.tournament.grading.doubts import before_play
from dropfour_client.tournament.grading.grade_column import find_grade_column
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.grading.owners import with_members
from dropfour_client.tournament.grading.roster_grades import RosterGrades
from dropfour_client.tournament.grading.ungraded import listing
from dropfour_client.tournament.intake.entries import find_entries
from dropfour_client.tournament.intake.found import noting_copies
from tests.client.tournament.classes import write


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Returns what a folder of these files holds, by name. `files` and `said` then have more."""
    monkeypatch.chdir(tmp_path)

    def read(files, *arguments, folder="class", **options):
        write(tmp_path / folder, files)
        read.said = []
        with TemporaryFile() as file:
            store = BundleStore(file)
            found = find_entries(
                arguments or [folder], ["random"], store, say=read.said.append, **options
            )
            found = {one.entry.name: one for one in found if not one.entry.in_gauntlet}
            read.files = {
                name: msgspec.msgpack.decode(store.read(one.entry.digest))
                for name, one in found.items()
                if one.entry.digest
            }
        return found

    return read


@pytest.fixture
def grade(read):
    """Returns the file to upload, as if each entry had its score in `scores`, or else 0.

    `left` then has the decision about each student who got no grade, and `said` all the words.
    """

    def grade(files, roster, scores=None, *, column=None, points=None, groups=None, **flags):
        found = list(read(files).values())
        write(Path(), {"roster.csv": roster, "groups.csv": groups or ""})
        if groups:
            found = with_members(found, read_class_list(Path("groups.csv")))
        cells = find_grade_column(read_class_list(Path("roster.csv")), column, points)
        grades = RosterGrades(found, cells, GradingOptions(**flags))
        grade.found = {one.entry.name: one for one in noting_copies(grades.found)}
        results = dict.fromkeys(grade.found, 0.0) | (scores or {}), before_play(found)
        grade.left = {who: doubt.decision.name for who, doubt in grades.left(*results)}
        grade.said = "\n".join([*grades.remarks(), *listing(grades.left(*results))])
        filled = grades.filled(*results)
        return filled if isinstance(roster, bytes) else filled.decode()

    return grade
