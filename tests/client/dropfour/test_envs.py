import copy
import pickle
import random

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from dropfour import Board, DropfourError, Rules, observe, parse_moves
from dropfour.envs import connect_four_v3, make, pettingzoo_env
from dropfour_bots.players.dumb import urgent_columns

GAMES = 16


def vector(**options):
    return gymnasium.make_vec("Dropfour-v0", GAMES, **options)


def same(one, other):
    return all(np.array_equal(one[key], other[key]) for key in ("observation", "action_mask"))


def test_an_observation_has_own_discs_first_and_the_top_row_first():
    seen = observe(parse_moves("1111112"))

    assert seen["observation"][:, 0].tolist() == [[1, 0], [0, 1]] * 3
    assert seen["observation"][5, 1].tolist() == [0, 1]
    assert seen["observation"].sum() == 7
    assert seen["action_mask"].tolist() == [0, 1, 1, 1, 1, 1, 1]


# It has the same advice for PettingZoo's own board games.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("rules", ["7x6", "5x4:3"])
def test_pettingzoos_checks_pass(rules):
    api_test(pettingzoo_env(rules=rules), num_cycles=100)
    seed_test(lambda: pettingzoo_env(rules=rules), num_cycles=50)


@pytest.mark.parametrize(
    ("columns", "rewards"), [([0, 1, 0, 1, 0, 1, 0], [1, -1]), ([0] * 7, [-1, 0])]
)
def test_two_players_are_rewarded_as_in_pettingzoo(columns, rewards):
    env = pettingzoo_env()
    env.reset()
    assert not env.observe("player_1")["action_mask"].any()

    for column in columns:
        env.step(column)

    assert [env.rewards["player_0"], env.rewards["player_1"]] == rewards
    assert all(env.terminations.values())


@pytest.mark.parametrize("options", [{}, {"opponent": "dumb", "seat": 1, "rules": "8x7"}])
def test_gymnasiums_checks_pass(options):
    check_env(gymnasium.make("Dropfour-v0", **options).unwrapped)


@pytest.mark.parametrize(("seat", "steps", "reward"), [(0, 4, 1), (1, 3, -1)])
def test_one_player_sees_the_game_from_its_seat_to_the_end(seat, steps, reward):
    env = gymnasium.make("Dropfour-v0", opponent=lambda turn: 0, seat=seat)
    env.reset()
    state = random.getstate()

    *earlier, (seen, last, ended, _, _) = [env.step(3) for _ in range(steps)]

    assert [step[1:3] for step in earlier] == [(0, False)] * (steps - 1)
    assert (last, ended) == (reward, True)
    assert seen["observation"][:, 3].sum(axis=0).tolist() == [steps, 0]
    assert random.getstate() == state


def test_a_file_can_be_the_opponent_and_its_fault_is_raised(tmp_path):
    (bot := tmp_path / "bot.py").write_text("def choose(t): return [0, 1][len(t.board.moves)]")

    with gymnasium.make("Dropfour-v0", opponent=str(bot), seat=1, move_ms=60_000) as env:
        assert env.reset()[0]["observation"][5, 0].tolist() == [0, 1]
        with pytest.raises(DropfourError, match="IndexError"):
            env.step(3)


@pytest.mark.parametrize("rules", [Rules(), Rules(4, 4), Rules(11, 9, 5)], ids=str)
@pytest.mark.parametrize("opponent", [None, "random", "dumb"])
def test_compiled_games_follow_the_board(opponent, rules):
    envs, rng = vector(opponent=opponent, rules=rules), random.Random(1)
    seen, _ = envs.reset(seed=1)

    def replied(board, game):
        theirs = seen["observation"][game, ..., 1].sum(axis=0)
        news = theirs - observe(board)["observation"][..., 0].sum(axis=0)
        for column in np.flatnonzero(news).tolist() if opponent else ():
            assert opponent == "random" or column in (urgent_columns(board) or [column])
            return board.drop(column)
        return board

    boards = [replied(Board(rules=rules), game) for game in range(GAMES)]
    seats, ended, results = {board.to_move for board in boards}, [False] * GAMES, 0
    for _ in range(60):
        actions = [rng.choice(board.open_columns or [0]) for board in boards]
        restarts = list(ended)
        seen, rewards, ended, truncated, _ = envs.step(actions)
        for game, before in enumerate(boards):
            board = replied(
                Board(rules=rules) if restarts[game] else before.drop(actions[game]), game
            )
            boards[game], outcome = board, board.outcome()
            seat = before.to_move if opponent and not restarts[game] else board.to_move
            assert np.array_equal(seen["observation"][game], observe(board, seat)["observation"])
            assert np.array_equal(seen["action_mask"][game], observe(board)["action_mask"])
            assert (ended[game], truncated[game]) == (outcome is not None, False)
            winner = outcome and outcome.winner
            assert rewards[game] == (0 if winner is None else 1 if winner == before.to_move else -1)
            results += ended[game]
    assert results > 4
    assert seats == ({0, 1} if opponent else {0})
    assert seen in envs.observation_space


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
def test_compiled_games_reset_as_gymnasiums_own_vector_does(mode):
    ours = vector(opponent=None, autoreset_mode=mode)
    theirs = vector(
        opponent=None, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}
    )
    rng, endings = np.random.default_rng(1), 0
    assert same(ours.reset(seed=1)[0], theirs.reset(seed=1)[0])

    for _ in range(50):
        actions = rng.integers(0, 3, GAMES)  # Full columns too.
        (seen, *rest, info), (expected, *others, news) = ours.step(actions), theirs.step(actions)
        assert same(seen, expected)
        assert np.array_equal(rest, others)
        assert info.keys() == news.keys()
        endings += (ended := rest[1]).sum()
        for game in np.flatnonzero(news.get("_final_obs", ())):
            assert same(info["final_obs"][game], news["final_obs"][game])
        if mode == "Disabled" and ended.any():
            with pytest.raises(ResetNeeded):
                ours.step(actions)
            assert same(*(envs.reset(options={"reset_mask": ended})[0] for envs in (ours, theirs)))
    assert endings > GAMES


def test_a_seed_repeats_compiled_games_and_what_was_seen_stays_unchanged():
    envs = vector(seat=1)
    first, again, other = (envs.reset(seed=seed)[0] for seed in (1, 1, 2))
    envs.step([3] * GAMES)

    assert same(first, again)
    assert not same(first, other)
    assert first["observation"].sum() == GAMES


def test_any_other_opponent_plays_in_a_vector_too():
    envs = vector(opponent=lambda turn: 6, seat=1)

    assert envs.reset()[0]["observation"][:, 5, 6, 1].all()


def test_bad_actions_never_reach_past_the_board():
    envs = vector(seat=0)
    envs.reset()

    for actions in [3], [0.5] * GAMES:
        with pytest.raises(DropfourError, match="16 whole numbers"):
            envs.step(actions)
    assert envs.step([-1, 7, 1 << 40, 3] * 4)[1].tolist() == [-1, -1, -1, 0] * 4


@pytest.mark.parametrize("moves", ["445", [3, 3, 4], np.array([3, 3, 4]), parse_moves("445")])
def test_every_environment_starts_from_the_moves_that_it_is_given(moves):
    expected, two = observe(parse_moves("445")), pettingzoo_env()
    two.reset(options={"moves": moves})

    assert two.agent_selection == "player_1"
    assert same(two.last()[0], expected)
    for opponent in None, "dumb", lambda turn: 0:
        one = gymnasium.make("Dropfour-v0", opponent=opponent)
        assert same(one.reset(options={"moves": moves})[0], expected)
        seen, _ = vector(opponent=opponent).reset(options={"moves": moves})
        assert (seen["observation"] == expected["observation"]).all()


def test_a_start_that_cannot_be_played_is_refused():
    for env in gymnasium.make("Dropfour-v0", seat=1).unwrapped, vector(seat=1):
        for moves, cause in ("1212121", "is over"), ("121212", "could end"), (4453, "text such"):
            with pytest.raises(DropfourError, match=cause):
                env.reset(options={"moves": moves})
        with pytest.warns(UserWarning, match="no option 'move'"):
            env.reset(options={"move": "44"})
    with pytest.raises(DropfourError, match="could end"):
        vector(seat=1, openings=["44", "121212"])


def test_openings_vary_and_follow_the_seed():
    def starts(env, seed):
        env.reset(seed=seed)
        return [(env.reset(), str(env.unwrapped.board))[1] for _ in range(8)]

    one = gymnasium.make("Dropfour-v0", opponent=None, openings="random:4")
    for env in one, pettingzoo_env(openings="random:4"):
        assert starts(env, 1) == starts(env, 1) != starts(env, 2)
        assert len(set(starts(env, 1))) == 8
    assert len(one.unwrapped.board.moves) == 4


@pytest.mark.parametrize(("rules", "opening"), [("7x6", "767676"), ("11x9", "kjkjkj")])
def test_compiled_games_play_on_from_an_opening_and_come_back_to_it(rules, opening):
    envs, board = (
        vector(rules=rules, openings=[opening]),
        parse_moves(opening, rules=Rules.parse(rules)),
    )
    envs.reset(seed=1)

    assert envs.step([board.moves[0]] * GAMES)[1].tolist() == [1] * GAMES
    assert (envs.step([0] * GAMES)[0]["observation"] == observe(board)["observation"]).all()


@pytest.mark.parametrize("opponent", ["random", lambda turn: turn.rng.randrange(7)])
def test_each_game_of_a_vector_follows_its_own_seed(opponent):
    def games(seeds):
        envs = vector(opponent=opponent, openings="random:4")
        envs.reset(seed=seeds)
        return envs.step([3] * GAMES)[0]["observation"].tolist()

    assert games(5) == games(range(5, 5 + GAMES)) == games(np.arange(5, 5 + GAMES)[::-1])[::-1]
    assert games([5, *[None] * (GAMES - 1)])[0] == games(5)[0] != games(5)[1]
    with pytest.raises(DropfourError, match="each of the 16 games, not 2"):
        games([1, 2])


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("opponent", [None, "random", "learner"])
def test_a_copy_plays_on_alike_and_leaves_the_original_alone(opponent, duplicate):
    one = gymnasium.make("Dropfour-v0", opponent=opponent, openings="random:2")
    for env, action in (one, 3), (vector(opponent=opponent), [3] * GAMES):
        env.reset(seed=1)
        env.step(action)
        trial = duplicate(env)

        assert same(trial.step(action)[0], env.step(action)[0])
        trial.close(), env.close()


@pytest.mark.parametrize(
    "build",
    [
        pettingzoo_env,
        connect_four_v3.raw_env,
        lambda **o: make("aec", "classic/connect_four-v3", **o),
    ],
)
def test_pettingzoos_code_reads_the_cells_and_takes_a_picture(build):
    env = build(render_mode="rgb_array", screen_scaling=2)
    env.reset(options={"moves": "44"})

    picture = env.render()
    assert np.array(env.board).reshape(6, 7)[:, 3].tolist() == [0, 0, 0, 0, 2, 1]
    assert (picture.shape, picture.dtype) == ((120, 140, 3), np.uint8)
    assert picture[[70, 90, 110], 70].tolist() == [[245, 245, 245], [250, 200, 30], [220, 45, 45]]
