"""Where a class list takes its grades, out of how many points, and how it writes a number."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from dropfour_client.formats.class_list import (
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
_BLACKBOARD = re.compile(r"(?P<title>.*) \[[^]:]*: (?P<points>[\d.,]+)[^]]*] *\|(?P<id>\d+)")
_NUMBER = re.compile(r"(?P<whole>\d+|\d{1,3}(?:[., ]\d{3})+?)(?:(?P<mark>[.,])(?P<part>\d+))?")
_DECIMAL = re.compile(r"\d+([.,])(\d\d?|\d{4,})")
_EXCUSED = ("ex", "excused", "n/a")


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
        return cell_of(student.row, self.column)

    def is_excused(self, student: Student) -> bool:
        return self.existing(student).casefold() in _EXCUSED

    def filled(self, scores: Mapping[Student, float]) -> bytes:
        """The file again. A score is from 0 to 1, and a student with none keeps their cell."""
        values = {
            student.row.line: f"{score * self.maxima[student]:.2f}".replace(".", self.decimal_mark)
            for student, score in scores.items()
        }
        table = self.roster.sheet.table
        if self.is_new:
            values = {row.line: "" for row in table.rows} | values
            values |= {table.heading.line: self.heading} if table.heading.line else {}
        return self.roster.sheet.with_cells(self.column, values)


def find_grade_column(roster: ClassList, wanted: str | None, points: float | None) -> GradeColumn:
    """`wanted` and `points` are the values of --grade-column and --points."""
    table = roster.sheet.table
    column = _named(roster, wanted) if wanted else _only(roster)
    is_new = column == len(table.names)
    heading = (wanted or "Grade") if is_new else table.heading.cells[column]
    written = {student: _maximum_cell(roster, column, student.row) for student in roster.students}
    maxima = {text: _maximum(roster, heading, text, points) for text in set(written.values())}
    cells = [*maxima, *(cell for row in table.rows for cell in row.cells[column:])]
    marks = (match[1] for cell in cells if (match := _DECIMAL.fullmatch(cell)))
    mark = next(marks, "," if table.delimiter == ";" else ".")
    by_student = {student: maxima[text] for student, text in written.items()}
    return GradeColumn(roster, column, heading, is_new, by_student, mark)


def _assignments(roster: ClassList) -> list[int]:
    table = roster.sheet.table
    if roster.layout == "moodle":
        return _moodles_grade(table)
    pattern = CANVAS_ASSIGNMENT if roster.layout == "canvas" else _BLACKBOARD
    columns = [n for n, heading in enumerate(table.heading.cells) if pattern.fullmatch(heading)]
    if columns or roster.layout == "canvas":
        return columns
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
        return len(table.names)
    if not columns and roster.layout == "canvas":
        raise RosterError(f"{roster.sheet.path} has no assignment; publish it, and export again")
    raise RosterError(
        f"{roster.sheet.path} has several columns that may take the grades "
        f"({_headings(table, columns)}); name one with --grade-column"
    )


def _named(roster: ClassList, wanted: str) -> int:
    table, assignments = roster.sheet.table, _assignments(roster)
    # Canvas works out its totals, and would make a new assignment of an unknown column.
    allowed = assignments if roster.layout == "canvas" else range(len(table.names))
    columns = [n for n in allowed if table.heading.cells[n] == wanted.strip()] or [
        n for n in allowed if plain(wanted) in _titles(table.heading.cells[n])
    ]
    if len(columns) == 1 and not any(columns[0] in student.ids for student in roster.students):
        return columns[0]
    if not columns and not assignments and roster.layout == "plain":
        return len(table.names)
    raise RosterError(
        f"{roster.sheet.path} has {'several columns' if columns[1:] else 'no column of grades'} "
        f"called {wanted!r}; give --grade-column one of {_headings(table, assignments)}"
    )


def _titles(heading: str) -> list[str]:
    match = CANVAS_ASSIGNMENT.fullmatch(heading) or _BLACKBOARD.fullmatch(heading)
    return [plain(heading), *([plain(match["title"]), match["id"]] if match else [])]


def _headings(table: Table, columns: list[int]) -> str:
    return listed([repr(table.heading.cells[n]) for n in columns or range(len(table.names))])


def _maximum_cell(roster: ClassList, column: int, row: Row) -> str:
    table = roster.sheet.table
    if roster.layout == "canvas":
        above = (r for r in table.rows if r.cells[0] and not cell_of(r, roster.own_id))
        return next((cell_of(points, column) for points in above), "")
    if match := _BLACKBOARD.fullmatch(cell_of(table.heading, column)):
        return match["points"]
    maximum = column_headed(table, _MAXIMA)
    return cell_of(row, column + 1 if maximum is None and roster.layout == "moodle" else maximum)


def _maximum(roster: ClassList, heading: str, text: str, points: float | None) -> float:
    where = f"in {roster.sheet.path}, {heading!r} is out of"
    readings = _readings(text or "0")
    if not readings:
        raise RosterError(f"{where} {text[:40]!r}, which is no number; grade it in points")
    if readings == [0]:
        if points is None and roster.layout != "plain":
            raise RosterError(f"{where} no points; say how many with --points")
        return points or DEFAULT_POINTS
    if points is None and len(readings) > 1:
        raise RosterError(f"{where} {text}, which can be read two ways; say which with --points")
    if points is not None and points not in readings:
        raise RosterError(f"{where} {text}, and --points is {points:g}; leave --points out")
    return points or readings[0]


def _readings(text: str) -> list[float]:
    """Two for "1,000", which is a thousand or is one."""
    if not (match := _NUMBER.fullmatch(text)):
        return []
    whole, part = re.sub(r"\D", "", match["whole"]), match["part"] or "0"
    may_be_thousands = len(part) == 3 and len(match["whole"]) <= 3 and int(whole) > 0
    return [float(f"{whole}.{part}"), *([float(whole + part)] if may_be_thousands else [])]
