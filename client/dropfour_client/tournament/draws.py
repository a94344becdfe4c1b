"""Each game's opening and dice."""

import hashlib
import zlib
from itertools import islice
from random import Random

from dropfour_bots.adapters.conditions import Conditions
from dropfour_client.games.openings import Opening, Openings
from dropfour_client.games.retracing import think_options
from dropfour_client.tournament.model import Plan, TournamentSettings

GRADING_SEED = 1

_SEED_BITS = 48


def is_seed_secret(settings: TournamentSettings) -> bool:
    """Whether the teacher chose it. Students may then see only what is hashed from it."""
    return settings.is_graded and settings.seed != GRADING_SEED


def loading_seed(settings: TournamentSettings) -> str:
    """The seed of the random numbers that a bot draws as it loads.

    From the tournament's own, a bot could work out every opening and its opponent's dice.
    """
    if settings.draws_by_name:
        return str(settings.seed)
    return str(int.from_bytes(hashlib.sha256(b"%d" % settings.seed).digest()[:3]))


def replay_options(settings: TournamentSettings) -> str:
    """What `dropfour think` needs, beside a game's own seed and opening, to repeat its moves."""
    if settings.draws_by_name:
        return ""
    clock = settings.move_ms, settings.bank_ms
    return think_options(Conditions(*clock, loading_seed(settings), rules=settings.rules))


class Draws:
    """Chooses each game's opening and dice.

    Every pairing gets the same opening and dice in a given round, so that equal work scores
    equally, whatever it is called.
    """

    def __init__(self, plan: Plan, openings: Openings) -> None:
        self._seed = plan.settings.seed
        self._gauntlet = {entry.name for entry in plan.entries if entry.in_gauntlet}
        self._openings = openings
        self._stream = openings.stream(self._seed)
        self._streamed: list[Opening] = []

    def opening(self, players: tuple[str, str], round: int) -> Opening:
        start = Random(f"start {self._seed}").getrandbits(32) if self._openings.lines else 0
        return self._nth(start + round - 1)

    def dice(self, players: tuple[str, str], round: int) -> int:
        # A gauntlet's bot must not be given the dice that its opponent saw in the game before.
        is_opponent_first = players[0] in self._gauntlet
        return Random(ascii((self._seed, round, is_opponent_first))).getrandbits(_SEED_BITS)

    def _nth(self, index: int) -> Opening:
        if lines := self._openings.lines:
            return lines[index % len(lines)]
        self._streamed += islice(self._stream, max(0, index + 1 - len(self._streamed)))
        return self._streamed[index]


class DrawsByName(Draws):
    """The draws for a journal from release 1.0 or 1.1, whose pairs of games may be half played."""

    _STARTS = 256

    def opening(self, players: tuple[str, str], round: int) -> Opening:
        start = zlib.crc32(ascii((self._seed, sorted(players))).encode())
        return self._nth((start if self._openings.lines else start % self._STARTS) + round - 1)

    def dice(self, players: tuple[str, str], round: int) -> int:
        return Random(ascii((self._seed, players, round))).getrandbits(_SEED_BITS)
