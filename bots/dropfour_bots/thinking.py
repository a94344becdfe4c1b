"""One decision: its time, the thought behind it, and what becomes of a bot that fails at it."""

import logging
from functools import lru_cache
from typing import Any

import msgspec

from dropfour_bots.bot import Bot, Turn
from dropfour_bots.faults import Fault, Forfeit
from dropfour_protocol import Board
from dropfour_protocol.thoughts import BadThought, Thought, read_thought

log = logging.getLogger(__name__)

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


def thought_of(turn: Turn, ms: float) -> Thought:
    """What the bot reported of a move that took `ms`. If that is bad, only the time is kept."""
    if turn.reported:
        try:
            plain = {key: _plain(value, turn) for key, value in turn.reported.items()}
            return read_thought(plain, ms, turn.board.rules)
        except (BadThought, TypeError, ValueError, OverflowError, RecursionError) as error:
            log_bad_thought(str(error))
    return Thought(ms)


def to_send(turn: Turn) -> dict[str, Any] | None:
    """The turn's thought as a map, less the time, which is for the referee to say."""
    if not turn.reported:
        return None
    fields: dict[str, Any] = msgspec.to_builtins(thought_of(turn, 0))
    del fields["ms"]
    return fields or None


@lru_cache
def log_bad_thought(why: str) -> None:
    """Once for each cause, since the same mistake would come with every move."""
    log.warning("A thought was dropped: %s", why)


def _plain(value: Any, turn: Turn) -> Any:
    """Authors also give NumPy's numbers and arrays, and a map by column in place of a list."""
    if type(value) in (int, float, str):
        return value
    if isinstance(value, dict):
        value = [value.get(column) for column in range(turn.board.rules.columns)]
    return msgspec.to_builtins(value, enc_hook=_from_numpy)


def _from_numpy(value: Any) -> Any:
    if not hasattr(value, "tolist"):
        raise BadThought(f"a {type(value).__name__} is not a number, a list or text")
    return value.tolist()
