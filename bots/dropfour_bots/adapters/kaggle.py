"""A Kaggle ConnectX agent as a `Bot`, in this process."""

import gc
import inspect
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import CodeType, MethodType
from typing import Any

from dropfour_bots.adapters.kaggle_files import AgentFiles, restore_old_numpy
from dropfour_bots.bot import Bot, Game, Result, Turn
from dropfour_bots.faults import legal_column
from dropfour_bots.spec import SpecError
from dropfour_bots.submissions.kinds import AGENT_NAMES
from dropfour_bots.submissions.notebook_agent import CHOSEN
from dropfour_protocol import Board
from dropfour_protocol.messages import LADDER_BANK_MS, LADDER_MOVE_MS

_KAGGLE_STEPS = 1000
_KAGGLE_RUN_SECONDS = 1200
_KAGGLE_AGENT_SECONDS = 60
# After this long, an agent is shown no further step of an opening.
_SHOWING_SECONDS = 1
_READS_STEP = re.compile(r"""\.step\b(?!\()|["']step["']""")


class _Fields(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __init__(self, *mapping: Mapping[str, Any], **fields: Any) -> None:
        super().__init__(*mapping, **fields)
        self.__dict__ = self

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return _Fields, (dict(self),)  # A copy, too, must be its own __dict__.


class KaggleAgent(Bot):
    """Calls a function as Kaggle does. `text` is its source, and `path` its file.

    One that `needs_steps` is called, with `clock`, on each of its turns in a game's opening, and
    its answers are dropped. One that `starts_slowly` is called even if the opening has none.
    """

    def __init__(self, agent: Any, text: str, path: Path) -> None:
        self.needs_steps = bool(_READS_STEP.search(text))
        self.starts_slowly = False
        self.reads_clock = "imeout" in text
        self.clock = LADDER_MOVE_MS, LADDER_BANK_MS
        self.objections: dict[str, None] = {}
        self._agent = agent
        self._path = path
        self._has_played = False

    def game_started(self, game: Game) -> None:
        if self._has_played or not self.needs_steps:
            return
        moves, enough = game.board.moves, time.monotonic() + _SHOWING_SECONDS
        steps = [moves[:step] for step in range(game.seat, len(moves), 2)]
        if self.starts_slowly and not steps:
            steps = [(*moves, game.board.rules.columns // 2)[: game.seat]]
        for step in steps:
            with suppress(Exception):  # It is judged only on moves that count.
                self._call(Board.after(step, game.board.rules), *self.clock)
            if time.monotonic() > enough:
                return

    def choose(self, turn: Turn) -> int:
        # On a clock for the whole game, no move has time of its own.
        column: int = self._call(turn.board, turn.move_ms or int(turn.time_ms), turn.bank_ms)
        if not isinstance(column, int):
            kind = f"{type(column).__module__}.{type(column).__name__}"
            self.objections[f"it returns a {kind}, which Kaggle rules invalid; use int()"] = None
        return column

    def game_ended(self, result: Result) -> None:
        self._has_played = False

    def _call(self, board: Board, move_ms: int, bank_ms: int) -> Any:
        self._has_played = True
        observation = _Fields(
            remainingOverageTime=bank_ms / 1000,
            step=len(board.moves),
            board=[0 if cell is None else cell + 1 for row in board.grid for cell in row],
            mark=board.to_move + 1,
        )
        seconds = move_ms / 1000 if move_ms % 1000 else move_ms // 1000
        configuration = _Fields(
            episodeSteps=_KAGGLE_STEPS,
            actTimeout=seconds,
            runTimeout=_KAGGLE_RUN_SECONDS,
            columns=board.rules.columns,
            rows=board.rules.rows,
            inarow=board.rules.connect,
            agentTimeout=_KAGGLE_AGENT_SECONDS,
            timeout=seconds,
            __raw_path__=str(self._path),
        )
        count = _argument_counts(self._agent)[1]
        return self._agent(*(observation, configuration)[:count])


class KaggleBot(KaggleAgent):
    """The file runs in a fresh namespace for each game. `remark` says which `function` plays."""

    def __init__(
        self, path: Path, package: str, text: str, code: CodeType, options: Mapping[str, str]
    ) -> None:
        if unknown := sorted(options.keys() - {"function"}):
            raise SpecError(f"a Kaggle agent has no option {unknown[0]!r}; its option is function")
        super().__init__(None, text, path)
        if "__file__" in text:
            self.objections["it uses __file__, which Kaggle does not define"] = None
        restore_old_numpy(text)
        self._package = package
        self._files = AgentFiles(path.parent, package)
        self._code = self._files.relocated(code)
        gc.freeze()  # The collections between games then pass over only the agent's own objects.
        self._choose_function(options.get("function"))

    def game_ended(self, result: Result) -> None:
        if self._has_played:
            self._start_afresh()

    def _start_afresh(self) -> None:
        # Free the old namespace first, or a large agent would need its memory twice.
        del self._agent
        self._files.forget()
        gc.collect()
        self._agent = self._run_file()[self.function]

    def _run_file(self) -> dict[str, Any]:
        """Its callables, by name. As on Kaggle, `__name__` is not "__main__"."""
        namespace: dict[str, Any] = {"__file__": str(self._path), "__package__": self._package}
        exec(self._code, namespace)
        self._has_played = False
        return {name: value for name, value in namespace.items() if callable(value)}

    def _choose_function(self, wanted: str | None) -> None:
        """Kaggle's choice, the last callable, unless that gives no move and another may."""
        callables, file = self._run_file(), self._path.name
        if chosen := callables.pop(CHOSEN, None):  # A notebook's, which counts as its last.
            name = next(name for name, value in callables.items() if value is chosen)
            callables[name], wanted = callables.pop(name), wanted or name
        del chosen
        if not (names := list(callables)):
            raise SpecError(f"{file} has no function; define agent(obs, config)")
        if wanted is not None and wanted not in names:
            raise SpecError(f"{file} has no function {wanted!r}; it has {', '.join(names[-10:])}")
        last, self.function = names[-1], wanted or _likeliest(callables)
        # Kaggle never runs a notebook's cells, so their order says nothing.
        is_open = not wanted and self._path.suffix.lower() != ".ipynb"
        if is_open and callables[self.function] is not callables[last]:
            self.function = last if self._gives_a_move(callables[last]) else self.function
        is_last = callables[self.function] is callables[last]
        self._agent = callables[self.function]
        del callables
        if self._has_played:
            self._start_afresh()
        self.remark = f"{file} plays with its function {self.function}"
        if not is_last:
            objection = f"Kaggle would call {last}, the last callable; put {self.function} last"
            self.objections[objection] = None
            self.remark += f", where Kaggle would take {last} and fail" * is_open
        if is_open and len(names) > 1:
            self.remark += "; add :function=NAME to choose another"

    def _gives_a_move(self, function: Any) -> bool:
        """Only a call tells an agent from a helper. One with no arguments may train for hours."""
        if _could_play(function) and _argument_counts(function)[1]:
            self._agent = function
            with suppress(Exception, SystemExit):
                legal_column("", self._call(Board(), *self.clock), Board())
                return True
        return False


def _likeliest(callables: Mapping[str, Any]) -> str:
    """The last that could be an agent, with those that are named as agents ahead of the rest."""
    named = [name for name in callables if name in AGENT_NAMES]
    fitting = [name for name, value in callables.items() if _could_play(value)]
    return ([name for name in named if name in fitting] or named or fitting or [*callables])[-1]


def _could_play(candidate: object) -> bool:
    return not isinstance(candidate, type) and _argument_counts(candidate)[0] <= 2


def _counts_of_object(agent: Any) -> tuple[int, int]:
    """Kaggle gives a callable object both, and so do we, unless it takes only the observation."""
    with suppress(TypeError, ValueError):
        signature = inspect.signature(agent)
        for count in (2, 1):
            with suppress(TypeError):
                signature.bind(*[None] * count)
                return count, count
    return 2, 2


def _argument_counts(function: Any) -> tuple[int, int]:
    """How many arguments it needs, and how many it takes."""
    code = getattr(function, "__code__", None)
    if not isinstance(code, CodeType):
        return _counts_of_object(function)
    takes = code.co_argcount - isinstance(function, MethodType)
    return takes - len(getattr(function, "__defaults__", None) or ()), takes
