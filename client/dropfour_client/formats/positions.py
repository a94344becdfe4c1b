"""The one reader of positions. It tells the forms apart; docs/reference/positions.md lists them."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Literal, NamedTuple

from dropfour_client.formats import grids, uci
from dropfour_client.formats.blocks import (
    LONGEST_LINE,
    grid_rows,
    rest_of_state,
    until_brackets_close,
)
from dropfour_client.formats.delimited import Table, TableError, find_table, plain, read_rows
from dropfour_client.formats.lines import Lines
from dropfour_client.formats.move_lines import (
    is_numbered,
    read_moves,
    read_score,
    split_score,
    words,
)
from dropfour_client.formats.saved_games import (
    SavedGame,
    exported_rules,
    from_serialized,
    games_in,
    read_values,
)
from dropfour_protocol import NotationError
from dropfour_protocol.rules import STANDARD, Rules, RulesError

log = logging.getLogger(__name__)

_SHOWN = 40
_TITLE_LINES = 20
_HEADINGS = ("moves", "position", "positions", "pos", "sequence", "opening", "board", "move")
# A link may end in #pos=4453 or #/analyse/4453, and a failed formula is #N/A or #REF!.
_COMMENT = re.compile(r"#(?!pos=|/analyse|/game/|N/A|(DIV/0|VALUE|REF|NUM|NULL)!|NAME\?).*")
_STARTS_A_RECORD = re.compile(r"\{|(array\(|tensor\()?\[(?! *[^\W\d]\w+[ \]])")
_STARTS_AS_MOVES = re.compile(r"\W*([1-9]+\b|[a-gxo][0-9])|.*(://|pos=|\[Meta\])", re.IGNORECASE)


class Position(NamedTuple):
    line: int
    game: SavedGame
    score: int | None = None
    is_headed: bool = False
    is_guess: bool = False  # No heading says that the score is one.


class Unread(NamedTuple):
    """A line that gave no position. A title is prose above the first position."""

    line: int
    error: NotationError
    title: str = ""


def read_position(text: str, *, base: int = 1, rules: Rules = STANDARD) -> SavedGame:
    """The one position or game in an argument or a paste. No text is the empty board.

    `rules` are for forms that do not say. A saved game comes back with its own.
    """
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and is_numbered(text.lstrip()):
        text = " ".join(lines)
    found = []
    for entry in _Reader(text.splitlines(), base, "join", rules).read():
        if isinstance(entry, Unread):
            raise _at(entry) if len(lines) > 1 else entry.error
        found.append(entry.game)
    if len(found) > 1 or (not found and words(text)):
        raise NotationError(f"this holds {len(found)} positions; give one")
    return found[0] if found else SavedGame((), rules=rules)


def read_file(text: str, name: str, rules: Rules = STANDARD) -> list[Position]:
    """Every position. A bad line is refused, and a title is passed over with a warning."""
    found, lines, heading = [], text.split("\n"), 0
    with suppress(TableError):
        top = "\n".join(line[:LONGEST_LINE] for line in lines[:_TITLE_LINES])
        heading = table.heading.line if (table := find_table(top, ["moves"])) else 0
    for entry in _Reader(lines, 1, "refuse", rules).read():
        if isinstance(entry, Position):
            found.append(entry)
        elif entry.title or (entry.line < heading and not found):
            title = lines[entry.line - 1].strip()[:_SHOWN]
            log.warning("%s, line %d: skipped %r as a title", name, entry.line, title)
        else:
            raise NotationError(f"{name}, {_at(entry)}")
    return found


def read_stream(
    source: Iterable[str | None], *, base: int = 1, rules: Rules = STANDARD
) -> Iterator[Position | Unread]:
    """Each position as soon as its last line is in. It may be followed by a score."""
    return _Reader(source, base, "score", rules).read()


def _at(unread: Unread) -> NotationError:
    return type(unread.error)(f"line {unread.line}: {unread.error}")


class _Reader:
    """`groups` is what to do with `4453 2`: `join` it, take a `score` from it, or `refuse` it."""

    def __init__(
        self,
        source: Iterable[str | None],
        base: int,
        groups: Literal["join", "score", "refuse"],
        rules: Rules,
    ) -> None:
        self._rules = rules
        self._lines, self._base, self._groups = Lines(source), base, groups
        self._table: Table | None = None
        self._grid_ended = -1

    def read(self) -> Iterator[Position | Unread]:
        is_top = True
        for line in self._lines:
            number, line = self._lines.number, line.lstrip("\ufeff")
            try:
                for entry in self._entries_or_heading(number, line):
                    is_top = False
                    yield entry
            except TableError as error:
                yield Unread(number, NotationError(error.cause))
            except RulesError as error:
                yield Unread(number, NotationError(str(error)))
            except NotationError as error:
                is_title = is_top and self._table is None and _is_prose(line, self._rules)
                is_top = is_top and is_title
                yield Unread(number, error, line.strip()[:_SHOWN] if is_title else "")

    def _entries_or_heading(self, number: int, line: str) -> Iterator[Position | Unread]:
        # On the widest boards, `opening` is also seven moves.
        if line.strip().lower() == "opening" and self._table is None and self._take_heading(line):
            return
        try:
            yield from self._entries(number, line)
        except NotationError:
            if not self._take_heading(line):
                raise

    def _entries(self, number: int, line: str) -> Iterator[Position | Unread]:
        table, start = self._table, line.lstrip()[:LONGEST_LINE]
        if _COMMENT.match(start) and not _is_numbering(start, table):
            if re.match(r"#[,;\t|]\S", start):
                self._take_heading(line)
        elif (row := self._uci_row(number, start)) is not None:
            yield from row
        elif table and len(table.names) > 1:
            if words(line) and not grids.is_frame(start, self._rules):
                yield from self._row(number, line, table)
        elif self._starts_grid(line):
            yield from self._grids(number, line)
        elif start.startswith("[Meta]"):
            yield Position(number, from_serialized(rest_of_state(self._lines)))
        elif _STARTS_A_RECORD.match(start):
            yield from self._records(number, line)
        elif words(line := _COMMENT.sub("", line)) and not self._is_around_grid(number, line):
            yield self._line(number, line)

    def _uci_row(self, number: int, line: str) -> list[Position | Unread] | None:
        """None if the line is not of the UCI table. A bad row is never taken for a title."""
        if len(line) < STANDARD.cells or not self._rules.is_standard:
            return None
        try:
            board = uci.read_row(line)
        except NotationError as error:
            return [Unread(number, error)]
        if board is not None:
            return [Position(number, SavedGame.from_grid(board))]
        return [] if uci.is_heading(line) else None

    def _line(self, number: int, line: str) -> Position:
        if len(line) > LONGEST_LINE:
            raise NotationError(
                f"it has over {LONGEST_LINE} characters; give one position at a time"
            )
        text, score = line.strip().removeprefix("'").removesuffix("'"), None
        if rows := grids.flat_cells(text, self._rules):
            game = SavedGame.from_grid(grids.read_grid(rows, self._rules))
        elif grids.is_misshapen(text, self._rules):
            raise NotationError(
                f"a grid has {self._rules.columns} cells in each row, and this has not"
            )
        else:
            text = " ".join(parts := words(text))
            if self._groups == "score":
                text, score = split_score(text, self._rules)
            elif self._groups == "refuse" and _is_several(parts, self._rules):
                raise NotationError(
                    f"{text[:50]!r} is more than one move string; keep only the moves"
                )
            game = SavedGame.of(read_moves(text, self._base, self._rules))
        return Position(number, game, score, self._table is not None, score is not None)

    def _take_heading(self, line: str) -> bool:
        # Broken JSON may name its moves, and a bad row may have a player called `board`.
        if len(line) > LONGEST_LINE or re.search(r"^\s*[\[{]|\b[0-9]{3}", line):
            return False
        line = line if line.lstrip().startswith("#") else _COMMENT.sub("", line)
        table = find_table(line, _HEADINGS)
        if table is None and {*map(plain, line.split())} <= {*_HEADINGS, "score", "scores"}:
            table = find_table(line.strip(), _HEADINGS, delimiters=" ")
        self._table = table or self._table
        return table is not None

    def _row(self, number: int, line: str, table: Table) -> Iterator[Position]:
        lines = (f"{text}\n" for text in chain([line], self._lines))
        if not line.strip(f'{table.delimiter}" \t'):
            return
        if (row := next(read_rows(lines, table.delimiter), None)) is None:
            return
        is_wide = any(row.cells[len(table.names) :])
        is_plain_line = len(row.cells) == 1 or table.delimiter == " "
        if table.column == 0 and (is_plain_line or (is_wide and row.cells[-1].startswith("-"))):
            yield self._line(number, _COMMENT.sub("", line))
            return
        if is_wide:
            raise NotationError("this row has more cells than the heading; put its moves in quotes")
        cells, name = table.named(row), table.names[table.column]
        # Only a game can have no moves. Elsewhere an empty cell is an oversight.
        if name not in cells or not (cells[name] or cells.get("game")):
            raise NotationError("this row ends before its moves, or has none; the empty board is -")
        rules = exported_rules(cells.get("rules"), cells.get("game") or None, self._rules)
        game = read_position(cells[name], base=self._base, rules=rules)
        if name != "opening" and (opening := cells.get("opening")):
            if not re.fullmatch("[0-9]{1,3}", opening):
                raise NotationError("the opening must be the number of moves given, or empty")
            game = game._replace(opening=max(game.opening, int(opening)))
        first, second = cells.get("first"), cells.get("second")
        players = (first, second) if first and second else None
        stated = _COMMENT.sub("", cells.get("score") or cells.get("scores") or "")
        score = read_score(stated) if self._groups == "score" else None
        yield Position(
            number, game._replace(game=cells.get("game") or None, players=players), score, True
        )

    def _starts_grid(self, line: str) -> bool:
        if len(line) > LONGEST_LINE or grids.row_cells(line, self._rules) is None:
            return False
        # `1212112` is moves. A top row of digits has a 0 in it, or else the board is full.
        if self._groups == "join":
            return True
        with suppress(NotationError):
            read_moves(split_score(line, self._rules)[0], self._base, self._rules)
            return False
        return not re.fullmatch(r"[12ab\s,;]*", line)

    def _grids(self, number: int, first: str) -> Iterator[Position | Unread]:
        rows = grid_rows(number, first, self._lines, self._rules)
        self._grid_ended = self._lines.number
        if len(rows) == 1 and rows[0].is_frame:
            return
        moves = rf"[0-9{self._rules.letters}\s,;]*|\s*\[[0-9\s,]*\]\s*"
        if len(rows) == 1 and re.fullmatch(moves, first):
            # Alone, it is more likely to be moves.
            self._grid_ended = -1
            yield from self._records(number, first) if "[" in first else [self._line(number, first)]
            return
        size = len(rows) if len(rows) % self._rules.rows else self._rules.rows
        for start in range(0, len(rows), size):
            try:
                board = grids.read_grid(
                    [row.cells for row in rows[start : start + size]], self._rules
                )
                yield Position(rows[start].line, SavedGame.from_grid(board))
            except NotationError as error:
                yield Unread(rows[start].line, error)

    def _is_around_grid(self, number: int, line: str) -> bool:
        if len(line) > LONGEST_LINE:
            return False
        if grids.is_frame(line, self._rules):
            self._grid_ended += self._grid_ended == number - 1
            return True
        if not grids.is_labels(line, self._rules):
            return False
        below = (self._lines.peek(wait=False) or "")[:LONGEST_LINE]
        return (
            self._grid_ended == number - 1
            or grids.is_frame(below, self._rules)
            or self._starts_grid(below)
        )

    def _records(self, number: int, line: str) -> list[Position]:
        text = until_brackets_close(line, self._lines)
        if (
            len(text) <= LONGEST_LINE
            and text.count("[") == 1
            and (rows := grids.flat_cells(text, self._rules))
        ):
            return [Position(number, SavedGame.from_grid(grids.read_grid(rows, self._rules)))]
        games = (
            game for value in read_values(text) for game in games_in(value, self._base, self._rules)
        )
        return [Position(number, game) for game in games]


def _is_numbering(line: str, table: Table | None) -> bool:
    """A table's first cell, such as `#12`, is no comment."""
    return bool(table and table.column and re.match(f"#[0-9]+{re.escape(table.delimiter)}", line))


def _is_several(parts: list[str], rules: Rules) -> bool:
    is_plain = all(re.fullmatch(f"[-+]?[0-9]+|[{rules.letters}]+|-", p.lower()) for p in parts)
    one_move = set(map(str, range(rules.columns + 1)))
    return is_plain and len(parts) > 1 and any(len(p) > 1 and p not in one_move for p in parts)


def _is_prose(line: str, rules: Rules) -> bool:
    letters = re.findall(rf"[^\W\d_{rules.letters}]", line[:LONGEST_LINE].lower())
    has_words = len(letters) > 1 and not {*letters} <= {"x", "o"}
    return (
        has_words and not _STARTS_AS_MOVES.match(line) and not _STARTS_A_RECORD.match(line.lstrip())
    )
