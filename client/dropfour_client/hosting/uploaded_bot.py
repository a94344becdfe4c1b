"""An upload that is loaded, and logs in for one game or pair at a time."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from math import ceil

from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.bot import Bot, Game, Result, Turn
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.runner import Runner
from dropfour_bots.thinking import make_turn
from dropfour_client.games.loaded import Printed
from dropfour_protocol import Reason, Rules
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Disconnected, Refused, Unreachable
from dropfour_protocol.temporary import temporary_trouble
from dropfour_protocol.uploads import Hosted, longest_move_ms

_STEP_MS = 1_000
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class UploadedBot(Bot):
    """Wraps an upload for the runner, to see what befalls it. `remark` is for its author.

    `on_game` gets each game's id, any fault and the output, on the bot's thread. `trouble` says
    why a failure was hosting's, and not the bot's.
    """

    on_game: Callable[[str, Fault | None, str], None]
    think_ms: int | None = None
    is_in_game = False
    trouble: str | None = None

    def __init__(self, bot: TimedBot, printed: Printed, remark: str) -> None:
        self.bot = bot
        self.printed = printed
        self.remark = remark
        self._fault: Fault | None = None

    async def sit(self, url: str, upload: Hosted, rules: Rules) -> None:
        """Play until the connection ends."""
        hello = wire.Hello(wire.PROTOCOL, upload.name, upload.ticket, "bot", sends_ready=True)
        with suppress(Refused, Unreachable, TimeoutError):
            await _OneLogin(self, url, hello, seek=False, rules=rules, log=_SILENT).run()

    # The runner calls these on its thread.

    def game_started(self, game: Game) -> None:
        self.is_in_game = True
        self.bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        # The runner allows for the network and for its own delays, which cost a hosted bot nothing.
        time_ms = make_turn(turn.board, move_ms=turn.move_ms, bank_ms=turn.bank_ms).time_ms
        turn.time_ms = min(time_ms, self.think_ms or time_ms)
        try:
            return self.bot.choose(turn)
        except Forfeit as forfeit:
            self._fault = forfeit.fault
            if not forfeit.fault.limit:
                self.trouble = temporary_trouble()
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
    """It tells the server what each move was charged, and leaves the game on our own `trouble`.

    The bot's supervisor resigns for it when it is late. The server takes silence for our failure,
    so this resigns too once a move has taken far too long, whatever holds up the bot's thread.
    """

    _bot: UploadedBot
    _resigning: asyncio.Task[None] | None = None

    async def run(self) -> None:
        try:
            async with asyncio.timeout(None) as self._staying:
                await super().run()
        finally:
            self._stop_waiting()

    def _handle(self, event: wire.ToPlayer | Disconnected) -> None:
        if isinstance(event, Disconnected):
            raise Unreachable(event.cause)
        if isinstance(event, wire.Turn | wire.End):
            self._stop_waiting()
        if isinstance(event, wire.Turn):
            self._resigning = asyncio.create_task(self._resign_when_overdue(event))
        super()._handle(event)

    def _stop_waiting(self) -> None:
        if self._resigning:
            self._resigning.cancel()

    async def _resign_when_overdue(self, turn: wire.Turn) -> None:
        longest_ms = longest_move_ms((turn.move_ms or 0) + (turn.bank_ms or 0))
        for _ in range(ceil(longest_ms / _STEP_MS)):  # A frozen machine costs the bot one step.
            await asyncio.sleep(_STEP_MS / 1000)
        if self._due.get(turn.game) is turn:
            self._session.send(wire.Resign(turn.game, "timeout"))

    def _send(self, message: wire.ToServer) -> None:
        if isinstance(message, wire.Move):
            message.used_ms = round(self._bot.bot.used_ms)
        if self._bot.trouble:
            self._loop.call_soon_threadsafe(self._staying.reschedule, 0)
        else:
            super()._send(message)
