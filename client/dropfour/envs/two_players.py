"""PettingZoo's turn-by-turn API, with the agents and rewards of its own Connect Four."""

import re
from random import Random
from typing import Any, ClassVar

import pettingzoo
from gymnasium import Space, spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from dropfour.envs.rendering import RENDERING, SCALING, Rendered, read_render_mode, rendered
from dropfour.envs.spaces import observation_space
from dropfour.envs.starts import GivenOpenings, Starts
from dropfour.sides import read_rules, whole_number
from dropfour_bots.observations import Observation, observe
from dropfour_protocol import Board, Rules, Seat
from dropfour_protocol.rules import STANDARD

_AGENTS = ("player_0", "player_1")
_CONNECT_FOUR = re.compile(r"(classic/)?connect_four([-_]v3)?")
_LARGEST_SCALING = 50


def pettingzoo_env(
    *,
    rules: Rules | str = STANDARD,
    openings: GivenOpenings = "empty",
    render_mode: str | None = None,
    screen_scaling: int = SCALING,
) -> AECEnv:
    """Stands in for `connect_four_v3.env()`. A full column ends the game, at -1 for its player."""
    env = TwoPlayers(render_mode, screen_scaling, rules=rules, openings=openings)
    env = wrappers.TerminateIllegalWrapper(env, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(env))


def make(env_type: str, id: Any, **options: Any) -> Any:
    """Stands in for `pettingzoo.make`, to which it leaves every game but Connect Four."""
    if env_type == "aec" and _CONNECT_FOUR.fullmatch(str(id)):
        return pettingzoo_env(**options)
    return pettingzoo.make(env_type, id, **options)


class TwoPlayers(AECEnv):  # type: ignore[misc]
    """`position` is the game's `Board`."""

    metadata: ClassVar = {**RENDERING, "name": "dropfour_v0", "is_parallelizable": False}

    def __init__(
        self,
        render_mode: str | None = None,
        screen_scaling: int = SCALING,
        *,
        rules: Rules | str = STANDARD,
        openings: GivenOpenings = "empty",
    ) -> None:
        super().__init__()
        rules = read_rules(rules)
        self.position = Board(rules=rules)
        self.render_mode = read_render_mode(render_mode)
        self.screen_scaling = whole_number("screen_scaling", screen_scaling, 1, _LARGEST_SCALING)
        self._starts = Starts(openings, rules)
        self._rng = Random()
        self.possible_agents = list(_AGENTS)
        self.agents = list(_AGENTS)
        self.observation_spaces = {agent: observation_space(rules) for agent in _AGENTS}
        self.action_spaces: dict[str, Space[Any]] = {
            agent: spaces.Discrete(rules.columns) for agent in _AGENTS
        }

    @property
    def board(self) -> list[int]:
        """As PettingZoo has it: the cells from the top left, with 0 for empty, 1 and 2."""
        return [0 if cell is None else cell + 1 for row in self.position.grid for cell in row]

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng.seed(int(seed))
        self.position = self._starts.asked_for(options) or self._starts.draw(self._rng)
        self.agents = list(_AGENTS)
        self.agent_selection = _AGENTS[self.position.to_move]
        self.rewards = dict.fromkeys(_AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> Observation:
        seen = observe(self.position, Seat(_AGENTS.index(agent)))
        seen["action_mask"] *= agent == self.agent_selection
        return seen

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.position = self.position.drop(int(action))
        self.agent_selection = _AGENTS[self.position.to_move]
        if outcome := self.position.outcome():
            self.terminations = dict.fromkeys(_AGENTS, True)
            if outcome.winner is not None:
                self.rewards[_AGENTS[outcome.winner]] = 1
                self.rewards[_AGENTS[outcome.winner.other]] = -1
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> Rendered:
        return rendered(self.position, self.render_mode, self.screen_scaling)

    def close(self) -> None:
        pass
