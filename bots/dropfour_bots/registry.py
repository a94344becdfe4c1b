"""What is particular to each built-in bot. Classes go by name, so that this imports no Numba."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from dropfour_protocol.files import home
from dropfour_protocol.rules import STANDARD, Rules


@dataclass(frozen=True)
class State:
    """The file that a bot plays from, and the option that names it.

    `freeze` are the options that stop the bot from writing it; none if it never does.
    """

    option: str
    default_name: str
    freeze: Mapping[str, str] = field(default_factory=dict)

    def default_path(self, rules: Rules = STANDARD) -> Path:
        return home() / rules.file_name(self.default_name)

    def path(self, options: Mapping[str, str], rules: Rules = STANDARD) -> Path:
        return Path(os.path.expanduser(options.get(self.option) or self.default_path(rules)))


@dataclass(frozen=True)
class BuiltIn:
    """An `instant` bot answers in microseconds, so its games take no time from each other.

    It is not instant once it is given `simulations`.
    """

    class_name: str
    instant: bool = False
    state: State | None = None
    training: Literal["games", "self-play"] | None = None


MEMORY = State("memory", "connect4data.txt", freeze={"learn": "off"})
WEIGHTS = State("weights", "ntuple.weights")

BUILT_IN = {
    "random": BuiltIn("RandomBot", instant=True),
    "dumb": BuiltIn("DumbBot", instant=True),
    "montecarlo": BuiltIn("MonteCarloBot"),
    "minimax": BuiltIn("MinimaxBot"),
    "learner": BuiltIn("LearnerBot", instant=True, state=MEMORY, training="games"),
    "mcts": BuiltIn("MctsBot"),
    "ntuple": BuiltIn("NTupleBot", instant=True, state=WEIGHTS, training="self-play"),
    "sparring": BuiltIn("SparringBot"),
    "perfect": BuiltIn("PerfectBot"),
}
