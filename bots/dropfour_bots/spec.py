"""A SPEC names a bot: `minimax:depth=4`, `my_bot.py`, `kaggle:agent.py` or `exec:COMMAND`."""

import difflib
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from dropfour_protocol import DropfourError

# Classes by name, so that reading a SPEC imports no Numba.
BUILT_IN = {
    "random": "RandomBot",
    "dumb": "DumbBot",
    "montecarlo": "MonteCarloBot",
    "minimax": "MinimaxBot",
    "learner": "LearnerBot",
    "mcts": "MctsBot",
    "ntuple": "NTupleBot",
    "perfect": "PerfectBot",
}
_INSTANT = frozenset({"random", "dumb", "learner", "ntuple"})
_FILE = re.compile(r"(?P<path>.+?\.py)(?::(?P<options>.*))?", re.IGNORECASE | re.DOTALL)


class SpecError(DropfourError):
    """The SPEC names no bot, or gives it a bad option."""


class UnknownBot(SpecError):
    """The name is not even close to a bot's."""


@dataclass(frozen=True)
class Spec:
    """`kind` is a built-in's name, or `python`, `kaggle` or `exec` with a file or a command."""

    kind: str
    target: str = ""
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_built_in(self) -> bool:
        return self.kind in BUILT_IN

    @property
    def is_instant(self) -> bool:
        """It answers in microseconds, so games played at once take no time from each other."""
        return self.kind in _INSTANT

    @property
    def label(self) -> str:
        """A short word for the bot: its kind, or its file."""
        if self.kind == "exec":
            words = [Path(word.strip("'\"")) for word in self.target.split()]
            return next((word for word in words if word.suffix), words[0]).stem
        return Path(self.target).stem or self.kind

    def with_options(self, **options: str) -> "Spec":
        return Spec(self.kind, self.target, {**self.options, **options})

    def __str__(self) -> str:
        options = ",".join(f"{name}={value}" for name, value in self.options.items())
        kind = "" if self.kind == "python" else self.kind
        return ":".join(filter(None, (kind, self.target, options)))


def parse_spec(text: str) -> Spec:
    head, _, rest = text.strip().partition(":")
    kind = head.lower()
    if kind in BUILT_IN:
        return Spec(kind, options=_parse_options(rest))
    if kind == "exec":
        if not rest.strip():
            raise SpecError("exec: needs a command, as in 'exec:node bot.js'")
        return Spec(kind, rest.strip())
    if file := _FILE.fullmatch(rest if kind == "kaggle" else text):
        kind = "kaggle" if kind == "kaggle" else "python"
        return Spec(kind, file["path"], _parse_options(file["options"] or ""))
    if kind == "kaggle":
        raise SpecError("kaggle: needs a Python file, as in kaggle:submission.py")
    _refuse_misnamed_file(text.strip())
    if near := difflib.get_close_matches(kind, BUILT_IN, n=1):
        raise SpecError(f"there is no bot called {head!r}; did you mean {near[0]}?")
    raise UnknownBot(
        f"there is no bot called {head!r}; "
        f"name one of {', '.join(BUILT_IN)}, or FILE.py, kaggle:FILE.py or exec:COMMAND"
    )


def _refuse_misnamed_file(text: str) -> None:
    name, colon, options = text.partition(":")
    # Unlike Path.is_file, this takes text that is too long to be a file's name.
    if os.path.isfile(text) and os.access(text, os.X_OK):  # noqa: PTH113
        command = shlex.quote(text if "/" in text else f"./{text}")
        raise SpecError(f"{text} is a program; write {shlex.quote(f'exec:{command}')}")
    if os.path.isfile(f"{name}.py"):  # noqa: PTH113
        raise SpecError(f"there is no bot called {name!r}; did you mean {name}.py{colon}{options}?")


def _parse_options(text: str) -> dict[str, str]:
    options: dict[str, str] = {}
    # A comma splits only before `name=`, so a file's name may hold one.
    for item in filter(None, re.split(r",(?=\s*\w+\s*=)", text)):
        name, _, value = (part.strip() for part in item.partition("="))
        if not name.isidentifier() or not value:
            raise SpecError(f"{item!r} is not an option; write options as name=value,name=value")
        if name in options:
            raise SpecError(f"the option {name} is given twice; keep one")
        options[name] = value
    return options
