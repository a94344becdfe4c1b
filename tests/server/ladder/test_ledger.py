import gc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dropfour_protocol.messages import HeadToHead
from dropfour_server.ladder.fit import fit
from dropfour_server.ladder.ledger import Entrant, Ledger, RatedGame
from tests.server.ladder.simulation import World, fixed, record

entrants = st.builds(Entrant, st.sampled_from("abcж"), st.sampled_from(["", "2"]), st.booleans())
games = st.builds(RatedGame, entrants, entrants, st.sampled_from([0, 1, None]), st.booleans())
histories = st.lists(games.filter(lambda game: game.first.name != game.second.name), max_size=30)


def test_tallies_cover_every_version_and_every_repeat():
    ledger = record(Ledger(), fixed("bot", "1"), fixed("rival"), wins=3, losses=2)
    record(ledger, fixed("bot", "2"), fixed("rival"), wins=1, draws=1)
    record(ledger, fixed("bot", "2"), fixed("other"), losses=9)
    ledger.add(RatedGame(fixed("rival"), fixed("bot", "2"), winner=1, repeat=True))

    assert ledger.tally("bot") == (5, 11, 1)
    assert ledger.tally("rival") == (2, 5, 1)
    assert ledger.opponents("bot") == [HeadToHead("other", 0, 9, 0), HeadToHead("rival", 5, 2, 1)]
    assert ledger.opponents("rival") == [HeadToHead("bot", 2, 5, 1)]


def test_stranger_has_no_record():
    assert Ledger().tally("nobody") == (0, 0, 0)
    assert Ledger().opponents("nobody") == []


@given(before=histories, after=histories)
def test_checkpoint_changes_nothing(before, after):
    unbroken = Ledger()
    for game in before:
        unbroken.add(game)
    restored = Ledger.from_bytes(unbroken.to_bytes())
    for game in after:
        unbroken.add(game)
        restored.add(game)

    assert fit(restored, anchor="a") == fit(unbroken, anchor="a")
    assert restored.opponents("a") == unbroken.opponents("a")
    assert restored.to_bytes() == unbroken.to_bytes()


def test_checkpoint_of_another_format_is_refused():
    newer = Ledger().to_bytes().replace(b"ledger 2", b"ledger 3")

    for data in (b"", b"\x00" * 100, newer):
        with pytest.raises(ValueError, match="unknown format"):
            Ledger.from_bytes(data)


def test_damage_to_a_checkpoint_never_changes_the_totals_unnoticed():
    data = record(Ledger(), fixed("a"), fixed("b"), wins=3, losses=1).to_bytes()

    for place in range(len(data)):
        with pytest.raises(ValueError, match="checkpoint"):
            Ledger.from_bytes(data[:place])
        try:
            restored = Ledger.from_bytes(
                data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]
            )
        except ValueError:
            continue
        assert restored.to_bytes() == data


def test_checkpoint_does_not_grow_with_history():
    short, long = (World(1, fades={"bot1400"}).play_at_random(games) for games in (1000, 20_000))

    assert len(long.ledger.to_bytes()) < 1.3 * len(short.ledger.to_bytes())


def test_pairs_give_the_garbage_collector_nothing_to_walk():
    gc.collect()
    before = len(gc.get_objects())
    world = World(1, {str(number): 1500 for number in range(200)}).play_at_random(20_000)
    gc.collect()

    assert len(world.ledger.pairs.first) > 10_000
    assert len(gc.get_objects()) - before < 1000
