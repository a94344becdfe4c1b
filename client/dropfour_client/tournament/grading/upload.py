"""The file that the teacher uploads. It holds only what changes, so that it undoes nothing."""

import html
import re
from collections.abc import Mapping
from dataclasses import replace

from dropfour_client.formats.class_list import BRACKETED, BRIGHTSPACE_LAST, ClassList, Student
from dropfour_client.formats.delimited import Row
from dropfour_client.formats.sheet import Sheet, cell_of
from dropfour_client.formats.spreadsheet import is_written_as_it_is
from dropfour_client.tournament.grading.grade_column import GradeColumn, rows_of_points

_OURS = re.compile(r"Dropfour: .* \(automatic\)")


def upload_file(
    column: GradeColumn, grades: Mapping[Student, str], summaries: Mapping[Student, str]
) -> bytes:
    """The students' identifying columns and the grades, in the roster's own form.

    A platform may take any cell that differs from the live one as a change, an empty one too, so
    a student with no grade has no row. A plain list keeps all its rows, to be pasted beside.
    """
    roster, table = column.roster, column.roster.sheet.table
    comments = _comments_column(roster, summaries)
    kept = sorted({*roster.identifying, *_for_importer(column), column.column, *comments})

    def cells(row: Row, grade: str | None, summary: str = "") -> list[str]:
        ours = {column.column: grade}
        ours |= {n: _comment(cell_of(row, n), summary) for n in comments}
        return [ours.get(n) or cell_of(row, n) for n in kept]

    rows = [] if table.is_bare else [cells(table.heading, column.heading)]
    rows += (cells(row, None) for row in rows_of_points(roster))
    rows += (
        cells(student.row, grades.get(student), summaries.get(student, ""))
        for student in roster.students
        if student in grades or roster.layout == "plain"
    )
    return _as_imported(roster).saved_alike(rows)


def _as_imported(roster: ClassList) -> Sheet:
    """Canvas reads only UTF-8, with commas or semicolons, whatever Excel saved its export as.

    It matches students and assignments by id, so a name that was misread does no harm.
    """
    sheet = roster.sheet
    if roster.layout != "canvas":
        return sheet
    encoding = sheet.encoding if sheet.encoding == "utf-8-sig" else "utf-8"
    delimiter = ";" if sheet.table.delimiter == ";" else ","
    return replace(sheet, encoding=encoding, table=replace(sheet.table, delimiter=delimiter))


def _comments_column(roster: ClassList, summaries: Mapping[Student, str]) -> list[int]:
    """Moodle's "Feedback comments", unless a comment that is there could not go back unchanged.

    In any language it is the last column, and follows "Last modified (grade)".
    """
    table = roster.sheet.table
    if roster.layout != "moodle" or not summaries:
        return []
    last = len(table.names) - 1
    if "feedbackcomments" in table.names:
        last = table.names.index("feedbackcomments")
    elif [bool(BRACKETED.fullmatch(name)) for name in table.names[-3:]] != [True, True, False]:
        return []
    cells = (cell_of(student.row, last) for student in summaries)
    return [last] if all(is_written_as_it_is(cell, table.delimiter) for cell in cells) else []


def _comment(existing: str, summary: str) -> str:
    """What the teacher wrote stays. Moodle takes a comment as HTML."""
    if existing and not _OURS.fullmatch(existing):
        return existing
    return f"Dropfour: {html.escape(summary, quote=False)} (automatic)"


def _for_importer(column: GradeColumn) -> list[int]:
    """The other columns without which the platform refuses the file."""
    names = column.roster.sheet.table.names
    match column.roster.layout:
        case "canvas":  # Everything up to Section, which ends the students' columns.
            return [*range(names.index("section"))] if "section" in names else []
        case "moodle":  # "Last modified (grade)", by which Moodle skips a grade that is newer.
            dates = {n: m[2] for n, name in enumerate(names) if (m := BRACKETED.fullmatch(name))}
            return [n for n, of in dates.items() if of == names[column.column]] or [*dates]
        case "brightspace":
            return [names.index(BRIGHTSPACE_LAST)]
    return []
