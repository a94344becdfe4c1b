"""The `results.json` that Gradescope's autograder leaves for one submission."""

from pathlib import Path

import msgspec

from dropfour_client.display.words import counted
from dropfour_client.tournament.draws import is_seed_secret
from dropfour_client.tournament.grading.account import explained
from dropfour_client.tournament.grading.grade import Grade
from dropfour_client.tournament.logs import without_seeds
from dropfour_client.tournament.standings import PartMark, Row, TournamentResults
from dropfour_protocol.files import replacing

_LONGEST_LOG = 20_000


def write_results(
    path: Path, results: TournamentResults, row: Row, grade: Grade, folder: Path
) -> None:
    """Each part of a rubric is a test, or else each opponent. The score is less lateness."""
    marks = results.marks.get(row.name) or _by_opponent(results, row)
    tests = [
        {
            "name": mark.name,
            "score": round(grade.author.maximum * mark.weight * mark.earned, 2),
            "max_score": round(grade.author.maximum * mark.weight, 2),
            "status": "passed" if mark.earned >= 0.5 else "failed",
            "output": mark.how,
        }
        for mark in marks
    ]
    summary = f"{row.wins} won, {row.losses} lost and {row.draws} drawn"
    lines = [f"{counted(row.games, 'game')}: {summary}" if row.games else "", row.note]
    log = (folder / row.log).read_text(encoding="utf-8", errors="replace")[:_LONGEST_LOG]
    log = without_seeds(log) if is_seed_secret(results.plan.settings) else log
    score = results.scores[row.name]
    report = {
        "score": round(grade.points or 0, 2),
        "output": "\n\n".join(filter(None, [explained(grade, results), *lines, log])),
        "output_format": "text",
        "visibility": "visible",
        "tests": tests,
        "leaderboard": [{"name": "Score (%)", "value": round(100 * score, 1), "order": "desc"}],
    }
    with replacing(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(report)) + b"\n")


def _by_opponent(results: TournamentResults, row: Row) -> list[PartMark]:
    """They have equal shares."""
    opponents = [entry.name for entry in results.plan.entries if entry.name != row.name]
    games, marks = 2 * results.plan.settings.rounds, []
    for opponent in opponents:
        won = results.table.against(row.name, opponent) or 0.0
        how = f"{won:g} of {games} points" if row.games else "Not played"
        marks.append(PartMark(f"Against {opponent}", 1 / len(opponents), won / games, how))
    return marks
