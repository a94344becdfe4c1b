"""The entries whose scores are not certain, because the fault may not be in the student's code."""

from collections.abc import Iterable

from dropfour_bots.adapters.lacking import NOT_INSTALLED
from dropfour_client.tournament.grading.ungraded import Decision, Doubt
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.model import PlayedGame
from dropfour_client.tournament.standings import TournamentResults
from dropfour_client.tournament.wording import gist

_NO_PACKAGE = "ModuleNotFoundError"
# A shell's status when it cannot find a command, such as the `node` that a `run` script starts.
_NO_COMMAND = "status 127"


def before_play(found: Iterable[Found]) -> dict[str, Doubt]:
    """The doubts about entries of which no code was run, by name."""
    return {
        one.entry.name: Doubt(Decision.NOT_RUN, one.entry.problem)
        for one in found
        if one.people and one.entry.problem
    }


def after_play(results: TournamentResults, games: Iterable[PlayedGame]) -> dict[str, Doubt]:
    """The doubts about entries that lacked something of this machine or this run, by name."""
    errors = [(row.name, row.note) for row in results.rows if row.status == "broken"]
    # An import inside a function fails only in the games that reach it.
    errors += (
        (game.players[1 - game.winner], gist(game.fault))
        for game in results.counted(games)
        if game.fault and game.winner is not None
    )
    doubts: dict[str, Doubt] = {}
    for name, error in errors:
        if any(sign in error for sign in (_NO_PACKAGE, _NO_COMMAND, NOT_INSTALLED)):
            doubts.setdefault(name, Doubt(Decision.NO_PACKAGE, error))
    return doubts | {name: Doubt(Decision.UNFAIR_TERMS, s) for name, s in results.doubts.items()}
