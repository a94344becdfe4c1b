"""The grades of a class list: who gets which entry's score, who gets 0, and who is left alone."""

from collections.abc import Iterator, Mapping, Sequence

from dropfour_bots.submissions.platforms.download import LATE
from dropfour_client.display.words import counted, one_line
from dropfour_client.formats.class_list import Student
from dropfour_client.formats.grade_column import GradeColumn
from dropfour_client.tournament.grading.owners import find_owners
from dropfour_client.tournament.intake.entries import numbered
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.model import Entry

NOTHING = "nothing was handed in"
IN_DOUBT = "no submission was matched to this student, who is left without a grade"


class RosterGrades:
    """`found` gains an empty entry for each student who has none, so that they have a row."""

    def __init__(self, found: Sequence[Found], column: GradeColumn) -> None:
        self._column = column
        self._owners = owners = find_owners(found, column.roster)
        absent = [student for student in column.roster.students if student not in owners.entry_of]
        self._in_doubt = list(filter(owners.is_in_doubt, absent))
        # A grade that is already there for no submission was given by hand.
        self._kept = [
            student
            for student in column.roster.students
            if column.is_excused(student) or (column.existing(student) and student in absent)
        ]
        self._zeroes = [s for s in absent if s not in self._in_doubt and s not in self._kept]
        self.found = list(map(self._noted, owners.found))
        names = [one.entry.name for one in self.found]
        names = numbered([*names, *(one_line(student.label) for student in absent)])[len(names) :]
        self.found += map(self._absence, absent, names)

    def remarks(self, absence: str) -> Iterator[str]:
        column, owners = self._column, self._owners
        path, students = column.roster.sheet.path, column.roster.students
        maxima = " or ".join(f"{points:g}" for points in sorted(set(column.maxima.values())))
        yield (
            f"{path} has {counted(len(students), 'student')}, {len(owners.entry_of):,} with a "
            f"submission; grades go under {column.heading!r}, out of {maxima}"
        )
        for one, person in owners.unmatched:
            who = person.name if len(one.people) > 1 else one.entry.name
            yield f"{who} ({one.entry.source}) matches nobody on the roster, and gets no grade"
        for one in owners.unknown_groups:
            yield f"{one.entry.name} seems to be a group; say who is in it with --groups"
        graded = [s for s in owners.entry_of if column.existing(s) and s not in self._kept]
        for news, group in {
            f"{absence}, and get 0": self._zeroes,
            "May have a part in another submission, and are left without a grade": self._in_doubt,
            "Keep what is already in their cell": self._kept,
            "Have a grade already, which is replaced": graded,
        }.items():
            if group:
                yield f"{news}: {'; '.join(student.label for student in group)}"
        is_canvas = any(one.platform == "Canvas" for one in owners.found)
        if any(student.group for student in self._in_doubt) or (is_canvas and self._zeroes):
            yield "If one member handed in for a whole group, say who is in each with --groups"

    def filled(self, scores: Mapping[str, float]) -> bytes:
        """`scores` are by entry."""
        earned = {student: scores[name] for student, name in self._owners.entry_of.items()}
        given = {student: score for student, score in earned.items() if student not in self._kept}
        return self._column.filled(given | dict.fromkeys(self._zeroes, 0.0))

    def _noted(self, one: Found) -> Found:
        students = [s for s, name in self._owners.entry_of.items() if name == one.entry.name]
        notes = [LATE] if any(student.is_late for student in students) else []
        if len(students) > 1:
            notes.append(f"graded for {' and '.join(student.label for student in students)}")
        elif one.people and not students:
            notes.append("it matches nobody on the roster")
        return one.noting(*map(one_line, notes))

    def _absence(self, student: Student, name: str) -> Found:
        source = one_line(f"{self._column.roster.sheet.path}, line {student.row.line}")
        problem = IN_DOUBT if student in self._in_doubt else NOTHING
        return Found(Entry(name, source, problem=problem))
