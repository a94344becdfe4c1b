"""Every sparring level in one process, each under a name of its own."""

import asyncio
import logging
from collections.abc import Callable

from dropfour_bots.loading import load_bot
from dropfour_bots.runner import Runner
from dropfour_bots.spec import parse_spec
from dropfour_bots.submissions.versions import bot_version
from dropfour_protocol.connection import Refused
from dropfour_protocol.messages import PROTOCOL, Hello
from dropfour_protocol.names import SPARRING_NAMES

log = logging.getLogger(__name__)

_SLOTS = 256


async def play_every_level(url: str, operator_token: str, on_welcome: Callable[[], None]) -> None:
    """A level whose name a player already has stays away, and the others play."""

    async def play(level: int, name: str) -> Refused | None:
        spec = parse_spec(f"sparring:level={level}")
        hello = Hello(PROTOCOL, name, operator_token, "bot", bot_version(spec), _SLOTS)
        try:
            await Runner(load_bot(spec), url, hello, seek=True, on_welcome=on_welcome).run()
        except Refused as refusal:
            log.warning("%s stays away: %s", name, refusal)
            return refusal
        return None

    levels = (play(level, name) for level, name in enumerate(SPARRING_NAMES, 1))
    if refusal := (await asyncio.gather(*levels))[0]:
        raise refusal
