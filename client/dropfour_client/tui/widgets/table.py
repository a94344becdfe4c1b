"""A table that formats only the lines in view, so that thousands of rows may change at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual

from dropfour_client.display.words import one_line

Row = TypeVar("Row")

_NARROWEST_FLEXIBLE = 12


@dataclass(frozen=True)
class Column(Generic[Row]):
    """Columns with no `width` share what is left. `optional` ones go, last first, to make room."""

    title: str
    cell: Callable[[Row], str | Content]
    width: int = 0
    right: bool = False
    optional: bool = False


class VirtualTable(ScrollView, Generic[Row], can_focus=True, inherit_bindings=False):
    COMPONENT_CLASSES: ClassVar[set[str]] = {"table--heading", "table--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "page(-1000000)", show=False),
        Binding("end", "page(1000000)", show=False),
        Binding("enter", "select", show=False),
    ]

    @dataclass
    class Selected(Message):
        table: "VirtualTable[Any]"
        row: Any

        @property
        def control(self) -> "VirtualTable[Any]":
            return self.table

    def __init__(
        self,
        title: str,
        columns: Sequence[Column[Row]],
        *,
        key: Callable[[Row], str],
        empty: str,
        id: str,
    ) -> None:
        super().__init__(id=id)
        self.border_title = title
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self._columns, self._key, self._empty = columns, key, empty

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    def show(self, rows: Sequence[Row]) -> None:
        """While the user is choosing, the cursor stays with its row wherever that moves."""
        if self.has_focus and self.current is not None:
            key = self._key(self.current)
            self.cursor = next((n for n, row in enumerate(rows) if self._key(row) == key), 0)
        self.rows, self.cursor = rows, max(0, min(self.cursor, len(rows) - 1))
        self.virtual_size = Size(0, len(rows) + 1)
        self.refresh()

    def action_move(self, step: int) -> None:
        self.cursor = max(0, min(self.cursor + step, len(self.rows) - 1))
        # Two lines, since the heading covers the first one in view.
        self.scroll_to_region(Region(0, self.cursor, 1, 2), animate=False, immediate=True)
        self.refresh()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * (self.size.height - 1))

    def action_select(self) -> None:
        if self.current is not None:
            self.post_message(self.Selected(self, self.current))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y and (index := self.scroll_offset.y + offset.y - 1) < len(self.rows):
            self.cursor = index
            self.refresh()
            self.action_select()

    def render_line(self, y: int) -> Strip:
        index, style = self.scroll_offset.y + y - 1, self.visual_style
        if y == 0:
            line = self._line(lambda column: Content(column.title))
            style = self.get_visual_style("table--heading")
        elif index < len(self.rows):
            line = self._line(lambda column: column.cell(self.rows[index]))
            if index == self.cursor and self.has_focus:
                line = Content("▸" + line.plain[1:])
                style = self.get_visual_style("table--cursor")
        else:
            line = Content.styled(f" {self._empty}" if index == 0 else "", "$quiet italic")
        width = self.scrollable_content_region.width
        return Visual.to_strips(self, line.truncate(width, pad=True), width, 1, style, pad=True)[0]

    def _line(self, cell: Callable[[Column[Row]], str | Content]) -> Content:
        parts = []
        for column, width in self._layout():
            text = cell(column)
            text = Content(one_line(text)) if isinstance(text, str) else text
            if column.right:
                text = text.pad_left(max(0, width - text.cell_length))
            parts += [Content(" "), text.truncate(width, ellipsis=True, pad=True)]
        return Content.assemble(*parts)

    def _layout(self) -> list[tuple[Column[Row], int]]:
        columns = list(self._columns)
        while True:
            spare = self.scrollable_content_region.width - 1 - sum(c.width + 1 for c in columns)
            share = spare // sum(not column.width for column in columns)
            optional = [column for column in columns if column.optional]
            if share >= _NARROWEST_FLEXIBLE or not optional:
                return [(column, column.width or max(1, share)) for column in columns]
            columns.remove(optional[-1])
