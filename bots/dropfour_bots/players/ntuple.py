import shlex
from pathlib import Path

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.engine.ntuple.network import load_network
from dropfour_bots.registry import WEIGHTS
from dropfour_protocol import Board
from dropfour_protocol.files import FileError


class NTupleBot(Bot):
    """Win if possible, otherwise move to the position that the trained network likes best."""

    def __init__(self, *, weights: Path | None = None) -> None:
        path = weights or WEIGHTS.default_path()
        network = load_network(path)
        if network is None:
            spec = shlex.quote(f"ntuple:weights={weights}") if weights else "ntuple"
            raise FileError(
                f"ntuple has no weights at {path}; "
                f"make them with: dropfour train {spec} --games 150000"
            )
        self._network = network
        network.choose(Board())  # Compiles, off the clock.

    def choose(self, turn: Turn) -> int:
        turn.report(work=len(turn.board.open_columns))
        return self._network.choose(turn.board)
