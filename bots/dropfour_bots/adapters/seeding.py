"""Making a Python bot's random numbers follow from the referee's seed."""

import importlib.util
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType
from typing import Any

_SPARE_DICE = random.Random()
_SEED_RANDOM = random.Random.seed


class RandomSeeder:
    """Seeds `random` and `numpy.random` in a bot's own process, each unless its author ever has.

    It also seeds the generators that the bot makes with no seed. It is an import hook too, since
    most bots never need NumPy.
    """

    def __init__(self) -> None:
        self._dice = random.Random()
        self._process = os.getpid()
        self._seed: object = None
        self._made = 0
        self._seeders: dict[ModuleType, Any] = {}
        # By the line that made them. One that is kept would carry on across games, and so depend
        # on their order.
        self._randoms: dict[int, random.Random] = {}
        self._generators: dict[int, Any] = {}
        self._take_over(random)
        self._adopt_randoms()
        sys.meta_path.insert(0, self)

    def seed(self, seed: object) -> None:
        if random in self._seeders:
            self._seeders[random](_for_random(seed))
        self._seed, self._made = seed, 0
        for line, kept in self._randoms.items():
            _SEED_RANDOM(kept, f"line {line} {seed}")
        if numpy := sys.modules.get("numpy.random"):
            self._seed_numpy(numpy)

    def find_spec(self, name: str, *where: object) -> ModuleSpec | None:
        if name != "numpy.random":
            return None
        sys.meta_path.remove(self)
        spec, adopt = importlib.util.find_spec(name), self._adopt_numpy

        class Loader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                super().exec_module(module)
                adopt(module)

        if spec and spec.origin:
            spec.loader = Loader(name, spec.origin)
        return spec

    def _entropy(self, bits: int) -> int:
        """What stands in for the system's. A bot's child processes must each get their own."""
        if self._seed is None or os.getpid() != self._process:
            return random.SystemRandom().getrandbits(bits)
        self._made += 1
        return random.Random(f"made {self._made} {self._seed}").getrandbits(bits)

    def _take_over(self, module: ModuleType) -> None:
        seed = self._seeders[module] = module.seed

        def authors_seed(*arguments: Any, **options: Any) -> None:
            if next(iter((*arguments, *options.values())), None) is None:
                seed(self._entropy(32))
            else:
                self._seeders.pop(module, None)
                seed(*arguments, **options)

        vars(module)["seed"] = authors_seed

    def _adopt_randoms(self) -> None:
        def seed(made: random.Random, a: Any = None, version: int = 2) -> None:
            self._randoms = {line: one for line, one in self._randoms.items() if one is not made}
            if a is None:
                a = self._entropy(64)
                self._randoms[_callers_line()] = made
            _SEED_RANDOM(made, a, version)

        random.Random.seed = seed  # type: ignore[assignment, method-assign]

    def _adopt_numpy(self, numpy: ModuleType) -> None:
        make = numpy.default_rng

        def default_rng(seed: Any = None) -> Any:
            if seed is not None:
                return make(seed)
            is_ours = os.getpid() == self._process
            generator = make(self._dice.getrandbits(64) if is_ours else None)
            self._generators[_callers_line()] = generator.bit_generator
            return generator

        vars(numpy)["default_rng"] = default_rng
        # RandomState, SeedSequence and the bit generators all draw from this.
        vars(numpy.bit_generator)["randbits"] = self._entropy
        self._take_over(numpy)
        if self._seed is not None:
            self._seed_numpy(numpy)

    def _seed_numpy(self, numpy: ModuleType) -> None:
        number = _for_numpy(self._seed, self._dice)
        if numpy in self._seeders:
            self._seeders[numpy](number)
        for line, generator in self._generators.items():
            generator.state = numpy.PCG64([number, line]).state


def seed_generators(seed: object) -> None:
    """As RandomSeeder would, in a process that is not ours. Call it within `generators_kept`."""
    import numpy

    random.seed(_for_random(seed))
    numpy.random.seed(_for_numpy(seed, _SPARE_DICE))


@contextmanager
def generators_kept() -> Iterator[None]:
    """Afterwards, `random` and `numpy.random` go on as if nothing had been drawn."""
    import numpy

    pythons, numpys = random.getstate(), numpy.random.get_state(legacy=False)
    try:
        yield
    finally:
        random.setstate(pythons)
        numpy.random.set_state(numpys)


def _callers_line() -> int:
    frame = sys._getframe()
    while frame.f_back and frame.f_code.co_filename in (__file__, random.__file__):
        frame = frame.f_back
    return frame.f_lineno


def _for_random(seed: object) -> str:
    return f"random {seed}"  # Not the same as `turn.rng`.


def _for_numpy(seed: object, dice: random.Random) -> int:
    dice.seed(f"numpy {seed}")
    return dice.getrandbits(32)
