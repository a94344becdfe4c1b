"""Gymnasium's vector API, on compiled kernels."""

from functools import partial
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dropfour.envs.one_player import DropfourEnv
from dropfour.envs.spaces import observation_space, read_seat
from dropfour.sides import Side, read_rules, whole_number
from dropfour_bots.engine import episodes, for_rules
from dropfour_bots.observations import Observation
from dropfour_protocol import DropfourError, Rules
from dropfour_protocol.rules import STANDARD

_COMPILED = {None: episodes.NOBODY, "random": episodes.RANDOM, "dumb": episodes.DUMB}
_MOST_GAMES = 1 << 24

Flags = NDArray[np.bool_]


def make_vector_env(
    num_envs: int = 1,
    opponent: Side | None = "random",
    *,
    seat: int | None = None,
    rules: Rules | str = STANDARD,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Any,
) -> VectorEnv[Any, Any, Any]:
    """What the kernels cannot do, such as another opponent, is done one game at a time."""
    num_envs = whole_number("num_envs", num_envs, 1, _MOST_GAMES)
    mode = AutoresetMode(autoreset_mode)
    if isinstance(opponent, str | None) and opponent in _COMPILED and not any(options.values()):
        return _CompiledGames(num_envs, _COMPILED[opponent], seat, read_rules(rules), mode)
    one = partial(DropfourEnv, opponent, seat=seat, rules=rules, **options)
    return SyncVectorEnv([one] * num_envs, autoreset_mode=mode)


class _CompiledGames(VectorEnv[Observation, Any, Any]):
    def __init__(
        self, games: int, opponent: int, seat: int | None, rules: Rules, mode: AutoresetMode
    ) -> None:
        self.num_envs = games
        self.metadata = {"autoreset_mode": mode, "render_modes": []}
        self.single_observation_space = observation_space(rules)
        self.single_action_space = spaces.Discrete(rules.columns)
        self.observation_space = batch_space(self.single_observation_space, games)
        self.action_space = batch_space(self.single_action_space, games)
        self._mode = mode
        self._opponent = opponent
        self._seat = episodes.EITHER_SEAT if (seat := read_seat(seat)) is None else seat
        kernels = for_rules(rules, "episodes")
        self._planes = np.zeros((games, rules.rows, rules.columns, 2), np.int8)
        self._masks = np.zeros((games, rules.columns), np.int8)
        self._dice = np.zeros(games, np.int64)
        discs = np.zeros(2 * games * kernels.WORDS, np.int64)
        state = discs, self._planes.reshape(games, -1).view(np.uint16), self._masks, self._dice
        self._step = partial(kernels.step, *state)
        self._restart = partial(kernels.restart, *state)
        self._ended = np.zeros(games, bool)
        self._is_reset = False

    def reset(
        self, *, seed: int | list[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The option `reset_mask` picks the games to start again."""
        which = np.ones(self.num_envs, bool)
        if options and "reset_mask" in options and self._is_reset:
            which = self._one_each("reset_mask", options["reset_mask"], "b")
        if isinstance(seed, list):
            seed = int(np.random.default_rng(seed).integers(1 << 62))
        super().reset(seed=seed)
        self._dice[which] = self.np_random.integers(1, 1 << 63, np.count_nonzero(which))
        self._restart(which, self._opponent, self._seat)
        self._ended[which] = False
        self._is_reset = True
        return self._observe(), {}

    def step(
        self, actions: Any
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        if not self._is_reset:
            raise ResetNeeded("no game is running; call reset()")
        if self._mode is AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeeded("a game has ended; call reset(options={'reset_mask': terminated})")
        actions = self._one_each("actions", actions, "iu").astype(np.int64, copy=False)
        rewards, ended = np.zeros(self.num_envs, np.float32), np.zeros(self.num_envs, bool)
        self._step(actions, self._ended, self._opponent, rewards, ended)
        infos = {}
        if self._mode is AutoresetMode.SAME_STEP:
            infos = self._final_infos(ended)
            self._restart(ended, self._opponent, self._seat)
        else:
            self._restart(self._ended, self._opponent, self._seat)
            self._ended[:] = ended
        return self._observe(), rewards, ended, np.zeros(self.num_envs, bool), infos

    def _observe(self) -> Observation:
        """Copies, since learners keep what they were shown."""
        return {"observation": self._planes.copy(), "action_mask": self._masks.copy()}

    def _final_infos(self, ended: Flags) -> dict[str, Any]:
        if not ended.any():
            return {}
        final = np.full(self.num_envs, None, object)
        final[ended] = [
            {"observation": planes, "action_mask": mask}
            for planes, mask in zip(self._planes[ended], self._masks[ended], strict=True)
        ]
        marks = {"_final_obs": ended.copy(), "_final_info": ended.copy()}
        return {"final_obs": final, "final_info": {}, **marks}

    def _one_each(self, name: str, values: Any, kinds: str) -> NDArray[Any]:
        """The kernels check no bounds."""
        array = np.ascontiguousarray(values)
        if array.shape != (self.num_envs,) or array.dtype.kind not in kinds:
            wanted = "booleans" if kinds == "b" else "whole numbers"
            raise DropfourError(
                f"{name} must be {self.num_envs:,} {wanted}, one for each game, "
                f"and not {array.dtype} of shape {array.shape}"
            )
        return array
