"""The queue of hosted bots for the cores. A bot's clock stands still until it has one."""

from collections.abc import Iterator

from dropfour_server.arena.games.active_game import ActiveGame


class Cores:
    def __init__(self) -> None:
        self.count = 1
        self._thinking: set[ActiveGame] = set()
        self._waiting: dict[ActiveGame, float] = {}

    def request(self, active: ActiveGame, now_ms: float) -> None:
        """A game that has been slow waits behind quicker ones, but only for a while."""
        first, second = active.game.clocks
        moves = max(1, len(active.game.board.moves) - active.terms.opening)
        self._waiting[active] = now_ms + 2 * (first.used_ms + second.used_ms) / moves

    def release(self, active: ActiveGame) -> None:
        self._thinking.discard(active)
        self._waiting.pop(active, None)

    def grant(self) -> Iterator[ActiveGame]:
        while self._waiting and len(self._thinking) < self.count:
            del self._waiting[active := min(self._waiting, key=self._waiting.__getitem__)]
            self._thinking.add(active)
            yield active
