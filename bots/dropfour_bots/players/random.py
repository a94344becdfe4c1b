from dropfour_bots.bot import Bot, Turn


class RandomBot(Bot):
    def choose(self, turn: Turn) -> int:
        return turn.rng.choice(turn.board.open_columns)
