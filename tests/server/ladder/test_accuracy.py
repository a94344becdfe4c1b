"""The simulations behind docs/reference/ratings.md. Run with `--full -s` to print its figures."""

import math
from statistics import fmean, median

import pytest

from dropfour_server.ladder.ledger import Ledger
from tests.server.ladder.simulation import EIGHT, FIRST_MOVE, World


@pytest.fixture
def trials(request):
    return range(1000 if request.config.getoption("--full") else 150)


@pytest.fixture(scope="module")
def settled():
    """Makes copies of a ladder on which the eight have played 8,000 games."""
    checkpoint = World("settled").play_at_random(8000).ledger.to_bytes()

    def copy(seed, **newcomers):
        world = World(seed, EIGHT | newcomers, fades={"learner"})
        world.ledger = Ledger.from_bytes(checkpoint)
        return world

    return copy


def coverage(errors):
    return fmean(abs(error) <= interval for error, interval in errors)


def test_40_000_games_pin_down_eight_players_and_the_first_move(trials):
    errors, edge_errors = [], []
    for seed in trials[: len(trials) // 50]:
        world = World(seed).play_at_random(40_000)
        errors.append(math.sqrt(fmean(error**2 for error, _ in world.errors().values())))
        edge_errors.append(abs(world.fit().first_move - FIRST_MOVE))

    print(f"RMS error {fmean(errors):.1f}, at worst {max(errors):.1f}")
    print(f"first-move error {fmean(edge_errors):.1f}, at worst {max(edge_errors):.1f}")
    assert max(errors) < 15
    assert max(edge_errors) < 10


@pytest.mark.parametrize("games", [200, 1200])
def test_intervals_cover_fixed_and_fading_players(trials, games):
    fades = {"bot1300", "bot1600", "bot1800"}
    errors = {True: [], False: []}
    for seed in trials:
        for name, error in World(seed, fades=fades).play_at_random(games).errors().items():
            errors[name in fades].append(error)

    print(f"{games} games: fixed {coverage(errors[False]):.1%} fading {coverage(errors[True]):.1%}")
    assert 0.90 <= coverage(errors[False]) <= 0.99
    assert 0.90 <= coverage(errors[True]) <= 0.99


def test_without_the_anchor_intervals_cover_the_distance_from_the_field(trials):
    strengths = {f"bot{elo}": elo for elo in EIGHT.values()}
    errors = []
    for seed in trials:
        found = World(seed, strengths).play_at_random(600).errors().values()
        shift = fmean(error for error, _ in found)
        errors += [(error - shift, interval) for error, interval in found]

    print(f"no anchor: {coverage(errors):.1%}")
    assert 0.90 <= coverage(errors) <= 0.99


def test_newcomer_is_within_100_after_100_games(trials, settled):
    errors = []
    for seed in trials:
        world = settled(seed, newcomer=1200 + 700 * seed / len(trials))
        world.play_matched("newcomer", 100)
        errors.append(world.errors()["newcomer"])

    close = fmean(abs(error) < 100 for error, _ in errors)
    print(f"newcomer: {close:.1%} close, {coverage(errors):.1%} covered")
    assert close >= 0.90
    assert 0.90 <= coverage(errors) <= 0.99


def test_learner_that_jumps_400_is_within_75_after_300_more_games(trials, settled):
    before, after = [], []
    for seed in trials:
        world = settled(seed, learner=1300)
        world.play_matched("learner", 400, refit_every=100)
        before.append(world.errors()["learner"])
        world.truth["learner"] += 400
        world.play_matched("learner", 300, refit_every=50)
        after.append(world.errors()["learner"])

    close = fmean(abs(error) < 75 for error, _ in after)
    print(f"learner: {close:.1%} close, {coverage(before):.1%} covered before the jump")
    print(f"its interval settles at {median(interval for _, interval in before):.0f}")
    assert close >= 0.90
    assert 0.90 <= coverage(before) <= 0.99
