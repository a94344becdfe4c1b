"""The grades of a class list: who gets which entry's score, and whose cell is left as it is."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from dropfour_client.display.words import counted, one_line
from dropfour_client.formats.class_list import ClassList, RosterError, Student
from dropfour_client.tournament.grading.grade import Grade, unscored
from dropfour_client.tournament.grading.grade_column import GradeColumn
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.grading.owners import Author, find_owners
from dropfour_client.tournament.grading.ungraded import Decision, Doubt
from dropfour_client.tournament.grading.upload import upload_file
from dropfour_client.tournament.intake.entries import numbered
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.intake.platforms.download import LATE
from dropfour_client.tournament.model import Entry

# Journals hold these two, and take another wording for an edited entry.
NOTHING = "nothing was handed in"
IN_DOUBT = "no submission was matched to this student, who is left without a grade"


class RosterGrades:
    """The grades of a roster's students.

    `found` gains an empty entry for each student who has none, and `absent` names those. The
    methods take `scores` from 0 to 1 and `doubts`, both by entry. Before the games there are no
    scores.
    """

    def __init__(
        self, found: Sequence[Found], column: GradeColumn, options: GradingOptions
    ) -> None:
        self._column, self._options = column, options
        if options.missing == "zero":
            _require_statuses(column.roster)
        self._owners = owners = find_owners(found, column.roster)
        self._sections = {student.section for student in owners.entry_of}
        absent = [student for student in column.roster.students if student not in owners.entry_of]
        self._partners = set(filter(owners.is_in_doubt, absent))
        self.found = list(map(self._noted, owners.found))
        names = [one.entry.name for one in self.found]
        self.absent = numbered([*names, *(one_line(s.label) for s in absent)])[len(names) :]
        self.found += map(self._absence, absent, self.absent)
        work = {student: one for one in owners.found for student in self._students_of(one)}
        authors = [
            Author(s.label, tuple(s.ids.values()), work.get(s), column.maxima[s], s)
            for s in column.roster.students
        ]
        self._grades = dict(zip(column.roster.students, unscored(authors, options), strict=True))

    def remarks(self) -> list[str]:
        column, owners = self._column, self._owners
        path, students = column.roster.sheet.path, column.roster.students
        maxima = " or ".join(f"{points:g}" for points in sorted(set(column.maxima.values())))
        lines = [
            f"{path} has {counted(len(students), 'student')}, {len(owners.entry_of):,} with a "
            f"submission; grades go under {column.heading!r}, out of {maxima}"
        ]
        for one in owners.unknown_groups:
            lines.append(f"{one.entry.name} seems to be a group; say who is in it with --groups")
        grades = dict(zip(students, self.grades({}, {}), strict=True))
        settled = [student for student in students if not grades[student].doubt]
        absent = [s for s in settled if not (grades[s].entry or grades[s].is_given)]
        for news, group in {
            "No submission, and get 0": absent,
            "Have a grade already, which is replaced": [*filter(column.existing, settled)],
        }.items():
            if group:
                lines.append(f"{news}: {'; '.join(student.label for student in group)}")
        return list(map(one_line, lines))

    def grades(self, scores: Mapping[str, float], doubts: Mapping[str, Doubt]) -> list[Grade]:
        """In the roster's order."""
        return [self._checked(s, grade.scored(scores, doubts)) for s, grade in self._grades.items()]

    def left(
        self, scores: Mapping[str, float], doubts: Mapping[str, Doubt]
    ) -> list[tuple[str, Doubt]]:
        """Whoever gets no grade, and why."""
        unmatched = [
            (
                person.name if len(one.people) > 1 else one.entry.name,
                Doubt(Decision.UNMATCHED, one.entry.source),
            )
            for one, person in self._owners.unmatched
        ]
        grades = self.grades(scores, doubts)
        return unmatched + [(one.author.name, one.doubt) for one in grades if one.doubt]

    def filled(
        self,
        scores: Mapping[str, float],
        doubts: Mapping[str, Doubt],
        summary: Callable[[Grade], str] | None = None,
    ) -> bytes:
        """The file to upload. Where it has a place for comments, each grade has its `summary`."""
        cells = {}
        summaries: dict[Student, str] = {}
        for student, grade in zip(self._grades, self.grades(scores, doubts), strict=True):
            # Writing the same grade again could only undo a change made since the export.
            is_wanted = self._options.overwrite or not self._column.existing(student)
            if is_wanted and grade.points is not None and not grade.doubt:
                cells[student] = self._column.grade(grade.points)
                summaries |= {student: summary(grade)} if summary else {}
        return upload_file(self._column, cells, summaries)

    def _checked(self, student: Student, grade: Grade) -> Grade:
        """With any further reason to leave the student's cell as it is."""
        column = self._column
        if column.is_excused(student):
            return replace(grade, doubt=Doubt(Decision.EXCUSED, column.existing(student)))
        cell = "" if grade.points is None else column.grade(grade.points)
        earned = f"this run gives {cell}" if cell else ""
        doubt = grade.doubt or (None if grade.is_given else self._unsettled(student, grade, earned))
        if not doubt and column.holds_another(student, cell) and not self._options.overwrite:
            held = f"it holds {column.existing(student)}"
            doubt = Doubt(Decision.HAS_GRADE, ", and ".join(filter(None, [held, earned])))
        return replace(grade, doubt=doubt)

    def _unsettled(self, student: Student, grade: Grade, earned: str) -> Doubt | None:
        """Why the student may still hand something in, or may have done so."""
        if grade.entry and student.has_draft:
            return Doubt(Decision.DRAFT, earned)
        if grade.score == 0 and student.has_extension:
            return Doubt(Decision.EXTENSION, student.status)
        if grade.entry is None and (days := grade.adjustment.extra_days):
            return Doubt(Decision.EXTENSION, f"extra_days is {days:g}")
        return None if grade.entry else self._why_not_zero(student)

    def _why_not_zero(self, student: Student) -> Doubt | None:
        """For a student who has no entry."""
        if student in self._partners:
            return Doubt(Decision.PARTNER, student.group)
        if student.section and student.section not in self._sections:
            return Doubt(Decision.OTHER_SECTION, student.section)
        if self._options.missing == "leave":
            existing = self._column.existing(student)
            return Doubt(Decision.MISSING, existing and f"the roster holds {existing}")
        return None

    def _students_of(self, one: Found) -> list[Student]:
        return [s for s, name in self._owners.entry_of.items() if name == one.entry.name]

    def _noted(self, one: Found) -> Found:
        students = self._students_of(one)
        notes = [LATE] if any(student.is_late for student in students) else []
        if any(student.has_draft for student in students):
            notes.append("a draft, which was never submitted")
        if any(student.has_extension for student in students):
            notes.append("has an extension")
        if len(students) > 1:
            notes.append(f"graded for {' and '.join(student.label for student in students)}")
        elif one.people and not students:
            notes.append("it matches nobody on the roster")
        return one.noting(*map(one_line, notes))

    def _absence(self, student: Student, name: str) -> Found:
        source = one_line(f"{self._column.roster.sheet.path}, line {student.row.line}")
        problem = IN_DOUBT if student in self._partners else NOTHING
        return Found(Entry(name, source, problem=problem))


def _require_statuses(roster: ClassList) -> None:
    if roster.layout == "moodle" and not any(student.status for student in roster.students):
        raise RosterError(
            f"--missing zero cannot tell from {roster.sheet.path} who has an extension; "
            "head its column of statuses Status"
        )
