"""The thoughts that a page embeds. A class's would take a hundred times the rest of the report."""

import msgspec

from dropfour_client.tournament.model import PlayedGame
from dropfour_protocol.thoughts import Thoughts

REPORT_BYTES = 1_000_000  # Shared equally among the entrants.
FEEDBACK_BYTES = 200_000


class Allowance:
    """One entrant's own thoughts, for as many whole games as fit. Its losses come first."""

    def __init__(self, most_bytes: int) -> None:
        self.is_exceeded = False
        self._left = most_bytes
        self._kept: dict[int, tuple[int, Thoughts]] = {}
        self._not_lost: list[int] = []

    def offer(self, number: int, game: PlayedGame, seat: int) -> None:
        own = tuple(one if ply % 2 == seat else None for ply, one in enumerate(game.thoughts))
        if not any(one and one.is_reported for one in own):
            return
        size, is_lost = len(msgspec.json.encode(own)), not game.points(seat)
        self.is_exceeded |= size > self._left
        while is_lost and size > self._left and self._not_lost:
            self._left += self._kept.pop(self._not_lost.pop())[0]
        if size <= self._left:
            self._left -= size
            self._kept[number] = size, own
            if not is_lost:
                self._not_lost.append(number)

    @property
    def thoughts(self) -> dict[int, Thoughts]:
        """By the game's number, with None for each of the opponent's moves."""
        return {number: own for number, (_, own) in self._kept.items()}
