"""A Python file or a Kaggle agent in our own process, where a debugger can reach it."""

import os
from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager

from dropfour_bots.adapters.python_file import Source, build_bot
from dropfour_bots.adapters.seeding import RandomSeeder
from dropfour_bots.bot import Bot, Game, Turn
from dropfour_bots.faults import Forfeit, legal_column
from dropfour_bots.spec import Spec


class InProcessBot(Bot):
    """Nothing here can stop the bot: it has no clock and no memory cap.

    Its random numbers are seeded as in a process of its own, and `seed` is for its loading.
    """

    def __init__(self, spec: Spec, seed: str | None) -> None:
        self._seeder = RandomSeeder()
        self._seeder.seed(seed)
        source = Source.read(spec)
        self._source = source
        os.chdir(spec.working_folder)
        self._bot = build_bot(source)

    def game_started(self, game: Game) -> None:
        self._seeder.seed(f"start {game.seed}")
        with self._reporting():
            self._bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        board = turn.board
        self._seeder.seed(turn.seed)
        with self._reporting():
            answer = self._bot.choose(turn)
        return legal_column(self._source.name, answer, board)

    def close(self) -> None:
        with self._reporting():
            self._bot.close()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BdbQuit:
            raise KeyboardInterrupt from None
        except (Exception, SystemExit) as error:
            raise Forfeit(self._source.fault("crashed", "crashed", error)) from None
