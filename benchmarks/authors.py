"""`import dropfour`: its matches and environments beside their peers, by CPU time.

Matches are random against random from the empty board, beside Kaggle's `evaluate`.

In the environments, 1,024 games play both sides at random. A step is one disc and the observation
and mask that follow it. Each library's moves are drawn from its own masks beforehand, and then
replayed on the clock. A step that only resets one of our games is not counted; pgx resets within
its compiled step, and its time leaves out compiling. The contestants take turns for several rounds,
and each round gives a ratio, of which the median is reported.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from statistics import median

import numpy as np

import dropfour
from benchmarks import Row

_ROUNDS = 7
_GAMES = 1024
_STEPS = 200

Work = Callable[[], int]


def measure() -> Iterator[Row]:
    yield Row("`import dropfour`", f"{median(_import_seconds() for _ in range(_ROUNDS)):.3f} s")
    matches = {"`dropfour.match`": _our_match, "Kaggle's `evaluate`": _kaggle_match}
    yield from _compared(matches, "games")
    yield from _compared(
        {"`make_vec`": _our_vector(), "pgx": _pgx(), "OpenSpiel": _open_spiel}, "steps"
    )
    from pettingzoo.classic import connect_four_v3

    turn_by_turn = {
        "`pettingzoo_env`": _pettingzoo(dropfour.envs.pettingzoo_env()),
        "PettingZoo's own": _pettingzoo(connect_four_v3.env()),
    }
    yield from _compared(turn_by_turn, "steps")


def _compared(works: dict[str, Work], unit: str) -> Iterator[Row]:
    """The first is ours. Each does its work once before it is timed."""
    rounds = [{name: _rate(work) for name, work in works.items()} for _ in range(_ROUNDS + 1)][1:]
    ours, *peers = works
    for peer in peers:
        ratio = median(rates[ours] / rates[peer] for rates in rounds)
        our_rate, their_rate = (median(rates[name] for rates in rounds) for name in (ours, peer))
        yield Row(
            f"{ours}, against {peer}",
            f"{ratio:,.1f} times ({our_rate:,.0f} {unit} a CPU-second against {their_rate:,.1f})",
        )


def _rate(work: Work) -> float:
    began = time.process_time()
    return work() / (time.process_time() - began)


def _import_seconds() -> float:
    code = "from time import process_time as t; a = t(); import dropfour; print(t() - a)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def _our_match() -> int:
    endings = dropfour.match("random", "random", games=3000, openings="empty").endings
    # A game cut short by a forfeit would flatter us.
    return endings.get("four", 0) + endings.get("full", 0)


def _kaggle_match() -> int:
    from kaggle_environments import evaluate

    return len(evaluate("connectx", ["random", "random"], num_episodes=20))


def _random_columns(masks: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (rng.random(masks.shape) * masks).argmax(axis=1)


def _our_vector() -> Work:
    import gymnasium

    envs = gymnasium.make_vec("dropfour.envs:Dropfour-v0", _GAMES, opponent=None)
    rng, actions, discs = np.random.default_rng(0), [], 0
    seen, ended = envs.reset(seed=0)[0], np.zeros(_GAMES, bool)
    for _ in range(_STEPS):
        actions.append(_random_columns(seen["action_mask"], rng))
        discs += np.count_nonzero(~ended)
        seen, _, ended, _, _ = envs.step(actions[-1])

    def work() -> int:
        for _ in range(10):
            envs.reset(seed=0)
            for action in actions:
                envs.step(action)
        return 10 * discs

    return work


def _pgx() -> Work:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("connect_four")
    step = jax.jit(jax.vmap(auto_reset(env.step, env.init)))
    keys = jax.random.split(jax.random.PRNGKey(0), _GAMES)
    state = start = jax.jit(jax.vmap(env.init))(keys)
    rng, actions = np.random.default_rng(0), []
    for _ in range(_STEPS):
        actions.append(jax.numpy.asarray(_random_columns(np.asarray(state.legal_action_mask), rng)))
        state = step(state, actions[-1], keys)

    def work() -> int:
        state = start
        for action in actions:
            state = step(state, action, keys)
        state.observation.block_until_ready()
        return _GAMES * _STEPS

    return work


@cache
def _random_games() -> list[tuple[int, ...]]:
    result = dropfour.match("random", "random", games=200, openings="empty", seed=0)
    return [game.moves for game in result.records]


def _open_spiel() -> int:
    """It has no compiled batch, so its states are stepped one by one."""
    import pyspiel

    game = pyspiel.load_game("connect_four")
    for moves in _random_games() * 5:
        state = game.new_initial_state()
        for column in moves:
            state.observation_tensor()
            state.legal_actions_mask()
            state.apply_action(column)
    return 5 * sum(map(len, _random_games()))


def _pettingzoo(env) -> Work:
    def work() -> int:
        for moves in _random_games():
            env.reset()
            for column in moves:
                env.last()
                env.step(column)
        return sum(map(len, _random_games()))

    return work
