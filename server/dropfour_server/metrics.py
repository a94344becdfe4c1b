"""What `/metrics` tells Prometheus."""

from collections import Counter as Tally
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    ProcessCollector,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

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

    def counter(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        self._registry.register(_ReadCounter(f"dropfour_{name}", meaning, read))

    def count(self, games: Sequence[FinishedGame]) -> None:
        for reason, number in Tally(game.record.reason for game in games).items():
            self._games.labels(reason).inc(number)
        self._moves.inc(sum(len(game.record.moves) - game.record.opening for game in games))

    def render(self) -> bytes:
        return generate_latest(self._registry)


@dataclass(frozen=True)
class _ReadCounter(Collector):
    """A total that is kept elsewhere. The library's Counter can only be added to."""

    name: str
    meaning: str
    read: Callable[[], float]

    def collect(self) -> Iterator[CounterMetricFamily]:
        yield CounterMetricFamily(self.name, self.meaning, self.read())
