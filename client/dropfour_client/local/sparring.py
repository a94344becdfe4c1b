"""Every sparring level in one process, each under a name of its own."""

import asyncio
import logging
from collections.abc import Callable

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.loading import load_bot
from dropfour_bots.runner import OtherRules, Runner, rules_at
from dropfour_bots.spec import parse_spec
from dropfour_bots.submissions.versions import bot_version
from dropfour_protocol import Rules
from dropfour_protocol.connection import Refused
from dropfour_protocol.messages import PROTOCOL, Hello
from dropfour_protocol.names import SPARRING_NAMES

log = logging.getLogger(__name__)

_SLOTS = 256


async def play_every_level(url: str, operator_token: str, on_welcome: Callable[[], None]) -> None:
    """By the server's rules, even if it starts again with others."""
    rules = await rules_at(url)
    while True:
        try:
            return await _play_by(rules, url, operator_token, on_welcome)
        except OtherRules as news:
            rules = news.rules


async def _play_by(
    rules: Rules, url: str, operator_token: str, on_welcome: Callable[[], None]
) -> None:
    """A level whose name a player already has stays away, and the others play."""

    async def play(level: int, name: str) -> Refused | None:
        spec = parse_spec(f"sparring:level={level}")
        hello = Hello(PROTOCOL, name, operator_token, "bot", bot_version(spec), _SLOTS)
        bot = load_bot(spec, conditions=Conditions(rules=rules))
        try:
            await Runner(bot, url, hello, seek=True, rules=rules, on_welcome=on_welcome).run()
        except Refused as refusal:
            log.warning("%s stays away: %s", name, refusal)
            return refusal
        return None

    levels = [asyncio.create_task(play(*level)) for level in enumerate(SPARRING_NAMES, 1)]
    try:
        if refusal := (await asyncio.gather(*levels))[0]:
            raise refusal
    finally:
        for level in levels:
            level.cancel()
        await asyncio.wait(levels)
