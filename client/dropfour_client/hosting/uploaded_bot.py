"""An upload that is loaded, and logs in for one game or pair at a time."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from dropfour_bots.bot import Game, Result, Turn
from dropfour_bots.faults import Fault
from dropfour_bots.runner import Runner
from dropfour_client.games.loaded import LoadedOutsideBot
from dropfour_protocol import Reason
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Disconnected, Refused, Unreachable

# Later than the bot's own supervisor gives up, and well before the server calls the game off.
_RESIGN_AFTER_MS = 1_000
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class UploadedBot(LoadedOutsideBot):
    """`on_game` gets each game's id, any fault and the output, on the bot's thread."""

    on_game: Callable[[str, Fault | None, str], None]
    think_ms: int | None = None
    remark = ""
    is_in_game = False

    async def sit(self, url: str, ticket: str) -> None:
        """Play until the connection ends."""
        hello = wire.Hello(wire.PROTOCOL, self.launch.name, ticket, "bot", sends_ready=True)
        rules = self.launch.conditions.rules
        with suppress(Refused, Unreachable):
            await _OneLogin(self, url, hello, seek=False, rules=rules, log=_SILENT).run()

    # The runner calls these on its thread.

    def game_started(self, game: Game) -> None:
        self.is_in_game = True
        super().game_started(game)

    def choose(self, turn: Turn) -> int:
        turn.time_ms = min(turn.time_ms, self.think_ms or turn.time_ms)
        return super().choose(turn)

    def game_ended(self, result: Result) -> None:
        fault, self._fault = self._fault, None
        if fault is None and result.reason == Reason.TIMEOUT and result.winner != result.seat:
            fault = Fault("timeout", "it ran out of time").at(result.board)
        try:
            self.bot.game_ended(result)
        finally:
            self.is_in_game = False
            self.on_game(result.game, fault, self.take_printed())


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
