"""The penalty for aborting games: a wait before the next game, which grows with each abort."""

from math import ceil

from dropfour_protocol.messages import Waiting
from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.peers import Player

_REMEMBERED_MS = 3_600_000
_FREE_ABORTS = 2
_FIRST_WAIT_MS, _LONGEST_WAIT_MS = 30_000, 600_000


def may_abort(active: ActiveGame, player: Player) -> bool:
    """A person may, before their first disc. Bots may not, so a ladder pair is always played."""
    return player.is_human and not active.has_disc_of(player) and not active.terms.scheduled


class Aborts:
    def __init__(self) -> None:
        self._times_ms: dict[Player, list[float]] = {}
        self._free_at_ms: dict[Player, float] = {}

    def note(self, active: ActiveGame, leaver: Player, now_ms: float) -> None:
        """Leaving a bot in an unrated game harms nobody."""
        if not (active.terms.rated or active.opponent_of(leaver).is_human):
            return
        earlier = [ms for ms in self._times_ms.get(leaver, ()) if now_ms - ms < _REMEMBERED_MS]
        self._times_ms[leaver] = [*earlier, now_ms]
        if (excess := len(earlier) - _FREE_ABORTS) >= 0:
            self._free_at_ms[leaver] = now_ms + min(_FIRST_WAIT_MS * 2**excess, _LONGEST_WAIT_MS)
            leaver.must_wait = True

    def explain(self, player: Player, now_ms: float) -> None:
        if player.must_wait:
            seconds = ceil((self._free_at_ms[player] - now_ms) / 1000)
            player.send(Waiting("aborts", f"Waiting {seconds} s, since you left several games"))

    def tick(self, now_ms: float) -> list[Player]:
        """Return those whose wait is over."""
        freed = [player for player, at_ms in self._free_at_ms.items() if at_ms <= now_ms]
        for player in freed:
            del self._free_at_ms[player]
            player.must_wait = False
        return freed
