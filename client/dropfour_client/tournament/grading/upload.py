"""The file that the teacher uploads. It holds only what changes, so that it undoes nothing."""

from collections.abc import Mapping

from dropfour_client.formats.class_list import BRACKETED, BRIGHTSPACE_LAST, Student
from dropfour_client.formats.delimited import Row
from dropfour_client.formats.sheet import cell_of
from dropfour_client.tournament.grading.grade_column import GradeColumn, rows_of_points


def upload_file(column: GradeColumn, grades: Mapping[Student, str]) -> bytes:
    """The students' identifying columns and the grades, in the roster's own form.

    A platform may take any cell that differs from the live one as a change, an empty one too, so
    a student with no grade has no row. A plain list keeps all its rows, to be pasted beside.
    """
    roster, table = column.roster, column.roster.sheet.table
    kept = sorted({*roster.identifying, *_for_importer(column), column.column})

    def cells(row: Row, ours: str | None) -> list[str]:
        return [ours if n == column.column and ours else cell_of(row, n) for n in kept]

    rows = [] if table.is_bare else [cells(table.heading, column.heading)]
    rows += (cells(row, None) for row in rows_of_points(roster))
    rows += (
        cells(student.row, grades.get(student))
        for student in roster.students
        if student in grades or roster.layout == "plain"
    )
    return roster.sheet.saved_alike(rows)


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
