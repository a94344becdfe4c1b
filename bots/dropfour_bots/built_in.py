"""Building a built-in bot from its SPEC, in this process."""

import importlib
import inspect
from typing import Any

from dropfour_bots.bot import Bot
from dropfour_bots.options import convert_options
from dropfour_bots.registry import BUILT_IN
from dropfour_bots.spec import Spec
from dropfour_protocol import Rules


def build_built_in(spec: Spec, rules: Rules) -> Bot:
    bot_class = built_in_class(spec)
    # One that compiles or remembers for a board takes the rules before its options.
    board = [rules] if "rules" in inspect.signature(bot_class).parameters else []
    return bot_class(*board, **built_in_options(spec))


def built_in_options(spec: Spec) -> dict[str, Any]:
    return convert_options(spec.kind, built_in_class(spec), spec.options)


def built_in_class(spec: Spec) -> type[Bot]:
    module = importlib.import_module(f"dropfour_bots.players.{spec.kind}")
    bot_class: type[Bot] = getattr(module, BUILT_IN[spec.kind].class_name)
    return bot_class
