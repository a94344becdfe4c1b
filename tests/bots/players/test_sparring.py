from dropfour_bots.players.sparring import SparringBot
from dropfour_protocol import Rules, parse_moves
from tests.bots.playing import ask, bot


def blocks(level, moves, column):
    player = bot(f"sparring:level={level}")
    return sum(ask(player, moves, seed=seed)[0] == column for seed in range(200))


def test_a_threat_far_from_the_last_move_is_missed_more_often():
    # The same position twice, with the last disc on the threat or across the board from it.
    near, far = blocks(3, "7717161", 0), blocks(3, "1716177", 0)

    assert near > 1.3 * far


def test_a_deep_threat_is_missed_more_often_than_a_shallow_one():
    player = bot("sparring:level=4")
    parries = sum(ask(player, "445", seed=seed)[0] in (2, 5) for seed in range(200))

    assert parries < 150 < blocks(4, "12121", 0)


def test_a_seed_gives_one_move_whatever_the_table_holds_and_seeds_differ():
    player = bot("sparring:level=8")

    forwards = [ask(player, "4453", seed=seed)[0] for seed in range(20)]
    backwards = [ask(player, "4453", seed=seed)[0] for seed in reversed(range(20))]

    assert forwards == backwards[::-1]
    assert len(set(forwards)) > 1


def test_on_a_large_board_its_work_is_bounded_and_it_sees_a_trap():
    bot = SparringBot(rules := Rules(8, 7), level=10)

    assert ask(bot, parse_moves("445", rules=rules))[0] in (2, 5)
    assert ask(bot, parse_moves("4", rules=rules))[1] < 5_000_000
