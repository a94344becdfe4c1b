"""Events, in words."""

import time
from collections.abc import Iterator

from dropfour_client.display.words import counted, one_line
from dropfour_protocol.messages import Event, EventSummary, EventTerms, Format, Pairing

FORMAT_NAMES = {"round-robin": "Round robin", "swiss": "Swiss", "knockout": "Knockout"}

_LAST_ROUNDS = ("Final", "Semi-finals", "Quarter-finals")
_OPEN_TO = {None: "people and bots", "bot": "bots", "human": "people"}


def round_name(format: Format, number: int, length: int) -> str:
    """`number` counts from 1."""
    if format == "knockout" and length - number < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[length - number]
    return f"Round {number}" if format == "knockout" else f"Round {number} of {length}"


def describe_terms(terms: EventTerms) -> str:
    move, bank = f"{terms.move_ms / 1000:g} s a move", f"{terms.bank_ms / 1000:g} s"
    clock = move + f" + {bank}" * bool(terms.bank_ms) if terms.move_ms else f"{bank} a game"
    return (
        f"{FORMAT_NAMES[terms.format]} for {_OPEN_TO[terms.only]}: {counted(terms.games, 'game')} "
        f"a pairing, {clock}"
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
            return f"{len(event.winners)} share first place"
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


def heading(event: EventSummary) -> str:
    entrants = counted(event.entrants, "entrant")
    first = f"{event.event}. {event.terms.title} · {describe_state(event)} · {entrants}"
    return f"{one_line(first)}\n   {describe_terms(event.terms)}"


def numbered_rounds(event: Event) -> Iterator[tuple[str, tuple[Pairing, ...]]]:
    summary = event.summary
    for number, pairings in enumerate(event.pairings, summary.round - len(event.pairings) + 1):
        yield round_name(summary.terms.format, number, summary.rounds), pairings


def lines(event: Event) -> Iterator[str]:
    yield heading(event.summary)
    for name, pairings in numbered_rounds(event):
        yield f"\n{name}"
        yield from (f"  {one_line(describe_pairing(pairing))}" for pairing in pairings)
    if not event.pairings:
        yield from (f"  {one_line(row.name)}" for row in event.rows)
    elif event.summary.terms.format != "knockout":
        yield "\n  #  Points     W-L-D  Entrant"
        for row in event.rows:
            record, status = f"{row.wins}-{row.losses}-{row.draws}", row.status
            name = one_line(row.name) + f" ({status})" * (status != "in")
            yield f"{row.rank:3}  {row.points:6g}  {record:>8}  {name}"
