"""Results that a test decides."""

from dropfour_bots.faults import Fault
from dropfour_client.tournament.model import Check, Entry, Plan, PlayedGame, TournamentSettings
from dropfour_client.tournament.standings import tabulate

HOSTILE = ["=cmd|' /C calc'!A0", "</script><img src=x onerror=alert(1)>", "<!-- data -->$rows[/x]"]
FOUR = (3, 0, 3, 0, 3, 0, 3)


def standings_of(names, games, *, problems=None, gauntlet="", rounds=1):
    entries = tuple(Entry(name, name, in_gauntlet=name in gauntlet) for name in names)
    checks = {name: Check(name) for name in names}
    for name, problem in (problems or {}).items():
        checks[name] = Check.failed(name, Fault("cannot_load", *problem.split("\n", 1)))
    return tabulate(
        Plan(TournamentSettings(rounds, 100, "empty", 1, 60, 100), entries), checks, games
    )


def game(players, winner, reason="four", round=1):
    return PlayedGame(tuple(players), round, FOUR, 0, winner, reason)
