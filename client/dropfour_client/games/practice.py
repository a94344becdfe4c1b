"""Questions to a bot with no server, judged as the server would judge them."""

import time

from dropfour_bots import Bot, Game, Turn
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.faults import Fault, Forfeit
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import decide
from dropfour_protocol import Board, Seat
from dropfour_protocol.files import FileInUse
from dropfour_protocol.messages import GRACE_MS


def load_for_practice(
    spec: Spec, conditions: Conditions | None = None, limits: Limits | None = None
) -> Bot:
    try:
        return load_bot(spec, limits=limits, conditions=conditions)
    except FileInUse:
        # Practice teaches nothing, so reading a memory that another learner holds will do.
        return load_bot(spec.frozen(), conditions=conditions)


def start_game(bot: Bot, game: str, seat: Seat, board: Board) -> None:
    bot.game_started(Game(game, seat, "practice", board, rated=False))


def timed_decision(bot: Bot, turn: Turn) -> tuple[int, float]:
    """Return the bot's column and the seconds that it took, or raise Forfeit."""
    began = time.perf_counter()
    column = decide(bot, turn)
    return column, time.perf_counter() - began


def require_in_time(label: str, turn: Turn, seconds: float) -> None:
    allowed_ms = turn.move_ms + turn.bank_ms
    if seconds * 1000 > allowed_ms + GRACE_MS:
        late = f"{label} took {seconds * 1000:,.0f} ms of its {allowed_ms:,}"
        cure = "Think less, or allow more with --move-ms or --bank-ms"
        raise Forfeit(Fault("timeout", late, cure).at(turn.board))
