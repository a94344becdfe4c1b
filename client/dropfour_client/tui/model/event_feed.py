"""Following one event, and fetching the earlier rounds that its news leaves out."""

import re
from typing import NamedTuple

from dropfour_client.display.event_news import describe_prospects, round_name
from dropfour_client.display.events import describe_score
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Event, Link
from dropfour_protocol import messages as wire


class Place(NamedTuple):
    """Where a game stands in an event. All three count from 1."""

    event: int
    round: int
    table: int


def place_of(game_id: str) -> Place | None:
    numbers = re.fullmatch(r"event([1-9]\d{0,8})-([1-9]\d*)-([1-9]\d*)-\d+", game_id)
    return Place(*map(int, numbers.groups())) if numbers else None


class EventFeed:
    """One event's latest state. A screen opens it, gives it all that it hears, and closes it."""

    def __init__(self, link: Link, number: int) -> None:
        self._link, self.number = link, number
        self.event: wire.Event | None = None
        self._rounds: dict[int, tuple[wire.Pairing, ...]] = {}  # Those that are over.
        self._asked: set[int] = set()

    def open(self) -> None:
        self._link.follow_event(self.number)

    def close(self) -> None:
        self._link.unfollow_event(self.number)

    def hear(self, news: Event) -> None:
        if isinstance(news, wire.Welcome):
            self._asked.clear()
        elif isinstance(news, wire.Event) and news.summary.event == self.number:
            self.event = news
        elif (
            isinstance(news, wire.EventRound)
            and news.event == self.number
            and news.round in self._asked
        ):
            self._rounds[news.round] = news.pairings

    def round(self, number: int) -> tuple[wire.Pairing, ...]:
        """A round's pairings. One that is not here yet is empty, and is fetched."""
        if self.event is None or not 1 <= number <= self.event.summary.round:
            return ()
        index = number - 1 - self.event.summary.round + len(self.event.pairings)
        if index >= 0:
            return self.event.pairings[index]
        # One at a time, so that a long event stays within the server's limits.
        if number not in self._rounds and self._asked <= self._rounds.keys():
            self._asked.add(number)
            self._link.send(wire.GetEventRound(self.number, number))
        return self._rounds.get(number, ())

    def describe_game(self, game: GameView) -> tuple[str, str, str]:
        """Its event and round, its pairing's score, and what comes next for us once it is over."""
        place = place_of(game.id)
        found = self.round(place.round)[place.table - 1 :] if place else ()
        if not (self.event and place and found) or set(found[0].players) != set(game.players):
            return "", "", ""
        pairing, summary = found[0], self.event.summary
        round = round_name(summary.terms.format, place.round, summary.rounds)
        # The event hears of a game's end a moment after its players do.
        is_counted = game.end and (pairing.state, pairing.game) != ("playing", game.id)
        is_ours = self._link.name in game.players
        return (
            f"{summary.terms.title} · {round}",
            describe_score(pairing),
            describe_prospects(self.event, self._link.name) if is_counted and is_ours else "",
        )
