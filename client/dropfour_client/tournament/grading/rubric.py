"""From games and answers to the marks that a rubric gives, each with its reason."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from msgspec.structs import replace as amended

from dropfour_client.display.words import counted
from dropfour_client.tournament.duels import Duel, most_games
from dropfour_client.tournament.grading import pass_marks
from dropfour_client.tournament.grading.exams import AnswerKey
from dropfour_client.tournament.model import Answers, Part, PlayedGame
from dropfour_client.tournament.standings import PartMark, TournamentResults, identical
from dropfour_server.events.standings import Crosstable, levels, rank

Earned = tuple[float, str]  # A share of the part, and why.

_FORFEITS = {"timeout": "ran out of time", "illegal": "made an illegal move"}


@dataclass(frozen=True)
class Evidence:
    """The results from which a rubric's marks are worked out.

    `answers` are by entry and exam, and `keys` by the `positions` of their parts.
    """

    points: Callable[[Duel], Sequence[float]]
    answers: Mapping[tuple[str, str], Answers]
    keys: Mapping[str, AnswerKey]


def marked(
    results: TournamentResults, games: Iterable[PlayedGame], evidence: Evidence, *, tie_break: bool
) -> TournamentResults:
    """The results with every student's marks, and in the order that these give."""
    parts = results.plan.parts
    whole = math.fsum(part.weight for part in parts)
    students = [entry.name for entry in results.plan.entries if not entry.in_gauntlet]
    broken = {row.name for row in results.rows if row.status == "broken"}
    working = [name for name in students if name not in broken]
    places = _places(working, games, tie_break=tie_break) if results.plan.has_round_robin else {}

    def earned(name: str, part: Part) -> Earned:
        if part.left_out:
            return 0, f"Not counted here, since {part.left_out}."
        if name in broken:
            return 0, "Your bot could not play."
        if part.round_robin:
            return places[name]
        if part.opponent:
            return _against(part, evidence.points((name, part.opponent)))
        key = evidence.keys[part.positions]
        return _on_positions(part, key, evidence.answers[name, key.exam.digest])

    marks = {
        name: [PartMark(part.name, part.weight / whole, *earned(name, part)) for part in parts]
        for name in students
    }
    for names in identical(results.plan, results.table):
        _pool([marks[name] for name in names])
    return _in_order(replace(results, marks=marks), working)


def beyond_perfect(results: TournamentResults) -> list[str]:
    """A warning for each part in which `perfect`, if it entered, fell short."""
    names = [e.name for e in results.plan.entries if e.kind == "perfect" and not e.in_gauntlet]
    return [
        f'Warning: even perfect misses the mark of "{part.name}", so students will; lower it. '
        f"It was told: {mark.how}"
        for name in names[:1]
        for part, mark in zip(results.plan.parts, results.marks.get(name, ()), strict=False)
        if mark.earned < 1 and not (part.left_out or part.round_robin)
    ]


def percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"


def _against(part: Part, points: Sequence[float]) -> Earned:
    most, has_passed = most_games(part), None
    if part.pass_at:
        most, has_passed = pass_marks.judge(points, part.pass_at, most)
    if not (points := points[:most]):
        return 0, f"No game against {part.opponent} could be played."
    score = fmean(points)
    facts = f"You scored {percent(score)} in {len(points):,} games against {part.opponent}"
    if not part.pass_at:
        return _in_proportion(
            part, score, facts + " (all that time allowed)" * (len(points) < most)
        )
    mark = f"the pass mark of {percent(part.pass_at)}"
    if has_passed is None:
        has_passed = pass_marks.is_surely_above(points, part.pass_at)
        verdict = "is enough to show" if has_passed else "is too little to show"
        hint = "" if has_passed else "; a quicker bot gets more games"
        return float(has_passed), f"{facts} before time ran out, which {verdict} {mark}{hint}."
    if has_passed and score < part.pass_at:
        return 1, f"{facts}, which is so near {mark} that you get the benefit of the doubt."
    return float(has_passed), f"{facts}, which {'reaches' if has_passed else 'is under'} {mark}."


def _on_positions(part: Part, key: AnswerKey, answers: Answers) -> Earned:
    right, asked = key.count_right(answers.columns), len(answers.columns)
    facts = f"Your move kept the exact result in {right:,} of {counted(asked, 'position')}"
    if fault := answers.fault:
        failure = _FORFEITS.get(fault.kind, "crashed") + f" at line {fault.line}" * bool(fault.line)
        facts += f" ({answers.columns.count(None):,} got no move; in the first, it {failure})"
    if not part.pass_at:
        return _in_proportion(part, right / asked, facts)
    has_passed = right / asked >= part.pass_at
    verdict = "reaches" if has_passed else "is under"
    return float(has_passed), f"{facts}, which {verdict} the pass mark of {percent(part.pass_at)}."


def _in_proportion(part: Part, score: float, facts: str) -> Earned:
    return min(score / part.full_at, 1), f"{facts}; {percent(part.full_at)} earns all of this part."


def _places(names: list[str], games: Iterable[PlayedGame], *, tie_break: bool) -> dict[str, Earned]:
    """By the games among the class alone. Those who share a place all get its marks."""
    table = Crosstable(names)
    for game in games:
        if all(name in table.records for name in game.players):
            for seat, name in enumerate(game.players):
                table.add(name, game.players[1 - seat], game.points(seat))
    return {
        name: (
            1 - (place.rank - 1) / max(len(names) - 1, 1),
            f"You took place {place.rank:,} of {len(names):,} in the class's round robin, with "
            f"{table.records[name].points:g} points from {table.records[name].games:,} games.",
        )
        for name, place in rank(table, names, tie_break=tie_break).items()
    }


def _pool(group: list[list[PartMark]]) -> None:
    """Identical entries differ only by luck, so each gets the mean of every part."""
    for number, same_part in enumerate(list(zip(*group, strict=True))):
        if len({mark.earned for mark in same_part}) > 1:
            mean = fmean(mark.earned for mark in same_part)
            for marks, mark in zip(group, same_part, strict=True):
                how = f"{mark.how} Identical entries share their mean."
                marks[number] = amended(mark, earned=mean, how=how)


def _in_order(results: TournamentResults, working: list[str]) -> TournamentResults:
    """Students have played different numbers of games, so points cannot rank them."""
    shares = {name: round(score, 6) for name, score in results.scores.items()}
    ranked = levels({name: shares[name] for name in working}, 1)
    ranks = {name: place for place, names in ranked for name in names}
    rows = [
        amended(row, rank=ranks.get(row.name), mark=shares[row.name])
        if row.name in results.marks
        else row
        for row in results.rows
    ]
    return replace(results, rows=sorted(rows, key=lambda row: row.order), tie_breaks={})
