"""The steps of `dropfour check`, each of which ends in a result."""

import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from math import inf
from typing import Literal, NamedTuple

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.program import ProgramBot
from dropfour_bots.adapters.timed import TimedBot
from dropfour_bots.faults import Forfeit
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_client.display.words import counted
from dropfour_client.games.check_positions import check_positions
from dropfour_client.games.loaded import Log
from dropfour_client.games.solvable import Solved
from dropfour_client.games.trial import Examiner
from dropfour_client.lab.check.kaggle import kaggle_objections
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
POSITIONS, KAGGLE = "positions", "suits Kaggle"
_MORE_TIME = "Think less, or allow more with --move-ms or --bank-ms"
_PROTOCOL = (
    "A program reads a line `MOVES MILLISECONDS`, with - for no moves, prints a whole line "
    "`move N`, and flushes its output.\nOne that was written for another site's protocol must be "
    "changed to this one"
)

# Strength is measured on a short think, and for only so long, so that the check stays short.
_STRENGTH_MS = 40
_STRENGTH_SECONDS = 3
_FEWEST_MEASURED = 10


class CheckResult(NamedTuple):
    """A bot that fails would forfeit games, or got a position wrong. One that is warned plays."""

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
    measures: bool = True,
    suite: Sequence[Solved] = (),
    limits: Limits | None = None,
    prints: Log | None = None,
) -> Iterator[CheckResult]:
    """Yield a result for each of STEPS in order, as soon as it is known, and then any KAGGLE.

    A `suite` of positions takes the place of strength, which is left out unless it `measures`.
    """
    last = [POSITIONS] if suite else [STRENGTH] * measures
    steps, done, failure = (*STEPS[:-1], *last, *[KAGGLE] * like_kaggle), 0, None
    conditions = Conditions(move_ms, bank_ms, "check", rules=rules)
    loading = loaded_for_practice(spec, conditions, limits or Limits.from_environment(), prints)
    try:
        for result in _results(spec, loading, conditions, steps, suite, thorough):
            done += 1
            yield result
    except Forfeit as forfeit:
        cure = f"\n{_MORE_TIME}" if forfeit.fault.needed_ms else ""
        step = TIME if forfeit.cause == "timeout" else LEGAL
        failure = CheckResult(step, "FAIL", f"{forfeit}{cure}")
    except DropfourError as error:
        failure = CheckResult(steps[done], "FAIL", str(error))
    for step in steps[done:]:
        yield failure if failure and failure.step == step else CheckResult(step, "skip", "")


def _results(
    spec: Spec,
    loading: AbstractContextManager[TimedBot],
    conditions: Conditions,
    steps: Sequence[str],
    suite: Sequence[Solved],
    thorough: bool,
) -> Iterator[CheckResult]:
    positions, began = check_positions(conditions.rules), time.perf_counter()
    with loading as bot:
        yield _judge_loading(bot, conditions, time.perf_counter() - began)
        # Every move is made before legality is judged, since any of them might be illegal.
        examiner = Examiner(bot, conditions)
        examiner.play_trial()
        wins = {board: examiner.answer(board) for board in positions.wins}
        blocks = {board: examiner.answer(board) for board in positions.blocks}
        objections = kaggle_objections(spec, bot) if KAGGLE in steps else []
        yield CheckResult(LEGAL, "ok", f"{len(examiner.times_ms)} moves, from both seats")
        yield _judge(WINS, "wins", wins)
        yield _judge(BLOCKS, "blocks", blocks)
        yield _judge_time(bot, max(examiner.times_ms), conditions.move_ms, conditions.bank_ms)
        last = [_judge_suite(examiner, suite)] if suite else []
        if STRENGTH in steps:
            last = [_judge_strength(examiner, conditions.rules, thorough)]
    yield from last
    if KAGGLE in steps:
        yield CheckResult(KAGGLE, "warn" if objections else "ok", "\n".join(objections))


def _judge_suite(examiner: Examiner, suite: Sequence[Solved]) -> CheckResult:
    from dropfour_client.lab.check.regressions import judge_answers  # It loads the solver.

    try:
        answers = [(one, examiner.answer(one.board)) for one in suite]
    except Forfeit as forfeit:
        return CheckResult(POSITIONS, "FAIL", str(forfeit))
    has_passed, detail = judge_answers(answers)
    return CheckResult(POSITIONS, "ok" if has_passed else "FAIL", detail)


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
    strength, spent = Strength(rules), 0.0
    examiner.think_ms = inf if thorough else _STRENGTH_MS
    try:
        for solved in strength_positions(rules):
            if not thorough and spent > _STRENGTH_SECONDS:
                return _cut_short(strength)
            began = time.monotonic()  # Finding the positions takes none of the bot's time.
            strength.add(solved, examiner.answer(solved.board))
            spent += time.monotonic() - began
    except Forfeit as forfeit:
        # Only a warning, since the short think may be the cause.
        return CheckResult(STRENGTH, "warn", f"not measured: {forfeit}")
    if strength.blunders.moves < _FEWEST_MEASURED:
        cause = f"on {rules}, the solver found too few positions in which the choice matters"
        return CheckResult(STRENGTH, "skip", f"not measured: {cause}")
    return CheckResult(STRENGTH, "ok", strength.describe())


def _cut_short(strength: Strength) -> CheckResult:
    hint = "For every position, add --thorough"
    if (moves := strength.blunders.moves) >= _FEWEST_MEASURED:
        return CheckResult(STRENGTH, "ok", f"{strength.describe()}\n{hint}")
    made = f"it made {counted(moves, 'move')} in {_STRENGTH_SECONDS} s"
    return CheckResult(STRENGTH, "skip", f"not measured: {made}\n{hint}")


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
