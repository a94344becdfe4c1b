"""Made-up players of known strength, for the ladder to measure."""

from random import Random

from dropfour_server.ladder.fit import fit
from dropfour_server.ladder.ledger import Entrant, Ledger, RatedGame
from dropfour_server.ladder.matchmaking import candidate, choose_opponent

FIRST_MOVE = 40
EIGHT = {"minimax": 1500} | {f"bot{elo}": elo for elo in (1200, 1300, 1400, 1600, 1700, 1800, 1900)}


def fixed(name, version=""):
    return Entrant(name, version, fades=False)


def fading(name):
    return Entrant(name, "", fades=True)


def record(ledger, one, other, *, wins=0, losses=0, draws=0):
    """Add results from the side of `one`, who takes each seat in turn."""
    for number, result in enumerate([0] * wins + [1] * losses + [None] * draws):
        if number % 2 == 0:
            ledger.add(RatedGame(one, other, result, repeat=False))
        else:
            ledger.add(RatedGame(other, one, None if result is None else 1 - result, repeat=False))
    return ledger


class World:
    def __init__(self, seed, strengths=EIGHT, *, fades=()):
        self.rng = Random(seed)
        self.truth = dict(strengths)
        self.fades = set(fades)
        self.ledger = Ledger()

    def fit(self):
        return fit(self.ledger, anchor="minimax")

    def play(self, first, second):
        gap = self.truth[first] - self.truth[second] + FIRST_MOVE
        winner = 0 if self.rng.random() < 1 / (1 + 10 ** (-gap / 400)) else 1
        seats = [Entrant(name, "", name in self.fades) for name in (first, second)]
        self.ledger.add(RatedGame(*seats, winner, repeat=False))

    def play_pair(self, one, other):
        self.play(one, other)
        self.play(other, one)

    def play_at_random(self, games):
        names = list(self.truth)
        for _ in range(games // 2):
            self.play_pair(*self.rng.sample(names, 2))
        return self

    def opponent(self, name, ratings):
        others = [candidate(other, "", ratings) for other in self.truth if other != name]
        return choose_opponent(candidate(name, "", ratings), others, self.rng).name

    def play_matched(self, name, games, *, refit_every=20):
        for played in range(0, games, 2):
            if played % refit_every == 0:
                ratings = self.fit()
            self.play_pair(name, self.opponent(name, ratings))

    def errors(self):
        """Each name's error and interval, the anchor aside."""
        return {
            name: (estimate.rating - self.truth[name], estimate.interval)
            for name, estimate in self.fit().players.items()
            if name != "minimax"
        }
