"""An event on a server, as it is stored: who has entered, and what has been played."""

from collections.abc import Container, Iterator, Sequence
from random import Random
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from dropfour_protocol import Reason, Rules
from dropfour_protocol import messages as wire
from dropfour_server import limits
from dropfour_server.events.competition import Competition, Meeting
from dropfour_server.ladder.matchmaking import random_opening
from dropfour_server.refusal import Refusal

NO_SHOWS_ALLOWED = 1


def most_entrants(terms: wire.EventTerms) -> int:
    return limits.ROUND_ROBIN_ENTRANTS if terms.format == "round-robin" else limits.EVENT_ENTRANTS


class Entrant(Struct, array_like=True):
    kind: wire.Kind
    withdrawn: bool = False
    no_shows: int = 0


class LiveEvent(Struct):
    """An event on the server.

    `entrants` go with the competition's names. The `secret` decides lots, openings and dice.
    """

    number: int
    terms: wire.EventTerms
    secret: int
    competition: Competition
    entrants: list[Entrant] = []
    state: wire.EventState = "open"
    winners: tuple[int, ...] = ()
    uploads: dict[int, tuple[int, str]] = {}  # By seed, the version and key in play at the start.

    @classmethod
    def create(cls, number: int, terms: wire.EventTerms, secret: int) -> "LiveEvent":
        return cls(
            number, terms, secret, Competition(terms.format, [], terms.games, terms.swiss_rounds)
        )

    @property
    def names(self) -> list[str]:
        return self.competition.entrants

    # Entering and leaving

    def enter(self, name: str, kind: wire.Kind) -> None:
        self.require_state("open", "running")
        most = most_entrants(self.terms)
        if name in self.names:
            entrant = self.entrants[self.names.index(name)]
            # Each may keep everyone waiting.
            if entrant.no_shows > NO_SHOWS_ALLOWED:
                raise Refusal(
                    "event_closed", f"after missing {entrant.no_shows} games, {name} is out"
                )
            entrant.withdrawn = False
        elif self.state == "running":
            raise Refusal("event_closed", "that event has started, and takes no new entrants")
        elif self.terms.only not in (None, kind):
            kinds = "people" if self.terms.only == "human" else "bots"
            raise Refusal("event_closed", f"that event is for {kinds} only")
        elif len(self.names) >= most:
            raise Refusal("event_closed", f"that event is full, with {most} entrants")
        else:
            self.names.append(name)
            self.entrants.append(Entrant(kind))

    def withdraw(self, name: str) -> None:
        if name in self.names and self.state == "open":
            del self.entrants[self.names.index(name)]
            self.names.remove(name)
        elif name in self.names and self.state == "running":
            self.entrants[self.names.index(name)].withdrawn = True

    def rename(self, name: str, new_name: str) -> None:
        self.names[self.names.index(name)] = new_name

    def note_no_show(self, name: str) -> None:
        self.entrants[self.names.index(name)].no_shows += 1
        self.withdraw(name)

    def require_state(self, *states: wire.EventState) -> None:
        if self.state not in states:
            raise Refusal("event_closed", f"event {self.number} is {self.state}")

    # Playing

    def begin(self, ladder: Sequence[str]) -> None:
        """Seeds follow the `ladder`. Those who are not on it come after, by lot."""
        self.require_state("open")
        if len(self.names) < 2:
            raise Refusal("bad_event", f"an event needs two entrants, and it has {len(self.names)}")
        places = {name: place for place, name in enumerate(ladder)}
        entered = list(zip(self.names, self.entrants, strict=True))
        Random(self.secret).shuffle(entered)
        entered.sort(key=lambda pair: places.get(pair[0], len(places)))
        self.names[:], self.entrants = [name for name, _ in entered], [one for _, one in entered]
        self.state = "running"
        self.pair_next()

    def pair_next(self) -> None:
        competition = self.competition
        if not competition.pair_next({s for s, one in enumerate(self.entrants) if one.withdrawn}):
            places = competition.places(competition.table(), tie_break=True)
            self.winners = tuple(s for s, name in enumerate(self.names) if places[name].rank == 1)
            self.state = "finished"

    def due(self) -> Iterator[tuple[str, Meeting]]:
        """Each pairing with a game left, and the id that its next must have."""
        rounds = self.competition.rounds
        for table, meeting in enumerate(rounds[-1] if self.state == "running" else (), 1):
            if self.competition.games_left(meeting):
                yield f"event{self.number}-{len(rounds)}-{table}-{meeting.ids_used + 1}", meeting

    def count(self, meeting: Meeting, record: wire.GameRecord) -> None:
        """An aborted game is played again."""
        meeting.ids_used += 1
        if record.reason != Reason.ABORTED:
            first = 0.5 if record.winner is None else 1.0 - record.winner
            meeting.points.append(meeting.seated((first, 1 - first), len(meeting.points)))
            meeting.games.append(record.game)

    def forfeit(self, meeting: Meeting) -> bool:
        """Say whether either has withdrawn, and so loses all the games that are left."""
        one, other = (float(not self.entrants[seed].withdrawn) for seed in meeting.seeds)
        while not (one and other) and self.competition.games_left(meeting):
            meeting.points.append((one, other))
            meeting.games.append("")
        return not (one and other)

    def has_person(self, meeting: Meeting) -> bool:
        return any(self.entrants[seed].kind == "human" for seed in meeting.seeds)

    def opening(self, meeting: Meeting, rules: Rules) -> Sequence[int]:
        """Two bots would repeat themselves, so they play each of some openings from both seats."""
        game, usual = len(meeting.points), self.terms.games
        if self.has_person(meeting) or (usual % 2 and game == usual - 1):
            return ()
        return random_opening(self._draw("opening", meeting), rules)

    def seed(self, meeting: Meeting) -> int:
        """The dice of the meeting's next game."""
        return self._draw("dice", meeting).getrandbits(63)

    def _draw(self, what: str, meeting: Meeting) -> Random:
        """It is the same for every pairing of a round, and for both games of a pair.

        In a round robin it is the same in every round too, since entrants meet in different orders.
        """
        game, usual = len(meeting.points), self.terms.games
        pair = game // 2 if game < usual else usual + (game - usual) // 2
        round = 0 if self.terms.format == "round-robin" else len(self.competition.rounds)
        return Random(ascii((what, self.secret, round, pair)))

    # Showing

    def summary(self) -> wire.EventSummary:
        played = len(self.competition.rounds)
        return wire.EventSummary(
            self.number,
            self.terms,
            self.state,
            len(self.names),
            played,
            played if self.state == "finished" else self.competition.length,
            tuple(self.names[seed] for seed in self.winners),
        )

    def rows(self) -> tuple[wire.EventRow, ...]:
        table = self.competition.table()
        places = self.competition.places(table, tie_break=True)
        out, rows = self.competition.knocked_out(), []
        for seed, (name, entrant) in enumerate(zip(self.names, self.entrants, strict=True)):
            record = table.records[name]
            status: Literal["in", "out", "withdrawn"] = "withdrawn" if entrant.withdrawn else "in"
            rows.append(
                wire.EventRow(
                    places[name].rank,
                    name,
                    entrant.kind,
                    seed + 1 if self.competition.rounds else 0,
                    record.points,
                    record.wins,
                    record.losses,
                    record.draws,
                    "out" if seed in out else status,
                )
            )
        return tuple(sorted(rows, key=lambda row: row.rank))

    def pairings(self, number: int, running: Container[str]) -> tuple[wire.Pairing, ...]:
        """Those of a round, from 1. `running` holds the ids of games."""
        playing = {meeting.seeds: game for game, meeting in self.due() if game in running}
        is_latest = number == len(self.competition.rounds)
        pairings = []
        for meeting in self.competition.rounds[number - 1]:
            pairing = replace(self.competition.pairing(meeting), games=_played(meeting))
            if is_latest and (game := playing.get(meeting.seeds)):
                pairing = replace(pairing, state="playing", game=game)
            pairings.append(pairing)
        return tuple(pairings)

    def still_in(self) -> Iterator[tuple[str, Entrant]]:
        """Those who have neither withdrawn nor been knocked out."""
        out = self.competition.knocked_out()
        for seed, entrant in enumerate(self.entrants):
            if not entrant.withdrawn and seed not in out:
                yield self.names[seed], entrant


def _played(meeting: Meeting) -> tuple[wire.PairingGame, ...]:
    return tuple(
        wire.PairingGame(game, points.index(1) if 1 in points else None)
        for game, points in zip(meeting.games, meeting.points, strict=True)
        if game
    )
