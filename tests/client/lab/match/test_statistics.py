import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dropfour_client.games.statistics import LARGEST_ELO, estimate, log_likelihood, score_at, share
from dropfour_client.lab.match.sprt import Sprt
from dropfour_protocol import DropfourError

pentanomials = st.lists(st.integers(0, 3) | st.integers(0, 100_000), min_size=5, max_size=5)


def simulated_pairs(rng, elo, *, opening_bias):
    """Half-points of pairs whose opening favours one seat. A tenth of the games are drawn."""
    score = score_at(elo)
    bias = opening_bias * (min(score, 1 - score) - 0.05)

    def game(expected):
        roll = rng.random()
        return 1 if roll < 0.1 else 2 * (roll < expected + 0.05)

    while True:
        yield game(score + bias) + game(score - bias)


def test_large_samples_agree_with_the_normal_approximation_over_pairs():
    # The mean is 0.55 and the variance 0.0725: 1.96 standard errors are 0.01669, or 11.7 Elo.
    result = estimate([100, 100, 400, 300, 100])

    assert result.elo == pytest.approx(34.86, abs=0.01)
    assert result.half_width == pytest.approx(11.7, abs=0.1)


def test_likelihood_of_superiority_is_the_normal_tail():
    # The mean is 0.55 and its standard error 0.0269.
    assert estimate([10, 10, 40, 30, 10]).superiority == pytest.approx(0.968, abs=0.005)


def test_split_pairs_are_more_certain_than_the_same_score_from_swept_pairs():
    assert estimate([0, 0, 100, 0, 0]).half_width < 14
    assert estimate([50, 0, 0, 0, 50]).half_width > 65


def test_a_clean_sweep_has_a_finite_rating_and_one_bound():
    result = estimate([0, 0, 0, 0, 50])

    assert result.elo == pytest.approx(400 * math.log10(199))
    assert score_at(result.low) == pytest.approx(math.exp(-3.8415 / 2 / 50), abs=1e-5)
    assert result.high == LARGEST_ELO
    assert result.half_width == result.elo - result.low


def test_repeats_keep_the_score_and_add_no_certainty():
    repeated, once = estimate([0, 100, 0, 300, 0], weight=0.01), estimate([0, 1, 0, 3, 0])

    assert repeated == pytest.approx(once)


@given(pentanomials)
def test_any_counts_give_finite_ordered_numbers_that_mirror(pairs):
    ours, theirs = estimate(pairs), estimate(pairs[::-1])

    assert all(map(math.isfinite, [*ours, ours.half_width, Sprt().log_ratio(pairs)]))
    assert ours.low <= ours.elo <= ours.high
    assert (ours.elo, ours.low) == pytest.approx((-theirs.elo, -theirs.high), abs=0.1)
    assert ours.superiority == pytest.approx(1 - theirs.superiority, abs=1e-4)


@given(pentanomials, st.floats(0.01, 0.99))
def test_likelihood_matches_a_plain_search_for_the_tilt(pairs, score):
    def height(tilt):
        return sum(n * math.log1p(tilt * (i / 4 - score)) for i, n in enumerate(pairs))

    low, high = -1 / (1 - score), 1 / score
    for _ in range(70):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (left, high) if height(left) < height(right) else (low, right)

    expected = -height((low + high) / 2)
    assert log_likelihood(pairs, score) == pytest.approx(expected, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize(("elo", "pairs", "bias"), [(0, 50, 0), (100, 50, 0.8), (300, 25, 0.5)])
def test_intervals_cover_the_truth(elo, pairs, bias):
    stream, covered = simulated_pairs(Random(1), elo, opening_bias=bias), 0
    for _ in range(1000):
        results = [next(stream) for _ in range(pairs)]
        result = estimate([results.count(points) for points in range(5)])
        covered += result.low <= elo <= result.high

    assert 0.92 <= covered / 1000 <= 0.985


@pytest.mark.parametrize("bias", [0, 0.8])
@pytest.mark.parametrize("truth", ["H0", "H1"])
def test_sprt_error_rates(request, truth, bias):
    full = request.config.getoption("--full")
    sprt, runs = (Sprt(), 2000) if full else (Sprt(elo1=80), 400)
    elo = sprt.elo0 if truth == "H0" else sprt.elo1
    stream, errors, games = simulated_pairs(Random(f"{truth} {bias}"), elo, opening_bias=bias), 0, 0
    for _ in range(runs):
        pairs = [0] * 5
        while not (accepted := sprt.accepted(pairs)):
            pairs[next(stream)] += 1
        errors += accepted != truth
        games += 2 * sum(pairs)

    print(f"{elo:g} Elo, bias {bias}: {errors / runs:.1%} wrong, {games / runs:.0f} games")
    assert 0.005 <= errors / runs <= 0.07


@pytest.mark.parametrize(
    ("points", "pairs_needed", "answer"), [(4, 36, "H1"), (0, 33, "H0"), (2, 33, "H0")]
)
def test_sprt_ends_when_every_pair_is_alike(points, pairs_needed, answer):
    def after(count):
        return Sprt().accepted([count * (points == each) for each in range(5)])

    assert (after(pairs_needed - 1), after(pairs_needed)) == (None, answer)


@pytest.mark.parametrize(
    "options", [{"elo0": 30}, {"elo1": math.nan}, {"elo1": 1e9}, {"alpha": 0}, {"beta": 5}]
)
def test_sprt_refuses_senseless_bounds(options):
    with pytest.raises(DropfourError, match=f"--{next(iter(options))}"):
        Sprt(**options)


def test_share_is_wilsons_interval():
    assert share(81, 263) == pytest.approx((0.3080, 0.2553, 0.3662), abs=1e-4)
    assert share(100, 100, distinct=2) == pytest.approx((1, 0.3424, 1), abs=1e-4)
