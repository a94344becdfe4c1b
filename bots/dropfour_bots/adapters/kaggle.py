"""A Kaggle ConnectX agent as a `Bot`, in this process."""

import gc
from collections.abc import Mapping
from pathlib import Path
from types import CodeType, MethodType
from typing import Any

from dropfour_bots.bot import Bot, Result, Turn
from dropfour_bots.spec import SpecError
from dropfour_bots.submissions.kinds import AGENT_NAMES
from dropfour_protocol.board import COLUMNS, ROWS

_KAGGLE_STEPS = 1000
_KAGGLE_RUN_SECONDS = 1200
_KAGGLE_AGENT_SECONDS = 60


class _Fields(dict[str, Any]):
    """A dict whose keys are attributes too."""

    def __init__(self, *mapping: Mapping[str, Any], **fields: Any) -> None:
        super().__init__(*mapping, **fields)
        self.__dict__ = self

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return _Fields, (dict(self),)  # A copy, too, must be its own __dict__.


class KaggleBot(Bot):
    """The file runs in a fresh namespace for each game. `remark` says which function plays."""

    def __init__(
        self, path: Path, package: str, code: CodeType, options: Mapping[str, str]
    ) -> None:
        if unknown := sorted(options.keys() - {"function"}):
            raise SpecError(f"a Kaggle agent has no option {unknown[0]!r}; its option is function")
        self._path = path
        self._package = package
        self._code = code
        self._wanted = options.get("function")
        gc.freeze()  # The collections between games then pass over only the agent's own objects.
        self._run_file()

    def choose(self, turn: Turn) -> int:
        self._has_played = True
        observation = _Fields(
            remainingOverageTime=turn.bank_ms / 1000,
            step=len(turn.board.moves),
            board=[0 if cell is None else cell + 1 for row in turn.board.grid for cell in row],
            mark=turn.seat + 1,
        )
        seconds = turn.move_ms / 1000 if turn.move_ms % 1000 else turn.move_ms // 1000
        configuration = _Fields(
            episodeSteps=_KAGGLE_STEPS,
            actTimeout=seconds,
            runTimeout=_KAGGLE_RUN_SECONDS,
            columns=COLUMNS,
            rows=ROWS,
            inarow=4,
            agentTimeout=_KAGGLE_AGENT_SECONDS,
            timeout=seconds,
            __raw_path__=str(self._path),
        )
        count = _argument_counts(self._agent)[1]
        column: int = self._agent(*(observation, configuration)[:count])
        return column

    def game_ended(self, result: Result) -> None:
        if self._has_played:
            # Free the old namespace first, or a large agent would need its memory twice.
            del self._agent
            gc.collect()
            self._run_file()

    def _run_file(self) -> None:
        # As on Kaggle, `__name__` is not "__main__".
        namespace: dict[str, Any] = {"__file__": str(self._path), "__package__": self._package}
        exec(self._code, namespace)
        callables = [name for name, value in namespace.items() if callable(value)]
        name = self._pick(callables, namespace)
        self._agent: Any = namespace[name]
        self._has_played = False
        self.remark = f"{self._path.name} plays with its function {name}"
        if not self._wanted and len(callables) > 1:
            differs = f", where Kaggle would take {callables[-1]}" * (name != callables[-1])
            self.remark += f"{differs}; add :function=NAME to choose another"

    def _pick(self, callables: list[str], namespace: Mapping[str, Any]) -> str:
        if not callables:
            raise SpecError(f"{self._path.name} has no function; define agent(obs, config)")
        if self._wanted is None:
            named = [name for name in callables if name in AGENT_NAMES]
            fitting = [name for name in callables if _could_play(namespace[name])]
            return ([name for name in named if name in fitting] or named or fitting or callables)[
                -1
            ]
        if self._wanted not in callables:
            raise SpecError(
                f"{self._path.name} has no function {self._wanted!r}; "
                f"it has {', '.join(callables[-10:])}"
            )
        return self._wanted


def _could_play(candidate: object) -> bool:
    return not isinstance(candidate, type) and _argument_counts(candidate)[0] <= 2


def _argument_counts(function: Any) -> tuple[int, int]:
    """How many arguments it needs, and how many it takes. A callable object takes both."""
    code = getattr(function, "__code__", None)
    if not isinstance(code, CodeType):
        return 2, 2
    takes = code.co_argcount - isinstance(function, MethodType)
    return takes - len(getattr(function, "__defaults__", None) or ()), takes
