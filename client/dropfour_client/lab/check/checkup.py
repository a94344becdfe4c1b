"""The steps of `dropfour check`, each of which ends in a result."""

import time
from collections.abc import Iterator
from itertools import islice
from math import inf
from typing import Literal, NamedTuple

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.program import ProgramBot
from dropfour_bots.adapters.python_bot import PythonBot
from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.faults import Forfeit
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_client.games.check_positions import check_positions
from dropfour_client.games.trial import Examiner
from dropfour_client.lab.check.practice import loaded_for_practice
from dropfour_client.lab.check.strength import Strength, strength_positions
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.rules import STANDARD, Rules

LOADS, LEGAL, WINS, BLOCKS, TIME, STRENGTH = STEPS = (
    "loads",
    "plays legally",
    "takes wins",
    "blocks",
    "keeps time",
    "strength",
)
KAGGLE = "suits Kaggle"
_MORE_TIME = "Think less, or allow more with --move-ms or --bank-ms"
_PROTOCOL = (
    "A program reads a line `MOVES MILLISECONDS`, with - for no moves, prints a whole line "
    "`move N`, and flushes its output.\nOne that was written for another site's protocol must be "
    "changed to this one"
)

# Strength is measured on a short think, and for only so long, so that the check stays short.
_STRENGTH_MS = 40
_STRENGTH_SECONDS = 3


class CheckResult(NamedTuple):
    """A bot that fails would forfeit games. One that is warned plays, but could play better."""

    step: str
    verdict: Literal["ok", "warn", "FAIL", "skip"]
    detail: str


def check_up(
    spec: Spec,
    *,
    move_ms: int,
    bank_ms: int,
    like_kaggle: bool = False,
    rules: Rules = STANDARD,
    thorough: bool = False,
    limits: Limits | None = None,
) -> Iterator[CheckResult]:
    """Yield a result for each of STEPS in order, as soon as it is known, and then any KAGGLE."""
    steps, done, failure = (*STEPS, KAGGLE) if like_kaggle else STEPS, 0, None
    try:
        for result in islice(_results(spec, move_ms, bank_ms, rules, thorough, limits), len(steps)):
            done += 1
            yield result
    except Forfeit as forfeit:
        cure = f"\n{_MORE_TIME}" if forfeit.fault.needed_ms else ""
        step = TIME if forfeit.cause == "timeout" else LEGAL
        failure = CheckResult(step, "FAIL", f"{forfeit}{cure}")
    except DropfourError as error:
        failure = CheckResult(STEPS[done], "FAIL", str(error))
    for step in steps[done:]:
        yield failure if failure and failure.step == step else CheckResult(step, "skip", "")


def _results(
    spec: Spec, move_ms: int, bank_ms: int, rules: Rules, thorough: bool, limits: Limits | None
) -> Iterator[CheckResult]:
    positions, conditions = (
        check_positions(rules),
        Conditions(move_ms, bank_ms, "check", rules=rules),
    )
    began = time.perf_counter()
    with loaded_for_practice(spec, conditions, limits or Limits.from_environment()) as bot:
        yield _judge_loading(bot, conditions, time.perf_counter() - began)
        # Every move is made before legality is judged, since any of them might be illegal.
        examiner = Examiner(bot, conditions)
        examiner.play_trial()
        wins = {board: examiner.answer(board) for board in positions.wins}
        blocks = {board: examiner.answer(board) for board in positions.blocks}
        objections = _kaggle_objections(spec, bot)
        yield CheckResult(LEGAL, "ok", f"{len(examiner.times_ms)} moves, from both seats")
        yield _judge(WINS, "wins", wins)
        yield _judge(BLOCKS, "blocks", blocks)
        yield _judge_time(bot, max(examiner.times_ms), move_ms, bank_ms)
        strength = _judge_strength(examiner, rules, thorough)
    yield strength
    yield CheckResult(KAGGLE, "warn" if objections else "ok", "\n".join(objections))


def _judge_loading(bot: TimedBot, conditions: Conditions, seconds: float) -> CheckResult:
    """A program that failed its trial has one more chance, with a real move's time."""
    if not (isinstance(bot, ProgramBot) and bot.failed_trial):
        return CheckResult(LOADS, "ok", f"in {seconds:.2f} s")
    try:
        Examiner(bot, conditions).answer(Board(rules=conditions.rules))
    except Forfeit:
        raise DropfourError(f"{bot.failed_trial}\n{_PROTOCOL}") from None
    return CheckResult(LOADS, "warn", f"{bot.failed_trial}; but with more time it gave a move")


def _judge_strength(examiner: Examiner, rules: Rules, thorough: bool) -> CheckResult:
    if not rules.is_standard:
        return CheckResult(STRENGTH, "skip", "the solver knows only the standard board")
    strength, enough = Strength(), time.monotonic() + _STRENGTH_SECONDS
    examiner.think_ms = inf if thorough else _STRENGTH_MS
    try:
        for board, scores in strength_positions():
            if not thorough and time.monotonic() > enough:
                hint = "For every position, add --thorough"
                return CheckResult(STRENGTH, "ok", f"{strength.describe()}\n{hint}")
            strength.add(board, scores, examiner.answer(board))
    except Forfeit as forfeit:
        # Only a warning, since the short think may be the cause.
        return CheckResult(STRENGTH, "warn", f"not measured: {forfeit}")
    return CheckResult(STRENGTH, "ok", strength.describe())


def _kaggle_objections(spec: Spec, bot: TimedBot) -> list[str]:
    if spec.kind == "kaggle" and isinstance(bot, PythonBot):
        return bot.kaggle_objections()
    return ["Kaggle takes only a Python file that ends with agent(obs, config)"]


def _judge_time(bot: TimedBot, slowest_ms: float, move_ms: int, bank_ms: int) -> CheckResult:
    if bot.advice:
        return CheckResult(TIME, "warn", bot.advice)
    slowest = f"its slowest move took {slowest_ms:,.1f} ms of {move_ms or bank_ms:,}"
    return CheckResult(TIME, "ok" if slowest_ms <= (move_ms or bank_ms) else "warn", slowest)


def _judge(step: str, verb: str, answers: dict[Board, int]) -> CheckResult:
    misses = []
    for board, column in answers.items():
        (right,) = board.winning_columns(board.to_move if step == WINS else board.to_move.other)
        if column != right:
            names, span = board.rules.column_names, board.rules.column_span
            played = f"after {board} it played {names[column]}, where {names[right]} {verb}"
            misses.append(f"{played} (columns {span})")
    score = f"{len(answers) - len(misses)} of {len(answers)}"
    if misses:
        return CheckResult(step, "warn", f"{score}: {misses[0]}")
    return CheckResult(step, "ok", score)
