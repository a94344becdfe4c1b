"""The timetable of a rubric: each student's duel with each opponent, and the class's own games."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from msgspec.structs import replace

from dropfour_client.display.words import counted
from dropfour_client.games.openings import Openings
from dropfour_client.tournament.grading import pass_marks
from dropfour_client.tournament.length import GAMES_A_GRADE
from dropfour_client.tournament.model import MOST_GAMES_A_PAIRING, Part, Plan, PlayedGame
from dropfour_client.tournament.timetable import Timetable, Waiting

Duel = tuple[str, str]  # A student, and an opponent.


def most_games(part: Part) -> int:
    """In one duel. Only a pass mark may be settled in fewer."""
    return part.games or (pass_marks.MOST_GAMES if part.pass_at else GAMES_A_GRADE)


class RubricTimetable(Timetable):
    """A duel's length follows from its own games, so the journal needs nothing more.

    Games that the rubric no longer asks for stay in the journal, and do not count. A time limit
    may hold every duel to `most_rounds`.
    """

    def __init__(self, plan: Plan, openings: Openings) -> None:
        super().__init__(plan, openings)
        self.most_rounds = MOST_GAMES_A_PAIRING // 2
        students = tuple(entry for entry in plan.entries if not entry.in_gauntlet)
        self._class = Timetable(replace(plan, entries=students), openings)
        self._class_rounds = plan.settings.rounds if plan.has_round_robin else 0
        self._parts: dict[str, list[Part]] = defaultdict(list)
        for part in plan.parts_in_play:
            if part.opponent:
                self._parts[part.opponent].append(part)
        self._points: dict[Duel, dict[int, float]] = defaultdict(dict)

    @property
    def stage(self) -> str:
        close = sum(map(self._is_extended, list(self._points)))
        return f"Pass or fail is not yet sure for {counted(close, 'score')}. " if close else ""

    def heat(self, players: tuple[str, str]) -> Duel | None:
        student, opponent = sorted(players, key=self._gauntlet.__contains__)
        return (student, opponent) if opponent in self._gauntlet else None

    def points(self, duel: Duel) -> list[float]:
        """The student's, game by game, as far as none is missing."""
        played, points = self._points[duel], list[float]()
        while len(points) in played:
            points.append(played[len(points)])
        return points

    def left(self, names: Sequence[str]) -> int:
        in_class = self._class.left(self._students(names)) if self._class_rounds else 0
        return in_class + sum(1 for _ in self._duels_waiting(names))

    def mark(self, game: PlayedGame) -> bool:
        if (duel := self.heat(game.players)) is None:
            return game.round > self._class_rounds or self._class.mark(game)
        played, number = self._points[duel], self._number(game.players, game.round)
        is_new = number not in played
        played.setdefault(number, game.points(game.players.index(duel[0])))
        return is_new

    def is_done(self, players: tuple[str, str], round: int) -> bool:
        if (duel := self.heat(players)) is None:
            return self._class.is_done(players, round)
        return self._number(players, round) in self._points[duel]

    def waiting(self, names: Sequence[str]) -> Iterator[Waiting]:
        in_class = self._class.waiting(self._students(names)) if self._class_rounds else ()
        return chain(self._duels_waiting(names), in_class)

    def counts(self) -> Callable[[PlayedGame], bool]:
        """A test of whether the rubric asks for a game."""
        rounds = {None: self._class_rounds} | {d: self._rounds(d) for d in list(self._points)}
        return lambda game: game.round <= rounds.get(self.heat(game.players), 0)

    def _students(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name not in self._gauntlet]

    def _duels_waiting(self, names: Sequence[str]) -> Iterator[Waiting]:
        for student in self._students(names):
            for opponent in filter(self._gauntlet.__contains__, names):
                duel = student, opponent
                for round in range(1, self._rounds(duel) + 1):
                    for players in ((opponent, student), duel):
                        if self._number(players, round) not in self._points[duel]:
                            yield duel, players, round

    def _rounds(self, duel: Duel) -> int:
        """As many as its parts need before they can say more."""
        return self._rounds_after(self.points(duel), duel[1])

    def _is_extended(self, duel: Duel) -> bool:
        """Whether it has games left, and is longer than it was planned to be at the start."""
        rounds = self._rounds(duel)
        return len(self._points[duel]) < 2 * rounds and rounds > self._rounds_after([], duel[1])

    def _rounds_after(self, points: Sequence[float], opponent: str) -> int:
        games = 0
        for part in self._parts[opponent]:
            most = most_games(part)
            needed = pass_marks.judge(points, part.pass_at, most).games if part.pass_at else most
            games = max(games, needed)
        return min(games // 2, self.most_rounds)

    def _number(self, players: tuple[str, str], round: int) -> int:
        return 2 * (round - 1) + (players[1] in self._gauntlet)
