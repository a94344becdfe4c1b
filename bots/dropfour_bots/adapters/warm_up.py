"""Inside a Python bot's process: one move that no clock times, and what we learn from it."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.kaggle import KaggleBot
from dropfour_bots.adapters.seeding import RandomSeeder
from dropfour_bots.bot import Bot, Game, Result
from dropfour_bots.faults import legal_column
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Board, Reason, Rules
from dropfour_protocol.messages import GRACE_MS, LADDER_MOVE_MS

_NAME = "warm-up"
_THINKING_MS = 100
_MOVES_EACH = 20
# An agent that answers within this share of its clock has not searched.
_NO_SEARCH = 0.1
# A first move that overruns by no more than this has built nothing worth keeping.
_SLACK_MS = 25
# A move that used less of a core than this was asleep.
_ASLEEP = 0.02


class Findings(NamedTuple):
    """A bot that `was_ready` has been left in mid-game, and should be loaded afresh.

    A Kaggle agent may have to be shown openings, or have a time budget that comes out negative.
    """

    was_ready: bool = False
    needs_steps: bool = False
    lacks_time: bool = False


class _Attempt(NamedTuple):
    is_legal: bool
    ms: float


def trial_position(rules: Rules) -> Board:
    """Neither empty nor won in one, which many bots answer with no search."""
    centre = rules.columns // 2
    return Board.after((centre, centre, centre - 1, centre + 1)[: 2 * (rules.connect - 2)], rules)


def typical_move_ms(move_ms: int, bank_ms: int) -> int:
    return move_ms or max(bank_ms // _MOVES_EACH, 1)


def warm_up(bot: Bot, conditions: Conditions, longest_ms: int, seeder: RandomSeeder) -> Findings:
    """A failure is left for the real games to show."""
    move_ms = min(typical_move_ms(conditions.move_ms, conditions.bank_ms), longest_ms)
    board = trial_position(conditions.rules)
    aborted = Result(_NAME, board.to_move, _NAME, board, None, Reason.ABORTED)

    def attempt(move_ms: int) -> _Attempt:
        seeder.seed(_NAME)
        return _attempt(bot, board, move_ms)

    def whole_attempt(move_ms: int) -> _Attempt:
        made = attempt(move_ms)
        if conditions.seed is not None:  # The agent's file now runs again, as before any game.
            seeder.seed(conditions.seed)
        bot.game_ended(aborted)
        return made

    with _muted():
        if isinstance(bot, KaggleBot):
            findings = _study(bot, conditions, move_ms, whole_attempt)
            bot.clock = conditions.move_ms, conditions.bank_ms
            return findings
        # Whatever a bot makes of an aborted game, it is better off never hearing of one.
        is_quick = attempt(move_ms).ms < min(move_ms, _THINKING_MS) + _SLACK_MS
        if is_quick and type(bot).game_ended is not Bot.game_ended:
            return Findings(was_ready=True)
        with suppress(BaseException):
            bot.game_ended(aborted)
        return Findings()


def _study(
    agent: KaggleBot, conditions: Conditions, move_ms: int, attempt: Callable[[int], _Attempt]
) -> Findings:
    """Only an agent that needs the steps is shown them: they mislead one that tracks its moves."""
    agent.clock = move_ms, 0
    first = attempt(move_ms)
    if not (first.is_legal or agent.needs_steps):
        agent.needs_steps = True
        first = attempt(move_ms)
        agent.needs_steps = first.is_legal
    # What it builds on its first call goes with the namespace, so every game needs an untimed one.
    if first.ms > conditions.move_ms + conditions.bank_ms + GRACE_MS / 2:
        agent.needs_steps = agent.starts_slowly = True
    is_starved = not first.is_legal or first.ms < _NO_SEARCH * move_ms
    if not (conditions.advised and agent.reads_clock and is_starved and move_ms < LADDER_MOVE_MS):
        return Findings(needs_steps=agent.needs_steps)
    agent.clock = LADDER_MOVE_MS, 0
    second = attempt(LADDER_MOVE_MS)
    lacks_time = second.is_legal and (not first.is_legal or second.ms > LADDER_MOVE_MS / 4)
    return Findings(needs_steps=agent.needs_steps, lacks_time=lacks_time)


def _attempt(bot: Bot, board: Board, move_ms: int) -> _Attempt:
    turn, is_legal = make_turn(board, move_ms=move_ms, game=_NAME), False
    turn.time_ms = min(turn.time_ms, _THINKING_MS)
    with suppress(BaseException):
        bot.game_started(Game(_NAME, turn.seat, _NAME, board, rated=False))
    began, had_used = time.perf_counter(), time.process_time()
    with suppress(BaseException):
        legal_column(_NAME, bot.choose(turn), board)
        is_legal = True
    real, used = time.perf_counter() - began, time.process_time() - had_used
    # A confined bot may not read its own wait for a core, so we tell that from sleep by its size.
    return _Attempt(is_legal, 1000 * (real if used < _ASLEEP * real else used))


@contextmanager
def _muted() -> Iterator[None]:
    """Lines about a game that nobody played would only puzzle the log's reader."""
    kept = {stream: os.dup(stream) for stream in (1, 2)}
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in kept:
        os.dup2(nowhere, stream)
    os.close(nowhere)
    try:
        yield
    finally:
        for stream, copy in kept.items():
            os.dup2(copy, stream)
            os.close(copy)
