"""One game between loaded bots, under the server's referee and with no server.

Every match, tournament, check and tuning is played through `LocalGame`.
"""

import time
from collections.abc import Sequence

from msgspec.structs import replace

from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.bot import Game, Result, Turn
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.thinking import make_turn, thought_of
from dropfour_protocol import Board, Outcome, Reason, Rules
from dropfour_protocol.board import SEATS
from dropfour_protocol.messages import (
    GRACE_MS,
    LADDER_BANK_MS,
    LADDER_MOVE_MS,
    GameRecord,
    Schedule,
)
from dropfour_protocol.thoughts import Thought
from dropfour_server import referee
from dropfour_server.clock import Clock, TimeControl

# A bot that watches the clock is starved if it lost this share of its time, in moves that it may
# have cut short: those that did some work, and lasted a good part of the time that it was offered.
_STARVED_SHARE = 0.25
_SOME_WORK_MS = 2
_GOOD_PART = 0.25
_KAGGLES_CLOCK = "for Kaggle's longer clock, add --like-kaggle"


class LocalGame:
    """A game in progress.

    `bots` are in seat order, and are told that it has started. An empty seat is never asked.
    `state` is the referee's, and `fault` says why the loser forfeited. The game's time passes only
    while a bot thinks.
    """

    def __init__(self, bots: Sequence[TimedBot | None], order: Schedule, rules: Rules) -> None:
        self._bots = bots
        self._order = order
        self._move_ms = order.move_ms or 0
        self._seeds = referee.turn_seeds(order.seed or 0, rules)
        self._lost_ms = [0.0, 0.0]
        self._thoughts: list[Thought | None] = [None] * len(order.opening)
        board = Board.after(order.opening, rules)
        clock = Clock.start(TimeControl(self._move_ms, order.bank_ms or 0), GRACE_MS)
        self.state = referee.GameState.begin(order.game, board, (clock, clock), 0.0)
        self.fault: Fault | None = None
        for seat, bot in zip(SEATS, bots, strict=True):
            if bot:
                first_turn = (len(board.moves) + (seat is not board.to_move)) % rules.cells
                opponent, seed = order.players[1 - seat], self._seeds[first_turn]
                bot.game_started(Game(order.game, seat, opponent, board, False, seed))

    @property
    def is_starved(self) -> bool:
        """Whether a busy machine has cost a bot so much thought that the result means little."""
        return any(self._lost_ms) and any(
            lost > _STARVED_SHARE * (clock.used_ms + lost)
            for lost, clock in zip(self._lost_ms, self.state.clocks, strict=True)
        )

    def play(self) -> None:
        while self.state.outcome is None:
            self.move(self.turn())

    def turn(self) -> Turn:
        """What the player to move is to be asked."""
        state = self.state
        return make_turn(
            state.board,
            move_ms=self._move_ms,
            bank_ms=int(state.mover_clock.bank_ms),
            seed=self._seeds[len(state.board.moves)],
            game=state.id,
        )

    def move(self, turn: Turn) -> int | None:
        """Ask the player to move, and rule on its answer. Return its column, if it gave one."""
        state = self.state
        ply = len(state.board.moves)
        seat, bot = SEATS[ply & 1], self._bots[ply & 1]
        assert bot
        try:
            column = bot.choose(turn)
        except Forfeit as forfeit:
            outcome = Outcome(seat.other, Reason(forfeit.cause))
            self.state = referee.end(state, outcome, state.turn_began_ms + bot.used_ms)
            self.fault = self._with_cure(forfeit.fault, bot)
            return None
        used_ms = bot.used_ms
        self.state = state = referee.play(state, seat, ply, column, state.turn_began_ms + used_ms)
        if len(state.board.moves) > ply:
            ms = (100 * used_ms + 0.5) // 1 / 100  # `round` would add 2% to an instant bot's game.
            self._thoughts.append(thought_of(turn, ms) if turn.reported else Thought(ms))
        if state.outcome and state.outcome.reason is Reason.TIMEOUT:
            late = f"{bot.name} took {used_ms:,.0f} ms of its {turn.move_ms + turn.bank_ms:,}"
            fault = Fault("timeout", late, needed_ms=round(used_ms)).at(turn.board)
            self.fault = self._with_cure(fault, bot)
        elif (
            bot.watches_clock
            and used_ms > _SOME_WORK_MS
            and bot.real_ms > _GOOD_PART * turn.time_ms
        ):
            self._lost_ms[seat] += bot.real_ms - used_ms
        return column

    def finish(self, *, counts: bool = True) -> GameRecord:
        """Tell the bots the result, which is `aborted` unless the game is over and `counts`."""
        order, state = self._order, self.state
        winner, reason = (counts and state.outcome) or (None, Reason.ABORTED)
        for seat, bot in zip(SEATS, self._bots, strict=True):
            if bot:
                opponent = order.players[1 - seat]
                bot.game_ended(Result(order.game, seat, opponent, state.board, winner, str(reason)))
        first, second = state.clocks
        return GameRecord(
            order.game,
            order.players,
            state.board.moves,
            None if winner is None else int(winner),
            str(reason),
            opening=len(order.opening),
            used_ms=(first.used_ms, second.used_ms),
            ended_at=time.time(),
            rules=state.board.rules,
            thoughts=tuple(self._thoughts),
        )

    def _with_cure(self, fault: Fault, bot: TimedBot) -> Fault:
        has_less = self._move_ms < LADDER_MOVE_MS or (self._order.bank_ms or 0) < LADDER_BANK_MS
        if fault.kind == "timeout" and bot.is_kaggle and has_less:
            return replace(fault, cure=_KAGGLES_CLOCK)
        return fault
