"""One bot on one connection."""

import asyncio
import logging
import threading
import time
from collections.abc import Callable
from contextlib import aclosing, suppress
from functools import partial
from queue import SimpleQueue

from dropfour_bots.bot import Bot, Game, Result
from dropfour_bots.descriptions import describe
from dropfour_bots.faults import Forfeit
from dropfour_bots.thinking import decide, make_turn, to_send
from dropfour_protocol import Board, DropfourError
from dropfour_protocol import messages as wire
from dropfour_protocol.board import SEATS
from dropfour_protocol.connection import Disconnected, Refused, Session, Unreachable, connected
from dropfour_protocol.rules import STANDARD, Rules

_LOG = logging.getLogger(__name__)

_LAST_THOUGHT_SECONDS = 2
_LONGEST_SHARED_THOUGHT_MS = 5000
# How long challenges, all together, may keep a ladder game's turn waiting.
_CHALLENGES_MS = wire.LADDER_MOVE_MS / 2


class OtherRules(DropfourError):
    """The arena plays `rules`, and the bot was loaded for others."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(f"the arena now plays {rules}; start the bot again")
        self.rules = rules


async def rules_at(url: str) -> Rules:
    """A bot is loaded before it logs in. While the server is away, the standard rules will do."""
    with suppress(Unreachable, Refused):
        async with connected(url) as connection:
            return connection.welcome.rules
    return STANDARD


class Runner:
    """Owns the socket, and calls the bot on a thread of its own so that pings are answered.

    An `instant` bot is called directly: handing over to a thread would take longer than its move.
    """

    def __init__(
        self,
        bot: Bot,
        url: str,
        hello: wire.Hello,
        *,
        seek: bool,
        rules: Rules = STANDARD,
        instant: bool = False,
        log: logging.Logger = _LOG,
        on_welcome: Callable[[], None] = lambda: None,
        on_result: Callable[[Result], None] = lambda result: None,
    ) -> None:
        self._bot = bot
        self._url = url
        self._rules = rules
        self._log = log
        self._session = Session(url, hello)
        self._seek = seek
        self._slots = hello.slots
        self._instant = instant
        self._sends_ready = hello.sends_ready
        self._on_welcome = on_welcome
        self._on_result = on_result
        self._games: dict[str, Game] = {}
        self._boards: dict[str, Board] = {}
        self._due: dict[str, wire.Turn] = {}
        self._ladder_games: set[str] = set()
        self._ladder_moved_at = 0.0
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._last_trouble = ""
        self._is_house = False

    async def run(self) -> None:
        """Play until cancelled, or until the server refuses us for good."""
        self._loop = asyncio.get_running_loop()
        thinker = threading.Thread(target=self._work, name="bot", daemon=True)
        thinker.start()
        try:
            async with aclosing(self._session.events()) as events:
                async for event in events:
                    self._handle(event)
        finally:
            self._due.clear()
            self._jobs.put(None)
            await asyncio.to_thread(thinker.join, _LAST_THOUGHT_SECONDS)

    def _handle(self, event: wire.ToPlayer | Disconnected) -> None:
        match event:
            case wire.Turn():
                self._due[event.game] = event
                self._call(self._answer, event, time.monotonic())
            case wire.Start() if event.game not in self._games:
                board = Board.after(event.moves, self._rules)
                game = Game(event.game, SEATS[event.seat], event.opponent, board, event.rated)
                self._games[game.game] = game
                if event.rated and event.opening:
                    self._ladder_games.add(game.game)
                self._call(self._tell, self._bot.game_started, game)
            case wire.End() if event.game in self._games:
                self._due.pop(event.game, None)
                self._ladder_games.discard(event.game)
                self._call(self._conclude, self._games.pop(event.game), event)
            case wire.End() if self._sends_ready:
                # An earlier process played this game, and its slot is now ours to free.
                self._session.send(wire.Ready(event.game))
            case wire.Welcome() if event.rules != self._rules:
                raise OtherRules(event.rules)
            case wire.Welcome():
                self._log.info("Connected to %s as %s", self._url, event.name)
                self._last_trouble = ""
                self._is_house = event.operator
                self._call(self._describe)
                if self._seek:
                    self._session.send(wire.Seek())
                self._on_welcome()
            case Disconnected():
                self._due.clear()
                if event.cause != self._last_trouble:
                    self._log.warning("Trying again: %s", event.cause)
                self._last_trouble = event.cause
            case wire.Waiting():
                self._log.info("%s", event.message)
            case wire.Error() if event.code != "game_over":
                self._log.warning("The server says: %s", event.message)

    def _call(self, job: Callable[..., None], *arguments: object) -> None:
        if self._instant:
            job(*arguments)
        else:
            self._jobs.put(partial(job, *arguments))

    # The methods below run on the bot's thread.

    def _work(self) -> None:
        while job := self._jobs.get():
            job()

    def _answer(self, asked: wire.Turn, received: float) -> None:
        if self._due.get(asked.game) is not asked:
            return
        shared_by, on_ladder = len(self._due) or 1, asked.game in self._ladder_games
        if on_ladder:  # Challenges take one share between them.
            shared_by = min(shared_by, len(self._ladder_games) + 1)
        turn = make_turn(
            self._board(asked.game, asked.moves),
            move_ms=wire.LADDER_MOVE_MS if asked.move_ms is None else asked.move_ms,
            bank_ms=asked.bank_ms or 0,
            seed=asked.seed,
            game=asked.game,
            lag_ms=self._session.lag_ms,
            waited_ms=(time.monotonic() - received) * 1000,
            shared_by=shared_by,
        )
        game = self._games.get(asked.game)
        if self._seek and (self._slots > 1 or not (game and game.rated)):
            # One challenger's generous clock must not cost us every other game.
            turn.time_ms = min(turn.time_ms, _LONGEST_SHARED_THOUGHT_MS)
        if self._ladder_games and not on_ladder:
            gone_ms = (time.monotonic() - max(received, self._ladder_moved_at)) * 1000
            turn.time_ms = min(turn.time_ms, max(1, (_CHALLENGES_MS - gone_ms) / shared_by))
        answer: wire.ToServer
        try:
            column = decide(self._bot, turn)
            answer = wire.Move(asked.game, len(asked.moves), column, thought=to_send(turn))
        except Forfeit as forfeit:
            self._log.error("Game %s is lost as %s: %s", asked.game, forfeit.cause, forfeit)
            answer = wire.Resign(asked.game, forfeit.cause)
        if on_ladder:
            self._ladder_moved_at = time.monotonic()
        # A reconnection or the game's end, while the bot thought, makes the answer stale.
        if self._due.get(asked.game) is asked:
            self._due.pop(asked.game, None)
            self._send(answer)

    def _conclude(self, game: Game, end: wire.End) -> None:
        board = self._board(game.game, end.moves)
        del self._boards[game.game]
        winner = None if end.winner is None else SEATS[end.winner]
        result = Result(game.game, game.seat, game.opponent, board, winner, end.reason)
        self._tell(self._on_result, result)
        self._tell(self._bot.game_ended, result)
        if self._bot.learns:
            self._describe()
        if self._sends_ready:
            self._send(wire.Ready(game.game))

    def _describe(self) -> None:
        if self._is_house and (text := describe(self._bot)):
            self._send(wire.Describe(text))

    def _board(self, game: str, moves: tuple[int, ...]) -> Board:
        board = self._boards.get(game)
        # After a server's crash, its moves may be fewer than we remember.
        if board is None or moves[: len(board.moves)] != board.moves:
            board = Board(rules=self._rules)
        for column in moves[len(board.moves) :]:
            board = board.drop(column)
        self._boards[game] = board
        return board

    def _tell(self, listener: Callable[..., None], news: Game | Result) -> None:
        try:
            listener(news)
        except Exception:
            self._log.exception("The bot failed on the news of game %s", news.game)

    def _send(self, message: wire.ToServer) -> None:
        if self._instant:
            self._session.send(message)
        elif not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._session.send, message)
