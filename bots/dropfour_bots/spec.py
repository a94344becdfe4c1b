"""A SPEC names a bot: `minimax:depth=4`, `my_bot.py`, `kaggle:agent.py` or `exec:COMMAND`."""

import difflib
import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from dropfour_bots.errors import SpecError as SpecError
from dropfour_bots.isolation.programs import find_program, is_path, split_words
from dropfour_bots.registry import BUILT_IN, State

_FILE = re.compile(r"(?P<path>.+?\.(?:py|ipynb))(?::(?P<options>.*))?", re.IGNORECASE | re.DOTALL)


class UnknownBot(SpecError):
    """The name is not even close to a bot's."""


@dataclass(frozen=True)
class Spec:
    """`kind` is a built-in's name, or `python`, `kaggle` or `exec` with a file or a command.

    A folder or an archive, `written` as the user named it, plays from a copy. The bot works in
    that `folder`, and its paths start there. Where the target is a course's adapter, `adapted`
    names the student's file.
    """

    kind: str
    target: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    folder: Path | None = None
    written: str = ""
    adapted: str = ""

    @classmethod
    def program(cls, run: str, build: str = "") -> "Spec":
        return cls("exec", run, {"build": build} if build else {})

    @property
    def build(self) -> str:
        """The shell command that must be run in a program's folder first, if any."""
        return self.options.get("build", "") if self.kind == "exec" else ""

    @property
    def is_built_in(self) -> bool:
        return self.kind in BUILT_IN

    @property
    def is_instant(self) -> bool:
        searches = self.options.get("simulations", "").strip("0")
        return self.is_built_in and BUILT_IN[self.kind].instant and not searches

    @property
    def state(self) -> State | None:
        return BUILT_IN[self.kind].state if self.is_built_in else None

    @property
    def memory(self) -> State | None:
        """State that its games change, and that only one process may therefore hold."""
        return self.state if self.state and self.state.freeze else None

    @property
    def uses_house_memory(self) -> bool:
        return self.memory is not None and self.memory.option not in self.options

    @property
    def working_folder(self) -> Path:
        return self.folder or Path.cwd()

    @property
    def file(self) -> Path:
        return self.working_folder / os.path.expanduser(self.target)

    @property
    def label(self) -> str:
        """A short word for the bot: its kind, or its file."""
        if self.written:
            return Path(os.path.realpath(self.written)).name.partition(".")[0]
        if self.build.startswith("javac "):
            return self.target.split()[-1].rpartition(".")[2]
        if self.kind == "exec":
            words = [Path(word.strip("'\"")) for word in self.target.split()]
            return next((word for word in words if word.suffix), words[0]).stem
        return Path(self.target).stem or self.kind

    def with_options(self, **options: str) -> "Spec":
        return replace(self, options={**self.options, **options})

    def frozen(self) -> "Spec":
        """The same bot, with its memory left as it is."""
        return self.with_options(**self.memory.freeze) if self.memory else self

    def __str__(self) -> str:
        options = ",".join(f"{name}={value}" for name, value in self.options.items())
        options = "" if self.written and self.build else options  # The user did not write it.
        kind = "" if self.kind == "python" else self.kind
        name = [self.written] if self.written else [kind, self.target]
        return ":".join(filter(None, (*name, options)))


def parse_spec(text: str) -> Spec:
    """This reads only the text. For what a user names, see `inspect_spec`."""
    head, _, rest = text.strip().partition(":")
    kind = head.lower()
    if kind in BUILT_IN:
        return Spec(kind, options=parse_options(rest))
    if kind == "exec":
        if not rest.strip():
            raise SpecError("exec: needs a command, as in 'exec:node bot.js'")
        return Spec(kind, rest.strip())
    if file := _FILE.fullmatch(rest if kind == "kaggle" else text):
        kind = "kaggle" if kind == "kaggle" else "python"
        return Spec(kind, file["path"], parse_options(file["options"] or ""))
    if kind == "kaggle":
        raise SpecError("kaggle: needs a Python file, as in kaggle:submission.py")
    _refuse_misnamed_file(text.strip())
    if kind == "negamax":
        raise SpecError(
            "negamax is Kaggle's own opponent; the nearest of our bots is minimax:depth=4,eval=off"
        )
    if near := difflib.get_close_matches(kind, BUILT_IN, n=1):
        raise SpecError(f"there is no bot called {head!r}; did you mean {near[0]}?")
    raise UnknownBot(
        f"there is no bot called {head!r}; "
        f"name one of {', '.join(BUILT_IN)}, or FILE.py, kaggle:FILE.py or exec:COMMAND"
    )


def split_command(text: str) -> list[str]:
    try:
        return split_words(text)
    except ValueError as error:
        raise SpecError(f"cannot split exec:{text} into words: {str(error).lower()}") from None


def _refuse_misnamed_file(text: str) -> None:
    name, colon, options = text.partition(":")
    program = text if is_path(text) else f"./{text}"
    # Unlike Path.is_file, this takes text that is too long to be a file's name.
    if os.path.isfile(text) and find_program(program, Path()):  # noqa: PTH113
        command = shlex.quote(program)
        raise SpecError(f"{text} is a program; write {shlex.quote(f'exec:{command}')}")
    if os.path.isfile(f"{name}.py"):  # noqa: PTH113
        raise SpecError(f"there is no bot called {name!r}; did you mean {name}.py{colon}{options}?")


def parse_options(text: str) -> dict[str, str]:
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
