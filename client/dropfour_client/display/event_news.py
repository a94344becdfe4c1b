"""What an event is waiting for, and what comes next for an entrant.

web/parts/event-news.js has the same sentences for the browser.
"""

from dropfour_client.display.words import counted
from dropfour_protocol.messages import Absence, Event, EventSummary, Format

_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_MOST_NAMED = 3


def round_name(format: Format, number: int, length: int) -> str:
    """`number` counts from 1."""
    if format == "knockout" and length - number < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[length - number]
    return f"Round {number}" if format == "knockout" else f"Round {number} of {length}"


def describe_absence(absence: Absence) -> str:
    return f"{absence.name} {absence.why}. Unless that changes, they forfeit when a game is due."


def describe_withdrawal(format: Format) -> str:
    """What it costs to withdraw from an event that is running."""
    if format == "knockout":
        return "That forfeits this pairing or the next, and so the knockout."
    return "That forfeits the rest of this pairing, and each one after it until you rejoin."


def describe_delays(event: Event) -> list[str]:
    """Why play stands still, if it does. Those who will soon forfeit come first."""
    if when := _when(event, None):
        return [f"Next: {_next_round(event.summary)}, {when}."]
    awaited = [one for one in event.absent if one.is_awaited]
    awaited.sort(key=lambda one: one.seconds is None)
    more = len(awaited) - _MOST_NAMED
    return [*map(_describe_wait, awaited[:_MOST_NAMED]), *[f"And {more} more."] * (more > 0)]


def describe_prospects(event: Event, name: str) -> str:
    """Where the event leaves this player. It is empty for someone who has not entered."""
    summary = event.summary
    own = next((row for row in event.rows if row.name == name), None)
    if own is None:
        return ""
    match summary.state, own.status:
        case "cancelled", _:
            return "The event is cancelled."
        case "open", _:
            return "You are in. Stay connected, and each game will open by itself."
        case _, "out":
            return "You are out."
        case "finished", _ if name not in summary.winners:
            return f"Your place is {own.rank} of {len(event.rows)}."
        case "finished", _:
            return "You share first place." if summary.winners[1:] else "You have won the event."
        case _, "withdrawn":
            return "You are withdrawn, and lose any game that is due."
    return _describe_next(event, name)


def _describe_next(event: Event, name: str) -> str:
    summary, pairings = event.summary, event.pairings[-1]
    own = next((pairing for pairing in pairings if name in pairing.players), None)
    opponent = next((other for other in own.players if other != name), None) if own else None
    if own and own.state == "playing":
        return f"You are playing {opponent}."
    if own and own.state == "waiting":
        for absence in event.absent:
            if absence.is_awaited and absence.name == opponent:
                return _describe_wait(absence)
        return f"Next: a game against {opponent}, {_when(event, name) or 'in a moment'}."
    left = sum(pairing.state != "finished" for pairing in pairings)
    after = f"after {counted(left, 'more pairing')}" if left else "in a moment"
    when = _when(event, None) or after
    bye = "You have a bye. " if own and not opponent else ""
    if summary.round == summary.rounds:
        return f"{bye}You have no more games. The event ends {when}."
    through = "You go through. " if opponent and summary.terms.format == "knockout" else ""
    return f"{bye}{through}Next: {_next_round(summary)}, {when}."


def _describe_wait(absence: Absence) -> str:
    left = "" if absence.seconds is None else f": {absence.seconds} s left"
    return f"Waiting for {absence.name}, who {absence.why}{left}."


def _when(event: Event, name: str | None) -> str:
    """When a player's break ends or, with no name, the break between rounds."""
    for pause in event.breaks:
        if name in pause.players if name else not pause.players:
            return f"in {pause.seconds} s"
    return ""


def _next_round(summary: EventSummary) -> str:
    return round_name(summary.terms.format, summary.round + 1, summary.rounds)
