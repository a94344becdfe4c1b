"""A training run in words, and as JSON."""

from itertools import accumulate
from typing import Any

from dropfour_client.display.words import curve_line, describe_record
from dropfour_client.games.statistics import share
from dropfour_client.lab.match.tally import MatchTally
from dropfour_client.lab.training.training import Training


def headline(training: Training) -> str:
    if not training.curve or training.total.games == training.plan.games:
        return "testing with learn=off" if training.memory else ""
    latest = training.curve[-1]
    return f"lately {latest.points / latest.games:.0%} of the points"


def as_text(training: Training) -> str:
    if not training.curve:
        return "No training game was finished."
    lines = [f"{'Games':>9}  Share of the points since the line above"]
    lines += [curve_line(games, part.points / part.games) for games, part in _curve(training)]
    lines += ["", f"Training           {_record(training.total)}"]
    for label, test in (
        ("Before, learn=off", training.before),
        ("After, learn=off ", training.after),
    ):
        if test:
            points = share(test.points, test.games, distinct=test.distinct_games)
            bounds = (
                f"{points.value:.0%} of the points (95%: {points.low:.0%} to {points.high:.0%})"
            )
            lines.append(f"{label}  {_record(test)}: {bounds}")
    if training.after and training.after.repeats_dominate:
        lines.append("Its tests repeat a few games, so they say little about other opponents.")
    if (tree := training.remembered()) is not None:
        full = ", and is full; delete it to start afresh" if tree.is_full else ""
        lines.append(f"{training.memory} holds {len(tree):,} moves{full}.")
    return "\n".join(lines)


def as_json(training: Training) -> dict[str, Any]:
    return {
        **_counts(training.total),
        "curve": [
            {"games": games, "score": round(stretch.points / stretch.games, 4)}
            for games, stretch in _curve(training)
        ],
        "before": training.before and _counts(training.before),
        "after": training.after and _counts(training.after),
        "seed": training.plan.seed,
    }


def _curve(training: Training) -> list[tuple[int, MatchTally]]:
    ends = accumulate(stretch.games for stretch in training.curve)
    return list(zip(ends, training.curve, strict=True))


def _record(tally: MatchTally) -> str:
    record = describe_record(tally.wins, tally.losses, tally.draws)
    return f"{record}, {tally.distinct_games:,} distinct"


def _counts(tally: MatchTally) -> dict[str, int]:
    names = ("games", "wins", "losses", "draws", "distinct_games")
    return {name: getattr(tally, name) for name in names}
