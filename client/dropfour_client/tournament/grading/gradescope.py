"""The `results.json` that Gradescope's autograder leaves for one submission."""

from pathlib import Path

import msgspec

from dropfour_client.display.words import counted
from dropfour_client.tournament.draws import is_seed_secret
from dropfour_client.tournament.grading.account import explained
from dropfour_client.tournament.grading.grade import Grade
from dropfour_client.tournament.logs import without_seeds
from dropfour_client.tournament.standings import Row, TournamentResults
from dropfour_protocol.files import replacing

_LONGEST_LOG = 20_000


def write_results(
    path: Path, results: TournamentResults, row: Row, grade: Grade, folder: Path
) -> None:
    """Each opponent is a test, with an equal share of the maximum. The score is less lateness."""
    points = grade.author.maximum
    opponents = [entry.name for entry in results.plan.entries if entry.name != row.name]
    games, share = 2 * results.plan.settings.rounds, points / len(opponents)
    tests = []
    for opponent in opponents:
        won = results.table.against(row.name, opponent) or 0.0
        tests.append(
            {
                "name": f"Against {opponent}",
                "score": round(share * won / games, 2),
                "max_score": round(share, 2),
                "status": "passed" if 2 * won >= games else "failed",
                "output": f"{won:g} of {games} points" if row.games else "Not played",
            }
        )
    summary = f"{row.wins} won, {row.losses} lost and {row.draws} drawn"
    lines = [f"{counted(row.games, 'game')}: {summary}" if row.games else "", row.note]
    log = (folder / row.log).read_text(encoding="utf-8", errors="replace")[:_LONGEST_LOG]
    log = without_seeds(log) if is_seed_secret(results.plan.settings) else log
    score = results.table.records[row.name].score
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
