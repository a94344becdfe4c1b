"""A match's games in batches, each of which any worker can play by itself."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, starmap, takewhile
from threading import Event
from typing import NamedTuple

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.spec import Spec
from dropfour_bots.submissions.bundles import pack
from dropfour_bots.submissions.copies import contents_of, own_copy
from dropfour_client.display.progress import note
from dropfour_client.games.loaded import loaded
from dropfour_client.games.replays import Replays
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.playing import play_numbered
from dropfour_client.lab.match.tally import Played
from dropfour_client.local.repeating import player_environment
from dropfour_client.workers.cluster import Cluster
from dropfour_client.workers.jobs import Workers, in_order
from dropfour_protocol import DropfourError
from dropfour_protocol.messages import Schedule

# A batch plays for at least this long, and for several times as long as its bots took to load.
_LEAST_SECONDS = 1.0
_PLAY_PER_LOAD = 10
_LARGEST_BATCH = 4096

Options = tuple[Mapping[str, str], Mapping[str, str]]


class Batch(NamedTuple):
    """`options` are laid over A's and B's own. The first game is the match's `first_number`."""

    orders: list[Schedule]
    options: Options = ({}, {})
    first_number: int = 0


class BatchReport(NamedTuple):
    games: list[Played]
    load_seconds: float
    play_seconds: float


@dataclass(frozen=True)
class _Setting:
    specs: Sequence[Spec]
    conditions: Conditions
    limits: Limits
    replays: Replays


class Batches:
    """The plan's two bots, wherever the workers are. A cluster is sent their files once."""

    def __init__(self, workers: Workers, plan: MatchPlan) -> None:
        limits = plan.limits
        self._workers = workers
        self._bundles = []
        if isinstance(workers, Cluster):
            copies = [contents_of(spec, plan.rules) for spec in plan.specs]
            self._bundles = [workers.send(pack(copy.files)) for copy in copies]
            specs = [
                replace(copy.spec, adapted=spec.adapted)
                for copy, spec in zip(copies, plan.specs, strict=True)
            ]
        else:
            specs = [
                spec if spec.is_built_in or limits.confine == "off" else own_copy(spec)
                for spec in plan.specs
            ]
        self._setting = _Setting(specs, plan.conditions(), limits, Replays(note))

    def play(self, batches: Iterable[Batch]) -> Iterator[BatchReport]:
        shared = self._setting, self._bundles, self._workers.stop
        return in_order(self._workers, _play, batches, *shared)

    def games(self, match: Match, options: Options = ({}, {})) -> Iterator[Played]:
        """The match's games in order. Batches start small, and grow until loading hardly counts."""
        size, orders = 2, match.orders()

        def batches() -> Iterator[Batch]:
            number = 0
            while True:
                # Near the end, what is left is shared among the workers.
                share = 2 * max((match.plan.games - number) // self._workers.count() // 2, 1)
                if not (some := list(islice(orders, min(size, share)))):
                    return
                yield Batch(some, options, number)
                number += len(some)

        for games, load_seconds, play_seconds in self.play(batches()):
            if play_seconds < max(_LEAST_SECONDS, _PLAY_PER_LOAD * load_seconds):
                size = max(size, min(4 * len(games), _LARGEST_BATCH))
            yield from games


def require_no_learning(specs: Iterable[Spec], what: str) -> None:
    for spec in specs:
        if spec != spec.frozen():
            raise DropfourError(
                f"{what} plays copies of a bot, which cannot share what they learn; "
                f"write {spec.frozen()}"
            )


def _play(
    batch: Batch, setting: _Setting, bundles: Sequence[bytes], stop: Event | None
) -> BatchReport:
    os.environ.update(player_environment())
    began = time.monotonic()
    with ExitStack() as stack:
        bots = []
        for side, spec in enumerate(setting.specs):
            bot = loaded(
                spec.with_options(**batch.options[side]),
                setting.conditions,
                setting.limits,
                bundle=bundles[side] if bundles else None,
                say=note,
                in_thread=True,
            )
            bots.append(stack.enter_context(bot))
        ready = time.monotonic()
        orders = takewhile(lambda _: not (stop and stop.is_set()), batch.orders)
        play = partial(play_numbered, setting.replays, setting.conditions.rules, bots)
        games = list(starmap(play, enumerate(orders, batch.first_number)))
        return BatchReport(games, ready - began, time.monotonic() - ready)
