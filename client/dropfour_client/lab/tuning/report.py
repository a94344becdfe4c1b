"""A tuning in words, and as JSON."""

import shlex
from typing import Any

from dropfour_client.display.words import counted, describe_rules, describe_time_control, one_line
from dropfour_client.lab.match import report as match_report
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.tuning.tuner import TRIAL_GAMES, Tuner, Values


def introduction(tuner: Tuner) -> str:
    plan = tuner.plan
    return (
        f"Tuning {one_line(plan.specs[0].label)} from {describe(tuner.start)}: "
        f"{counted(tuner.spsa.trials * TRIAL_GAMES, 'game')}, {describe_rules(plan.rules)}"
        f"{describe_time_control(plan.move_ms, plan.bank_ms)}, {tuner.openings}, seed {plan.seed}"
    )


def describe(values: Values) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


def as_text(tuner: Tuner, test: Match) -> str:
    return f"{match_report.as_text(test)}\n\n{_verdict(tuner, test)}"


def as_json(tuner: Tuner, test: Match) -> dict[str, Any]:
    return {
        "options": tuner.best,
        "start": tuner.start,
        "improved": _has_improved(tuner, test),
        "verdict": _verdict(tuner, test),
        "match": match_report.as_json(test),
    }


def _has_improved(tuner: Tuner, test: Match) -> bool:
    return tuner.best != tuner.start and test.tally.estimate().low > 0


def _verdict(tuner: Tuner, test: Match) -> str:
    if _has_improved(tuner, test):
        return f"Tuning found better values. Use {shlex.quote(str(tuner.spec(tuner.best)))}"
    if tuner.best == tuner.start:
        return f"Tuning found nothing better than the starting values, {describe(tuner.start)}."
    return (
        f"Tuning found nothing: the test does not show that {describe(tuner.best)} beats "
        f"{describe(tuner.start)}. Keep the starting values, or try more --games and --test-games."
    )
