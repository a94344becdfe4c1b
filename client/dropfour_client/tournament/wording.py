"""What the command, the gradebook and the report all say."""

import re

from dropfour_client.display.words import counted
from dropfour_client.tournament.forecast import describe_duration, game_seconds
from dropfour_client.tournament.model import STRIKES_TO_RETIRE, Plan

RETIREMENT = f"it lost {STRIKES_TO_RETIRE} games in a row without a move, and forfeits the rest"

_LONGEST_GIST = 300
_SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
_PLACE = re.compile(r'^ *File "(?:.*/)?(.*)", line (\d+)', re.MULTILINE)


def gist(problem: str) -> str:
    """One line of an explanation that may go on to a traceback, with none of the author's code."""
    first, *rest = problem.strip().splitlines()
    if first.endswith("failed to load:") and rest:
        first = f"{first} {rest[-1].strip()}"
        if rest[-1].startswith(_SYNTAX_ERRORS) and (places := _PLACE.findall(problem)):
            file, line = places[-1]
            first += (
                f" (line {line})" if first.startswith(f"{file} ") else f" ({file}, line {line})"
            )
    first = first.removesuffix("; it was here:").removesuffix("; its last output:")
    first = first.replace("DROPFOUR_BOT_START_SECONDS", "--start-seconds")
    first = first.replace("DROPFOUR_BOT_MEMORY_MB", "--memory-mb")
    return first if len(first) <= _LONGEST_GIST else f"{first[: _LONGEST_GIST - 1]}…"


def rules(plan: Plan) -> str:
    settings = plan.settings
    return (
        f"{'Gauntlet' if plan.is_gauntlet else 'Round robin'} of {len(plan.entries):,} entrants: "
        f"{2 * settings.rounds:,} games a pairing, {settings.move_ms:,} ms a move, "
        f"{settings.openings}, seed {settings.seed}"
    )


def first_estimate(games: int, move_ms: int, workers: int) -> str:
    longest = games * game_seconds(move_ms, move_ms) / min(workers, games)
    return (
        f"Estimate: up to {counted(games, 'game')}, {workers} at once; "
        f"about {describe_duration(longest)} if every bot uses all its time"
    )


def estimate(games: int, seconds: float) -> str:
    return f"Playing {counted(games, 'game')}: about {describe_duration(seconds)}, by trial moves"
