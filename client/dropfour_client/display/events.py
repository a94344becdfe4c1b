"""Events, in words."""

import time
from collections.abc import Iterable, Iterator, Sequence

from dropfour_client.display.event_news import describe_delays, round_name
from dropfour_client.display.words import counted, one_line
from dropfour_protocol.messages import Event, EventRow, EventSummary, EventTerms, Pairing

FORMAT_NAMES = {"round-robin": "Round robin", "swiss": "Swiss", "knockout": "Knockout"}

_OPEN_TO = {None: "people and bots", "bot": "bots", "human": "people"}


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


def describe_score(pairing: Pairing) -> str:
    one, other = pairing.players
    return f"{one} {'–'.join(f'{points:g}' for points in pairing.points)} {other}"


def describe_games(pairing: Pairing) -> dict[str, str]:
    """Each game of a pairing in words, by its id."""
    games = {
        game.game: "drawn" if game.winner is None else f"won by {pairing.players[game.winner]}"
        for game in pairing.games
    }
    if pairing.state == "playing" and pairing.game:
        games[pairing.game] = "being played"
    return {game: f"Game {n}: {what}" for n, (game, what) in enumerate(games.items(), 1)}


def describe_pairing(pairing: Pairing) -> str:
    if len(pairing.players) == 1:
        return f"{pairing.players[0]} has a bye"
    remarks: list[str] = [pairing.state] if pairing.state != "finished" else []
    if pairing.winner is not None and len(set(pairing.points)) == 1:
        remarks.append(f"{pairing.players[pairing.winner]} goes on as the better seed")
    remarks += ["by forfeit"] * pairing.forfeited
    return describe_score(pairing) + (f" ({', '.join(remarks)})" if remarks else "")


def heading(event: EventSummary) -> str:
    entrants = counted(event.entrants, "entrant")
    first = f"{event.event}. {event.terms.title} · {describe_state(event)} · {entrants}"
    return f"{one_line(first)}\n   {describe_terms(event.terms)}"


def numbered_rounds(event: Event) -> Iterator[tuple[str, tuple[Pairing, ...]]]:
    summary = event.summary
    for number, pairings in enumerate(event.pairings, summary.round - len(event.pairings) + 1):
        yield round_name(summary.terms.format, number, summary.rounds), pairings


def crosstable(rows: Sequence[EventRow], rounds: Iterable[Sequence[Pairing]]) -> Iterator[str]:
    """A cell has the points of its row against its column. Names go last, as they vary in width."""
    points = {}
    for pairing in (one for pairings in rounds for one in pairings if any(one.points)):
        points[pairing.players], points[pairing.players[::-1]] = pairing.points
    yield "   " + "".join(f"{number:>4}" for number in range(1, len(rows) + 1))
    for number, row in enumerate(rows, 1):
        scored = (points.get((row.name, other.name)) for other in rows)
        cells = ["·" if cell is None else f"{cell:g}" for cell in scored]
        cells[number - 1] = "×"
        yield f"{number:3}{''.join(f'{cell:>4}' for cell in cells)}  {one_line(row.name)}"


def lines(event: Event) -> Iterator[str]:
    """The whole event. Its `pairings` must hold every round."""
    yield heading(event.summary)
    yield from (f"   {one_line(delay)}" for delay in describe_delays(event))
    for name, pairings in numbered_rounds(event):
        yield f"\n{name}"
        for pairing in pairings:
            yield f"  {one_line(describe_pairing(pairing))}"
            for game, what in describe_games(pairing).items():
                yield f"    {one_line(f'{what} ({game})')}"
    if event.pairings and event.summary.terms.format == "round-robin":
        yield "\nCrosstable"
        yield from crosstable(event.rows, event.pairings)
    if not event.pairings:
        why = {one.name: f" {one.why}" for one in event.absent}
        yield from (f"  {one_line(row.name + why.get(row.name, ''))}" for row in event.rows)
    elif event.summary.terms.format != "knockout":
        yield "\n  #  Points     W-L-D  Entrant"
        for row in event.rows:
            record, status = f"{row.wins}-{row.losses}-{row.draws}", row.status
            name = one_line(row.name) + f" ({status})" * (status != "in")
            yield f"{row.rank:3}  {row.points:6g}  {record:>8}  {name}"
