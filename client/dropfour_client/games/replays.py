"""Playing a game again when a busy machine has starved a bot that thinks by the wall clock."""

import time
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.faults import Fault
from dropfour_client.games.game import LocalGame
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.messages import GameRecord, Schedule

# Before each replay, in seconds.
_PAUSES = (0, 0)
_PAUSES_FOR_A_GRADE = (0, 1, 2, 4)
_STAYS_BUSY = (
    "This machine is so busy that bots which think until their time is up get less thought than "
    "they should. Their games count all the same"
)


class TooBusy(DropfourError):
    """A game was starved each time that it was played."""


class Replays:
    """Plays games, and plays again any in which a bot was starved of time.

    If the machine stays busy, a game `for_a_grade` raises TooBusy. Any other counts as it was
    played, `say` is told, and no later game is played again.
    """

    def __init__(self, say: Callable[[str], None], *, for_a_grade: bool = False) -> None:
        self._say = say
        self._for_a_grade = for_a_grade
        self._pauses: Sequence[float] = _PAUSES_FOR_A_GRADE if for_a_grade else _PAUSES

    def play(
        self, bots: Sequence[TimedBot], order: Schedule, rules: Rules
    ) -> tuple[GameRecord, Fault | None]:
        """Play a game between `bots`, in seat order. The fault says why the loser forfeited."""
        game = LocalGame(bots, order, rules)
        game.play()
        if not (game.is_starved and self._pauses):
            return game.finish(), game.fault
        for number, pause in enumerate(self._pauses, 1):
            game.finish(counts=False)
            time.sleep(pause)
            game = LocalGame(bots, replace(order, game=f"{order.game}-again-{number}"), rules)
            game.play()
            if not game.is_starved:
                break
        else:
            if self._for_a_grade:
                game.finish(counts=False)
                raise TooBusy
            if self._pauses:  # Another table may have said so.
                self._pauses = ()
                self._say(_STAYS_BUSY)
        return replace(game.finish(), game=order.game), game.fault
