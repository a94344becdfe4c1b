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
        network.choose(Board())  # These compile, off the clock.
        network.values(Board())

    def choose(self, turn: Turn) -> int:
        board = turn.board
        column, values = self._network.choose(board), self._network.values(board)
        values |= dict.fromkeys(board.winning_columns(turn.seat), 1.0)
        shown = {one: round(value, 3) for one, value in values.items()}
        turn.report(work=len(values), score=shown[column], depth=1, columns=shown)
        return column
