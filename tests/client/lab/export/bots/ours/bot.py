"""A class with an option, a helper, data and thoughts, whose move depends on the moves' order."""

import json
from pathlib import Path

from dropfour_bots import Bot


class Mine(Bot):
    def __init__(self, step: int = 1):
        self.step = step
        self.order = json.loads((Path(__file__).parent / "order.json").read_text())

    def game_started(self, game):
        self.seat = game.seat

    def choose(self, turn):
        import helper  # Kaggle's runner has by now taken the folder off the import path.

        assert turn.seat == self.seat
        turn.report(score=1, text="A thought.")
        return helper.pick(turn.board, self.order[:: self.step])
