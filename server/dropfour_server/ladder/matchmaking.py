"""Who should play whom, from which opening, and how soon."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from dropfour_protocol.rules import STANDARD, Rules
from dropfour_server.ladder.fit import ANCHOR_RATING, NEWCOMER_RATING, Z_95, Ratings
from dropfour_server.ladder.model import CHANGE_SIGMA, ELO, NEWCOMER_SIGMA

OPENING_PLIES = 4

_SHORTLIST = 64  # Keeps a choice cheap on a crowded ladder.
_FAR_APPEAL = 0.03  # Any two players meet now and then, so the ladder stays in one piece.
_ONE_GAME_INTERVAL = Z_95 * 2 * ELO  # After n even games, the interval is this over root n.

_SETTLED_GAMES = 100
_REST_SECONDS = 6
_REST_PER_THINKING_SECOND = 150
_MAX_REST_SECONDS = 90


class Candidate(NamedTuple):
    name: str
    rating: float
    interval: float
    games: int


def candidate(name: str, version: str, ratings: Ratings) -> Candidate:
    known = ratings.players.get(name)
    if known is None:
        return Candidate(name, ANCHOR_RATING, Z_95 * NEWCOMER_SIGMA, 0)
    if known.version != version:
        return Candidate(name, known.rating, math.hypot(known.interval, Z_95 * CHANGE_SIGMA), 0)
    return Candidate(name, known.rating, known.interval, known.games)


def choose_opponent(player: Candidate, others: Sequence[Candidate], rng: Random) -> Candidate:
    """Draw one of `others`, favouring those from whom a game would teach the most."""
    if len(others) > _SHORTLIST:
        others = rng.sample(others, _SHORTLIST)
    return rng.choices(others, [_appeal(player, other) for other in others])[0]


def nearest(player: Candidate, others: Sequence[Candidate]) -> Candidate:
    """The evenest match for a human, who starts gently and moves on as their rating firms up."""
    trust = 1 / (1 + (player.interval / NEWCOMER_SIGMA) ** 2) if player.games else 0
    level = NEWCOMER_RATING + trust * (player.rating - NEWCOMER_RATING)
    return min(others, key=lambda other: abs(other.rating - level))


def random_opening(rng: Random, rules: Rules = STANDARD) -> tuple[int, ...]:
    # Shorter where lines are, so that nobody starts one disc from a win.
    plies = min(OPENING_PLIES, 2 * (rules.connect - 2))
    return tuple(rng.randrange(rules.columns) for _ in range(plies))


def rest_seconds(player: Candidate, thinking_seconds: float) -> float:
    """How long a bot waits to start its next pair of games, given what its last game cost.

    Settling goes by games, since the intervals of the fading, the hopeless and the unbeaten stay
    wide for good. The steep curve gets most of those games played at full speed.
    """
    settled = min(1, player.games / _SETTLED_GAMES) ** 6
    rest = _REST_SECONDS + _REST_PER_THINKING_SECOND * thinking_seconds
    return settled * min(rest, _MAX_REST_SECONDS)


def _appeal(player: Candidate, other: Candidate) -> float:
    doubt = math.hypot(_doubt(player), _doubt(other))
    # A gap between doubtful ratings may not be real.
    gap = (player.rating - other.rating) / math.hypot(ELO, doubt / Z_95)
    evenness = 1 - math.tanh(gap / 2) ** 2
    return _doubt(other) * (evenness + _FAR_APPEAL)


def _doubt(player: Candidate) -> float:
    """The interval, kept near what so many games should give.

    The anchor needs games although its interval is zero, and the unbeaten gain little from more.
    """
    usual = _ONE_GAME_INTERVAL / math.sqrt(player.games + 1)
    return min(max(player.interval, usual), 3 * usual)
