"""Playing every course, once for each seed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from dropfour_bots.spec import parse_spec
from dropfour_client.lab.experiments.plan import Course, ExperimentTrial
from dropfour_client.lab.experiments.threats import threats
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.playing import tally_match
from dropfour_client.lab.match.tally import A, MatchTally, Played
from dropfour_protocol.temporary import private_folder

# Every bot here does a fixed amount of work. With no clock to speak of, a busy machine changes no
# game.
_MOVE_MS = 600_000


@dataclass
class TrialResult:
    """One trial, with a tally for each seed that has finished it."""

    trial: ExperimentTrial
    by_seed: dict[int, MatchTally] = field(default_factory=dict)
    threats: int = 0
    threats_missed: int = 0


def run_courses(
    courses: Sequence[Course],
    seeds: Sequence[int],
    results: dict[str, TrialResult],
    on_game: Callable[[], None],
) -> None:
    """Fill `results` as trials end, so that a run cut short has something to show."""
    for seed, course in product(seeds, courses):
        with private_folder() as scratch:
            for trial in course:
                plan = _plan(trial, seed, Path(scratch, "memory.txt"))
                _play(plan, results[trial.key], seed, on_game)


def _plan(trial: ExperimentTrial, seed: int, memory: Path) -> MatchPlan:
    bot, opponent = parse_spec(trial.bot), parse_spec(trial.opponent)
    return MatchPlan(
        (bot.with_options(**{bot.memory.option: str(memory)}) if bot.memory else bot, opponent),
        games=trial.games,
        move_ms=_MOVE_MS,
        seed=f"{trial.key} {seed}",
        frozen_dice=trial.frozen_dice,
    )


def _play(plan: MatchPlan, result: TrialResult, seed: int, on_game: Callable[[], None]) -> None:
    missed: list[bool] = []

    def watch(game: Played) -> None:
        if result.trial.playouts:
            missed.extend(threats(game, A))
        on_game()

    result.by_seed[seed] = tally_match(plan, watch, in_thread=True)
    result.threats += len(missed)
    result.threats_missed += sum(missed)
