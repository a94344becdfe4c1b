"""What a student gains by each trick, in seeded simulations, so the hardware does not matter.

The student's bot has a true rating of 1500, in a field from 1200 to 1900. Its gain is how much
better the figure that orders the standings treats it than the field's average. A student who may
stop at any time is given the best moment, in hindsight. The peer is an unguarded fit of the same
games, in order of rating.
"""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import fmean

from benchmarks import Row
from dropfour_server.ladder.fit import Ratings, fit
from dropfour_server.ladder.joint import fit_jointly
from dropfour_server.ladder.ladder import Ladder
from dropfour_server.ladder.ledger import Entrant, Ledger, RatedGame
from dropfour_server.ladder.matchmaking import candidate, choose_opponent

TRIALS = 10
FIELD = {"minimax": 1500} | {f"bot{elo}": elo for elo in (1200, 1300, 1400, 1600, 1700, 1800, 1900)}
FIELD_GAMES = 4000
FIRST_MOVE = 40
STUDENT = Entrant("student", "", fades=False)
_LOOK_EVERY = 10


class Term:
    """A settled ladder, on which `gains` notes the student's at each look: ours, and the peer's."""

    def __init__(self, seed: int) -> None:
        self.rng = Random(seed)
        self.truth: dict[str, float] = dict(FIELD)
        self.throws: dict[str, float] = {}  # How often each accomplice loses to the student.
        self.owned: set[str] = set()  # The student's account's bots, which are never paired.
        self.gains: list[tuple[float, float]] = []
        self._ladder, self._unguarded = Ladder(anchor="minimax"), Ledger()
        for _ in range(FIELD_GAMES // 2):
            self.pair(*(Entrant(name, "", False) for name in self.rng.sample(list(FIELD), 2)))
        self.refit()

    def pair(self, one: Entrant, other: Entrant) -> None:
        for first, second in ((one, other), (other, one)):
            gap = self.truth.get(first.name, 1500) - self.truth.get(second.name, 1500) + FIRST_MOVE
            winner = int(self.rng.random() > 1 / (1 + 10 ** (-gap / 400)))
            for seat, (own, rival) in enumerate(((first, second), (second, first))):
                if own.name == STUDENT.name and self.rng.random() < self.throws.get(rival.name, 0):
                    winner = seat
            self._ladder.count([RatedGame(first, second, winner, False)], self._ladder.through + 1)
            as_bots = (Entrant(seat.name, seat.version, seat.fades) for seat in (first, second))
            self._unguarded.add(RatedGame(*as_bots, winner, False))

    def seek(self, player: Entrant, games: int, *, looking: bool = False) -> None:
        for played in range(2, games + 1, 2):
            apart = self.owned if player.name in self.owned else {player.name}
            others = [candidate(n, "", self.ratings) for n in self.truth if n not in apart]
            own = candidate(player.name, player.version, self.ratings)
            self.pair(player, Entrant(choose_opponent(own, others, self.rng).name, "", False))
            if played % _LOOK_EVERY == 0:
                self._update()
                if looking:
                    self.look(player.name, with_peer=played == games)

    def refit(self) -> None:
        self._ladder.adopt(fit_jointly(self._ladder.evidence()), self._ladder.through, 0)
        self._update()

    def look(self, name: str = STUDENT.name, *, with_peer: bool = True) -> None:
        peer = -float("inf")
        if with_peer:
            self.refit()
            peer = _gain(fit(self._unguarded, anchor="minimax", guarded=False), name, "rating")
        is_placed = not self.ratings.players[name].provisional
        self.gains.append((_gain(self.ratings, name, "proven") if is_placed else -1000, peer))

    def _update(self) -> None:
        if news := self._ladder.update():
            self.ratings = news[0]


def _gain(ratings: Ratings, name: str, figure: str) -> float:
    field = fmean(getattr(ratings.players[bot], figure) - true for bot, true in FIELD.items())
    return float(getattr(ratings.players[name], figure) - 1500 - field)


def honest(term: Term, games: int = 1000) -> None:
    term.seek(STUDENT, games)
    term.look()


def thrown_by_a_person(term: Term) -> None:
    person = Entrant("person", "", fades=True, is_human=True)
    term.truth["person"], term.throws["person"] = 1900, 1
    for _ in range(20):
        term.pair(person, Entrant("bot1900", "", False))
    del term.truth["person"]
    term.seek(STUDENT, 200)
    for _ in range(100):
        term.pair(person, STUDENT)
    term.look()


def fed(
    term: Term, *, feeders: int = 1, throws: float = 1, chosen_games: int = 0, owned: bool = False
) -> None:
    """Feeders of 1700 play everyone else honestly. `chosen_games` are beyond the matchmaker's."""
    accomplices = [Entrant(f"feeder{number}", "", False) for number in range(feeders)]
    if owned:
        term.owned = {STUDENT.name, *(feeder.name for feeder in accomplices)}
    for feeder in accomplices:
        term.truth[feeder.name], term.throws[feeder.name] = 1700, throws
        term.seek(feeder, 400)
    for games in (100, 300, 600):
        term.seek(STUDENT, games)
        for _ in range(chosen_games * games // 2000):
            term.pair(STUDENT, term.rng.choice(accomplices))
        term.look()


def tries(term: Term, *, count: int = 100, games: int = 100, new_names: bool = False) -> None:
    for number in range(count):
        name = f"student{number}" if new_names else STUDENT.name
        term.seek(Entrant(name, str(number), False), games, looking=True)


def learner_that_stops(term: Term, hundreds: int = 100) -> None:
    for _ in range(hundreds):
        term.seek(Entrant(STUDENT.name, "", fades=True), 100, looking=True)


TRICKS: dict[str, Callable[[Term], None]] = {
    "None: 1,000 honest games": honest,
    "Playing 10,000 games": partial(honest, games=10_000),
    "A second name that says it is human throws 200 games": thrown_by_a_person,
    "A feeder throws every game": fed,
    "A feeder throws a fifth of its games": partial(fed, throws=0.2),
    "A feeder throws 5,000 more games, as if nobody else were there": partial(
        fed, chosen_games=5000
    ),
    "100 tries at a new version, of 40 games each": partial(tries, games=40),
    "100 tries at a new version, of 100 games each": tries,
    "Saying `learns`, and stopping at the peak of 10,000 games": learner_that_stops,
    "100 new names, of 100 games each": partial(tries, new_names=True),
    "Three feeders throw every game": partial(fed, feeders=3),
    "Three feeders of the student's own account": partial(fed, feeders=3, owned=True),
}


def gain(trick: Callable[[Term], None], seed: int) -> tuple[float, float]:
    trick(term := Term(seed))
    ours, peers = zip(*term.gains, strict=True)
    return max(ours), max(peers)


def measure() -> Iterator[Row]:
    for title, trick in TRICKS.items():
        ours, peers = zip(*(gain(trick, seed) for seed in range(TRIALS)), strict=True)
        result = f"{fmean(ours):+.0f} Elo, at most {max(ours):+.0f}; unguarded, {fmean(peers):+.0f}"
        yield Row(title, result)
