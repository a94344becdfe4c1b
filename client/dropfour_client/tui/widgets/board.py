"""The board: it scales to its space, lets discs fall, and reports the column that is chosen."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.color import BLACK, WHITE, Color
from textual.geometry import Region
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from dropfour_bots.analysis.sentences import describe_score, result_word
from dropfour_bots.review import Columns, best_columns
from dropfour_client.display.thoughts import brief
from dropfour_client.display.words import MARKS
from dropfour_client.tui.widgets.discs import tile, tile_width
from dropfour_protocol import Board, Rules
from dropfour_protocol.thoughts import Number

_SECONDS_PER_ROW = 0.035
# Above the slots is the rim, and below them the column numbers and the solver's values.
_OTHER_LINES = 3
_OTHER_COLUMNS = 3
_LONGEST_QUEUE = 2


class Opinion(NamedTuple):
    """A bot's number for each column after `ply` discs, and the column that it chose."""

    ply: int
    numbers: Sequence[Number | None] = ()
    chosen: int | None = None


class BoardView(Widget):
    """`pointer` is the column where the next disc is shown hovering. `marks` explain a move.

    With an `opinion`, that stands over the columns, and `scores` of its position beneath it.
    """

    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"board--{part}" for part in ("frame", "first", "second", "win", "draw", "loss")
    }

    pointer: reactive[int | None] = reactive(None)
    scores: reactive[Columns] = reactive(())
    opinion: reactive[Opinion | None] = reactive(None)
    marks: reactive[Sequence[tuple[int, int]]] = reactive(())

    @dataclass
    class Pointed(Message):
        column: int

    @dataclass
    class Chosen(Message):
        column: int

    class Landed(Message):
        """A disc has come to rest."""

    def __init__(self, rules: Rules) -> None:
        super().__init__()
        self.board = self._goal = Board(rules=rules)
        self._falling_row: int | None = None
        self._lines: list[Strip] = []

    @property
    def is_settled(self) -> bool:
        return self.board == self._goal

    def on_mount(self) -> None:
        self._gravity = self.set_interval(_SECONDS_PER_ROW, self._fall, pause=True)

    def show(self, board: Board) -> None:
        """The next disc or two fall into place; any other change is shown at once."""
        if board == self._goal:
            return
        self._goal, shown = board, len(self.board.moves)
        follows = board.moves[:shown] == self.board.moves and board.rules == self.board.rules
        few = 0 < len(board.moves) - shown <= _LONGEST_QUEUE
        if follows and few and self.app.animation_level != "none":
            self._falling_row = self._falling_row or 0
            self._gravity.resume()
        else:
            self.board, self._falling_row = board, None
        self.refresh()

    def column_at(self, x: int) -> int | None:
        column = (x - self._left - 2) // tile_width(self._tile_height)
        return (
            column if self._room_for_a_tile > 0 and 0 <= column < self.board.rules.columns else None
        )

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (column := self.column_at(event.x)) is not None:
            self.post_message(self.Pointed(column))

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (column := self.column_at(event.x)) is not None:
            self.post_message(self.Chosen(column))

    def _fall(self) -> None:
        if self._falling_row is None:
            self._gravity.pause()
            return
        column = self._goal.moves[len(self.board.moves)]
        if self._falling_row + 1 < self._landing_row(column):
            self._falling_row += 1
            # One column only, so that a slow link to the terminal keeps up.
            width = tile_width(self._tile_height)
            self.refresh(Region(self._left + 2 + column * width, 0, width, self.size.height))
        else:
            self.board = self.board.drop(column)
            self._falling_row = None if self.is_settled else 0
            self.post_message(self.Landed())
            self.refresh()

    def _landing_row(self, column: int) -> int:
        return self.board.rules.rows - 1 - self.board.moves.count(column)

    @property
    def _tile_height(self) -> int:
        return max(1, self._room_for_a_tile)

    @property
    def _other_lines(self) -> int:
        return _OTHER_LINES + (self.opinion is not None)

    @property
    def _room_for_a_tile(self) -> int:
        by_height = (self.size.height - self._other_lines) // self.board.rules.rows
        by_width = (self.size.width - _OTHER_COLUMNS) // self.board.rules.columns // tile_width(1)
        return min(by_height, by_width)

    @property
    def _width(self) -> int:
        return self.board.rules.columns * tile_width(self._tile_height) + _OTHER_COLUMNS

    @property
    def _left(self) -> int:
        return max(0, self.size.width - self._width) // 2

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lines = []  # They are drawn only if Textual asks for one that it has not kept.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if not self._lines:
            lines = self._draw() if self._room_for_a_tile > 0 else self._draw_too_small()
            self._lines = [Strip([])] * ((self.size.height - len(lines) + 1) // 2) + lines
        line = self._lines[y] if y < len(self._lines) else Strip([])
        margin = Segment(" " * self._left, self.rich_style)
        return Strip([margin, *line]).adjust_cell_length(self.size.width, self.rich_style)

    def _draw_too_small(self) -> list[Strip]:
        rules, window = self.board.rules, self.app.size
        width = window.width + max(0, self._width - self.size.width)
        height = window.height + max(0, rules.rows + self._other_lines - self.size.height)
        text = f"This window is too small for {rules}. Enlarge it to {width}×{height} or more."
        lines = textwrap.wrap(text, max(1, min(self._width, self.size.width)))
        return [Strip([Segment(line.center(self._width), self.rich_style)]) for line in lines]

    def _draw(self) -> list[Strip]:
        frame = self._colour("frame")
        solid = Style(color=WHITE.blend(frame, 0.2).rich_color, bgcolor=frame.rich_color)
        rim = self.rich_style + Style(color=frame.rich_color)
        width = tile_width(self._tile_height)
        lines = [Strip([Segment("▗" + "▄" * (self._width - 2) + "▖", rim)])]
        left, right = [Segment("▐", rim), Segment(" ", solid)], Segment("▌", rim)
        for slots in self._slots():
            for parts in zip(*slots, strict=True):
                lines.append(Strip([*left, *(part for slot in parts for part in slot), right]))
        arrow = "▲" if self._tile_height > 1 else ""
        numbers = [
            Segment(f"{arrow}{name}{arrow}".center(width - 1) + " ", solid + Style(bold=True))
            if column == self.pointer
            else Segment(name.center(width - 1) + " ", solid)
            for column, name in enumerate(self.board.rules.column_names)
        ]
        lines.append(Strip([*left, *numbers, right]))
        indent = Segment("  ", self.rich_style)
        scores = self.scores if self.is_settled or self.opinion else ()
        values = Strip([indent, *(self._value(column, width) for column in range(len(scores)))])
        if self.opinion is None:
            return [*lines, values]
        return [Strip([indent, *self._own_numbers(self.opinion, width)]), values, *lines]

    def _own_numbers(self, opinion: Opinion, width: int) -> Iterator[Segment]:
        for column, number in enumerate(opinion.numbers):
            text = "" if number is None else brief(number, width - 1)
            look = Style(bold=True, reverse=True) if column == opinion.chosen else Style()
            yield Segment(text[: width - 1].center(width - 1), self.rich_style + look)
            yield Segment(" ", self.rich_style)

    def _slots(self) -> list[list[list[list[Segment]]]]:
        frame, hole = self._colour("frame"), self.background_colors[1]
        colours = (self._colour("first"), self._colour("second"))

        def disc(colour: Color, label: str, ink: Color | None = None) -> list[list[Segment]]:
            ink = ink or colour.blend(BLACK, 0.7)
            return tile(self._tile_height, disc=colour, board=frame, ink=ink, label=label)

        board, winning = self.board, self.board.winning_cells()
        last = board.moves and (self._landing_row(board.moves[-1]) + 1, board.moves[-1])
        slots = [[disc(hole, "   ")] * board.rules.columns for _ in range(board.rules.rows)]
        for row, seats in enumerate(board.grid):
            for column, seat in enumerate(seats):
                is_marked = self.is_settled and (row, column) in self.marks
                if seat is None:
                    if is_marked:
                        slots[row][column] = disc(hole.blend(WHITE, 0.85), " ! ", BLACK)
                    continue
                colour, mark = colours[seat], MARKS[seat]
                if (row, column) in winning:
                    slots[row][column] = disc(colour, f"★{mark}★", BLACK)
                elif winning and not self.app.no_color:  # A dimmed side would pass for the other.
                    slots[row][column] = disc(colour.blend(hole, 0.45), f" {mark} ")
                elif is_marked:
                    slots[row][column] = disc(colour.blend(WHITE, 0.45), f"!{mark}!", BLACK)
                elif (row, column) == last:
                    slots[row][column] = disc(colour, f"[{mark}]", BLACK)
                else:
                    slots[row][column] = disc(colour, f" {mark} ")
        colour, mark = colours[board.to_move], MARKS[board.to_move]
        if self._falling_row is not None:
            slots[self._falling_row][self._goal.moves[len(board.moves)]] = disc(colour, f" {mark} ")
        elif self.pointer is not None and self.pointer in board.open_columns:
            ghost = disc(hole.blend(colour, 0.35), " ▼ ", self.colors[3])
            slots[self._landing_row(self.pointer)][self.pointer] = ghost
        return slots

    def _value(self, column: int, width: int) -> Segment:
        if (bounds := self.scores[column]) is None:
            return Segment(" " * width, self.rich_style)
        style, best = self.rich_style, column in best_columns(self.scores)
        if bounds.result is not None:
            style += Style(color=self._colour(result_word(bounds)).rich_color)
        ply = self.opinion.ply if self.opinion else len(self.board.moves)
        text = describe_score(bounds, ply, self.board.rules)
        if len(text) >= width:  # It would run into its neighbour.
            text = "=" if bounds.result == 0 else text[0].upper()
        return Segment(text.center(width - 1).ljust(width), style + Style(bold=best))

    def _colour(self, part: str) -> Color:
        return self.get_component_styles(f"board--{part}").color
