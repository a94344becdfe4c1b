"""How long the games will take."""

import time
from collections.abc import Iterable, Mapping

from dropfour_client.tournament.model import Check

_MOVES_EACH = 12
_REFEREE_MS = 20


def game_seconds(first_move_ms: float, second_move_ms: float) -> float:
    return (_REFEREE_MS + _MOVES_EACH * (first_move_ms + second_move_ms)) / 1000


def describe_duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


class Forecast:
    """Games are weighed by their players' trial moves, since the slow ones may all come first."""

    def __init__(self, checks: Mapping[str, Check], games: Iterable[tuple[str, str]]) -> None:
        self._checks = checks
        self._weight_left = self.worker_seconds = sum(map(self._weight, games))
        self._began = time.monotonic()

    def add(self, players: tuple[str, str]) -> None:
        self._weight_left -= self._weight(players)

    def time_left(self) -> str:
        pace = (time.monotonic() - self._began) / (self.worker_seconds - self._weight_left)
        return f"about {describe_duration(pace * self._weight_left)} left"

    def _weight(self, players: tuple[str, str]) -> float:
        return game_seconds(*(self._checks[name].move_ms for name in players))
