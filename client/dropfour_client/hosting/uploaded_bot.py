"""An upload that is loaded, and logs in for one game or pair at a time."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.bot import Bot, Game, Result, Turn
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.runner import Runner
from dropfour_client.games.loaded import Printed
from dropfour_protocol import Reason, Rules
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Disconnected, Refused, Unreachable
from dropfour_protocol.uploads import Hosted

# Later than the bot's own supervisor gives up, and well before the server calls the game off.
_RESIGN_AFTER_MS = 1_000
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class UploadedBot(Bot):
    """It is the runner's bot, to see what befalls the real one. `remark` is for its author.

    `on_game` gets each game's id, any fault and the output, on the bot's thread.
    """

    on_game: Callable[[str, Fault | None, str], None]
    think_ms: int | None = None
    is_in_game = False

    def __init__(self, bot: TimedBot, printed: Printed, remark: str) -> None:
        self.bot = bot
        self.printed = printed
        self.remark = remark
        self._fault: Fault | None = None

    async def sit(self, url: str, upload: Hosted, rules: Rules) -> None:
        """Play until the connection ends."""
        hello = wire.Hello(wire.PROTOCOL, upload.name, upload.ticket, "bot", sends_ready=True)
        with suppress(Refused, Unreachable):
            await _OneLogin(self, url, hello, seek=False, rules=rules, log=_SILENT).run()

    # The runner calls these on its thread.

    def game_started(self, game: Game) -> None:
        self.is_in_game = True
        self.bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        turn.time_ms = min(turn.time_ms, self.think_ms or turn.time_ms)
        try:
            return self.bot.choose(turn)
        except Forfeit as forfeit:
            self._fault = forfeit.fault
            raise

    def game_ended(self, result: Result) -> None:
        fault, self._fault = self._fault, None
        if fault is None and result.reason == Reason.TIMEOUT and result.winner != result.seat:
            fault = Fault("timeout", "it ran out of time").at(result.board)
        try:
            self.bot.game_ended(result)
        finally:
            self.is_in_game = False
            self.on_game(result.game, fault, self.printed.take())


class _OneLogin(Runner):
    """The server takes silence for our failure, so this resigns for a late bot, whatever holds
    up the bot's thread.
    """

    _resigning: asyncio.TimerHandle | None = None

    def _handle(self, event: wire.ToPlayer | Disconnected) -> None:
        if isinstance(event, Disconnected):
            raise Unreachable(event.cause)
        if self._resigning and isinstance(event, wire.Turn | wire.End):
            self._resigning.cancel()
        if isinstance(event, wire.Turn):
            allowed_ms = (event.move_ms or 0) + (event.bank_ms or 0) + _RESIGN_AFTER_MS
            self._resigning = self._loop.call_later(allowed_ms / 1000, self._resign, event)
        super()._handle(event)

    def _resign(self, turn: wire.Turn) -> None:
        if self._due.get(turn.game) is turn:
            self._session.send(wire.Resign(turn.game, "timeout"))
