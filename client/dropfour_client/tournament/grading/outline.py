"""What a rubric asks for and how long it may take, in words for before the run."""

from collections.abc import Iterator

from dropfour_bots.spec import Spec
from dropfour_client.display.words import counted
from dropfour_client.tournament import wording
from dropfour_client.tournament.duels import most_games
from dropfour_client.tournament.forecast import describe_duration, game_seconds
from dropfour_client.tournament.grading import pass_marks
from dropfour_client.tournament.grading.exams import BUILT_IN_COUNT, read_positions
from dropfour_client.tournament.grading.rubric import percent
from dropfour_client.tournament.model import Part, Plan


def outline(plan: Plan, absent: int) -> Iterator[str]:
    """The plan's terms, and a line for each part of its rubric."""
    yield wording.rules(plan, absent)
    whole = sum(part.weight for part in plan.parts)
    for part in plan.parts:
        yield f"  {percent(part.weight / whole):>5}  {part.name}: {_terms(part, plan)}"


def describe_time(plan: Plan, workers: int) -> str:
    """The time if every bot uses its whole clock."""
    settings = plan.settings
    students = sum(not (entry.in_gauntlet or entry.problem) for entry in plan.entries)

    def seconds(thinkers: int) -> float:
        return game_seconds(thinkers * settings.move_ms, 0) + thinkers * settings.bank_ms / 1000

    pairings = students * (students - 1) // 2 * plan.has_round_robin
    games = 2 * settings.rounds * pairings
    exams = {part.positions: _count(part, plan) for part in plan.parts_in_play if part.positions}
    positions = students * sum(exams.values())
    least = most = games * seconds(2) + positions * settings.move_ms / 1000
    for entry in (entry for entry in plan.entries if entry.in_gauntlet):
        parts = [part for part in plan.parts_in_play if part.opponent == entry.name]
        each = seconds(1 if Spec(entry.kind, options=entry.options).is_instant else 2)
        fewest = students * max(map(_fewest_games, parts))
        games += fewest
        least += fewest * each
        most += students * max(map(most_games, parts)) * each
    work = counted(games, "game") + f" and {counted(positions, 'position')}" * bool(positions)
    near = f", or {describe_duration(most / workers)} if all are near a pass mark" * (most > least)
    return (
        f"Estimate: {work}, {workers} at once; "
        f"up to about {describe_duration(least / workers)}{near}\n{wording.CEILING}"
    )


def _terms(part: Part, plan: Plan) -> str:
    if part.left_out:
        return f"left out, since {part.left_out}"
    if part.round_robin:
        return f"by place in a round robin of {2 * plan.settings.rounds:,} games a pairing"
    mark = f"in proportion up to {percent(part.full_at)}"
    if part.pass_at:
        mark = f"all or nothing at {percent(part.pass_at)}"
    if part.positions:
        return f"{mark}, on {counted(_count(part, plan), 'position')} ({part.positions})"
    fewest, most = _fewest_games(part), most_games(part)
    return f"{mark}, in {f'{fewest} to ' * (fewest < most)}{most:,} games against {part.opponent}"


def _fewest_games(part: Part) -> int:
    return min(most_games(part), pass_marks.FEWEST_GAMES) if part.pass_at else most_games(part)


def _count(part: Part, plan: Plan) -> int:
    positions = read_positions(part.positions, plan.settings.rules)
    return len(positions) if positions else BUILT_IN_COUNT
