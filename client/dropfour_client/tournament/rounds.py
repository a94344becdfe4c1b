"""The timetable of a Swiss or a knockout, where each round's results decide the next."""

from collections import Counter
from collections.abc import Generator, Iterator, Mapping, Sequence
from random import Random

from dropfour_bots.faults import Fault
from dropfour_client.games.openings import Openings
from dropfour_client.tournament.failures import find_broken
from dropfour_client.tournament.model import Check, Entry, Plan, PlayedGame, TournamentSettings
from dropfour_client.tournament.timetable import Timetable
from dropfour_server.events.competition import Competition, Meeting

_Key = tuple[tuple[str, str], int]


class RoundsTimetable(Timetable):
    """The rounds follow from the plan and the games, so the journal needs nothing more.

    An entry may load, and prove broken only in its games. The rounds are then paired afresh
    without it, so that nobody gains from it, and `games` holds only those that count.
    """

    def __init__(self, plan: Plan, openings: Openings, checks: Mapping[str, Check]) -> None:
        super().__init__(plan, openings)
        self._checks = checks
        self._lots = {entry.name: _lot(plan.settings, entry) for entry in plan.entries}
        self._played: dict[_Key, PlayedGame] = {}
        self._batches = self._play_through()
        self._batch: list[_Key] = []
        self.competition = self._seeded([])
        self.games: list[PlayedGame] = []
        self.broken: dict[str, Fault] = {}

    @property
    def stage(self) -> str:
        return f"Round {len(self.competition.rounds)} of {self.competition.length}. "

    def left(self, names: Sequence[str]) -> int:
        """Once the entries are checked, only the games that are paired by now."""
        if len(self._checks) < len(self._numbers):
            return self._seeded(names).pairings * self.competition.games
        return sum(1 for _ in self.waiting(names))

    def mark(self, game: PlayedGame) -> bool:
        return self._played.setdefault((game.players, game.round), game) is game

    def is_done(self, players: tuple[str, str], round: int) -> bool:
        return (players, round) in self._played

    def waiting(self, names: Sequence[str]) -> Iterator[tuple[str, tuple[str, str], int]]:
        if all(key in self._played for key in self._batch):
            self._batch = next(self._batches, [])
        return ((min(key[0]), *key) for key in self._batch if key not in self._played)

    def _seeded(self, names: Sequence[str]) -> Competition:
        """By lot, which a student cannot work out from the seed and a classmate's name."""
        settings = self._settings
        lots = sorted(names, key=self._lots.__getitem__)
        return Competition(settings.format, lots, 2 * settings.rounds, settings.swiss_rounds)

    def _play_through(self) -> Iterator[list[_Key]]:
        """Each batch must be played before the next is asked for."""
        self.broken = {name: check.fault for name, check in self._checks.items() if check.fault}
        while newly_broken := (yield from self._attempt()):
            self.broken |= newly_broken

    def _attempt(self) -> Generator[list[_Key], None, dict[str, Fault]]:
        """Return those who spoiled it, if any did."""
        self.competition = self._seeded([n for n in self._numbers if n not in self.broken])
        self.games = []
        openings_used: Counter[frozenset[str]] = Counter()
        while meetings := self.competition.pair_next():
            while due := [(m, key) for m in meetings for key in self._due(m, openings_used)]:
                if lacking := [key for _, key in due if key not in self._played]:
                    yield lacking
                for meeting, key in due:
                    self.games.append(game := self._played[key])
                    points = game.points(0), game.points(1)
                    meeting.points.append(meeting.seated(points, len(meeting.points)))
            tried = {name for game in self.games for name in game.players}
            failed = find_broken(self._checks, self.games)
            if broken := {name: failed[name] for name in tried & failed.keys()}:
                return broken
        return {}

    def _due(self, meeting: Meeting, openings_used: Counter[frozenset[str]]) -> Iterator[_Key]:
        for game in range(self.competition.games_left(meeting)):
            names = self.competition.names(meeting)
            openings_used[frozenset(names)] += game % 2 == 0
            yield meeting.seated(names, game), openings_used[frozenset(names)]


def _lot(settings: TournamentSettings, entry: Entry) -> float:
    drawn_from = (entry.name, entry.digest) if settings.draws_by_name else (entry.work,)
    return Random(ascii((settings.seed, *drawn_from))).random()
