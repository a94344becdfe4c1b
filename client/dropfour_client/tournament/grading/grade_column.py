"""Where a class list takes its grades, out of how many points, and how it writes a number."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from dropfour_client.formats.class_list import (
    BLACKBOARD_ASSIGNMENT,
    BRIGHTSPACE_ASSIGNMENT,
    CANVAS_ASSIGNMENT,
    ClassList,
    RosterError,
    Student,
    column_headed,
)
from dropfour_client.formats.delimited import Row, Table, plain
from dropfour_client.formats.sheet import cell_of
from dropfour_protocol.errors import listed

DEFAULT_POINTS = 100.0

_GRADES = ("grade", "pointsawarded", "score", "points", "mark")
_MAXIMA = ("maximumgrade", "pointsavailable", "pointspossible", "maxpoints", "maximum")
_ASSIGNMENTS = {
    "canvas": CANVAS_ASSIGNMENT,
    "blackboard": BLACKBOARD_ASSIGNMENT,
    "brightspace": BRIGHTSPACE_ASSIGNMENT,
}
_NUMBER = re.compile(r"(?P<whole>\d+|\d{1,3}(?:[., ]\d{3})+?)(?:(?P<mark>[.,])(?P<part>\d+))?")
_DECIMAL = re.compile(r"\d+([.,])(\d\d?|\d{4,})")
_EXCUSED = ("ex", "excused", "exempt", "n/a")
# What gradebooks show in a cell that has no grade yet.
_NO_GRADE = ("-", "needs grading", "needs marking")
_ABOUT_A_STUDENT = re.compile(
    r"(section|class|course|year|term|semester|room|seat|table|group|team|level|phone|alias)s?|#|no|"
    r".*name|"
)
_LIKE_A_GRADE = re.compile(r"[\d.,/ %]+|[A-F][+-]?|-")


@dataclass(frozen=True)
class GradeColumn:
    """One that `is_new` is added after the last. `maxima` are by student."""

    roster: ClassList
    column: int
    heading: str
    is_new: bool
    maxima: Mapping[Student, float]
    decimal_mark: str

    def existing(self, student: Student) -> str:
        """The grade that is in the student's cell, if any."""
        cell = cell_of(student.row, self.column)
        return "" if cell.casefold() in _NO_GRADE else cell

    def is_excused(self, student: Student) -> bool:
        return self.existing(student).casefold() in _EXCUSED

    def grade(self, points: float) -> str:
        """The number as this file writes it."""
        return f"{points:.2f}".replace(".", self.decimal_mark)

    def holds_another(self, student: Student, grade: str) -> bool:
        """Whether writing `grade` would change one that is there."""
        existing = self.existing(student)
        return bool(existing) and _readings(existing)[:1] != _readings(grade)[:1]


def find_grade_column(roster: ClassList, wanted: str | None, points: float | None) -> GradeColumn:
    """`wanted` and `points` are the values of --grade-column and --points."""
    table = roster.sheet.table
    column = _named(roster, wanted) if wanted else _only(roster)
    is_new = column == len(table.names)
    heading = (wanted or "Grade") if is_new else table.heading.cells[column]
    written = {student: _maximum_cell(roster, column, student.row) for student in roster.students}
    # Only a plain list's own column of grades is out of 100 when nobody says otherwise.
    is_usual = roster.layout == "plain" and (is_new or table.names[column] in _GRADES)
    where = f"in {roster.sheet.path}, {heading!r} is out of"
    maxima = {text: _maximum(where, text, points, is_usual) for text in set(written.values())}
    cells = [*maxima, *(cell for row in table.rows for cell in row.cells[column:])]
    marks = (match[1] for cell in cells if (match := _DECIMAL.fullmatch(cell)))
    mark = next(marks, "," if table.delimiter == ";" else ".")
    by_student = {student: maxima[text] for student, text in written.items()}
    return GradeColumn(roster, column, heading, is_new, by_student, mark)


def _assignments(roster: ClassList) -> list[int]:
    table = roster.sheet.table
    if roster.layout == "moodle":
        return _moodles_grade(table)
    if pattern := _ASSIGNMENTS.get(roster.layout):
        return [n for n, heading in enumerate(table.heading.cells) if pattern.fullmatch(heading)]
    return [column for column, name in enumerate(table.names) if name in _GRADES]


def _moodles_grade(table: Table) -> list[int]:
    """In any language, it is named in "Last modified (grade)", and stands before the maximum."""
    named = re.findall(r"[(（](.*?)[)）]", " ".join(table.names))
    if (column := column_headed(table, ["grade", *reversed(named)])) is not None:
        return [column]
    cells = [{cell_of(row, n) for row in table.rows} for n in range(len(table.names))]
    return [
        column
        for column in range(1, len(cells) - 1)
        if all(map(_NUMBER.fullmatch, cells[column] - {""} | cells[column + 1]))
        and len(cells[column + 1]) == 1
    ]


def _only(roster: ClassList) -> int:
    table, columns = roster.sheet.table, _assignments(roster)
    if len(columns) == 1:
        return columns[0]
    if not columns and roster.layout == "plain":
        return _new_column(roster)
    if not columns:
        raise RosterError(
            f"{roster.sheet.path} has no assignment that is graded in points; "
            "make or publish one, and export again"
        )
    raise RosterError(
        f"{roster.sheet.path} has several columns that may take the grades "
        f"({_headings(table, columns)}); name one with --grade-column"
    )


def _new_column(roster: ClassList) -> int:
    """Only a list of students gains one. A gradebook's platform would not know what it is for."""
    table = roster.sheet.table
    unknown = [
        column
        for column, name in enumerate(table.names)
        if column not in roster.identifying and not _ABOUT_A_STUDENT.fullmatch(name)
        if _may_hold_grades([cell_of(student.row, column) for student in roster.students])
    ]
    if unknown:
        raise RosterError(
            f"it is unclear which column of {roster.sheet.path} takes the grades; name one of "
            f"{_headings(table, unknown)} with --grade-column and give its maximum with --points, "
            "or add a column headed Grade"
        )
    return len(table.names)


def _may_hold_grades(cells: list[str]) -> bool:
    return not any(cells) or any(map(_LIKE_A_GRADE.fullmatch, cells))


def _named(roster: ClassList, wanted: str) -> int:
    table, assignments = roster.sheet.table, _assignments(roster)
    # A platform works out its totals itself.
    allowed = assignments if roster.layout in _ASSIGNMENTS else range(len(table.names))
    columns = [n for n in allowed if table.heading.cells[n] == wanted.strip()] or [
        n for n in allowed if plain(wanted) in _titles(table.heading.cells[n])
    ]
    if len(columns) == 1 and not any(columns[0] in student.ids for student in roster.students):
        return columns[0]
    if not columns and not assignments and roster.layout == "plain":
        return _new_column(roster)
    raise RosterError(
        f"{roster.sheet.path} has {'several columns' if columns[1:] else 'no column of grades'} "
        f"called {wanted!r}; give --grade-column one of {_headings(table, assignments)}"
    )


def _titles(heading: str) -> list[str]:
    parts = _parts(heading)
    return [plain(text) for text in (heading, parts.get("title"), parts.get("id")) if text]


def _parts(heading: str) -> dict[str, str]:
    """An assignment's `title`, `id` and `points`, as far as its heading has them."""
    matches = (pattern.fullmatch(heading) for pattern in _ASSIGNMENTS.values())
    return next((match.groupdict("") for match in matches if match), {})


def _headings(table: Table, columns: list[int]) -> str:
    return listed([repr(table.heading.cells[n]) for n in columns or range(len(table.names))])


def rows_of_points(roster: ClassList) -> list[Row]:
    """Canvas's "Points Possible", in any language. Other platforms have no such row."""
    rows = roster.sheet.table.rows if roster.layout == "canvas" else []
    return [row for row in rows if row.cells[0] and not cell_of(row, roster.own_id)][:1]


def _maximum_cell(roster: ClassList, column: int, row: Row) -> str:
    table = roster.sheet.table
    if roster.layout == "canvas":
        return next((cell_of(points, column) for points in rows_of_points(roster)), "")
    if roster.layout in _ASSIGNMENTS:
        return _parts(table.heading.cells[column])["points"]
    maximum = column_headed(table, _MAXIMA)
    return cell_of(row, column + 1 if maximum is None and roster.layout == "moodle" else maximum)


def _maximum(where: str, text: str, points: float | None, has_default: bool) -> float:
    readings = _readings(text or "0")
    if not readings:
        raise RosterError(f"{where} {text[:40]!r}, which is no number; grade it in points")
    if readings == [0]:
        if points is None and not has_default:
            raise RosterError(f"{where} an unknown number of points; say how many with --points")
        return points or DEFAULT_POINTS
    if points is None and len(readings) > 1:
        raise RosterError(f"{where} {text}, which can be read two ways; say which with --points")
    if points is not None and points not in readings:
        raise RosterError(
            f"{where} {text}, but --points or the course file says {points:g}; make them agree"
        )
    return points or readings[0]


def _readings(text: str) -> list[float]:
    """Two for "1,000", which is a thousand or is one."""
    if not (match := _NUMBER.fullmatch(text)):
        return []
    whole, part = re.sub(r"\D", "", match["whole"]), match["part"] or "0"
    may_be_thousands = len(part) == 3 and len(match["whole"]) <= 3 and int(whole) > 0
    return [float(f"{whole}.{part}"), *([float(whole + part)] if may_be_thousands else [])]
