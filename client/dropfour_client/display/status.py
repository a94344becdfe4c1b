"""What the operator is told of a server."""

from collections.abc import Iterator, Sequence

from dropfour_client.display.events import describe_state
from dropfour_client.display.words import describe_date, one_line
from dropfour_protocol.accounts import League
from dropfour_protocol.messages import PlayerRow, Status


def status_lines(status: Status) -> Iterator[str]:
    events = (
        f"{one.event}. {one.terms.title} ({describe_state(one)}, {one.entrants} entered)"
        for one in status.events
    )
    facts = {
        "Up since": describe_date(status.started_at),
        "Database": f"{status.database}, {'FAILING' if status.trouble else 'working'}",
        "Registration": "open" if status.registration_open else "closed",
        "Players": f"{status.players:,}; {status.online:,} online, {status.banned:,} banned",
        "Games": f"{status.running:,} running"
        + f", {status.games:,} stored" * (not status.trouble),
        "Past seasons": "unknown" if status.trouble else ", ".join(status.seasons) or "none",
        "Events": "; ".join(events) or "none open or running",
    }
    lines = [*facts.items(), *(("PROBLEM", problem) for problem in status.problems)]
    return (f"{label:13}{one_line(text)}" for label, text in lines)


def player_lines(rows: Sequence[PlayerRow]) -> Iterator[str]:
    yield "Kind   Rated games  State           Name"
    for row in rows:
        flags = {"online": row.online, "banned": row.banned, "voided": row.voided}
        state = ", ".join(word for word, holds in flags.items() if holds)
        yield f"{row.kind:5}  {row.games:11,}  {state:14}  {one_line(row.name)}"


def league_lines(league: League) -> Iterator[str]:
    if league.deadline is not None:
        yield f"Deadline: {describe_date(league.deadline)}"
    width = max((len(row.name) for row in league.rows), default=0)
    yield f"{'Bot':{width}}  Handed in  Last upload"
    for row in league.rows:
        last = row.latest
        facts = [
            f"version {last.version}, {describe_date(last.uploaded_at)}, {last.verdict}"
            if last
            else "none",
            f"issued to {row.issued_to}" if row.issued_to not in (None, row.name) else "",
            "not issued" if row.issued_to is None else "",
            f"plays as {row.person}" if row.person else "",
            f"extra days: {row.extra_days:g}" if row.extra_days else "",
        ]
        handed_in = "nothing" if row.handed_in is None else f"version {row.handed_in}"
        yield f"{row.name:{width}}  {handed_in:9}  {one_line('; '.join(filter(None, facts)))}"
