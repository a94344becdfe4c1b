"""Bots whose moves are timed, which are the ones that a game is played between."""

from abc import abstractmethod
from collections.abc import Callable

from dropfour_bots.bot import Bot, Game, Result, Turn
from dropfour_bots.isolation.stopwatch import Stopwatch, Usage


class TimedBot(Bot):
    """A bot that measures the time of its own moves.

    Call `start` first. After `choose`, `used_ms` is what the move is charged. The move really took
    `real_ms`. If the bot `watches_clock`, the difference was lost to its search. `advice` is for
    its author.
    """

    name: str
    advice = ""
    is_kaggle = False
    used_ms = real_ms = 0.0
    watches_clock = False

    @abstractmethod
    def start(self) -> None:
        """Load the bot, or raise DropfourError. Either way, the caller closes it."""


class BotInThread(TimedBot):
    """A bot that the calling thread builds and runs. Nothing can stop it.

    One that `is_cold` has had no untimed move, so its first is not timed.
    """

    def __init__(
        self,
        name: str,
        build: Callable[[], Bot],
        usage: Callable[[], Usage],
        *,
        is_cold: bool = False,
    ) -> None:
        self.name = name
        self._build = build
        self._bot: Bot | None = None
        self._stopwatch = Stopwatch(usage)
        self._is_cold = is_cold

    def start(self) -> None:
        self._bot = bot = self._build()
        self.learns = bot.learns

    def game_started(self, game: Game) -> None:
        assert self._bot
        self._bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        assert self._bot
        stopwatch = self._stopwatch
        stopwatch.start()
        column = self._bot.choose(turn)
        self.used_ms, self.real_ms = stopwatch.look(), stopwatch.real_ms
        if self._is_cold:
            self._is_cold, self.used_ms = False, 0.0
        return column

    def game_ended(self, result: Result) -> None:
        assert self._bot
        self._bot.game_ended(result)

    def close(self) -> None:
        if self._bot:
            self._bot.close()
