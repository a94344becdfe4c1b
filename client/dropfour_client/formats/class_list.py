"""Who is in a class: a course platform's gradebook or worksheet, or any list with names or ids."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from dropfour_client.formats.delimited import Row, Table
from dropfour_client.formats.sheet import Sheet, cell_of, read_sheet
from dropfour_protocol import DropfourError

Layout = Literal["canvas", "moodle", "blackboard", "brightspace", "plain"]

MOST_NAMES = 10_000
CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
BLACKBOARD_ASSIGNMENT = re.compile(
    r"(?P<title>.*) \[[^]:]*: (?P<points>[\d.,]+)[^]]*] *\|(?P<id>\d+)"
)
BRIGHTSPACE_ASSIGNMENT = re.compile(
    r"(?P<title>.*) Points Grade(?: <Numeric MaxPoints:(?P<points>[\d.,]+)[^>]*>)?", re.IGNORECASE
)
BRIGHTSPACE_LAST = "endoflineindicator"
BRACKETED = re.compile(r"(.+)[(（](\D+)[)）]")

_NAMES = ("fullname", "studentname", "name", "student", "names", "rosteridentifier")
_FIRST_NAMES = ("firstname", "givenname", "forename", "vorname", "prénom", "nombre")
_LAST_NAMES = ("lastname", "familyname", "surname", "nachname", "nom", "apellidos")
_GROUPS = (
    *("group", "groupname", "team", "teamname", "gruppe", "groupe", "grupo", "gruppo", "groep"),
    *("grupp", "grupa", "ryhmä", "skupina", "группа", "グループ", "小组", "그룹"),
)
_SECTIONS = ("section", "sections")
_STATUSES = (
    *("status", "statut", "estado", "estat", "stato", "tila", "stan", "stav", "állapot", "durum"),
    *("статус", "ステータス", "状态", "상태"),
)
_HEADINGS = (
    *("identifier", "id", "studentid", "sid", "username", "login", "githubusername", "email"),
    *("emailaddress", "netid", "orgdefinedid", "userid", "studentnumber", *_NAMES, *_LAST_NAMES),
)
_ID = re.compile(
    r"(?!group|section|team|assignment)"
    r".*(id$|user|login|mail|number|nummer|github|repository(name)?$|identifi|matr[ií][ck]).*"
    r"|file(name)?|folder|entrant|"
)
_PARTICIPANT = re.compile(r"(\D+)(\d+)")


class RosterError(DropfourError):
    """The roster cannot be read without guessing."""


@dataclass(frozen=True, eq=False)
class Student:
    """One student's row of a class list.

    `ids` are by column. `status` and `handed_in` are what Moodle's worksheet says.
    """

    row: Row
    name: str
    ids: dict[int, str]
    handed_in: datetime | None
    group: str
    section: str
    status: str

    @property
    def is_late(self) -> bool:
        """Whether Moodle's status says that the work is late.

        In any language, only the time overdue has a number and no year.
        """
        parts = [] if self.has_draft else self.status.split(" - ")
        return any(re.search(r"\d", part) and not re.search(r"\d{4}", part) for part in parts)

    @property
    def has_draft(self) -> bool:
        """Whether Moodle's status says that the work is a draft.

        In any language, only "Draft (not submitted)" starts with a remark in brackets.
        """
        return bool(BRACKETED.fullmatch(self.status.partition(" - ")[0]))

    @property
    def has_extension(self) -> bool:
        """Whether Moodle's status says that the student has an extension.

        In any language, only "Extension granted until" is followed by a date.
        """
        return bool(re.search(r"(?i)extension|(?<!\d)\d{4}(?!\d)", self.status))

    @property
    def label(self) -> str:
        return self.name or next(iter(self.ids.values()), f"line {self.row.line}")


@dataclass(frozen=True)
class ClassList:
    """`own_id` is the column of the platform's own numbers, which its downloads have too.

    `identifying` are the columns that say who each row is, in order.
    """

    sheet: Sheet
    layout: Layout
    own_id: int | None
    identifying: list[int]
    students: list[Student]


def read_class_list(path: Path) -> ClassList:
    sheet = read_sheet(path, _HEADINGS)
    table = sheet.table
    layout = _layout(table)
    own_id = {"canvas": column_headed(table, ["id"]), "moodle": _identifier(table)}.get(layout)
    names, ids = _name_columns(table, layout), _id_columns(table)
    if not names and not ids and own_id is None:
        raise RosterError(
            f"no column of {path} says who each row is; head one ID, Username, Email or Name"
        )
    group, section = column_headed(table, _GROUPS), column_headed(table, _SECTIONS)
    status = column_headed(table, _STATUSES) if layout == "moodle" else None
    modified = column_headed(table, ["lastmodified(submission)"])
    students = []
    for row in student_rows(table):
        name = " ".join(filter(None, (cell_of(row, column) for column in names)))
        known = {column: cell for column in ids if (cell := cell_of(row, column))}
        if layout == "moodle":
            known[_identifier(table)] = re.sub(r"\D", "", cell_of(row, own_id))
        if name or known:
            facts = (cell_of(row, column) for column in (group, section, status))
            time = _moodles_time(cell_of(row, modified))
            students.append(Student(row, name, known, time, *facts))
    if not 0 < len(students) <= MOST_NAMES:
        raise RosterError(
            f"{path} has {len(students):,} students, and must have 1 to {MOST_NAMES:,}"
        )
    identifying = {*names, *ids, own_id, group if layout == "plain" else None, section}
    return ClassList(
        sheet, layout, own_id, sorted(c for c in identifying if c is not None), students
    )


def student_rows(table: Table) -> list[Row]:
    """The rows, less those of points, of totals and of Canvas's test student."""
    match _layout(table):
        case "canvas":
            own_id = column_headed(table, ["id"])
            return [r for r in table.rows if cell_of(r, own_id) and not _is_test_student(r, table)]
        case "moodle":
            return [r for r in table.rows if _PARTICIPANT.fullmatch(cell_of(r, _identifier(table)))]
    return table.rows


def column_headed(table: Table, headings: Sequence[str]) -> int | None:
    return next((table.names.index(name) for name in headings if name in table.names), None)


def _moodles_time(cell: str) -> datetime | None:
    """As its British and American English write it, on the teacher's clock."""
    for day in ("%A, %d %B %Y", "%A, %B %d, %Y"):
        for hour in ("%I:%M %p", "%H:%M"):
            with suppress(ValueError):
                return datetime.strptime(cell, f"{day}, {hour}")
    return None


def _layout(table: Table) -> Layout:
    headings = table.heading.cells
    has_points = any(row.cells[0].casefold() == "points possible" for row in table.rows)
    is_canvas = "section" in table.names and any(map(CANVAS_ASSIGNMENT.fullmatch, headings))
    if "id" in table.names and (has_points or is_canvas):
        return "canvas"
    if BRIGHTSPACE_LAST in table.names:
        return "brightspace"
    if any(map(BLACKBOARD_ASSIGNMENT.fullmatch, headings)):
        return "blackboard"
    # In every language, each row starts with one word for "Participant" and a number.
    cells = (cell_of(row, _identifier(table)) for row in table.rows)
    starts = {match[1] for cell in cells if (match := _PARTICIPANT.fullmatch(cell))}
    # "Last modified (grade)" names another column, or has "Last modified (submission)" beside it.
    dates = [match for name in table.names if (match := BRACKETED.fullmatch(name))]
    has_dates = len({m[1] for m in dates}) < len(dates) or any(m[2] in table.names for m in dates)
    is_worksheet = starts == {"Participant "} or has_dates
    return "moodle" if is_worksheet and len(starts) == 1 else "plain"


def _identifier(table: Table) -> int:
    return column_headed(table, ["identifier"]) or 0


def _name_columns(table: Table, layout: Layout) -> list[int]:
    parts = [column_headed(table, _FIRST_NAMES), column_headed(table, _LAST_NAMES)]
    if parts[0] is not None and parts[1] is None:
        parts[1] = column_headed(table, ["name"])
    if None not in parts:
        return [column for column in parts if column is not None]
    if (whole := column_headed(table, _NAMES)) is not None:
        return [whole]
    if layout == "moodle" and column_headed(table, _STATUSES) != 1:
        # Blind marking leaves the names out, and a few statuses take their place.
        return [1] if 2 * len({cell_of(row, 1) for row in table.rows}) > len(table.rows) + 1 else []
    return [0] if layout == "canvas" or table.names == [""] else []


def _id_columns(table: Table) -> list[int]:
    headings = table.heading.cells
    return [
        column
        for column, name in enumerate(table.names)
        if (name or table.is_bare) and _ID.fullmatch(name)
        # An assignment may be called "User study", and has its id or its points in brackets.
        if not re.search(r"[(\[<]", headings[column])
    ]


def _is_test_student(row: Row, table: Table) -> bool:
    name = " ".join(cell_of(row, column) for column in _name_columns(table, "canvas"))
    is_so_named = sorted(re.findall(r"\w+", name)) == ["Student", "Test"]
    return is_so_named and not cell_of(row, column_headed(table, ["sisuserid"]))
