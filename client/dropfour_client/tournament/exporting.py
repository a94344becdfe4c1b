"""A server's event, written as a tournament's results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from dropfour_bots.faults import Fault
from dropfour_bots.submissions.submission import Person
from dropfour_client.display.events import describe_terms
from dropfour_client.display.progress import note
from dropfour_client.display.words import counted, describe_rules
from dropfour_client.tournament import outputs
from dropfour_client.tournament.failures import find_broken
from dropfour_client.tournament.grading.grader import Grader
from dropfour_client.tournament.grading.options import GradingOptions
from dropfour_client.tournament.intake.found import Found
from dropfour_client.tournament.journal import open_journal
from dropfour_client.tournament.model import (
    UNPLAYED,
    Check,
    Entry,
    Plan,
    PlayedGame,
    TournamentError,
    TournamentSettings,
)
from dropfour_client.tournament.publishing import publish
from dropfour_client.tournament.standings import TournamentResults, tabulate
from dropfour_protocol import Rules
from dropfour_protocol.errors import listed
from dropfour_protocol.messages import Event, EventRound
from dropfour_server.events.competition import Competition, Meeting

_LIVE = "an event on a server"


def export_event(
    event: Event, rounds: Sequence[EventRound], rules: Rules, folder: Path, grading: GradingOptions
) -> None:
    terms = event.summary.terms
    grading.require_gradable(terms.format)
    source = f"event {event.summary.event}"
    found = [
        Found(
            Entry(row.name, source, row.kind, remark="withdrew" * (row.status == "withdrawn")),
            # Like a file's name, it may be the student's name, login or number.
            # Anyone can take a name, so only one that the operator issued stands for a student.
            people=(Person(row.issued_to, {"file": row.issued_to}),) if row.issued_to else (),
        )
        for row in event.rows
    ]
    grader = Grader(found, grading, folder)
    if grader.is_graded and (others := [row.name for row in event.rows if not row.issued_to]):
        names, cure = listed(others), "`dropfour admin account NAME --issued` vouches for one"
        if len(others) == len(event.rows):
            raise TournamentError(f"no entrant's account was issued, so none gets a grade; {cure}")
        note(f"Not issued, so given no grade: {names}; {cure}")
    settings = TournamentSettings(
        (terms.games + 1) // 2,
        terms.move_ms,
        _LIVE,
        0,
        0,
        0,
        terms.bank_ms,
        rules=rules,
        format=terms.format,
    )
    plan = Plan(settings, grader.entries)
    # The roster adds an empty entry for each student who did not enter.
    absent = {
        entry.name: Fault("cannot_load", "did not enter") for entry in plan.entries if entry.problem
    }
    competition, games = _replayed(event, rounds)
    checks = {entry.name: Check(entry.name) for entry in plan.entries}
    if grader.is_graded and terms.format == "round-robin":
        results = _for_grades(plan, checks, games, absent, grading)
    else:
        results = tabulate(
            plan, checks, games, tie_break=True, competition=competition, broken=absent
        )
    for row in results.rows:
        row.log = ""
        if row.status == "retired":
            row.status, row.note = "ok", "withdrew"
    board = describe_rules(rules)
    said = f"{describe_terms(terms)}; {board}{counted(len(event.rows), 'entrant')}, played live"
    with open_journal(folder) as journal:
        if (old := journal.plan()) and old.settings.openings != _LIVE:
            raise TournamentError(f"{folder} holds a tournament; name a new folder with --out")
        outputs.remove_outputs(folder)
        journal.rewrite(plan, games)
        if grading.roster:
            note("\n".join(grader.roster_remarks()))
        publish(grader, replace(results, live_terms=said), games, terms.title)


def _for_grades(
    plan: Plan,
    checks: Mapping[str, Check],
    games: list[PlayedGame],
    absent: Mapping[str, Fault],
    grading: GradingOptions,
) -> TournamentResults:
    """Whoever missed a game has all their games voided, so that it gives nobody a point."""
    missed = Counter(
        name
        for game in games
        for seat, name in enumerate(game.players)
        if game.reason == UNPLAYED and game.winner != seat
    )
    void = {
        name: Fault("cannot_load", f"it missed {counted(count, 'game')}, so all its games are void")
        for name, count in missed.items()
    }
    broken = find_broken(checks, games) | void | dict(absent)
    played = {name for game in games if game.reason != UNPLAYED for name in game.players}
    doubts = dict.fromkeys(missed.keys() & played, "It missed some of its games; grade it by hand")
    if grading.missing == "leave":
        doubts |= dict.fromkeys(
            missed.keys() - played, "It never played; --missing zero gives it 0"
        )
    return replace(tabulate(plan, checks, games, tie_break=True, broken=broken), doubts=doubts)


def _replayed(event: Event, rounds: Sequence[EventRound]) -> tuple[Competition, list[PlayedGame]]:
    terms = event.summary.terms
    names = [row.name for row in sorted(event.rows, key=lambda row: row.seed)]
    competition = Competition(terms.format, names, terms.games, terms.swiss_rounds)
    games: list[PlayedGame] = []
    seated: Counter[tuple[str, str]] = Counter()
    for played in rounds:
        competition.rounds.append([])
        for pairing, records in zip(played.pairings, played.games, strict=True):
            meeting = Meeting(tuple(map(names.index, pairing.players)))
            competition.rounds[-1].append(meeting)
            for record in records:
                seated[record.players] += 1
                game = PlayedGame(
                    record.players,
                    seated[record.players],
                    record.moves,
                    record.opening,
                    record.winner,
                    record.reason,
                    record.used_ms,
                    record.ended_at,
                    thoughts=record.thoughts,
                )
                one, other = (game.points(game.players.index(name)) for name in pairing.players)
                meeting.points.append((one, other))
                meeting.games.append(record.game)
                games.append(game)
    return competition, games
