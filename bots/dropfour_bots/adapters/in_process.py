"""A Python file or a Kaggle agent in our own process, where a debugger can reach it."""

from bdb import BdbQuit
from collections.abc import Iterator
from contextlib import contextmanager

from dropfour_bots.adapters.python_file import build_bot
from dropfour_bots.bot import Bot, Forfeit, Game, Turn
from dropfour_bots.faults import authors_traceback, legal_column
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.sources import bot_file, read_source


class InProcessBot(Bot):
    """Nothing here can stop the bot: it has no clock and no memory cap."""

    def __init__(self, spec: Spec) -> None:
        path = bot_file(spec)
        self._name = path.name
        self._bot = build_bot(
            Spec(spec.kind, str(path), spec.options), read_source(path), spec.target
        )

    def game_started(self, game: Game) -> None:
        with self._reporting():
            self._bot.game_started(game)

    def choose(self, turn: Turn) -> int:
        board = turn.board
        with self._reporting():
            answer = self._bot.choose(turn)
        return legal_column(self._name, answer, board)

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
            report = f"{self._name} crashed:\n{authors_traceback(error)}"
            raise Forfeit("crashed", report) from None
