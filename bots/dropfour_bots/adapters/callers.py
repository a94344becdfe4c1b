"""A function or a `Bot` that a Python program hands us, played in that program's process."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from dropfour_bots.adapters.kaggle import KaggleAgent
from dropfour_bots.adapters.python_module import FunctionBot
from dropfour_bots.adapters.seeding import seed_generators
from dropfour_bots.bot import Bot, Game, Result, Turn
from dropfour_bots.faults import legal_column
from dropfour_bots.spec import SpecError
from dropfour_bots.submissions.kinds import AGENT_NAMES


class CallersBot(Bot):
    """Its exceptions pass through, and nothing can stop it. Call it within `generators_kept`.

    Closing it does nothing, since the bot is the caller's to use again.
    """

    def __init__(self, given: object) -> None:
        self.name = _title_of(given)
        if isinstance(given, type) and issubclass(given, Bot):
            given = given()
        if isinstance(given, Bot):
            self._bot = given
        elif inspect.ismodule(given):
            raise SpecError(
                f"{self.name} is a module; give its bot, such as {self.name}.choose, or its file"
            )
        elif not callable(given):
            raise SpecError(
                f"a bot is a SPEC, a function or a Bot, and not a {type(given).__name__}"
            )
        elif agent := _as_kaggle_agent(given):
            self._bot = agent
        else:
            self._bot = FunctionBot(given)

    def game_started(self, game: Game) -> None:
        seed_generators(list(game.board.moves))
        self._bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        seed_generators(turn.seed)
        return legal_column(self.name, self._bot.choose(turn), turn.board)

    def game_ended(self, result: Result) -> None:
        self._bot.game_ended(result)


def _name_of(given: object) -> str:
    given = given.func if isinstance(given, partial) else given
    return getattr(given, "__name__", type(given).__name__).strip("<>")


def _title_of(given: object) -> str:
    """Every version of a bot has a `choose`, so only its module tells them apart."""
    given = given.func if isinstance(given, partial) else given
    module = inspect.getmodule(given)
    if module and module.__name__ != "__main__" and vars(module).get("choose") is given:
        return module.__name__.rpartition(".")[2]
    return _name_of(given)


def _as_kaggle_agent(function: Callable[..., Any]) -> KaggleAgent | None:
    """Kaggle's needs two arguments, or calls its first `obs`, or has one of the usual names."""
    every = inspect.signature(function).parameters.values()
    places = [p for p in every if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    first = places[0].name.lstrip("_") if places else ""
    needs_two = sum(p.default is p.empty for p in places) > 1
    is_named_so = _name_of(function) in AGENT_NAMES and first not in ("turn", "t")
    if not (needs_two or first.startswith("obs") or is_named_so):
        return None
    count = 2 if any(p.kind is p.VAR_POSITIONAL for p in every) else len(places)
    inner = inspect.unwrap(function.func if isinstance(function, partial) else function)
    code = getattr(inner, "__code__", None) or getattr(type(inner).__call__, "__code__", None)
    # The names that it uses stand in for its source, which an interpreter does not keep.
    words = repr((code.co_names, code.co_consts)) if code else ""
    return KaggleAgent(lambda obs, config: function(*(obs, config)[:count]), words, Path())
