"""What the command, the gradebook and the report all say."""

from msgspec.structs import replace

from dropfour_bots.faults import Fault
from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.limits import VARIABLES
from dropfour_client.display.events import FORMAT_NAMES
from dropfour_client.display.words import counted, describe_rules, describe_time_control
from dropfour_client.tournament.forecast import describe_duration, game_seconds
from dropfour_client.tournament.model import STRIKES_TO_RETIRE, Plan, TournamentSettings

RESUMES = "the games so far are kept, and the same command resumes"
RETIREMENT = f"it lost {STRIKES_TO_RETIRE} games in a row without a move, and forfeits the rest"
EARLIER_RELEASE = (
    "An earlier release began these games, and drew their openings from the students' names. "
    "For grades that rest on the same openings for everyone, add --restart"
)
CEILING = (
    "That is a ceiling, reached only if every bot uses its whole clock. "
    "The run times the bots, and then gives a closer estimate"
)
TRY_THE_RUBRIC = "To see that its marks can be reached, give `dropfour check perfect` this --course"

FLAGS = VARIABLES | {"start_seconds": "--start-seconds", "memory_mb": "--memory-mb"}

_LONGEST_GIST = 300


def gist(fault: Fault) -> str:
    """One line, with none of the author's code."""
    line = fault.headline(FLAGS)
    return line if len(line) <= _LONGEST_GIST else f"{line[: _LONGEST_GIST - 1]}…"


def cause_of(fault: Fault) -> str:
    """The gist without its position, so that the same fault reads the same in every game."""
    return gist(replace(fault, position=None))


def rules(plan: Plan, absent: int = 0) -> str:
    """Opponents are no entrants, and nor are the `absent`, who handed in nothing."""
    settings = plan.settings
    clock = describe_time_control(settings.move_ms, settings.bank_ms)
    opponents = sum(entry.in_gauntlet for entry in plan.entries)
    entrants = counted(len(plan.entries) - opponents - absent, "entrant")
    length = f"{2 * settings.rounds:,} games a pairing, "
    if plan.parts:
        kind = f"Rubric of {counted(len(plan.parts), 'part')} for {entrants}: "
    elif opponents:
        kind = f"Gauntlet of {entrants} against {counted(opponents, 'opponent')}: {length}"
    else:
        kind = f"{FORMAT_NAMES[settings.format]} of {entrants}: {length}"
    return (
        f"{kind}{describe_rules(settings.rules)}{clock}, {settings.openings}, seed {settings.seed}"
    )


def too_busy(players: tuple[str, str]) -> str:
    return (
        f"no grades were written, since this machine is too busy: in every try at a game between "
        f"{' and '.join(players)}, a bot that thinks by the clock lost over a quarter of its time "
        f"waiting for a core. Stop the other work, or lower --parallel; {RESUMES}"
    )


def enforced(confined: int, games: int) -> str:
    """Workers may differ, and so may the runs of one tournament."""
    if not confined:
        return "Entries were not confined"
    if confined < games:
        return f"Entries were confined in only {confined:,} of {games:,} games"
    return f"Entries were {confinement.ENFORCED}"


def first_estimate(games: int, settings: TournamentSettings, workers: int) -> str:
    seconds = game_seconds(settings.move_ms, settings.move_ms) + 2 * settings.bank_ms / 1000
    longest = games * seconds / min(workers, games)
    return (
        f"Estimate: {counted(games, 'game')}, {workers} at once; "
        f"up to about {describe_duration(longest)}\n{CEILING}"
    )


def lengthened(games: int) -> str:
    return f"Games against broken entries do not count, so each pairing now has {games:,}"


def estimate(games: int, seconds: float) -> str:
    return f"Playing {counted(games, 'game')}: about {describe_duration(seconds)}, by trial moves"
