import math
from statistics import fmean

import pytest
from pytest import approx

from dropfour_server.ladder import precision
from dropfour_server.ladder.fit import fit
from dropfour_server.ladder.ledger import Ledger, RatedGame
from tests.server.ladder.simulation import EIGHT, World, fading, fixed, record

ANCHOR, BOT, HUMAN, LEARNER = fixed("minimax"), fixed("bot"), fading("human"), fading("learner")


def rate(ledger):
    return fit(ledger, anchor="minimax").players


def test_empty_ladder_has_no_ratings():
    assert fit(Ledger(), anchor="minimax") == ({}, 0)


def test_three_wins_in_four_are_191_elo_above_the_anchor():
    players = rate(record(Ledger(), BOT, ANCHOR, wins=3000, losses=1000))

    assert players["minimax"][:5] == (1500, 0, None, "", 4000)
    assert players["bot"][:5] == (approx(1690.8, abs=0.1), approx(12.4, abs=0.1), None, "", 4000)


def test_draw_is_half_a_win():
    players = rate(record(Ledger(), BOT, ANCHOR, wins=2000, draws=2000))

    assert players["bot"].rating == approx(1690.8, abs=0.1)


@pytest.mark.parametrize("player", [BOT, HUMAN])
def test_fifty_repeats_of_one_win_count_as_one(player):
    def after(wins):
        ledger = record(Ledger(), player, ANCHOR, wins=4, losses=6)
        for number in range(wins):
            ledger.add(RatedGame(player, ANCHOR, winner=0, repeat=number > 0))
        return rate(ledger)[player.name]

    assert after(50)[:2] == after(1)[:2]
    assert after(1).rating > after(0).rating
    assert after(50).games == 60


def test_player_seen_only_in_a_repeat_is_unknown():
    ledger = Ledger()
    ledger.add(RatedGame(HUMAN, ANCHOR, winner=1, repeat=True))

    assert rate(ledger)["human"].rating == 1500
    assert rate(ledger)["human"].interval > 1000


@pytest.mark.parametrize("wins", [2, 10, 100, 10_000])
def test_unbeaten_player_is_at_least_where_the_streak_has_a_5_percent_chance(wins):
    bot = rate(record(Ledger(), BOT, ANCHOR, wins=wins))["bot"]

    chance = 1 / (1 + 10 ** ((1500 - bot.at_least) / 400))
    assert 0.04 < chance**wins <= 0.05
    assert bot.at_least < bot.rating < 3500


def test_draws_keep_a_lower_bound_and_a_loss_ends_it():
    ledger = record(Ledger(), BOT, ANCHOR, draws=20)
    assert 1250 < rate(ledger)["bot"].at_least < 1400

    record(ledger, BOT, ANCHOR, losses=1)
    assert rate(ledger)["bot"].at_least is None


def test_chain_of_whitewashes_stays_finite_and_in_order():
    ledger, names = Ledger(), ["minimax", *"abcdefgh"]
    for place, name in enumerate(names[1:]):
        record(ledger, fixed(names[place]), fixed(name), wins=2000)

    players = rate(ledger)
    assert sorted(names, key=lambda name: -players[name].rating) == names
    assert all(math.isfinite(rating + interval) for rating, interval, *_ in players.values())


def test_two_who_have_met_nobody_else_are_uncertain_and_disturb_no_one():
    ledger = World(1).play_at_random(2000).ledger
    before = rate(ledger)
    after = rate(record(ledger, fixed("a"), fixed("b"), wins=300, losses=100))

    assert after["a"].rating - after["b"].rating == approx(191, abs=1)
    assert 1400 < after["a"].rating < 1800
    assert after["a"].interval > 1000
    for name in EIGHT:
        assert after[name][:2] == approx(before[name][:2], abs=0.5)


@pytest.mark.parametrize(("anchor_wins", "widest"), [(0, 25), (1, 50)])
def test_intervals_shrink_when_the_anchor_has_played_little_or_not_at_all(anchor_wins, widest):
    ledger = World(1, {str(elo): elo for elo in EIGHT.values()}).play_at_random(8000).ledger
    players = rate(record(ledger, ANCHOR, fixed("1500"), wins=anchor_wins))

    assert max(player.interval for player in players.values()) < widest


def test_without_the_anchor_the_field_centres_on_1500():
    players = rate(record(Ledger(), BOT, fixed("rival"), wins=30, losses=10))

    assert fmean(player.rating for player in players.values()) == approx(1500)


def test_crowd_of_weak_players_is_not_dragged_towards_the_anchor():
    ledger = record(Ledger(), BOT, ANCHOR, wins=4, losses=36)
    for number in range(300):
        record(ledger, fixed(str(number)), BOT, wins=2, losses=2)

    assert rate(ledger)["bot"].rating == approx(1500 - 382, abs=5)


def test_new_version_starts_near_the_last_and_going_back_restores_the_old():
    ledger = record(Ledger(), fixed("bot", "1"), ANCHOR, wins=900, losses=100)

    new = rate(record(ledger, fixed("bot", "2"), ANCHOR, wins=1))["bot"]
    assert (new.version, new.games) == ("2", 1)
    assert new.rating == approx(1882, abs=75)
    assert new.interval > 500

    worse = rate(record(ledger, fixed("bot", "2"), ANCHOR, wins=99, losses=100))["bot"]
    assert worse.rating == approx(1500, abs=5)

    old = rate(record(ledger, fixed("bot", "1"), ANCHOR, wins=1))["bot"]
    assert (old.version, old.games, old.rating) == ("1", 1001, approx(1882, abs=3))


def test_fading_players_games_halve_every_fifty():
    ledger = record(Ledger(), HUMAN, ANCHOR, losses=1000)

    assert rate(record(ledger, HUMAN, ANCHOR, wins=50))["human"].rating == approx(1500, abs=20)


def test_humans_games_against_a_learner_stand_while_the_learner_plays_on():
    world = World(1, EIGHT | {"learner": 1300}, fades={"learner"}).play_at_random(3000)
    before = rate(record(world.ledger, HUMAN, LEARNER, wins=15, losses=5))["human"]
    after = world.play_at_random(10_000).fit().players["human"]

    assert after.rating == approx(1300 + 191, abs=40)
    assert after.interval == approx(before.interval, rel=0.2)


@pytest.mark.parametrize("opponent", [ANCHOR, BOT, LEARNER])
def test_fading_player_with_one_opponent_gets_a_useful_interval(opponent):
    world = World(1, {"human": 1500, opponent.name: 1500}, fades={"human", "learner"})

    assert 15 < world.play_at_random(500).fit().players["human"].interval < 80


def test_large_ladders_method_agrees_with_the_exact_one(monkeypatch):
    strengths = {str(number): 1000 + 10 * number for number in range(100)} | {"minimax": 1500}
    world = World(1, strengths, fades=list(strengths)[:20]).play_at_random(4000)
    record(world.ledger, fixed("50", "2"), fixed("60"), wins=5)
    record(world.ledger, fixed("a"), fixed("b"), wins=30, losses=10)
    sparse = world.fit().players
    assert world.fit().players == sparse

    monkeypatch.setattr(precision, "DENSE_LIMIT", 1000)
    exact = world.fit().players
    for name in exact:
        assert sparse[name].rating == approx(exact[name].rating, abs=0.1)
        assert sparse[name].interval == approx(
            exact[name].interval, rel=0.25 if name in "ab" else 0.1
        )


def test_ten_thousand_versions_are_rated():
    world = World(1, {str(number): 1000 + 10 * number for number in range(100)})
    ledger = world.play_at_random(4000).ledger
    for version in range(10_000):
        bot = fixed(f"bot{version % 5}", str(version))
        record(ledger, bot, fixed(str(version % 97)), draws=2)

    for opponent in range(45, 55):
        record(ledger, bot, fixed(str(opponent)), wins=15, losses=5)
    players = rate(ledger)
    field = fmean(players[str(opponent)].rating for opponent in range(45, 55))
    assert players["bot4"].rating - field == approx(191, abs=10)
    assert players["bot4"].interval < 100
