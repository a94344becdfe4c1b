"""Each game's opening and dice."""

import zlib
from itertools import islice
from random import Random

from dropfour_client.games.openings import Opening, Openings
from dropfour_client.tournament.model import Plan

_SEED_BITS = 48


class Draws:
    """Every pairing gets the same opening and dice in a given round, so that equal work scores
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
    """Those of a journal from release 1.0 or 1.1, whose pairs of games may be half played."""

    _STARTS = 256

    def opening(self, players: tuple[str, str], round: int) -> Opening:
        start = zlib.crc32(ascii((self._seed, sorted(players))).encode())
        return self._nth((start if self._openings.lines else start % self._STARTS) + round - 1)

    def dice(self, players: tuple[str, str], round: int) -> int:
        return Random(ascii((self._seed, players, round))).getrandbits(_SEED_BITS)
