"""One decision: how much time it may take, and what becomes of a bot that fails at it."""

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.faults import Fault, Forfeit
from dropfour_protocol import Board

# The margin is for our own delays: a fifth of a short clock, and no more than this of a long one.
_LARGEST_MARGIN_MS = 100
_LAG_SWING = 1.5
_LEAST_TIME_MS = 1.0


def make_turn(
    board: Board,
    *,
    move_ms: int,
    bank_ms: int = 0,
    seed: int = 0,
    game: str = "",
    lag_ms: float = 0.0,
    waited_ms: float = 0.0,
    shared_by: int = 1,
) -> Turn:
    """`waited_ms` of the clock have gone already, and `shared_by` turns now want the processor."""
    moves_left = (board.rules.cells + 1 - len(board.moves)) // 2
    allowed = move_ms + bank_ms / (moves_left + 1)
    # No `min` or `max`, which would add a twentieth to an instant bot's game.
    margin = allowed / 5 if allowed < 5 * _LARGEST_MARGIN_MS else _LARGEST_MARGIN_MS
    time_ms = (allowed - (margin + _LAG_SWING * lag_ms) - waited_ms) / shared_by
    if time_ms < _LEAST_TIME_MS:
        time_ms = _LEAST_TIME_MS
    return Turn(
        game=game, board=board, time_ms=time_ms, move_ms=move_ms, bank_ms=bank_ms, seed=seed
    )


def decide(bot: Bot, turn: Turn) -> int:
    """Return the bot's column, or raise Forfeit."""
    try:
        return bot.choose(turn)
    except Forfeit:
        raise
    except Exception as error:
        raise Forfeit(Fault.raised("crashed", "the bot crashed", error).at(turn.board)) from error
