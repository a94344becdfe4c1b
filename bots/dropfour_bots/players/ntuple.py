import shlex
from pathlib import Path

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.ntuple.agent import Choice, Searcher
from dropfour_bots.engine.ntuple.network import Network, load_network
from dropfour_bots.options import require_between
from dropfour_bots.registry import WEIGHTS
from dropfour_protocol.files import FileError
from dropfour_protocol.rules import STANDARD, Rules

_MOST_SIMULATIONS = 2_000_000_000
_PROOFS = {1: "It has proved a win.", 0: "It has proved a draw.", -1: "It has proved a loss."}


class NetworkBot(Bot):
    """Search as a trained network guides it. With no `simulations`, look one ply ahead."""

    def __init__(self, network: Network, simulations: int) -> None:
        require_between("ntuple's simulations", simulations, 0, _MOST_SIMULATIONS)
        self._network = network
        self._searcher = Searcher(network, simulations) if simulations else None

    def choose(self, turn: Turn) -> int:
        if self._searcher:
            choice = self._searcher.choose(turn.board, deadline_after(turn.time_ms))
        else:
            column, values = self._network.look(turn.board)
            choice = Choice([column], values, len(values))
        column, values = choice.line[0], {c: round(v, 3) for c, v in choice.values.items()}
        turn.report(
            work=choice.expanded,
            score=values[column],
            depth=len(choice.line),
            line=choice.line,
            columns=values,
            text=_PROOFS[round(values[column])] if choice.is_proven else None,
        )
        return column


class NTupleBot(NetworkBot):
    """Its network comes from a file of weights."""

    def __init__(
        self, rules: Rules = STANDARD, /, *, weights: Path | None = None, simulations: int = 0
    ) -> None:
        path = weights or WEIGHTS.default_path(rules)
        if (network := load_network(path, rules)) is None:
            spec = shlex.quote(f"ntuple:weights={weights}") if weights else "ntuple"
            board = "" if rules.is_standard else f" --rules {rules}"
            raise FileError(
                f"ntuple has no weights at {path}; "
                f"make them with: dropfour train {spec} --minutes 2{board}"
            )
        super().__init__(network, simulations)
