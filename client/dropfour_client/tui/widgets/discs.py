"""Round discs out of block characters, at any size.

A character is one unit wide and two high. Each is sampled on an 8 by 8 grid, and drawn as the
block that best matches the part of it inside the circle.
"""

from functools import cache
from itertools import product
from math import hypot

from rich.segment import Segment
from rich.style import Style
from textual.color import Color

_SAMPLES = frozenset(product(range(8), repeat=2))
_BLOCKS = {
    **{glyph: {(x, y) for x, y in _SAMPLES if y >= 8 - n} for n, glyph in enumerate(" ▁▂▃▄▅▆▇")},
    **{glyph: {(x, y) for x, y in _SAMPLES if x < n} for n, glyph in enumerate("▏▎▍▌▋▊▉", 1)},
    **{
        glyph: {(x, y) for x, y in _SAMPLES if (y // 4, x // 4) == divmod(n, 2)}
        for n, glyph in enumerate("▘▝▖▗")
    },
}
_RADIUS_PER_ROW = 0.83
_ROOM_FOR_A_RING = 5


def tile_width(height: int) -> int:
    """The disc's columns, an odd number so that a letter can be central, and one of spacing."""
    return 2 * height


@cache
def tile(height: int, *, disc: Color, board: Color, ink: Color, label: str) -> list[list[Segment]]:
    """The lines of one slot. `label` is three characters; on a large disc, brackets grow."""
    upright = Style(color=disc.rich_color, bgcolor=board.rich_color)
    inverse = Style(color=board.rich_color, bgcolor=disc.rich_color)
    lettering = Style(color=ink.rich_color, bgcolor=disc.rich_color, bold=True)
    if height == 1:
        return [[_letter(label, upright, lettering), Segment(" ", upright)]]
    lines = [
        [Segment(glyph, inverse if inverted else upright) for glyph, inverted in row]
        for row in _circle(height)
    ]
    marks = [label]
    if height >= _ROOM_FOR_A_RING and label.startswith("["):
        marks = ["╭───╮", f"│ {label[1]} │", "╰───╯"]
    for line, mark in zip(lines[(len(lines) - len(marks)) // 2 :], marks, strict=False):
        margin = (len(line) - len(mark)) // 2
        line[margin : margin + len(mark)] = [Segment(mark, lettering)]
    lines += [[Segment(" " * (tile_width(height) - 1), upright)]] * (height - len(lines))
    return [list(Segment.simplify([*line, Segment(" ", upright)])) for line in lines]


def _letter(label: str, upright: Style, lettering: Style) -> Segment:
    """A disc of one character. A winning one is a star, and the last one is underlined."""
    if label.isspace():
        return Segment("●", upright)
    mark = "★" if "★" in label else label[1]
    return Segment(mark, lettering + Style(underline=label.startswith("[")))


@cache
def _circle(height: int) -> list[list[tuple[str, bool]]]:
    rows, columns = height - 1 + height % 2, tile_width(height) - 1
    radius = min(rows, _RADIUS_PER_ROW * height)

    def block(row: int, column: int) -> tuple[str, bool]:
        inside = {
            (x, y)
            for x, y in _SAMPLES
            if hypot(column + (x + 0.5) / 8 - columns / 2, 2 * row + (y + 0.5) / 4 - rows) < radius
        }
        return min(
            product(_BLOCKS, (False, True)),
            key=lambda block: len(_BLOCKS[block[0]] ^ (_SAMPLES - inside if block[1] else inside)),
        )

    return [[block(row, column) for column in range(columns)] for row in range(rows)]
