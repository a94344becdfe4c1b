"""The rulings: (game, event, now) -> game. No I/O and no real time."""

import hashlib
from array import array
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from dropfour_protocol import Board, IllegalMove, Outcome, Reason, Rules, Seat
from dropfour_server.clock import Clock
from dropfour_server.refusal import Refusal


class GameState(Struct, frozen=True, gc=False):
    id: str
    board: Board
    mover_clock: Clock
    other_clock: Clock
    turn_began_ms: float
    outcome: Outcome | None = None

    @classmethod
    def begin(
        cls, game_id: str, board: Board, clocks: tuple[Clock, Clock], now_ms: float
    ) -> "GameState":
        mover = len(board.moves) & 1
        return cls(game_id, board, clocks[mover], clocks[1 - mover], now_ms)

    @property
    def clocks(self) -> tuple[Clock, Clock]:
        """By seat."""
        if len(self.board.moves) & 1:
            return self.other_clock, self.mover_clock
        return self.mover_clock, self.other_clock


def play(
    game: GameState, seat: Seat, ply: int, column: int, now_ms: float, *, forgiving: bool = False
) -> GameState:
    """Return the game after `seat` drops a disc, or raise a Refusal.

    An illegal column loses, unless `forgiving` lets the player try again.
    """
    discs = len(game.board.moves)
    if game.outcome is not None:
        raise game_over(game.id)
    if ply != discs:
        raise Refusal("stale_move", f"the game is at ply {discs}, not {ply}", game.id)
    if seat != discs & 1:
        raise Refusal("not_your_turn", "it is your opponent's turn", game.id)
    # Time comes first, so a late move loses whether or not the timer has fired.
    clock = game.mover_clock.charge(now_ms - game.turn_began_ms)
    if clock.bank_ms < 0:
        return end(game, Outcome(seat.other, Reason.TIMEOUT), now_ms)
    try:
        board = game.board.drop(column)
    except IllegalMove as error:
        if forgiving:
            raise Refusal("illegal_move", str(error), game.id) from error
        return end(game, Outcome(seat.other, Reason.ILLEGAL), now_ms)
    return GameState(game.id, board, game.other_clock, clock, now_ms, board.outcome())


def end(game: GameState, outcome: Outcome, now_ms: float) -> GameState:
    """Return the game ended away from the board: by resignation, time or absence."""
    if game.outcome is not None:
        raise game_over(game.id)
    clock = game.mover_clock.charge(now_ms - game.turn_began_ms)
    return replace(game, mover_clock=clock, outcome=outcome)


def turn_seeds(game_seed: int, rules: Rules) -> Sequence[int]:
    """By ply. Hashed, so that a player cannot work out the opponent's seeds from its own."""
    return array("I", hashlib.shake_128(b"%d" % game_seed).digest(4 * rules.cells))


def game_over(game_id: str) -> Refusal:
    return Refusal("game_over", f"no game {game_id!a} is running", game_id)
