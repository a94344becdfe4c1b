"""A round robin, a Swiss or a knockout, played round by round: who meets next, and who leads."""

from collections.abc import Collection, Iterator
from typing import TypeVar

from msgspec import Struct

from dropfour_protocol.messages import Format, Pairing
from dropfour_server.events.pairings import bracket, circle_round
from dropfour_server.events.standings import Crosstable, Place, levels, rank
from dropfour_server.events.swiss import History, pair_swiss, usual_rounds

T = TypeVar("T")

MOST_EXTRA_GAMES = 4  # For a level knockout pairing, two at a time.


class Meeting(Struct, array_like=True):
    """A seed alone has a bye. Each game's `points` are in the order of `seeds`."""

    seeds: tuple[int, ...]
    starter: int = 0  # Which of the two moves first in the first game.
    points: list[tuple[float, float]] = []
    # On a server: each game's id, which is empty for a forfeit, and how many ids have been used.
    games: list[str] = []
    ids_used: int = 0

    @property
    def totals(self) -> tuple[float, float]:
        return sum(game[0] for game in self.points), sum(game[1] for game in self.points)

    def seated(self, pair: tuple[T, T], game: int) -> tuple[T, T]:
        """From the order of `seeds` to that of a game's seats, or back."""
        return (pair[1], pair[0]) if (self.starter + game) % 2 else pair


class Competition(Struct):
    """`entrants` are by seed, the best first. A pairing plays `games`."""

    format: Format
    entrants: list[str]
    games: int
    swiss_rounds: int = 0  # Or the usual number.
    rounds: list[list[Meeting]] = []

    @property
    def length(self) -> int:
        """In rounds."""
        count = len(self.entrants)
        if count < 2:
            return 0
        if self.format == "knockout":
            return (count - 1).bit_length()
        all_meet = count - 1 + count % 2
        if self.format == "swiss":
            return min(self.swiss_rounds or usual_rounds(count), all_meet)
        return all_meet

    @property
    def pairings(self) -> int:
        """How many there are in all, if nobody withdraws."""
        count = len(self.entrants)
        return max(0, count - 1) if self.format == "knockout" else self.length * (count // 2)

    def games_left(self, meeting: Meeting) -> int:
        if len(meeting.seeds) == 1:
            return 0
        left = self.games - len(meeting.points)
        if self.format != "knockout":
            return left
        ours, theirs = meeting.totals
        if left > 0:
            return left if abs(ours - theirs) <= left else 0
        return left % 2 or (2 if ours == theirs and -left < MOST_EXTRA_GAMES else 0)

    def winner(self, meeting: Meeting) -> int | None:
        """A seed. In a knockout that stays level, it is the better one."""
        ours, theirs = meeting.totals
        if self.games_left(meeting):
            return None
        if ours != theirs:
            return meeting.seeds[theirs > ours]
        return min(meeting.seeds) if self.format == "knockout" else None

    def pair_next(self, absent: Collection[int] = ()) -> list[Meeting]:
        """Add the round that follows the last, which must be over. After the end, it is empty.

        A Swiss leaves the `absent` out. The other formats have a place for them regardless.
        """
        count, number = len(self.entrants), len(self.rounds)
        if number >= self.length:
            return []
        if self.format == "round-robin":
            meetings = list(map(Meeting, circle_round(count, number)))
        elif self.format == "swiss":
            present = [one for one in self._histories() if one.seed not in absent]
            meetings = list(map(Meeting, pair_swiss(present))) if len(present) > 1 else []
        else:
            # The worse seed starts, since a tie goes to the better.
            meetings = [Meeting(pair, pair.index(max(pair))) for pair in self._next_in_bracket()]
        if meetings:
            self.rounds.append(meetings)
        return meetings

    def names(self, meeting: Meeting) -> tuple[str, str]:
        return self.entrants[meeting.seeds[0]], self.entrants[meeting.seeds[1]]

    def table(self) -> Crosstable:
        """A bye in a Swiss counts as winning a pairing's games. Elsewhere it scores nothing."""
        table = Crosstable(self.entrants)
        for meeting in self._meetings():
            if len(meeting.seeds) == 2:
                one, other = self.names(meeting)
                for ours, theirs in meeting.points:
                    table.add(one, other, ours)
                    table.add(other, one, theirs)
            elif self.format == "swiss":
                table.records[self.entrants[meeting.seeds[0]]].wins += self.games
        return table

    def places(self, table: Crosstable, *, tie_break: bool) -> dict[str, Place]:
        """In a knockout, those who go out in one round share a place."""
        if self.format != "knockout":
            return rank(table, self.entrants, tie_break=tie_break, swiss=self.format == "swiss")
        lost = self.knocked_out()
        reached = {name: lost.get(seed, self.length) for seed, name in enumerate(self.entrants)}
        return {name: Place(first) for first, tied in levels(reached, 1) for name in tied}

    def knocked_out(self) -> dict[int, int]:
        """Each seed that is out, and in which round, from 0."""
        return {
            seed: number
            for number, meetings in enumerate(self.rounds if self.format == "knockout" else ())
            for meeting in meetings
            for seed in meeting.seeds
            if self.winner(meeting) not in (seed, None)
        }

    def pairing(self, meeting: Meeting) -> Pairing:
        winner = self.winner(meeting)
        return Pairing(
            tuple(self.entrants[seed] for seed in meeting.seeds),
            meeting.totals,
            None if winner is None else meeting.seeds.index(winner),
            "waiting" if self.games_left(meeting) else "finished",
            next(filter(None, reversed(meeting.games)), None),
            "" in meeting.games,
        )

    def _meetings(self) -> Iterator[Meeting]:
        return (meeting for meetings in self.rounds for meeting in meetings)

    def _next_in_bracket(self) -> list[tuple[int, ...]]:
        if not self.rounds:
            return bracket(len(self.entrants))
        winners = [seed for seed in map(self.winner, self.rounds[-1]) if seed is not None]
        return list(zip(winners[::2], winners[1::2], strict=True))

    def _histories(self) -> list[History]:
        records = self.table().records.values()
        histories = [History(seed, round(2 * one.points)) for seed, one in enumerate(records)]
        for meeting in self._meetings():
            if len(meeting.seeds) == 1:
                histories[meeting.seeds[0]].byes += 1
                continue
            first, second = (histories[seed] for seed in meeting.seeds)
            first.met[second.seed] += 1
            second.met[first.seed] += 1
            first.seats += self.games % 2
            second.seats -= self.games % 2
        return histories
