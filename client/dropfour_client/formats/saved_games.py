"""Games as programs save them: our own exports, and Kaggle's and OpenSpiel's records."""

import ast
import json
import re
import warnings
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct, field

from dropfour_client.formats.grids import in_rows, read_grid
from dropfour_protocol import Board, DropfourError, NotationError, parse_moves
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.thoughts import BadThought, Thought, Thoughts, read_thought

_KAGGLE_FORFEITS = ("ERROR", "INVALID", "TIMEOUT")
_GAME_NAMES = re.compile(r"connectx|(open_spiel_)?connect_four(_proxy)?")
_LONGEST_PYTHON_VALUE = 10_000
_BETWEEN_VALUES = re.compile(r"[^\s,;\ufeff]")


class SavedGame(NamedTuple):
    moves: tuple[int, ...]
    game: str | None = None
    players: tuple[str, str] | None = None
    opening: int = 0  # How many of the moves were given, not played.
    is_grid: bool = False
    rules: Rules = STANDARD
    thoughts: Thoughts = ()

    @property
    def board(self) -> Board:
        return Board.after(self.moves, self.rules)

    @classmethod
    def of(cls, board: Board) -> "SavedGame":
        return cls(board.moves, rules=board.rules)

    @classmethod
    def from_grid(cls, board: Board) -> "SavedGame":
        """The order of the moves is ours, so nobody answers for them."""
        return cls(board.moves, opening=len(board.moves), is_grid=True, rules=board.rules)


class _Export(Struct):
    moves: tuple[int, ...] | str
    game: str | int | None = None
    players: tuple[str, str] | None = None
    opening: Annotated[int, Meta(ge=0)] | None = None
    rules: Rules | str | None = None
    thoughts: Any = None


class _Agent(Struct):
    status: str
    action: Any = None


class _Info(Struct):
    episode: str | int | None = field(name="EpisodeId", default=None)
    teams: tuple[str, str] | None = field(name="TeamNames", default=None)
    actions: list[int] = field(name="actionHistory", default_factory=list)
    given: list[int] = field(name="initialActions", default_factory=list)


class _Episode(Struct):
    steps: list[tuple[_Agent, _Agent]]
    name: str = "connectx"
    configuration: dict[str, Any] = {}
    info: _Info = field(default_factory=_Info)


class _Observation(Struct):
    board: list[int | float | str | list[int | float | str | None] | None]
    current_player: str | None = None  # OpenSpiel's


def read_values(text: str) -> list[object]:
    """JSON values, one after another, or one value as Python prints it."""
    decoder, values, end = json.JSONDecoder(), [], 0
    try:
        while start := _BETWEEN_VALUES.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except json.JSONDecodeError as error:
        try:
            with warnings.catch_warnings(action="ignore"):
                return [ast.literal_eval(text.strip() if len(text) < _LONGEST_PYTHON_VALUE else "")]
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            raise NotationError(f"broken JSON ({error.msg.lower()}); save it again") from None
    except (ValueError, RecursionError) as error:
        raise NotationError(f"this is not a game ({error})") from None
    return values


def games_in(value: object, base: int, rules: Rules) -> list[SavedGame]:
    """`base` and `rules` are for bare columns or cells, which do not say their own."""
    try:
        if not isinstance(value, list):
            return [_from_record(value, rules)]
        if all(isinstance(item, dict) for item in value):
            return [_from_record(item, rules) for item in value]
        if all(type(item) is int for item in value) and not _looks_like_cells(value, rules):
            return [_from_columns(value, base, rules)]
        return [_from_record({"board": value}, rules)]
    except DropfourError as error:
        raise NotationError(str(error)) from None
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise NotationError(f"this is not a game ({error})") from None


def from_serialized(text: str) -> SavedGame:
    """What OpenSpiel's `serialize_game_and_state` writes."""
    parts = re.search(r"\[Game\]\s*(\w+)\((.*)\)\s*\[State\](?:([0-9\s]*)$|\s*history=(.*))", text)
    if parts is None:
        raise NotationError("an OpenSpiel state has a [Game], then a [State] with columns from 0")
    rules = _rules_of(parts[1], dict(re.findall(r"(\w+)=(\w+)", parts[2])))
    # Kaggle's wrapper writes PLAYER:COLUMN pairs.
    columns = re.sub("[01]:", "", parts[3] or parts[4] or "")
    return SavedGame.of(parse_moves(columns, base=0, rules=rules))


def _looks_like_cells(numbers: list[int], rules: Rules) -> bool:
    return len(numbers) > 3 * rules.rows and max(numbers) <= 2


def _from_columns(columns: list[int], base: int, rules: Rules) -> SavedGame:
    if base and 0 not in columns and rules.columns not in columns:
        raise NotationError(
            "a list's columns may count from 0 or from 1; take the brackets off if from 1, "
            'and write {"moves": [...]} if from 0'
        )
    left = int(base and 0 not in columns)
    return SavedGame.of(Board.after((column - left for column in columns), rules))


def exported_rules(stated: Rules | str | None, game: object, otherwise: Rules) -> Rules:
    """Our exports give each game an id, and name any rules but the standard ones."""
    if stated:
        return Rules.parse(stated) if isinstance(stated, str) else stated
    return otherwise if game is None else STANDARD


def _from_record(value: object, rules: Rules) -> SavedGame:
    keys = value if isinstance(value, dict) else {}
    if "steps" in keys:
        return _from_episode(msgspec.convert(value, _Episode, strict=False))
    if "serializedGameAndState" in keys:
        return from_serialized(msgspec.convert(keys["serializedGameAndState"], str))
    if "board" in keys and "moves" not in keys:
        return _from_observation(msgspec.convert(value, _Observation), rules)
    export = msgspec.convert(value, _Export)
    moves, rules = export.moves, exported_rules(export.rules, export.game, rules)
    board = parse_moves(moves, rules=rules) if isinstance(moves, str) else Board.after(moves, rules)
    # Another program's `thoughts` may be anything, and the game is still worth opening.
    fits = isinstance(export.thoughts, list) and len(export.thoughts) == len(board.moves)
    thoughts = tuple(_thought_in(one, rules) for one in export.thoughts) if fits else ()
    facts = board.moves, _text_of(export.game), export.players, export.opening or 0
    return SavedGame(*facts, rules=rules, thoughts=thoughts)


def _thought_in(saved: object, rules: Rules) -> Thought | None:
    if not isinstance(saved, dict):
        return None
    reported = dict(saved)
    try:
        return read_thought(reported, reported.pop("ms", 0.0), rules)
    except BadThought:
        return None


def _from_observation(seen: _Observation, rules: Rules) -> SavedGame:
    rows = [[_mark(cell) for cell in row] for row in seen.board if isinstance(row, list)]
    if len(rows) != len(seen.board):
        if len(seen.board) != rules.cells:
            raise NotationError(f"a board has {rules.cells} cells, and this has {len(seen.board)}")
        rows = in_rows([_mark(cell) for cell in seen.board], rules)
    # OpenSpiel's JSON alone has the bottom row first.
    board = read_grid(rows[::-1] if seen.current_player else rows, rules)
    stated = {"x": 0, "o": 1}.get(seen.current_player or "", board.to_move)
    if stated != board.to_move:
        raise NotationError(f"by the discs, it is not {seen.current_player}'s turn")
    return SavedGame.from_grid(board)


def _mark(cell: object) -> str:
    return str(cell).strip().lower().removesuffix(".0")


def _from_episode(episode: _Episode) -> SavedGame:
    settings, info = episode.configuration, episode.info
    spiel = msgspec.convert(settings.get("openSpielGameParameters", {}), dict[str, Any])
    rules = _rules_of(episode.name, settings | spiel)
    is_kaggles = episode.name == "connectx"
    board = _replay(episode, rules) if is_kaggles else Board.after(info.actions, rules)
    return SavedGame(board.moves, _text_of(info.episode), info.teams, len(info.given), rules=rules)


def _replay(episode: _Episode, rules: Rules) -> Board:
    board = Board(rules=rules)
    for before, after in zip(episode.steps, episode.steps[1:], strict=False):
        # The idle seat shows an action too, so the mover is whoever was active the step before.
        mover = after[board.to_move]
        if before[board.to_move].status != "ACTIVE" or mover.status in _KAGGLE_FORFEITS:
            break
        board = board.drop(msgspec.convert(mover.action, int, strict=False))
    return board


def _rules_of(name: str, settings: dict[str, Any]) -> Rules:
    if not _GAME_NAMES.fullmatch(name):
        raise NotationError("only games of ConnectX or connect_four can be read")
    line = settings.get("x_in_row", settings.get("inarow", STANDARD.connect))
    try:
        return msgspec.convert({**settings, "connect": line}, Rules, strict=False)
    except msgspec.ValidationError as error:
        raise NotationError(f"this game's board cannot be read ({error})") from None


def _text_of(game: str | int | None) -> str | None:
    return None if game is None else str(game)
