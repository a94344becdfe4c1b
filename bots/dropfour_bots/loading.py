"""From a SPEC to a bot that is ready to play."""

import importlib
import inspect
from collections.abc import Callable
from typing import Any

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.outside import OutsideBot
from dropfour_bots.adapters.program import ProgramBot
from dropfour_bots.adapters.python_bot import PythonBot
from dropfour_bots.bot import Bot
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.output import to_standard_error
from dropfour_bots.options import convert_options
from dropfour_bots.registry import BUILT_IN, require_playable
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.copies import own_copy

Log = Callable[[str], None]


def load_bot(
    spec: Spec,
    *,
    log: Log = to_standard_error,
    limits: Limits | None = None,
    conditions: Conditions | None = None,
) -> Bot:
    """Build the bot and warm it up. The caller closes it."""
    conditions = conditions or Conditions()
    if spec.is_built_in:
        require_playable(spec.kind, conditions.rules)
        bot_class = built_in_class(spec)
        # One that compiles or remembers for a board takes the rules before its options.
        rules = [conditions.rules] if "rules" in inspect.signature(bot_class).parameters else []
        return bot_class(*rules, **built_in_options(spec))
    bot = outside_bot(spec, log, limits or Limits.from_environment(), conditions)
    try:
        bot.start()
    except BaseException:
        bot.close()
        raise
    return bot


def outside_bot(spec: Spec, log: Log, limits: Limits, conditions: Conditions) -> OutsideBot:
    """Not yet started. `log` is given each line that it prints, on the thread that calls it."""
    if limits.confine != "off":
        spec = own_copy(spec)
    return (ProgramBot if spec.kind == "exec" else PythonBot)(spec, log, limits, conditions)


def built_in_options(spec: Spec) -> dict[str, Any]:
    return convert_options(spec.kind, built_in_class(spec), spec.options)


def built_in_class(spec: Spec) -> type[Bot]:
    module = importlib.import_module(f"dropfour_bots.players.{spec.kind}")
    bot_class: type[Bot] = getattr(module, BUILT_IN[spec.kind].class_name)
    return bot_class
