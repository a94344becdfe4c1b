"""Games from a file: the exports of `dropfour games`, and Kaggle's episodes."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct, field

from dropfour_protocol import Board, DropfourError, NotationError, parse_moves
from dropfour_protocol.board import COLUMNS, ROWS

_DELIMITERS = ",;\t|"
_TITLE_LINES = 20
_KAGGLE_FORFEITS = ("ERROR", "INVALID", "TIMEOUT")


class SavedGame(NamedTuple):
    moves: tuple[int, ...]
    game: str | None = None
    players: tuple[str, str] | None = None
    opening: int = 0  # How many of the moves were given, not played.


class _Export(Struct):
    moves: tuple[int, ...] | str
    game: str | int | None = None
    players: tuple[str, str] | None = None
    opening: Annotated[int, Meta(ge=0)] | None = None


class _Agent(Struct):
    status: str
    action: Any = None


class _KaggleConfiguration(Struct):
    rows: int = ROWS
    columns: int = COLUMNS
    inarow: int = 4


class _Info(Struct, rename="pascal"):
    episode_id: str | int | None = None
    team_names: tuple[str, str] | None = None


class _Episode(Struct):
    steps: list[tuple[_Agent, _Agent]]
    name: str = "connectx"
    configuration: _KaggleConfiguration = field(default_factory=_KaggleConfiguration)
    info: _Info = field(default_factory=_Info)


def read_games(text: str, source: str) -> list[SavedGame]:
    """`source` names the text in errors."""
    is_json = text.lstrip().startswith(("{", "["))
    try:
        games = list(_from_json(text) if is_json else _from_table(text))
    except NotationError as error:
        raise DropfourError(f"{source}, {error}") from None
    if not games:
        raise DropfourError(
            f"{source} holds no games; give a Kaggle episode, or an export from `dropfour games`, "
            "which has a column called moves"
        )
    return games


def _from_json(text: str) -> Iterator[SavedGame]:
    """One value after another, however they are laid out in lines."""
    decoder, blank = json.JSONDecoder(), re.compile(r"[\s\ufeff]*")
    start = 0
    while (start := _end_of(blank, text, start)) < len(text):
        try:
            value, end = decoder.raw_decode(text, start)
            yield from map(_from_value, value if isinstance(value, list) else [value])
        except json.JSONDecodeError as error:
            raise NotationError(f"line {error.lineno}: broken JSON; save it again") from None
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            line = text.count("\n", 0, start) + 1
            cause = error if isinstance(error, DropfourError) else f"this is not a game ({error})"
            raise NotationError(f"line {line}: {cause}") from None
        start = end


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _from_value(value: object) -> SavedGame:
    if isinstance(value, dict) and "steps" in value:
        return _from_episode(msgspec.convert(value, _Episode))
    export = msgspec.convert(value, _Export)
    moves = export.moves
    board = parse_moves(moves) if isinstance(moves, str) else Board.after(moves)
    return SavedGame(board.moves, _text_of(export.game), export.players, export.opening or 0)


def _from_episode(episode: _Episode) -> SavedGame:
    if episode.name != "connectx" or episode.configuration != _KaggleConfiguration():
        raise NotationError("only ConnectX with 7 columns, 6 rows and 4 in a row can be reviewed")
    board = Board()
    for before, after in zip(episode.steps, episode.steps[1:], strict=False):
        # The idle seat shows an action too, so the mover is whoever was active the step before.
        mover = after[board.to_move]
        if before[board.to_move].status != "ACTIVE" or mover.status in _KAGGLE_FORFEITS:
            break
        board = board.drop(msgspec.convert(mover.action, int, strict=False))
    return SavedGame(board.moves, _text_of(episode.info.episode_id), episode.info.team_names)


def _text_of(game: str | int | None) -> str | None:
    return None if game is None else str(game)


def _from_table(text: str) -> Iterator[SavedGame]:
    lines = text.split("\n", _TITLE_LINES)
    for skipped, line in enumerate(lines[:_TITLE_LINES]):
        delimiter = max(_DELIMITERS, key=line.count)
        headings = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
        if "moves" in headings:
            rows = csv.reader(io.StringIO("\n".join(lines[skipped + 1 :])), delimiter=delimiter)
            try:
                for row in rows:
                    cells = dict(zip(headings, map(str.strip, row), strict=False))
                    if any(cells.values()):
                        yield _from_row(cells)
            except (NotationError, csv.Error) as error:
                raise NotationError(f"line {skipped + 1 + rows.line_num}: {error}") from None
            return


def _from_row(cells: dict[str, str]) -> SavedGame:
    if "moves" not in cells:
        raise NotationError("this row ends before its moves; remove it, or export the games again")
    moves = cells["moves"].removeprefix("'")
    if re.fullmatch(r"[0-9][.,]?[0-9]*[eE]\+[0-9]+|[1-7]{15}0+", moves):
        raise NotationError(
            f"a spreadsheet has rounded the moves to {moves}; use the file as it was exported"
        )
    first, second = cells.get("first"), cells.get("second")
    players = (first, second) if first and second else None
    opening = cells.get("opening") or "0"
    if not re.fullmatch("[0-9]{1,2}", opening):
        raise NotationError("the opening must be the number of moves that were given, or empty")
    return SavedGame(parse_moves(moves).moves, cells.get("game") or None, players, int(opening))
