"""Who plays whom, from which opening, and in what order."""

from collections.abc import Hashable, Iterator, Sequence

from dropfour_client.games.openings import Openings
from dropfour_client.tournament.draws import Draws, DrawsByName
from dropfour_client.tournament.model import Plan, PlayedGame
from dropfour_client.tournament.worker.messages import CACHED_BOTS, Fixture
from dropfour_server.events.pairings import count_pairings, meet

# What the games of one job have in common, and a game's players and round.
Waiting = tuple[Hashable, tuple[str, str], int]


class Timetable:
    """A plan's games, and which are done. It costs a byte a game, and holds none of them."""

    def __init__(self, plan: Plan, openings: Openings) -> None:
        self._settings = plan.settings
        self._draws = (DrawsByName if plan.settings.draws_by_name else Draws)(plan, openings)
        self._work = {entry.name: entry.work for entry in plan.entries}
        self._numbers = {entry.name: number for number, entry in enumerate(plan.entries)}
        self._gauntlet = {entry.name for entry in plan.entries if entry.in_gauntlet}
        self._done: dict[str, bytearray] = {}
        self._marked = 0

    @property
    def stage(self) -> str:
        """What goes before the news of the games that are waiting."""
        return ""

    def heat(self, players: tuple[str, str]) -> Hashable:
        """Games that an entry's retirement runs through have the same heat."""
        return None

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

    def waiting(self, names: Sequence[str]) -> Iterator[Waiting]:
        """The entrant to load, the players and the round of each game left.

        The entrants stay loaded in blocks, in the order given. Every later one plays the whole
        block, and so one load buys a pairing with each.
        """
        for newcomer, block in self._loads(names):
            for other in block:
                # A bot may remember its games, so names must not decide even which seat is first.
                one, two = sorted((other, newcomer), key=self._work.__getitem__)
                pair = (other, newcomer) if self._gauntlet else (one, two)
                for round in range(1, self._settings.rounds + 1):
                    for players in (pair, pair[::-1]):
                        if not self.is_done(players, round):
                            yield newcomer, players, round

    def fixture(self, players: tuple[str, str], round: int) -> Fixture:
        draws = self._draws
        return Fixture(players, round, draws.opening(players, round), draws.dice(players, round))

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
