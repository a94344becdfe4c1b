"""Taking up a journal: what has changed since it was written, and what may be kept."""

from collections.abc import Iterator

from dropfour_client.tournament.failures import find_broken
from dropfour_client.tournament.journal import Journal
from dropfour_client.tournament.model import (
    Check,
    Entry,
    Plan,
    PlayedGame,
    Record,
    Strikes,
    TournamentError,
)
from dropfour_protocol.errors import listed

# Games played under two values of one of these cannot share a table.
_RULES = {
    "format": "--format",
    "rules": "--rules",
    "move_ms": "--move-ms",
    "bank_ms": "--bank-ms",
    "openings": "--openings",
    "seed": "--seed",
    "memory_mb": "--memory-mb",
    "allow_solver": "--allow-solver",
}


def carried_over(
    journal: Journal, old: Plan, new: Plan, *, update: bool
) -> tuple[Iterator[Record], set[str]]:
    """The records that still hold, and whose they are; or raise, saying what has changed."""
    before, now = old.settings, new.settings
    if before.is_graded != now.is_graded:
        raise TournamentError(
            f"{journal.folder} holds a tournament that was {'not ' * now.is_graded}graded, and "
            "graded games are played on stricter terms; add --restart, or give another --out"
        )
    if rules := [
        f"{flag} was {getattr(before, name)} and is now {getattr(now, name)}"
        for name, flag in _RULES.items()
        if getattr(before, name) != getattr(now, name)
    ]:
        raise TournamentError(
            f"{journal.folder} holds a tournament with other settings ({'; '.join(rules)}); "
            "give the old ones to resume it, --restart to replace it, or another --out"
        )
    if not update and (changes := describe_changes(old, new)):
        raise TournamentError(
            f"the tournament in {journal.folder} has changed ({changes}); add --update to keep "
            "the games between unchanged entries, --restart to play them all, or another --out"
        )
    known = {entry.name: _identity(entry) for entry in old.entries}
    kept = {entry.name for entry in new.entries if known.get(entry.name) == _identity(entry)}
    if update:
        kept -= _failures(journal)
    return (record for record in journal.records() if kept.issuperset(_names(record))), kept


def describe_changes(old: Plan, new: Plan) -> str:
    """Those that the user must accept. A rubric may ask for more or fewer games without that."""
    before, now = ({entry.name: entry for entry in plan.entries} for plan in (old, new))
    both = [name for name in now if name in before]
    groups = {
        "new": [n for n in now if n not in before and not (new.parts and now[n].in_gauntlet)],
        "gone": [name for name in before if name not in now],
        "edited": [name for name in both if before[name].digest != now[name].digest],
        "moved into or out of the gauntlet": [
            name for name in both if before[name].in_gauntlet != now[name].in_gauntlet
        ],
    }
    changes = [f"{label}: {listed(names)}" for label, names in groups.items() if names]
    for flag, was, is_now in (
        ("--games", 2 * old.settings.rounds, 2 * new.settings.rounds),
        ("--rounds", old.settings.swiss_rounds, new.settings.swiss_rounds),
        ("--start-seconds", old.settings.start_seconds, new.settings.start_seconds),
    ):
        if was != is_now and not (new.parts and flag == "--games"):
            changes.append(f"{flag} was {was:g} and is now {is_now:g}")
    if old.parts and not new.parts:
        changes.append("it had a rubric, from --course")
    return "; ".join(changes)


def _identity(entry: Entry) -> tuple[str, str]:
    return entry.digest, entry.problem


def _names(record: Record) -> tuple[str, ...]:
    return record.players if isinstance(record, PlayedGame) else (record.name,)


def _failures(journal: Journal) -> set[str]:
    """The broken and the retired, for whom a package may have been installed since."""
    checks, strikes = {}, Strikes()
    for record in journal.records():
        if isinstance(record, PlayedGame):
            strikes.add(record)
        elif isinstance(record, Check):
            checks[record.name] = record
    return {*find_broken(checks, journal.games()), *filter(strikes.is_retired, strikes.counts)}
