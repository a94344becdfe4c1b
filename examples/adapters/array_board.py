"""For a course whose students write `AIPlayer(number).get_alpha_beta_move(board)` in Player.py.

Their board is a NumPy array, top row first, of 0 for empty and 1 and 2 for the players.

    dropfour tournament submissions --adapter array_board.py --move-ms 5000
"""

import numpy as np
from Player import AIPlayer

from dropfour_bots import Bot, Game, Turn


class Adapter(Bot):
    def game_started(self, game: Game) -> None:
        self.player = AIPlayer(game.seat + 1)

    def choose(self, turn: Turn) -> int:
        rows = [[0 if cell is None else cell + 1 for cell in row] for row in turn.board.grid]
        # The answer is passed on as it is, so that a bad one is reported as the student's.
        return self.player.get_alpha_beta_move(np.array(rows, dtype=np.uint8))
