"""The teacher's table of extensions, days late, grades and comments, which `--adjust` names."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from dropfour_client.formats.delimited import Table
from dropfour_client.formats.sheet import read_sheet
from dropfour_client.tournament.grading.matching import id_key, name_key, name_keys
from dropfour_client.tournament.grading.owners import Author
from dropfour_client.tournament.model import TournamentError
from dropfour_protocol.errors import listed

_HEADINGS = {"extradays": "extra_days", "dayslate": "days_late", "grade": "grade"}
_COLUMNS = _HEADINGS | {"comment": "comment"}
# Three decimals may be a thousands separator's.
_NUMBER = re.compile(r"\d{1,7}|\d{0,7}[.,](\d\d?|\d{4,})|0[.,]\d+")


class Adjustment(NamedTuple):
    """One row. `days_late` counts from the class's deadline, and `grade` is final."""

    extra_days: float = 0.0
    days_late: float | None = None
    grade: float | None = None
    comment: str = ""


def read_adjustments(
    path: Path, authors: Sequence[Author], *, is_whole_class: bool = True
) -> dict[Author, Adjustment]:
    """Each author's row. Unless `authors` are the whole class, other rows are passed over."""
    table = read_sheet(path, ["student"]).table
    _require_headings(path, table)
    adjustments: dict[Author, Adjustment] = {}
    lines: dict[Author, int] = {}
    for row in table.rows:
        cells, where = table.named(row), f"{path}, line {row.line}"
        extra, late, grade = (_number(where, name, cells.get(name, "")) for name in _HEADINGS)
        adjustment = Adjustment(extra or 0.0, late, grade, cells.get("comment", ""))
        for author in _meant(where, cells.get("student", ""), authors, is_whole_class):
            if lines.setdefault(author, row.line) != row.line and is_whole_class:
                raise TournamentError(
                    f"{where}: {author.name} is on line {lines[author]} too; make the two rows one"
                )
            if grade is not None and grade > author.maximum:
                raise TournamentError(
                    f"{where}: the grade {grade:g} is over the maximum of {author.maximum:g}; "
                    "give it in points"
                )
            adjustments.setdefault(author, adjustment)
    return adjustments


def _require_headings(path: Path, table: Table) -> None:
    """Other columns are the teacher's own. A misspelt one would lose an extension unseen."""
    headings = ", ".join(_COLUMNS.values())
    others = [name for name in table.names if name not in ("student", *_COLUMNS)]
    if "student" not in table.names or (others and not _COLUMNS.keys() & table.names):
        raise TournamentError(f"{path} needs a column headed student, and any of {headings}")
    absent = [name for name in _COLUMNS if name not in table.names]
    for name, heading in zip(table.names, table.heading.cells, strict=True):
        if name in _COLUMNS and table.names.count(name) > 1:
            raise TournamentError(f"two columns of {path} are headed {heading!r}; rename one")
        if name in others and (near := _near_miss(name, absent)):
            raise TournamentError(f"{path} has a column {heading!r}; did you mean {near}?")


def _near_miss(name: str, known: list[str]) -> str:
    likely = {"extension": "extradays", "late": "dayslate"}
    near = get_close_matches(name, known, 1, 0.7)
    near += (one for word, one in likely.items() if word in name and one in known)
    return _COLUMNS[near[0]] if near else ""


def _number(where: str, column: str, cell: str) -> float | None:
    if not cell:
        return None
    if not _NUMBER.fullmatch(cell):
        raise TournamentError(
            f"{where}: {_HEADINGS[column]} is {cell[:40]!r}; give a number such as 2 or 1.5, "
            "or leave it empty"
        )
    return float(cell.replace(",", "."))


def _meant(where: str, who: str, authors: Sequence[Author], must_match: bool) -> list[Author]:
    """The student with this id or name, or else all those of the entry that has this name."""
    key, name = id_key(who), name_key(who)
    students = [one for one in authors if key and key in map(id_key, one.ids)] or [
        one for one in authors if name and name in name_keys(one.name)
    ]
    if len(students) > 1:
        raise TournamentError(
            f"{where}: {who[:60]!r} may be any of {listed([one.name for one in students])}; "
            "give an id or an email that only one of them has"
        )
    group = [one for one in authors if one.work and name and name_key(one.work.entry.name) == name]
    if must_match and not (students or group):
        near = get_close_matches(who, [one.name for one in authors], 1) if who else []
        cure = f"did you mean {near[0]!r}?" if near else "give a name, an id or an email"
        raise TournamentError(f"{where}: {who[:60]!r} matches no student; {cure}")
    return students or group
