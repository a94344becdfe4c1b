"""Nobody chooses their own evidence. benchmarks/students.py has the long simulations."""

from functools import partial

import pytest
from pytest import approx

from benchmarks import students
from dropfour_server.ladder.fit import fit
from dropfour_server.ladder.joint import fit_jointly
from dropfour_server.ladder.ladder import Ladder
from dropfour_server.ladder.ledger import Entrant, Ledger, RatedGame
from tests.server.ladder.simulation import EIGHT, World, fading, fixed, record

PERSON = Entrant("person", "", fades=True, is_human=True)


def rate(ledger):
    return fit(ledger, anchor="minimax")


@pytest.fixture
def ledger():
    return World(1, fades={"bot1400"}).play_at_random(2000).ledger


@pytest.mark.parametrize(
    "trick",
    [
        students.thrown_by_a_person,
        students.fed,
        partial(students.fed, chosen_games=5000),
        partial(students.tries, count=15),
        partial(students.learner_that_stops, hundreds=15),
    ],
)
def test_no_trick_gains_50_elo(trick):
    ours, unguarded = students.gain(trick, seed=0)

    assert ours < 50
    assert ours < unguarded - 25


@pytest.mark.parametrize("bot", [fixed("bot1300"), fixed("bot1300", "2"), fading("bot1400")])
def test_a_persons_games_rate_the_person_and_change_no_bot(ledger, bot):
    before = rate(ledger).players
    after = rate(record(ledger, PERSON, bot, draws=300)).players

    assert after.pop("person").rating == approx(before[bot.name].rating, abs=30)
    for name, estimate in after.items():
        assert estimate == approx(before[name], abs=0.5)


def test_a_persons_rating_does_not_rest_on_one_accomplice(ledger):
    for name in EIGHT:
        record(ledger, PERSON, fixed(name), wins=2, losses=2)
    friend = Entrant("friend", "", fades=True, is_human=True)
    record(ledger, friend, fixed("bot1900"), wins=20, losses=20)

    person = rate(record(ledger, PERSON, friend, wins=500)).players["person"]

    assert person.provisional


def test_a_lucky_newcomer_is_provisional_and_follows_the_established(ledger):
    record(ledger, fixed("lucky"), fixed("bot1900"), wins=12)
    record(ledger, fixed("narrow"), fixed("bot1900"), wins=900, losses=100)
    ratings = rate(ledger)

    assert ratings.in_order()[0] == "bot1900"
    assert ratings.in_order()[-2:] == ["narrow", "lucky"]
    assert [ratings.players[name].provisional for name in ratings.in_order()[-3:]] == [0, 1, 1]


@pytest.mark.parametrize("opponents", [("bot1200", "bot1300"), ("bot1700", "bot1800", "bot1900")])
def test_a_newcomers_rating_follows_each_result_and_settles_without_a_jump(ledger, opponents):
    """They always move first, which must not leave their rating in doubt."""
    before = 1000
    for number in range(44):
        has_won = number % 4 in (1, 2)
        opponent = fixed(opponents[number % len(opponents)])
        ledger.add(RatedGame(PERSON, opponent, 0 if has_won else 1, repeat=False))
        now = rate(ledger).players["person"]
        assert (now.shown > before) == has_won
        assert number < 20 or abs(now.shown - before) < 40
        before = now.shown

    assert not now.provisional and now.shown == now.proven > now.rating - 200


def test_a_loss_never_lifts_a_bot_above_one_that_has_none(ledger):
    for name in EIGHT:
        record(ledger, fixed("unbeaten"), fixed(name), wins=20)
        record(ledger, fixed("nearly"), fixed(name), wins=19, losses=name == "bot1900")

    assert rate(ledger).in_order()[:3] == ["unbeaten", "nearly", "bot1900"]


def test_names_that_play_only_each_other_prove_nothing(ledger):
    for one in range(5):
        for other in range(one):
            record(ledger, fixed(str(one)), fixed(str(other)), wins=1500, losses=500)

    assert rate(ledger).in_order()[:8] == sorted(EIGHT, key=EIGHT.get, reverse=True)
    assert rate(ledger).players["4"].provisional


def test_going_back_to_an_unbeaten_version_does_not_hide_the_losses(ledger):
    record(ledger, fixed("bot", "1"), fixed("minimax"), wins=3)
    record(ledger, fixed("bot", "2"), fixed("minimax"), losses=90)

    assert (
        rate(record(ledger, fixed("bot", "1"), fixed("minimax"), wins=1)).players["bot"][2] is None
    )


def ladder_of(games, **options):
    ladder = Ladder(anchor="minimax", **options)
    ladder.count(games, len(games))
    ladder.adopt(fit_jointly(ladder.evidence()), len(games), 0)
    return ladder


class Games(list):
    add = list.append


def games_at_random(seed, count):
    world = World(seed, fades={"bot1400"})
    world.ledger = Games()
    return world.play_at_random(count).ledger


def test_a_voided_players_games_count_nowhere():
    games = games_at_random(1, 500)
    without = [game for game in games if "bot1900" not in (game.first.name, game.second.name)]

    assert ladder_of(games, voided={"bot1900"}).update() == ladder_of(without).update()


def test_between_joint_fits_a_result_is_rated_almost_as_the_next_will_rate_it():
    games = games_at_random(1, 4000)
    ladder = ladder_of(games)
    before = ladder.update()[0].players
    news = record(Games(), fixed("bot1200", "2"), fixed("bot1700"), wins=10, losses=10)
    record(news, fixed("new"), fixed("bot1300"), wins=5, losses=10)

    ladder.count(news, 4035)
    (quick, _), (joint, _) = ladder.update(), ladder_of(games + news).update()

    assert ladder.update() is None
    assert quick.players["bot1900"] is before["bot1900"]
    for name in ("bot1200", "new"):
        assert quick.players[name].rating == approx(joint.players[name].rating, abs=15)
        assert quick.players[name].interval == approx(joint.players[name].interval, rel=0.1)


def test_a_checkpoint_restores_the_standings_with_no_joint_fit_and_only_for_the_same_games():
    ladder = ladder_of(games_at_random(1, 500))
    restored = Ladder(anchor="minimax")
    restored.restore(ladder.to_bytes())

    assert restored.update() == ladder.update()
    with pytest.raises(ValueError, match="other games"):
        Ladder(anchor="minimax", voided={"bot1900"}).restore(ladder.to_bytes())


def test_each_version_has_its_own_record_and_says_whether_its_rating_is_provisional():
    ladder = Ladder(anchor="minimax")
    games = [RatedGame(fixed("a"), fixed("minimax"), n % 2, False) for n in range(100)]
    for rival in ("a", "minimax"):
        games += [RatedGame(fixed("bot", "1"), fixed(rival), n % 2, False) for n in range(20)]
    ladder.count([*games, RatedGame(fixed("bot", "2"), fixed("a"), 0, False)], 1)
    ladder.adopt(fit_jointly(ladder.evidence()), ladder.through, 0)
    ratings, _ = ladder.update()

    old, new = map(ladder.versions("bot").get, "12")

    assert old[1:] == (20, 20, 0, False)
    assert new == (round(ratings.players["bot"].shown), 1, 0, 0, True)


def test_old_versions_cost_the_ledger_no_index():
    ledger = Ledger()
    for version in range(300):
        ledger.add(RatedGame(fixed("bot", str(version % 100)), fixed("minimax"), 0, repeat=False))

    assert len(ledger._pair_rows) == 2
    assert list(ledger.pairs.games) == [3] * 100
