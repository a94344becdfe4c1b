"""Playing every course, once for each seed."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dropfour_bots.isolation.cores import usable_cores
from dropfour_bots.spec import parse_spec
from dropfour_client.games.driver import Driver, private_driver
from dropfour_client.lab.experiments.plan import Course, Trial
from dropfour_client.lab.experiments.threats import threats
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.tally import A, MatchTally, Played
from dropfour_protocol import DropfourError
from dropfour_protocol.temporary import private_folder

# Every bot here does a fixed amount of work. With no clock to speak of, a busy machine changes no
# game, so courses may share cores.
_MOVE_MS = 600_000
_PARALLEL = 64
_MOST_COURSES_AT_ONCE = 6


@dataclass
class TrialResult:
    """One trial, with a tally for each seed that has finished it."""

    trial: Trial
    by_seed: dict[int, MatchTally] = field(default_factory=dict)
    threats: int = 0
    threats_missed: int = 0


async def run_courses(
    courses: Sequence[Course],
    seeds: Sequence[int],
    results: dict[str, TrialResult],
    on_game: Callable[[], None],
) -> None:
    """Fill `results` as trials end, so that a run cut short has something to show."""
    room = asyncio.Semaphore(min(usable_cores() + 1, _MOST_COURSES_AT_ONCE))

    async def run(driver: Driver, course: Course, seed: int) -> None:
        async with room:
            with private_folder() as scratch:
                for trial in course:
                    plan = _plan(trial, seed, Path(scratch, "memory.txt"))
                    await _play(driver, plan, results[trial.key], seed, on_game)

    async with private_driver() as driver:
        try:
            async with asyncio.TaskGroup() as tasks:
                for seed in seeds:
                    for course in courses:
                        tasks.create_task(run(driver, course, seed))
        except* DropfourError as failures:
            raise failures.exceptions[0] from None


def _plan(trial: Trial, seed: int, memory: Path) -> MatchPlan:
    bot, opponent = parse_spec(trial.bot), parse_spec(trial.opponent)
    # What a learner plays depends on the games before, so it learns from one at a time.
    learns = bot != bot.frozen()
    return MatchPlan(
        (bot.with_options(**{bot.memory.option: str(memory)}) if bot.memory else bot, opponent),
        games=trial.games,
        move_ms=_MOVE_MS,
        seed=f"{trial.key} {seed}",
        parallel=_PARALLEL if bot.is_instant and opponent.is_instant and not learns else 1,
        frozen_dice=trial.frozen_dice,
    )


async def _play(
    driver: Driver, plan: MatchPlan, result: TrialResult, seed: int, on_game: Callable[[], None]
) -> None:
    missed: list[bool] = []

    def watch(game: Played) -> None:
        if result.trial.playouts:
            missed.extend(threats(game, A))
        on_game()

    result.by_seed[seed] = await plan.tally(driver, watch)
    result.threats += len(missed)
    result.threats_missed += sum(missed)
