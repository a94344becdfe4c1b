import heapq
from collections import Counter
from itertools import combinations, pairwise
from random import Random
from statistics import fmean

import pytest

from dropfour_protocol import Board
from dropfour_server.ladder.fit import Estimate, Ratings
from dropfour_server.ladder.matchmaking import (
    Candidate,
    candidate,
    choose_opponent,
    nearest,
    random_opening,
    rest_seconds,
)
from tests.server.ladder.simulation import World

HOUSE = {
    "random": 500,
    "dumb": 950,
    "learner": 1000,
    "montecarlo": 1400,
    "minimax": 1500,
    "mcts": 1850,
    "perfect": 3000,
}
# Each bot's thinking in one game, so that games cost from 5 ms to 0.5 s.
SECONDS = dict(zip(HOUSE, (0.0025, 0.0025, 0.0025, 0.02, 0.05, 0.25, 0.25), strict=True))


def settled(name, rating):
    return Candidate(name, rating, interval=30, games=500)


def picks(player, others):
    rng = Random(1)
    return Counter(choose_opponent(player, others, rng).name for _ in range(3000))


def test_unknown_names_and_unseen_versions_are_uncertain():
    ratings = Ratings({"bot": Estimate(1800, 30, None, "1", 500)}, first_move=0)

    assert candidate("bot", "1", ratings) == ("bot", 1800, 30, 500)
    assert candidate("bot", "2", ratings) == ("bot", 1800, pytest.approx(687, abs=1), 0)
    assert candidate("new", "1", ratings) == ("new", 1500, 1960, 0)


def test_near_opponents_are_preferred_but_far_ones_still_get_games():
    count = picks(settled("me", 1500), [settled("near", 1550), settled("far", 4000)])

    assert count["near"] > 10 * count["far"] > 0


def test_uncertain_opponents_are_preferred():
    count = picks(settled("me", 1500), [settled("old", 1500), Candidate("new", 1500, 300, 5)])

    assert count["new"] > 5 * count["old"]


def test_anchor_gets_its_share_although_its_interval_is_zero():
    count = picks(settled("me", 1500), [settled("old", 1500), Candidate("anchor", 1500, 0, 500)])

    assert count["anchor"] == pytest.approx(1500, abs=100)


def test_everyone_in_a_crowd_can_be_picked():
    assert len(picks(settled("me", 1500), [settled(str(n), 1500) for n in range(200)])) == 200


@pytest.mark.parametrize(
    ("human", "opponent"),
    [
        (Candidate("unrated", 1500, 1960, 0), "learner"),
        (Candidate("won once", 1800, 1000, 1), "montecarlo"),
        (Candidate("strong", 1800, 120, 40), "mcts"),
        (Candidate("weak", 450, 200, 20), "random"),
    ],
)
def test_quick_play_finds_a_human_their_level(human, opponent):
    assert nearest(human, [settled(*bot) for bot in HOUSE.items()]).name == opponent


def test_openings_are_four_legal_plies_and_vary():
    rng = Random(1)
    openings = {random_opening(rng) for _ in range(500)}

    assert len(openings) > 400
    assert {len(opening) for opening in openings} == {4}
    assert all(Board.after(opening).outcome() is None for opening in openings)


def test_rest_grows_with_games_and_with_cost_up_to_a_limit():
    assert rest_seconds(Candidate("new", 1500, 1960, 0), 5) == 0
    assert rest_seconds(Candidate("young", 1500, 100, 50), 0.5) < 2
    assert rest_seconds(settled("quick", 1500), 0) == 6
    assert rest_seconds(Candidate("unbeaten", 3000, 900, 500), 0.5) == 81
    assert rest_seconds(settled("slow", 1500), 120) == 90


def local_arena(seed, seconds):
    """Run the house bots on one core, and return when each pair of games began and its cost."""
    world = World(seed, HOUSE, fades={"learner"})
    due = sorted((0.0, name) for name in HOUSE)
    now, fitted, pairs = 0.0, -1.0, []
    while (now := max(now, due[0][0])) < seconds:
        if now >= fitted + 1:
            ratings, fitted = world.fit(), now
        name = heapq.heappop(due)[1]
        opponent = world.opponent(name, ratings)
        world.play_pair(name, opponent)
        cost = SECONDS[name] + SECONDS[opponent]
        pairs.append((now, 2 * cost))
        now += 2 * cost
        heapq.heappush(due, (now + rest_seconds(candidate(name, "", ratings), cost), name))
    return world, pairs


@pytest.mark.parametrize("seed", range(5))
def test_fresh_ladder_is_in_order_within_a_minute(seed):
    world, _ = local_arena(seed, seconds=60)

    players = world.fit().players
    for weak, strong in combinations(HOUSE, 2):
        if HOUSE[strong] - HOUSE[weak] > 200:
            assert players[strong].rating > players[weak].rating


@pytest.mark.parametrize("seed", range(3))
def test_local_arena_is_quiet_but_alive_after_three_minutes(seed):
    _, pairs = local_arena(seed, seconds=780)

    late = [(start, cost) for start, cost in pairs if start >= 180]
    load = sum(cost for _, cost in late) / 600
    wait = fmean(later - start for (start, _), (later, _) in pairwise(late))
    print(f"{load:.1%} of a core, a pair of games every {wait:.1f} s")
    assert load < 0.10
    assert wait < 5
