import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

from dropfour_bots.move_tree import tree
from dropfour_bots.players.learner import LearnerBot
from dropfour_protocol import Board, DropfourError, Rules, Seat, parse_moves
from tests.bots.playing import DRAWN_GAME, ask, bot, choices, play, tell


@pytest.fixture
def learner():
    player = bot("learner")
    yield player
    player.close()


def teach(learner, *games):
    for moves in games:
        tell(learner, parse_moves(moves))


def values(learner, moves):
    return learner.tree.values_after(parse_moves(moves).moves)


def test_a_leaf_is_the_result_and_every_other_node_the_sum_of_its_children(learner):
    teach(learner, "1212121", "1313131", "12121272", DRAWN_GAME)

    assert values(learner, "") == [1, 0, 0, 0, 0, 0, 0]
    assert values(learner, "1") == [0, 0, 1, 0, 0, 0, 0]
    assert values(learner, "121212") == [1, 0, 0, 0, 0, 0, -1]
    assert len(learner.tree) == 7 + 6 + 2 + 42


def test_repeating_a_game_changes_nothing(learner):
    teach(learner, "1212121", "1212121")

    assert values(learner, "") == [1, 0, 0, 0, 0, 0, 0]
    assert len(learner.tree) == 7


def test_the_same_board_by_another_order_of_moves_is_unknown(learner):
    teach(learner, "1525354")

    assert choices(learner, "1525") == {2}
    assert choices(learner, "2515") == set(range(7))


def test_each_side_follows_what_has_won_most_for_it(learner):
    teach(learner, "4141414", "4242424", "3131313", "12121272")

    assert choices(learner, "") == {3}
    assert choices(learner, "1") == {1}


def test_a_line_that_has_won_comes_before_a_win_or_a_block(learner):
    teach(learner, "121212771")

    assert choices(learner, "121212") == {6}


def test_otherwise_it_wins_and_failing_that_blocks_even_where_that_has_lost(learner):
    teach(learner, "1212114455637")

    assert choices(learner, "343434") == {2}
    assert values(learner, "12121")[0] > 0
    assert choices(learner, "12121") == {0}


def test_otherwise_it_avoids_losses_and_counts_unseen_columns_as_draws(learner):
    teach(learner, "12121272", DRAWN_GAME)

    assert choices(learner, "") == {1, 2, 3, 4, 5, 6}


def test_when_every_column_has_lost_it_takes_the_least_bad(learner):
    teach(learner, *(f"4{c}4{c}4{c}4" for c in "123567"), "4434241", "4454647", "4142434")

    assert choices(learner, "4") == {1, 2, 4, 5, 6}


@pytest.mark.parametrize("seat", Seat)
@pytest.mark.parametrize(
    "spec", ["minimax:depth=2,ties=first", "minimax:depth=4,ties=first,eval=off"]
)
def test_against_a_fixed_opponent_it_varies_after_each_loss_then_repeats_a_win(learner, spec, seat):
    players, rng = (bot(spec), learner) if seat else (learner, bot(spec)), Random(1)

    games = [play(players, rng) for _ in range(150)]

    losses = [game for game in games if game.outcome().winner is seat.other]
    assert len(set(losses)) == len(losses) > 0
    assert len(set(games[-20:])) == 1
    assert games[-1].outcome().winner is seat


@pytest.mark.parametrize(
    ("moves", "winner", "learned"),
    [
        ("121212", Seat.FIRST, "1212121"),
        ("1212127", Seat.SECOND, "12121272"),
        ("44556", Seat.FIRST, "4455637"),  # Two threats: one is blocked, the other wins.
        ("12121", Seat.FIRST, ""),  # One threat, which could have been blocked.
        ("121212", Seat.SECOND, ""),  # The loser could have won.
        ("44", Seat.FIRST, ""),
        ("", Seat.SECOND, ""),
    ],
)
def test_a_resignation_one_move_from_defeat_completes_the_line(learner, moves, winner, learned):
    tell(learner, parse_moves(moves), winner=winner, reason="resigned")

    assert "".join(str(column + 1) for _, column, _ in learner.tree.walk()) == learned


@pytest.mark.parametrize("reason", ["timeout", "illegal", "crashed", "abandoned", "aborted", "new"])
def test_a_game_that_was_not_played_out_teaches_nothing(learner, reason):
    tell(learner, parse_moves("121212"), winner=Seat.FIRST, reason=reason)

    assert len(learner.tree) == 0


def test_with_learning_off_it_reads_a_held_memory_and_changes_nothing(learner, home):
    teach(learner, "4141414")
    learner.close()
    holder = bot("learner")
    before = {path: path.read_bytes() for path in home.iterdir()}

    reader = bot("learner:learn=off")
    teach(reader, "3131313")
    reader.close()

    assert (holder.learns, reader.learns) == (True, False)
    assert choices(reader, "") == {3}
    assert {path: path.read_bytes() for path in home.iterdir()} == before
    holder.close()


def test_with_learning_off_it_makes_no_file(tmp_path):
    bot(f"learner:learn=off,memory={tmp_path / 'new' / 'memory.txt'}").close()

    assert list(tmp_path.iterdir()) == []


def test_at_its_limit_it_keeps_what_it_knows_and_says_so_once(learner, monkeypatch, caplog):
    monkeypatch.setattr(tree, "MOST_MOVES", 50)

    teach(learner, "4141414", "4242424", "3131313", "2121212")

    assert values(learner, "") == [0, 0, 0, 2, 0, 0, 0]
    assert not learner.learns
    assert caplog.text.count("is full") == 1


def test_it_starts_without_numba():
    code = "import sys, dropfour_bots.players.learner; sys.exit('numba' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_each_board_has_a_memory_of_its_own(home):
    rules = Rules(11, 9, 5)
    with closing(LearnerBot(rules)) as learner:
        tell(learner, parse_moves("kakakakak", rules=rules))

    with closing(LearnerBot(rules)) as learner:
        assert ask(learner, Board(rules=rules))[0] == 10
    assert (home / "connect4data-11x9-5.txt").read_text().splitlines()[1:3] == ["k +1", " a +1"]
    assert not (home / "connect4data.txt").exists()


@pytest.mark.parametrize(("made", "asked"), [("7x6", "8x7"), ("8x7", "7x6"), ("8x7", "8x6")])
def test_a_memory_from_another_board_is_refused_and_left_as_it_is(tmp_path, made, asked):
    path = tmp_path / "memory.txt"
    with closing(LearnerBot(Rules.parse(made), memory=path)) as learner:
        tell(learner, parse_moves("1212121", rules=Rules.parse(made)))
    before = path.read_bytes()

    with pytest.raises(DropfourError, match=f"learned on {made}, not {asked}"):
        LearnerBot(Rules.parse(asked), memory=path)
    assert path.read_bytes() == before
