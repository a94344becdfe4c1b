"""Games between two bots, in pairs from one opening with the seats swapped."""

import asyncio
import itertools
import secrets
import shutil
import threading
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from msgspec.structs import replace

from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.isolation.cores import on_one_core, usable_cores
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.registry import require_playable
from dropfour_bots.spec import Spec
from dropfour_client.display.progress import note
from dropfour_client.display.words import one_line
from dropfour_client.games.driver import Driver, private_driver
from dropfour_client.games.loaded import BotLaunch, LoadedOutsideBot
from dropfour_client.games.openings import Opening
from dropfour_client.lab.match.tally import SIDES, MatchTally, Played
from dropfour_protocol.files import FileError
from dropfour_protocol.messages import Schedule
from dropfour_protocol.names import nearest_name
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.temporary import private_folder

DEFAULT_GAMES = 100
DEFAULT_MOVE_MS = 100
MOST_GAMES = 1_000_000

# Beyond this, waiting behind each other's moves costs instant bots a real part of the clock.
_MOST_SLOTS = 256
_ORDERS_PER_SLOT = 4
_FEWEST_ORDERS = 32
_LONGEST_TITLE = 40
_SEED_BITS = 48
_HINT_SECONDS = 10
_STILL_LOADING = "Waiting for the bots to load, and to make a first move that is not timed"


@dataclass(frozen=True)
class MatchPlan:
    """Up to `parallel` games run at once, as far as that is fair."""

    specs: tuple[Spec, Spec]
    games: int
    move_ms: int
    seed: int | str
    parallel: int = 1
    bank_ms: int = 0
    frozen_dice: bool = False  # Every game gets the same seed.
    logs: tuple[Path, Path] | None = None
    # In every id and name, so that matches can share a server.
    tag: str = field(default_factory=lambda: secrets.token_hex(4))
    rules: Rules = STANDARD
    limits: Limits = field(default_factory=Limits.from_environment)

    def __post_init__(self) -> None:
        for spec in self.specs:
            require_playable(spec.kind, self.rules)

    @property
    def titles(self) -> tuple[str, str]:
        """What people call the two bots."""
        a, b = (_title(spec) for spec in self.specs)
        return (a, b) if a != b else (f"{a} (A)", f"{b} (B)")

    @property
    def slots(self) -> int:
        """Games at once on one pair of processes."""
        instant = all(spec.is_instant for spec in self.specs)
        return min(self.parallel, _MOST_SLOTS) if instant else 1

    @property
    def process_pairs(self) -> int:
        """Pairs of processes. One bot thinks at a time in each, so each needs one core."""
        if all(spec.is_instant for spec in self.specs) or self.has_memory:
            return 1
        return min(self.parallel, usable_cores(), (self.games + 1) // 2)

    @property
    def has_memory(self) -> bool:
        """A learner's memory has one writer, so its process cannot be doubled."""
        return any(spec.memory for spec in self.specs)

    @asynccontextmanager
    async def own_driver(self) -> AsyncIterator[Driver]:
        """A private server for these two bots alone."""
        takes_turns = self.parallel == 1 and all(spec.is_instant for spec in self.specs)
        with on_one_core() if takes_turns else nullcontext():
            async with private_driver(self.rules) as driver:
                yield driver

    async def play(
        self, driver: Driver, openings: Iterable[Opening] | None = None
    ) -> AsyncGenerator[Played, None]:
        """Start the bots, and yield the games in order. They start empty unless told otherwise."""
        seatings, numbers = (self.titles, self.titles[::-1]), itertools.count()
        with private_folder() as scratch:
            specs = self.lent_specs(scratch)
            pairs = [self._launches(specs, number) for number in range(self.process_pairs)]
            names = [(a.name, b.name) for a, b in pairs]
            orders = self.orders(itertools.repeat(()) if openings is None else openings, names)
            ahead = max(_ORDERS_PER_SLOT * self.slots * len(pairs), _FEWEST_ORDERS)
            hint = asyncio.get_running_loop().call_later(_HINT_SECONDS, note, _STILL_LOADING)
            async with (
                driver.players(*itertools.chain(*pairs)) as bots,
                aclosing(driver.play(orders, ahead=ahead)) as games,
            ):
                hint.cancel()
                for title, bot in zip(self.titles, bots, strict=False):
                    if isinstance(bot, LoadedOutsideBot) and bot.bot.advice:
                        note(f"{title}: {bot.bot.advice}")
                async for record, fault in games:
                    number = next(numbers)
                    yield Played(number, replace(record, players=seatings[number % 2]), fault)

    async def tally(self, driver: Driver, on_game: Callable[[Played], None]) -> MatchTally:
        """Play every game, from the empty board."""
        tally = MatchTally()
        async with aclosing(self.play(driver)) as games:
            async for game in games:
                tally.add(game)
                on_game(game)
        return tally

    def lent_specs(self, scratch: Path) -> list[Spec]:
        """The bots as they play: a match leaves the house learner's memory as it was."""
        return [_lend_memory(self.specs[s], scratch / f"memory-{s}.txt", self.rules) for s in SIDES]

    def conditions(self, *, advised: bool = False) -> Conditions:
        return Conditions(
            self.move_ms, self.bank_ms, str(self.seed), advised=advised, rules=self.rules
        )

    def _launches(self, specs: list[Spec], pair: int) -> list[BotLaunch]:
        core = threading.Lock()
        return [
            BotLaunch(
                nearest_name(f"{spec.label[:12]}-{'AB'[side]}{pair + 1}-{self.tag}"),
                spec,
                self.slots,
                self.logs[side] if self.logs else None,
                limits=self.limits,
                core=core,
                conditions=self.conditions(advised=not pair),
            )
            for side, spec in enumerate(specs)
        ]

    def orders(
        self, openings: Iterable[Opening], pairs: Sequence[tuple[str, str]] = ()
    ) -> Iterator[Schedule]:
        """The `pairs` of names take turns at the openings. With none, the titles play them all."""
        pairs = pairs or [self.titles]
        rng = Random(f"games {self.seed}")
        twice = (opening for opening in openings for _ in SIDES)
        seed = rng.getrandbits(_SEED_BITS)
        for number, opening in zip(range(self.games), twice, strict=False):
            a, b = pairs[number // 2 % len(pairs)]
            yield Schedule(
                game=f"{self.tag}-{number + 1}",
                players=(b, a) if number % 2 else (a, b),
                opening=opening,
                move_ms=self.move_ms,
                bank_ms=self.bank_ms,
                seed=seed,
            )
            seed = seed if self.frozen_dice else rng.getrandbits(_SEED_BITS)


def _lend_memory(spec: Spec, copy: Path, rules: Rules) -> Spec:
    """Give a learner that names no memory a copy of the house learner's."""
    if not (spec.memory and spec.uses_house_memory):
        return spec
    original = spec.memory.default_path(rules)
    try:
        shutil.copyfile(original, copy)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise FileError(f"cannot copy {original}: {error.strerror}") from error
    return spec.with_options(**{spec.memory.option: str(copy)})


def _title(spec: Spec) -> str:
    text = one_line(str(spec))
    return text if len(text) <= _LONGEST_TITLE else one_line(spec.label[:_LONGEST_TITLE])
