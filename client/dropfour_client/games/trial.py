"""Trying one bot: in games against random moves, and on single positions."""

from math import inf
from random import Random

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.timed import BotInThread, TimedBot
from dropfour_bots.faults import Forfeit
from dropfour_bots.isolation import usage
from dropfour_bots.players.random import RandomBot
from dropfour_client.games.check_positions import check_positions
from dropfour_client.games.game import LocalGame
from dropfour_protocol import Board
from dropfour_protocol.messages import Schedule

# A bot that uses all of a long clock plays fewer moves, so that a trial stays short.
_GAMES_MS = 8000
_GAMES = 4


class Examiner:
    """Asks a bot for moves, and raises Forfeit if it fails. `times_ms` has each move's time.

    The bot is offered no more than `think_ms` for a move, though its clock may allow more.
    """

    def __init__(self, bot: TimedBot, conditions: Conditions, think_ms: float = inf) -> None:
        self.times_ms: list[float] = []
        self.think_ms = think_ms
        self._bot = bot
        self._conditions = conditions
        self._rng = Random(0)
        self._games = 0

    def play_trial(self) -> None:
        """Play from both seats, and then on boards with full columns."""
        opponent = BotInThread("random", RandomBot, usage.of_own_code)
        opponent.start()
        for number in range(_GAMES):
            seat = number % 2
            game = self.begin(Board(rules=self._conditions.rules), seat, opponent)
            while game.state.outcome is None and sum(self.times_ms) < _GAMES_MS:
                if game.state.board.to_move == seat:
                    self._ask(game)
                else:
                    game.move(game.turn())
            # A trial must teach a learning bot nothing.
            game.finish(counts=not self._bot.learns)
        for board in check_positions(self._conditions.rules).crowded:
            self.answer(board)

    def answer(self, board: Board) -> int:
        game = self.begin(board, board.to_move)
        column = self._ask(game)
        game.finish(counts=False)
        return column

    def begin(self, board: Board, seat: int, opponent: TimedBot | None = None) -> LocalGame:
        self._games += 1
        order = Schedule(
            f"check-{self._games}",
            ("practice", "practice"),
            board.moves,
            self._conditions.move_ms,
            self._conditions.bank_ms,
            self._rng.getrandbits(32),
        )
        bots = (opponent, self._bot) if seat else (self._bot, opponent)
        return LocalGame(bots, order, board.rules)

    def _ask(self, game: LocalGame) -> int:
        turn = game.turn()
        turn.time_ms = min(turn.time_ms, self.think_ms)
        column = game.move(turn)
        if game.fault:
            raise Forfeit(game.fault)
        assert column is not None
        self.times_ms.append(self._bot.used_ms)
        return column
