"""An exported bot, as the function that Kaggle calls."""

import inspect
import operator
import random
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

from dropfour_bots.adapters.import_path import prepare_imports
from dropfour_bots.adapters.kaggle_files import AgentFiles, restore_old_numpy
from dropfour_bots.adapters.python_module import bot_in, run_module
from dropfour_bots.bot import Bot, Game, Turn
from dropfour_protocol import Board, Rules

Agent = Callable[[Any, Any], Any]

# Kaggle's machines are shared, so the rest of the time is left unused.
_SAFE_SHARE = 0.9


def load(settings: Mapping[str, Any]) -> Agent:
    """Run the bot's file, which is in the working folder."""
    began, path = time.monotonic(), Path.cwd() / settings["main"]
    package, text = prepare_imports(path, Path.cwd()), path.read_text(encoding="utf-8")
    code = compile(text, path, "exec", dont_inherit=True)
    if settings["function"]:
        restore_old_numpy(text)
        agent = _agent_in(path, package, code, settings["function"])
    else:
        bot = bot_in(path.name, run_module(path, package, code), settings["options"])
        assert bot, "the export was made from a file that holds a bot"
        agent = _Player(bot, loading_ms=1000 * (time.monotonic() - began))
    return lambda observation, configuration: _as_int(agent(observation, configuration))


class _Player:
    """A Bot as a Kaggle agent.

    Kaggle counts the loading as part of the first move, and never tells of a game's end.
    """

    def __init__(self, bot: Bot, loading_ms: float) -> None:
        self._bot = bot
        self._owed_ms = loading_ms
        self._games = 0
        self._after_own_move: Board | None = None

    def __call__(self, observation: Any, configuration: Any) -> Any:
        rules = Rules(configuration["columns"], configuration["rows"], configuration["inarow"])
        if (board := self._reply_that_gives(observation["board"])) is None:
            board = Board.from_grid(observation["board"], rules)
            self._games += 1
            self._bot.game_started(Game(str(self._games), board.to_move, "kaggle", board, False))
        move_ms = round(1000 * configuration["actTimeout"])
        bank_ms = max(0, int(1000 * observation["remainingOverageTime"] - self._owed_ms))
        moves_left = (rules.cells + 1 - len(board.moves)) // 2
        turn = Turn(
            game=str(self._games),
            board=board,
            time_ms=_SAFE_SHARE * (move_ms + bank_ms / (moves_left + 1)),
            move_ms=move_ms,
            bank_ms=bank_ms,
            seed=random.getrandbits(32),
        )
        self._owed_ms = 0
        column = _as_int(self._bot.choose(turn))
        is_legal = isinstance(column, int) and column in board.open_columns
        self._after_own_move = board.drop(column) if is_legal else None
        return column

    def _reply_that_gives(self, cells: list[int]) -> Board | None:
        """Kaggle shows only the cells, so the order of the moves is kept from turn to turn."""
        before = self._after_own_move
        for board in map(before.drop, before.open_columns) if before else ():
            if [0 if cell is None else cell + 1 for row in board.grid for cell in row] == cells:
                return board
        return None


def _agent_in(path: Path, package: str, code: CodeType, name: str) -> Agent:
    files = AgentFiles(path.parent, package)
    # Dropfour's own runner has such a hook too, which would otherwise answer first.
    sys.meta_path.remove(files)
    sys.meta_path.insert(0, files)
    namespace: dict[str, Any] = {"__file__": str(path), "__package__": package}
    exec(files.relocated(code), namespace)
    function = namespace[name]
    count = next((count for count in (2, 1, 0) if _takes(function, count)), 2)
    return lambda *arguments: function(*arguments[:count])


def _takes(function: Any, count: int) -> bool:
    with suppress(TypeError, ValueError):
        inspect.signature(function).bind(*[None] * count)
        return True
    return False


def _as_int(column: Any) -> Any:
    """Kaggle rules NumPy's integers invalid. What is no integer is left for it to rule on."""
    with suppress(TypeError):
        return operator.index(column)
    return column
