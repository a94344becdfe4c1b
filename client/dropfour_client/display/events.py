"""Events, in words."""

import time

from dropfour_client.display.words import counted, describe_time_control
from dropfour_protocol.messages import EventSummary, EventTerms, Format, Pairing

FORMAT_NAMES = {"round-robin": "Round robin", "swiss": "Swiss", "knockout": "Knockout"}

_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_OPEN_TO = {None: "people and bots", "bot": "bots", "human": "people"}


def round_name(format: Format, number: int, length: int) -> str:
    """`number` counts from 1."""
    if format == "knockout" and length - number < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[length - number]
    return f"Round {number}" if format == "knockout" else f"Round {number} of {length}"


def describe_terms(terms: EventTerms) -> str:
    return (
        f"{FORMAT_NAMES[terms.format]} for {_OPEN_TO[terms.only]}: {counted(terms.games, 'game')} "
        f"a pairing, {describe_time_control(terms.move_ms, terms.bank_ms)}"
    )


def describe_state(event: EventSummary) -> str:
    match event.state:
        case "open" if event.terms.starts_at is None:
            return "Open to join"
        case "open":
            return time.strftime("Starts %a %d %b, %H:%M", time.localtime(event.terms.starts_at))
        case "running":
            return round_name(event.terms.format, event.round, event.rounds)
        case "finished" if len(event.winners) == 1:
            return f"Won by {event.winners[0]}"
        case "finished":
            return f"Shared by {len(event.winners)}"
    return "Cancelled"


def describe_pairing(pairing: Pairing) -> str:
    if len(pairing.players) == 1:
        return f"{pairing.players[0]} has a bye"
    one, other = pairing.players
    score = "–".join(f"{points:g}" for points in pairing.points)
    remarks: list[str] = [pairing.state] if pairing.state != "finished" else []
    if pairing.winner is not None and len(set(pairing.points)) == 1:
        remarks.append(f"{pairing.players[pairing.winner]} goes on as the better seed")
    remarks += ["by forfeit"] * pairing.forfeited
    return f"{one} {score} {other}{' (' + ', '.join(remarks) + ')' if remarks else ''}"
