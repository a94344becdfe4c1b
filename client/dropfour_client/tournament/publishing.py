"""A finished run's results: those that the class may see, and those for the teacher alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import msgspec

from dropfour_client.tournament import outputs
from dropfour_client.tournament.grading import aliases
from dropfour_client.tournament.grading.feedback import write_feedback
from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.standings import TournamentResults


def publish(
    grader: Grader, results: TournamentResults, games: Iterable[PlayedGame], title: str
) -> TournamentResults:
    """Write every result, and return the standings with the notes that are for the teacher."""
    shown_as = _write_for_class(grader, _without(results, grader.absent), games, title)
    noted = _noted(results, {one.entry.name: one.notes for one in grader.found})
    with_aliases = _noted(noted, {name: [f"shown as {alias}"] for name, alias in shown_as.items()})
    outputs.write_gradebook(_marking_missing(with_aliases, grader.absent), grader.folder)
    write_feedback(grader.write_grades(noted, games), results, games, grader.folder)
    # On the screen, an alias that nobody asked for on every row would bury the other notes.
    return _without(with_aliases if grader.options.aliases else noted, grader.absent)


def _write_for_class(
    grader: Grader, results: TournamentResults, games: Iterable[PlayedGame], title: str
) -> dict[str, str]:
    """Returns the alias of each entry that is not shown under its own name."""
    usual = aliases.RANDOM if grader.is_graded else aliases.OFF
    if (grader.options.aliases or usual) == aliases.OFF:
        outputs.write_for_class(results, games, grader.folder, title)
        return {}
    names = aliases.completed(grader.aliases, results.plan.entries, grader.folder)
    shown, games = aliases.disguised(results, results.counted(games), names)
    outputs.write_for_class(shown, games, grader.folder, "Tournament")
    return {name: alias for name, alias in names.items() if alias != name}


def _without(results: TournamentResults, absent: frozenset[str]) -> TournamentResults:
    """Those who handed in nothing are no entrants. Only the gradebook has their rows."""
    entries = tuple(entry for entry in results.plan.entries if entry.name not in absent)
    rows = [row for row in results.rows if row.name not in absent]
    marks = {name: marks for name, marks in results.marks.items() if name not in absent}
    plan = msgspec.structs.replace(results.plan, entries=entries)
    return replace(results, plan=plan, rows=rows, marks=marks)


def _marking_missing(results: TournamentResults, absent: frozenset[str]) -> TournamentResults:
    """The run treats an empty entry as broken, but the teacher must tell the two apart."""
    rows = [
        msgspec.structs.replace(row, status="missing") if row.name in absent else row
        for row in results.rows
    ]
    return replace(results, rows=rows)


def _noted(results: TournamentResults, notes: Mapping[str, Sequence[str]]) -> TournamentResults:
    rows = [
        msgspec.structs.replace(
            row, note="; ".join(filter(None, [row.note, *notes.get(row.name, ())]))
        )
        for row in results.rows
    ]
    return replace(results, rows=rows)
