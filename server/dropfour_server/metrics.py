"""What `/metrics` tells Prometheus."""

from collections import Counter as Tally
from collections.abc import Callable, Sequence

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)

from dropfour_protocol import Reason
from dropfour_server.records import FinishedGame


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._games = Counter(
            "dropfour_games", "Committed games, by ending.", ["reason"], registry=self._registry
        )
        self._moves = Counter(
            "dropfour_moves", "Moves played in committed games.", registry=self._registry
        )
        for reason in Reason:
            self._games.labels(reason)

    def gauge(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"dropfour_{name}", meaning, registry=self._registry).set_function(read)

    def count(self, games: Sequence[FinishedGame]) -> None:
        for reason, number in Tally(game.record.reason for game in games).items():
            self._games.labels(reason).inc(number)
        self._moves.inc(sum(len(game.record.moves) - game.record.opening for game in games))

    def render(self) -> bytes:
        return generate_latest(self._registry)
