"""From a SPEC to a bot that is ready to play."""

import importlib

from dropfour_bots.bot import Bot
from dropfour_bots.options import convert_options
from dropfour_bots.spec import BUILT_IN, Spec


def load_bot(spec: Spec) -> Bot:
    """Build the bot and warm it up. The caller closes it."""
    module = importlib.import_module(f"dropfour_bots.players.{spec.kind}")
    bot_class: type[Bot] = getattr(module, BUILT_IN[spec.kind])
    return bot_class(**convert_options(spec.kind, bot_class, spec.options))


def bot_version(spec: Spec) -> str:
    """What changes when the bot's strength may have, so that the ladder rates it afresh."""
    return ",".join(f"{name}={value}" for name, value in sorted(spec.options.items()))[:256]
