from collections import Counter

from tests.bots.playing import ask, bot, choices


def test_random_plays_every_open_column_about_equally():
    player = bot("random")

    counts = Counter(ask(player, "444444", seed=seed)[0] for seed in range(3000))

    assert set(counts) == {0, 1, 2, 4, 5, 6}
    assert all(430 < count < 570 for count in counts.values())


def test_random_ignores_a_win():
    assert choices(bot("random"), "121212") == set(range(7))


def test_dumb_wins_before_it_blocks():
    assert choices(bot("dumb"), "121212") == {0}


def test_dumb_blocks():
    assert choices(bot("dumb"), "12127") == set(range(7))
    assert choices(bot("dumb"), "12121") == {0}


def test_dumb_sees_no_further_than_one_move():
    # Columns 1 and 5 let the second player complete the second row.
    assert choices(bot("dumb"), "23427374") == set(range(7))
