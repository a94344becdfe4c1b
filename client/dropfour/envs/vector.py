"""Gymnasium's vector API, on compiled kernels."""

from collections.abc import Iterable
from functools import partial
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from dropfour.envs.one_player import DropfourEnv
from dropfour.envs.spaces import observation_space, read_seat
from dropfour.envs.starts import GivenOpenings, Starts
from dropfour.sides import Side, read_rules, whole_number
from dropfour_bots.engine import episodes, for_rules
from dropfour_bots.engine.wide import WORD_BITS
from dropfour_bots.observations import Observation, observe
from dropfour_bots.players.dumb import urgent_columns
from dropfour_protocol import Board, DropfourError, Rules
from dropfour_protocol.rules import STANDARD

_COMPILED = {None: episodes.NOBODY, "random": episodes.RANDOM, "dumb": episodes.DUMB}
_MOST_GAMES = 1 << 24

Flags = NDArray[np.bool_]
Seeds = int | Iterable[int | None] | None


def make_vector_env(
    num_envs: int = 1,
    opponent: Side | None = "random",
    *,
    seat: int | None = None,
    rules: Rules | str = STANDARD,
    openings: GivenOpenings = "empty",
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: Any,
) -> VectorEnv[Any, Any, Any]:
    """What the kernels cannot do, such as another opponent, is done one game at a time."""
    num_envs = whole_number("num_envs", num_envs, 1, _MOST_GAMES)
    mode = AutoresetMode(autoreset_mode)
    if isinstance(opponent, str | None) and opponent in _COMPILED and not any(options.values()):
        return _CompiledGames(
            num_envs, _COMPILED[opponent], seat, read_rules(rules), openings, mode
        )
    one = partial(DropfourEnv, opponent, seat=seat, rules=rules, openings=openings, **options)
    return _GamesInTurn([one] * num_envs, autoreset_mode=mode)


def _seed_each(seeds: Iterable[Any], games: int) -> list[int | None]:
    found = [None if one is None else whole_number("a seed", one, 0, 2**64 - 1) for one in seeds]
    if len(found) != games:
        raise DropfourError(
            f"give one seed, or one for each of the {games:,} games, not {len(found):,}"
        )
    return found


def _dice_for(seeds: NDArray[np.uint64]) -> NDArray[np.int64]:
    """SplitMix64, so that neighbouring seeds give unrelated games. No state may be 0."""
    mixed = seeds + 0x9E3779B97F4A7C15
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB
    return ((mixed ^ mixed >> 31) >> 1 | 1).astype(np.int64)


class _GamesInTurn(SyncVectorEnv):
    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        seeds = _seed_each(seed, self.num_envs) if isinstance(seed, Iterable) else seed
        return super().reset(seed=seeds, options=options)


class _CompiledGames(VectorEnv[Observation, Any, Any]):
    def __init__(
        self,
        games: int,
        opponent: int,
        seat: int | None,
        rules: Rules,
        openings: GivenOpenings,
        mode: AutoresetMode,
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
        self._rules = rules
        self._starts = Starts(openings, rules, None if opponent == episodes.NOBODY else seat)
        self._planes = np.zeros((games, rules.rows, rules.columns, 2), np.int8)
        self._masks = np.zeros((games, rules.columns), np.int8)
        self._dice = np.random.default_rng().integers(1, 1 << 63, games)
        self._discs = np.zeros((games, 2, self._kernels.WORDS), np.int64)
        self._ended = np.zeros(games, bool)
        self._is_reset = False

    def reset(
        self, *, seed: Seeds = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """The option `reset_mask` picks the games to start again, and `moves` their position."""
        which, options = np.ones(self.num_envs, bool), dict(options or {})
        if (mask := options.pop("reset_mask", None)) is not None and self._is_reset:
            which = self._one_each("reset_mask", mask, "b")
        asked = self._starts.asked_for(options)
        self._seed(seed, which)
        self._restart(which, asked)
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
        self._kernels.step(*self._state, actions, self._ended, self._opponent, rewards, ended)
        infos = {}
        if self._mode is AutoresetMode.SAME_STEP:
            infos = self._final_infos(ended)
            self._restart(ended)
        else:
            self._restart(self._ended)
            self._ended[:] = ended
        return self._observe(), rewards, ended, np.zeros(self.num_envs, bool), infos

    @property
    def _kernels(self) -> Any:
        return for_rules(self._rules, "episodes")

    @property
    def _state(self) -> tuple[NDArray[Any], ...]:
        """The kernels' views of our arrays. They are not kept, as a copy would part from them."""
        planes = self._planes.reshape(self.num_envs, -1).view(np.uint16)
        return self._discs.reshape(-1), planes, self._masks, self._dice

    def _seed(self, seed: Seeds, which: Flags) -> None:
        """As in Gymnasium, one seed stands for itself and the numbers after it."""
        if isinstance(seed, Iterable):
            seeds = _seed_each(seed, self.num_envs)
            given = np.array([one is not None for one in seeds])
            numbers = np.array([one or 0 for one in seeds], np.uint64)
        else:
            super().reset(seed=seed)
            given = np.full(self.num_envs, seed is not None)
            numbers = np.arange(self.num_envs, dtype=np.uint64) + (seed or 0) % 2**64
        self._dice[which & given] = _dice_for(numbers[which & given])

    def _restart(self, which: Flags, asked: Board | None = None) -> None:
        # This also rolls each game's dice, so that its next opening is another.
        self._kernels.restart(*self._state, which, self._opponent, self._seat)
        if asked or not self._starts.are_empty:
            for game in np.flatnonzero(which).tolist():
                self._set_up(game, self._first_position(Random(int(self._dice[game])), asked))

    def _first_position(self, rng: Random, asked: Board | None) -> Board:
        """Where the learner first moves: after the opening, and perhaps a reply."""
        board = asked or self._starts.draw(rng)
        seat = self._starts.seat_at(board, board.to_move if asked else rng.randrange(2))
        if self._opponent == episodes.NOBODY or seat is board.to_move:
            return board
        urgent = urgent_columns(board) if self._opponent == episodes.DUMB else []
        return board.drop(rng.choice(urgent or board.open_columns))

    def _set_up(self, game: int, board: Board) -> None:
        seen, shifts = observe(board), range(0, self._discs.shape[2] * WORD_BITS, WORD_BITS)
        self._planes[game], self._masks[game] = seen["observation"], seen["action_mask"]
        self._discs.view(np.uint64)[game] = [
            [discs >> shift & (1 << WORD_BITS) - 1 for shift in shifts]
            for discs in (board.mover_discs, board.all_discs)
        ]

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
