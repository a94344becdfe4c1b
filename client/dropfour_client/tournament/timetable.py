"""Who plays whom, from which opening, and in what order."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from dropfour_client.lab.openings import Opening, Openings
from dropfour_client.tournament.model import Plan, PlayedGame
from dropfour_client.tournament.workers.messages import CACHED_BOTS, Fixture
from dropfour_server.events.pairings import count_pairings, meet

# Pairings start at this many places in the seed's stream of openings, or anywhere in a file.
_STARTS = 256
_SEED_BITS = 48


class Timetable:
    """A plan's games, and which are done. It costs a byte a game, and holds none of them.

    A game's opening and seed follow from its players' names, whoever else has entered.
    """

    def __init__(self, plan: Plan, openings: Openings) -> None:
        self._settings = plan.settings
        self._openings = openings
        self._numbers = {entry.name: number for number, entry in enumerate(plan.entries)}
        self._gauntlet = {entry.name for entry in plan.entries if entry.in_gauntlet}
        self._done: dict[str, bytearray] = {}
        self._marked = 0
        self._stream = openings.stream(plan.settings.seed)
        self._streamed: list[Opening] = []

    @property
    def stage(self) -> str:
        """What goes before the news of the games that are waiting."""
        return ""

    def left(self, names: Sequence[str]) -> int:
        """How many games these entrants still have among them."""
        return 2 * self._settings.rounds * count_pairings(names, self._gauntlet) - self._marked

    def mark(self, game: PlayedGame) -> bool:
        """Note the game as done, and say whether it was still to be played."""
        first, second = game.players
        is_known = first in self._numbers and second in self._numbers
        is_paired = is_known and meet(first, second, self._gauntlet)
        if not (is_paired and 0 < game.round <= self._settings.rounds):
            return False
        row, place = self._place(game.players, game.round)
        is_new, row[place] = not row[place], True
        self._marked += is_new
        return is_new

    def is_done(self, players: tuple[str, str], round: int) -> bool:
        row, place = self._place(players, round)
        return bool(row[place])

    def waiting(self, names: Sequence[str]) -> Iterator[tuple[str, tuple[str, str], int]]:
        """The entrant to load, the players and the round of each game left.

        The entrants stay loaded in blocks, in the order given. Every later one plays the whole
        block, and so one load buys a pairing with each.
        """
        for newcomer, block in self._loads(names):
            for other in block:
                for round in range(1, self._settings.rounds + 1):
                    for players in ((other, newcomer), (newcomer, other)):
                        if not self.is_done(players, round):
                            yield newcomer, players, round

    def fixture(self, players: tuple[str, str], round: int) -> Fixture:
        seed = self._settings.seed
        start = zlib.crc32(ascii((seed, sorted(players))).encode())
        dice = Random(ascii((seed, players, round))).getrandbits(_SEED_BITS)
        return Fixture(players, round, self._opening(start, round), dice)

    def _opening(self, start: int, round: int) -> Opening:
        if lines := self._openings.lines:
            return lines[(start + round - 1) % len(lines)]
        index = start % _STARTS + round - 1
        self._streamed += islice(self._stream, max(0, index + 1 - len(self._streamed)))
        return self._streamed[index]

    def _loads(self, names: Sequence[str]) -> Iterator[tuple[str, Sequence[str]]]:
        kept = [name for name in names if name in self._gauntlet] if self._gauntlet else names
        field = [name for name in names if name not in self._gauntlet]
        for start in range(0, len(kept), CACHED_BOTS):
            block = kept[start : start + CACHED_BOTS]
            if self._gauntlet:
                yield from ((newcomer, block) for newcomer in field)
            else:
                yield from ((newcomer, block[:n]) for n, newcomer in enumerate(field[start:]) if n)

    def _place(self, players: tuple[str, str], round: int) -> tuple[bytearray, int]:
        # Rows belong to the gauntlet's bots, so that a gauntlet's memory follows its games.
        seat = int(players[1] in self._gauntlet)
        if (row := self._done.get(players[seat])) is None:
            length = len(self._numbers) * self._settings.rounds * (2 if self._gauntlet else 1)
            row = self._done[players[seat]] = bytearray(length)
        table = seat * self._settings.rounds + round - 1
        return row, table * len(self._numbers) + self._numbers[players[1 - seat]]
