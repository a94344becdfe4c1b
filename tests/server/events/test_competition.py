from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dropfour_server.events.competition import Competition
from dropfour_server.events.pairings import bracket
from dropfour_server.events.standings import Place

WIN, LOSS, DRAW = (1, 0), (0, 1), (0.5, 0.5)
quick = settings(max_examples=60, deadline=None, derandomize=True)


def competition(format, count, games=1, rounds=0):
    return Competition(format, [f"s{seed}" for seed in range(count)], games, rounds)


def play_round(event, result):
    for meeting in event.rounds[-1]:
        while event.games_left(meeting):
            meeting.points.append(result(meeting))


def play_out(event, result):
    while event.pair_next():
        play_round(event, result)
    return event


def by_chance(seed):
    rng = Random(seed)
    return lambda meeting: rng.choice([WIN, WIN, LOSS, LOSS, DRAW])


def by_seed(meeting):
    return WIN if meeting.seeds[0] < meeting.seeds[1] else LOSS


def pairs(event):
    return [m.seeds for meetings in event.rounds for m in meetings if len(m.seeds) == 2]


def byes(event):
    return [m.seeds[0] for meetings in event.rounds for m in meetings if len(m.seeds) == 1]


def seat_leads(event):
    leads = Counter(first for first, _ in pairs(event))
    leads.subtract(second for _, second in pairs(event))
    return [abs(lead) for lead in leads.values()]


def can_pair(seeds, met):
    """By trying every way."""
    if len(seeds) % 2:
        return any(can_pair(seeds - {bye}, met) for bye in seeds)
    one = min(seeds, default=None)
    others = [other for other in seeds - {one} if frozenset((one, other)) not in met]
    return not seeds or any(can_pair(seeds - {one, other}, met) for other in others)


@pytest.mark.parametrize("count", range(2, 14))
def test_in_a_round_robin_everyone_meets_once_with_even_seats(count):
    event = play_out(competition("round-robin", count), by_seed)

    assert sorted(tuple(sorted(pair)) for pair in pairs(event)) == [*combinations(range(count), 2)]
    assert sorted(byes(event)) == [*range(count)] * (count % 2)
    assert max(seat_leads(event)) <= 1
    assert [record.points for record in event.table().records.values()] == [*range(count)][::-1]


@quick
@given(st.integers(2, 10), st.integers(0, 2**32), st.floats(0, 0.3))
def test_a_swiss_repeats_no_pairing_while_it_can_avoid_one(count, seed, absence):
    event, result, rng = competition("swiss", count, rounds=count), by_chance(seed), Random(seed)
    while True:
        met = set(map(frozenset, pairs(event)))
        absent = {one for one in range(count) if rng.random() < absence}
        if not (meetings := event.pair_next(absent)):
            break
        present = set(range(count)) - absent

        assert sorted(one for meeting in meetings for one in meeting.seeds) == sorted(present)
        assert met.isdisjoint(frozenset(m.seeds) for m in meetings) == can_pair(present, met)
        play_round(event, result)


@quick
@given(st.integers(10, 60), st.integers(0, 2**32))
def test_a_swiss_balances_seats_and_gives_nobody_two_byes(count, seed):
    event, result = competition("swiss", count), by_chance(seed)
    while event.pair_next():
        play_round(event, result)

        assert max(seat_leads(event)) <= 2
    assert len(set(byes(event))) == len(byes(event)) == event.length * (count % 2)


def test_a_swiss_pairs_half_against_half_and_then_the_winners():
    event = play_out(competition("swiss", 8, games=2, rounds=3), by_seed)

    first, second, third = ([sorted(m.seeds) for m in meetings] for meetings in event.rounds)
    assert first == [[0, 4], [1, 5], [2, 6], [3, 7]]
    assert second == [[0, 2], [1, 3], [4, 6], [5, 7]]
    assert third[0] == [0, 1]


def test_the_last_in_a_swiss_has_the_bye_and_wins_its_games():
    event = play_out(competition("swiss", 3, games=2, rounds=1), by_seed)

    assert byes(event) == [2]
    assert [record.points for record in event.table().records.values()] == [2, 0, 2]


def test_stronger_opponents_break_a_tie_in_a_swiss():
    event = play_out(competition("swiss", 8, rounds=3), by_seed)

    places = event.places(event.table(), tie_break=True)

    assert (places["s0"], places["s7"]) == (Place(1), Place(8))
    assert places["s1"] == Place(2, buchholz=6)


def test_the_best_seeds_of_a_knockout_get_the_byes_and_meet_last():
    assert bracket(5) == [(0,), (3, 4), (1,), (2,)]
    assert play_out(competition("knockout", 64), by_seed).rounds[-1][0].seeds == (0, 1)


@quick
@given(st.integers(2, 70), st.integers(1, 4), st.integers(0, 2**32))
def test_a_knockout_leaves_one_winner_and_everyone_else_loses_once(count, games, seed):
    event = play_out(competition("knockout", count, games), by_chance(seed))

    losers = [one for ms in event.rounds for m in ms for one in m.seeds if one != event.winner(m)]
    ranks = sorted(place.rank for place in event.places(event.table(), tie_break=True).values())
    assert len(losers) == len(set(losers)) == len(pairs(event)) == event.pairings == count - 1
    assert ranks == [1, *(1 + 2 ** (n.bit_length() - 1) for n in range(1, count))]


@pytest.mark.parametrize(
    ("games", "results", "winner"),
    [
        (3, [LOSS, LOSS], 1),
        (2, [WIN, LOSS, LOSS, DRAW], 1),
        (1, [DRAW, WIN, LOSS, LOSS, LOSS], 1),
        (2, [DRAW] * 6, 0),
    ],
)
def test_a_knockout_pairing_ends_when_decided_and_plays_on_when_level(games, results, winner):
    left = iter(results)
    event = play_out(competition("knockout", 2, games), lambda meeting: next(left))

    assert (event.rounds[0][0].points, event.winner(event.rounds[0][0])) == (results, winner)
