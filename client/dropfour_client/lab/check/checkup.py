"""The steps of `dropfour check`, each of which ends in a result."""

import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from math import inf
from random import Random
from typing import Literal, NamedTuple

from dropfour_bots import Bot, Result
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.outside import OutsideBot
from dropfour_bots.adapters.python_bot import PythonBot
from dropfour_bots.faults import Forfeit
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import make_turn
from dropfour_client.games.check_positions import check_positions
from dropfour_client.games.practice import (
    load_for_practice,
    require_in_time,
    start_game,
    timed_decision,
)
from dropfour_client.lab.check.strength import Strength, strength_positions
from dropfour_protocol import Board, DropfourError, Reason, Seat
from dropfour_protocol.messages import GRACE_MS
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

# A bot that uses all of a long clock plays fewer moves, so that the check stays short.
_GAMES_SECONDS = 8
_GAMES = 4
# For the same reason, strength is measured on a short think, and for only so long.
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
        failure = CheckResult(TIME if forfeit.cause == "timeout" else LEGAL, "FAIL", str(forfeit))
    except DropfourError as error:
        failure = CheckResult(STEPS[done], "FAIL", str(error))
    for step in steps[done:]:
        yield failure if failure and failure.step == step else CheckResult(step, "skip", "")


def play_trial(bot: Bot, label: str, conditions: Conditions) -> None:
    """The step LEGAL alone, for a bot that is loaded. Raises Forfeit."""
    examiner = _Examiner(bot, label, conditions.move_ms, conditions.bank_ms)
    examiner.play_games(conditions.rules)
    examiner.answers(check_positions(conditions.rules).crowded)


def _results(
    spec: Spec, move_ms: int, bank_ms: int, rules: Rules, thorough: bool, limits: Limits | None
) -> Iterator[CheckResult]:
    positions, conditions = (
        check_positions(rules),
        Conditions(move_ms, bank_ms, "check", rules=rules),
    )
    began = time.perf_counter()
    with closing(load_for_practice(spec, conditions, limits)) as bot:
        yield CheckResult(LOADS, "ok", f"in {time.perf_counter() - began:.2f} s")
        # Every move is made before legality is judged, since any of them might be illegal.
        examiner = _Examiner(bot, spec.label, move_ms, bank_ms)
        examiner.play_games(rules)
        examiner.answers(positions.crowded)
        wins, blocks = examiner.answers(positions.wins), examiner.answers(positions.blocks)
        objections = _kaggle_objections(spec, bot)
        yield CheckResult(LEGAL, "ok", f"{len(examiner.seconds)} moves, from both seats")
        yield _judge(WINS, "wins", wins)
        yield _judge(BLOCKS, "blocks", blocks)
        yield _judge_time(bot, max(examiner.seconds) * 1000, move_ms, bank_ms)
        strength = _judge_strength(examiner, rules, thorough)
    yield strength
    yield CheckResult(KAGGLE, "warn" if objections else "ok", "\n".join(objections))


def _judge_strength(examiner: "_Examiner", rules: Rules, thorough: bool) -> CheckResult:
    if not rules.is_standard:
        return CheckResult(STRENGTH, "skip", "the solver knows only the standard board")
    strength, enough = Strength(), time.monotonic() + _STRENGTH_SECONDS
    try:
        for board, scores in strength_positions():
            if not thorough and time.monotonic() > enough:
                hint = "For every position, add --thorough"
                return CheckResult(STRENGTH, "ok", f"{strength.describe()}\n{hint}")
            strength.add(board, scores, examiner.answer(board, inf if thorough else _STRENGTH_MS))
    except Forfeit as forfeit:
        # Only a warning, since the short think may be the cause.
        return CheckResult(STRENGTH, "warn", f"not measured: {forfeit}")
    return CheckResult(STRENGTH, "ok", strength.describe())


def _kaggle_objections(spec: Spec, bot: Bot) -> list[str]:
    if spec.kind == "kaggle" and isinstance(bot, PythonBot):
        return bot.kaggle_objections()
    return ["Kaggle takes only a Python file that ends with agent(obs, config)"]


def _judge_time(bot: Bot, slowest_ms: float, move_ms: int, bank_ms: int) -> CheckResult:
    if isinstance(bot, OutsideBot) and bot.advice:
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


class _Examiner:
    def __init__(self, bot: Bot, label: str, move_ms: int, bank_ms: int) -> None:
        self.seconds: list[float] = []
        self._bot = bot
        self._label = label
        self._move_ms = move_ms
        self._full_bank_ms = bank_ms
        self._rng = Random(0)
        self._games = 0

    def play_games(self, rules: Rules) -> None:
        """Play from both seats against random moves."""
        for number in range(_GAMES):
            board, seat = Board(rules=rules), Seat(number % 2)
            self._start(board, seat)
            while board.outcome() is None and sum(self.seconds) < _GAMES_SECONDS:
                if board.to_move == seat:
                    board = board.drop(self._ask(board))
                else:
                    board = board.drop(self._rng.choice(board.open_columns))
            self._end(board, seat)

    def answers(self, positions: list[Board]) -> dict[Board, int]:
        return {board: self.answer(board) for board in positions}

    def answer(self, board: Board, most_ms: float = inf) -> int:
        self._start(board, board.to_move)
        column = self._ask(board, most_ms)
        self._end(board, board.to_move)
        return column

    def _start(self, board: Board, seat: Seat) -> None:
        self._games += 1
        self._game = f"check-{self._games}"
        self._bank_ms = self._full_bank_ms
        start_game(self._bot, self._game, seat, board)

    def _ask(self, board: Board, most_ms: float = inf) -> int:
        turn = make_turn(
            board,
            move_ms=self._move_ms,
            bank_ms=self._bank_ms,
            seed=self._rng.getrandbits(32),
            game=self._game,
        )
        turn.time_ms = min(turn.time_ms, most_ms)
        column, seconds = timed_decision(self._bot, turn)
        require_in_time(self._label, turn, seconds)
        self.seconds.append(seconds)
        overrun_ms = round(seconds * 1000) - self._move_ms - GRACE_MS
        self._bank_ms = max(self._bank_ms - max(overrun_ms, 0), 0)
        return column

    def _end(self, board: Board, seat: Seat) -> None:
        # A check must teach a learning bot nothing.
        outcome = None if self._bot.learns else board.outcome()
        winner, reason = outcome or (None, Reason.ABORTED)
        self._bot.game_ended(Result(self._game, seat, "practice", board, winner, reason))
