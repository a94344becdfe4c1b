"""Reading on to the end of what takes several lines: grids, brackets and OpenSpiel's states."""

import re
from itertools import chain
from typing import NamedTuple

from dropfour_client.formats import grids
from dropfour_client.formats.lines import LONGEST_RECORD, Lines
from dropfour_protocol import NotationError, Rules

LONGEST_LINE = 1000
_MOST_GRIDS_IN_A_RUN = 10
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


class GridRow(NamedTuple):
    line: int
    cells: grids.Cells
    is_frame: bool


def grid_rows(number: int, first: str, lines: Lines, rules: Rules) -> list[GridRow]:
    """All that have come, so that a grid which is too tall is not cut to fit."""
    rows = [GridRow(number, grids.row_cells(first, rules) or [], grids.is_frame(first, rules))]
    while len(rows) < _MOST_GRIDS_IN_A_RUN * rules.rows:
        line = (lines.peek(wait=len(rows) % rules.rows != 0) or "")[:LONGEST_LINE]
        if cells := grids.row_cells(line, rules):
            rows.append(GridRow(lines.number + 1, cells, grids.is_frame(line, rules)))
        elif not grids.is_frame(line, rules):
            break
        next(lines)
        # `-------` is a border, unless the empty cells are dashes.
        if any({".", "", "0"} & {*row.cells[-rules.columns :]} for row in rows if not row.is_frame):
            rows = [row for row in rows if not row.is_frame]
    return rows


def until_brackets_close(first: str, lines: Lines) -> str:
    parts, depth, size = [], 0, 0
    for part in chain([first], lines):
        if (size := size + len(part) + 1) > LONGEST_RECORD:
            raise NotationError(f"it has over {LONGEST_RECORD >> 20} MB; give one game at a time")
        parts.append(part)
        bare = _STRING.sub("", part)
        depth += sum(map(bare.count, "[{")) - sum(map(bare.count, "]}"))
        if depth <= 0:
            break
    return "\n".join(parts)


def rest_of_state(lines: Lines) -> str:
    """OpenSpiel ends the columns under its [State] with a blank line."""
    parts: list[str] = []
    for line in lines:
        if len(parts) > LONGEST_LINE or ("[State]" in parts and not line.strip()):
            break
        parts.append(line.strip()[:LONGEST_LINE])
    return "\n".join(parts)
