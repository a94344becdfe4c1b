"""From a SPEC to a bot that is ready to play."""

from collections.abc import Callable

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.outside import OutsideBot
from dropfour_bots.adapters.program import ProgramBot
from dropfour_bots.adapters.python_bot import PythonBot
from dropfour_bots.bot import Bot
from dropfour_bots.built_in import build_built_in
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.output import to_standard_error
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
        return build_built_in(spec, conditions.rules)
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
