"""Stands in for `pettingzoo.classic.connect_four_v3`."""

from dropfour.envs.two_players import TwoPlayers as raw_env
from dropfour.envs.two_players import pettingzoo_env as env

__all__ = ["env", "raw_env"]
