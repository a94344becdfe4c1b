"""A knockout's bracket, in text."""

from collections.abc import Iterator, Sequence

from textual.content import Content

from dropfour_client.display.event_news import round_name
from dropfour_client.display.words import one_line
from dropfour_protocol.messages import Event, Pairing

_READABLE_PAIRINGS = 8
_NARROWEST, _WIDEST = 18, 32
_BESIDE_NAME = 8


def draw_bracket(event: Event, own_name: str, width: int) -> Content:
    """A large one drops its early rounds once they are over, and shows as many as fit."""
    rounds: list[Sequence[Pairing]] = [*event.pairings]
    small = (n for n, pairings in enumerate(rounds) if len(pairings) <= _READABLE_PAIRINGS)
    first, most = next(small, len(rounds) - 1), max(1, width // _NARROWEST)
    first = max(first, len(rounds) - most)
    while len(rounds[-1]) > 1:
        rounds.append(_following(rounds[-1]))
    shown = rounds[first : first + most]
    each = min(width // len(shown), _WIDEST)
    columns = [
        [
            Content.styled(round_name("knockout", first + depth + 1, len(rounds)), "$quiet"),
            *_column(pairings, depth, own_name, each - _BESIDE_NAME),
        ]
        for depth, pairings in enumerate(shown)
    ]
    lines = zip(*columns, strict=True)
    return Content("\n").join(
        Content.assemble(*(cell.truncate(each, pad=True) for cell in line)) for line in lines
    )


def _following(pairings: Sequence[Pairing]) -> list[Pairing]:
    names = ["" if one.winner is None else one.players[one.winner] for one in pairings]
    pairs = zip(names[::2], names[1::2], strict=True)
    return [Pairing(pair, (0, 0), None, "waiting") for pair in pairs]


def _column(pairings: Sequence[Pairing], depth: int, own: str, room: int) -> Iterator[Content]:
    """Each pairing stands level with the middle of the two that lead to it."""
    gap = [Content()] * (2**depth - 1)
    for pairing in pairings:
        yield from (*gap, _line(pairing, 0, own, room), _line(pairing, 1, own, room), *gap)


def _line(pairing: Pairing, side: int, own: str, room: int) -> Content:
    is_bye = len(pairing.players) == 1
    name = "bye" if is_bye and side else pairing.players[side]
    style = "" if pairing.winner is None else "bold" if pairing.winner == side else "$quiet"
    if name == own and not (is_bye and side):
        style += " underline"
    has_begun = not is_bye and (pairing.state != "waiting" or any(pairing.points))
    return Content.assemble(
        Content.styled(one_line(name) or "·", style).truncate(room, ellipsis=True, pad=True),
        (f" {pairing.points[side]:3g}" if has_begun else "    ", style.removesuffix(" underline")),
        (f" {'┐┘'[side]}", "$quiet"),
        ("●" * (pairing.state == "playing" and not side), "$success"),
    )
