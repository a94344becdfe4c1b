"""Boards as people and programs draw them, top row first."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from string import ascii_lowercase

from dropfour_protocol import Board, NotationError, Rules, Seat
from dropfour_protocol.move_order import board_with, refuse_floating

Cells = list[str]

_EMPTY = "."
_BLANKS = {"", "none", "null", *"._-·•*⬜🟦"}
# These are the empty cells of a grid that has no other, and otherwise discs.
_SOMETIMES_BLANK = "0⚪⚫⬛🔵○"
_MARKS = {*_BLANKS, *_SOMETIMES_BLANK, "-1", *"xo12ryb●🔴🟡🟥🟨❌⭕"}
# Marks that say who moved first. Colours do not: red starts in some programs and yellow in others.
_FIRST_AND_SECOND = ("xo", "x0", "❌⭕", "12", "01")

_DECORATION = re.compile(r"\x1b\[[0-9;]*m|\ufe0f|\w*(array|tensor)\(|,\s*dtype=[\w.]+")
_BAR = re.compile(r"[|│┃║]")
_RULE = re.compile(r"[-=_─━═]{3}|[+|]-+\w{4,16}-+[+|]|^```\w*$")
_FRAME = re.compile(r"[-=_+:|/\\\s\u2500-\u257f]|```\w*")
_MARK = re.compile(r"-1|none|null|[^\s,;\[\]()]")


def is_frame(line: str, rules: Rules) -> bool:
    """A border, with or without the columns' labels in it."""
    inside = _FRAME.sub("", line).lower()
    if inside in _labels(rules):
        return bool(_RULE.search(line) or _BAR.search(line))
    return not inside and bool(_RULE.search(line.strip()))


def is_labels(line: str, rules: Rules) -> bool:
    """The columns' labels, which are also legal moves."""
    return re.sub(r"[\s,;]", "", line).lower() in _labels(rules)


@cache
def _labels(rules: Rules) -> set[str]:
    numbers = ("".join(map(str, range(base, base + rules.columns))) for base in (0, 1))
    return {*numbers, rules.letters}


def row_cells(line: str, rules: Rules) -> Cells | None:
    """A mark for each column, perhaps after the row's label. None if the line is no such row."""
    if re.search("[3-9].*[3-9]", line := _bare(line)):
        return None  # Most lines are moves, and this tells them quickly.
    for cells in _ways_to_cut(line, rules.columns):
        label, marks = cells[: -rules.columns], cells[-rules.columns :]
        is_labelled = ",".join(label) in _row_labels(rules)
        if len(marks) == rules.columns and _MARKS.issuperset(marks) and is_labelled:
            return cells
    return None


@cache
def _row_labels(rules: Rules) -> set[str]:
    return {"", *map(str, range(rules.rows + 1)), *ascii_lowercase[: rules.rows]}


def is_misshapen(line: str, rules: Rules) -> bool:
    """It can only be meant for a grid, though `row_cells` finds no row in it."""
    is_moves = set(line.lower()) <= set(f"{rules.letters} ")  # The fifteenth column is o.
    return bool(re.fullmatch(r"[xo.·_\s|│]{4,}", line.lower())) and not is_moves


def _bare(line: str) -> str:
    """Without colours, or what NumPy prints around its numbers."""
    line = _DECORATION.sub("", line.lower())
    return re.sub(r"(?<=\d)\.0?(?=[\s,\])]|$)", "", line) if re.search(r"[][]", line) else line


def _ways_to_cut(line: str, columns: int) -> list[Cells]:
    before, *boxes = _BAR.split(line)
    if not boxes:
        quoted = [cell.strip() for cell in re.findall(r"""['"]([^'"]*)['"]""", line)]
        bracketed = [cell.strip() for cell in re.findall(r"[\[(](.)[\])]", line)]
        spread = [cell.strip() for cell in re.split("[,;\t]", line)] if line.strip(",;\t ") else []
        return [quoted, bracketed, _MARK.findall(re.sub(r"^\s*(\w):", r"\1", line)), spread]
    label, inside = before.split(), boxes[0]
    ways = [[*label, *(box.strip() for box in boxes[:-1])], [c.strip() for c in (before, *boxes)]]
    ways.append([*label, *_MARK.findall(inside)])
    if len(boxes) == 2:
        # Between two bars a space is an empty cell: packed, as `draw_board` has it, or spaced.
        cuts = {
            columns: inside,
            columns + 2: inside[1:-1],
            2 * columns - 1: inside[::2],
            2 * columns + 1: inside[1::2],
        }
        cells = cuts.get(len(inside), "")
        if "".join(cells.split()) == "".join(inside.split()):
            ways.append([*label, *map(str.strip, cells)])
    return ways


def flat_cells(text: str, rules: Rules) -> list[Cells] | None:
    """The rows of a whole grid that is written on one line."""
    cells = _MARK.findall(re.sub(r"""[/|'"]""", "", _bare(text)))
    # A whole board's moves do not fit into three columns, so these are never a move string.
    return in_rows(cells, rules) if len(cells) == rules.cells and _MARKS.issuperset(cells) else None


def in_rows(cells: Cells, rules: Rules) -> list[Cells]:
    return [cells[start : start + rules.columns] for start in range(0, len(cells), rules.columns)]


def read_grid(rows: Sequence[Cells], rules: Rules) -> Board:
    if len(rows) != rules.rows:
        raise NotationError(
            f"a grid has {rules.rows} rows of {rules.columns} cells, and this has {len(rows)}; "
            "draw the empty cells too, as dots"
        )
    labels = {row[0] for row in rows if len(row) > rules.columns}
    if len(labels) not in (0, rules.rows) or any(len(row) < rules.columns for row in rows):
        raise NotationError(f"a grid has {rules.columns} cells in each row, and this has not")
    cells = [_EMPTY if cell in _BLANKS else cell for row in rows for cell in row[-rules.columns :]]
    empty = next((mark for mark in _EMPTY + _SOMETIMES_BLANK if mark in cells), _EMPTY)
    marks = ["" if cell == empty else cell for cell in cells]
    columns = [marks[n :: rules.columns][::-1] for n in range(rules.columns)]
    refuse_floating([[*map(bool, column)] for column in columns])
    boards, faults = [], []
    for first in _first_marks(Counter(cell for cell in cells if cell != empty)):
        try:
            boards.append(
                board_with([[Seat(c != first) for c in col if c] for col in columns], rules)
            )
        except NotationError as fault:
            faults.append(fault)
    if len(boards) > 1:
        raise NotationError(
            "either colour may have moved first; write X for it and O for the other"
        )
    if not boards:
        raise faults[0]
    return boards[0]


def _first_marks(counts: Counter[str]) -> list[str]:
    """The marks that may be the first player's."""
    if len(counts) > 2:
        raise NotationError(f"a grid has two kinds of disc, and this has {', '.join(counts)}")
    for pair in _FIRST_AND_SECOND:
        if set(counts) <= set(pair):
            return [pair[0]]
    most = [mark for mark in counts if counts[mark] == max(counts.values())]
    # With 1 and -1, 1 is the first player or else the side to move. In a tie they are the same.
    return ["1"] if set(most) == {"1", "-1"} else most
