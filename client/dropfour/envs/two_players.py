"""PettingZoo's turn-by-turn API, with the agents and rewards of its own Connect Four."""

from typing import Any, ClassVar

from gymnasium import Space, spaces
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from dropfour.envs.spaces import RENDERING, observation_space, read_render_mode, shown
from dropfour.sides import read_rules
from dropfour_bots.observations import Observation, observe
from dropfour_protocol import Board, Rules, Seat, draw_board
from dropfour_protocol.rules import STANDARD

_AGENTS = ("player_0", "player_1")


def pettingzoo_env(*, rules: Rules | str = STANDARD, render_mode: str | None = None) -> AECEnv:
    """Stands in for `connect_four_v3.env()`. A full column ends the game, at -1 for its player."""
    env = _TwoPlayers(read_rules(rules), read_render_mode(render_mode))
    env = wrappers.TerminateIllegalWrapper(env, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(env))


class _TwoPlayers(AECEnv):  # type: ignore[misc]
    metadata: ClassVar = {**RENDERING, "name": "dropfour_v0", "is_parallelizable": False}

    def __init__(self, rules: Rules, render_mode: str | None) -> None:
        super().__init__()
        self.board = Board(rules=rules)
        self.render_mode = render_mode
        self.possible_agents = list(_AGENTS)
        self.agents = list(_AGENTS)
        self.observation_spaces = {agent: observation_space(rules) for agent in _AGENTS}
        self.action_spaces: dict[str, Space[Any]] = {
            agent: spaces.Discrete(rules.columns) for agent in _AGENTS
        }

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.board = Board(rules=self.board.rules)
        self.agents = list(_AGENTS)
        self.agent_selection = _AGENTS[0]
        self.rewards = dict.fromkeys(_AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in _AGENTS}

    def observe(self, agent: str) -> Observation:
        seen = observe(self.board, Seat(_AGENTS.index(agent)))
        seen["action_mask"] *= agent == self.agent_selection
        return seen

    def step(self, action: Any) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.board = self.board.drop(int(action))
        self.agent_selection = _AGENTS[self.board.to_move]
        if outcome := self.board.outcome():
            self.terminations = dict.fromkeys(_AGENTS, True)
            if outcome.winner is not None:
                self.rewards[_AGENTS[outcome.winner]] = 1
                self.rewards[_AGENTS[outcome.winner.other]] = -1
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return shown(draw_board(self.board), self.render_mode)

    def close(self) -> None:
        pass
