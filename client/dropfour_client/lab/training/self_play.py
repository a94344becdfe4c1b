"""`dropfour train ntuple`: the network plays itself, and is tested as it goes."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dropfour_bots.engine.ntuple.learning import learn_from_game
from dropfour_bots.engine.ntuple.network import (
    Network,
    load_network,
    save_network,
)
from dropfour_bots.options import convert_options
from dropfour_bots.players.dumb import urgent_columns
from dropfour_bots.players.ntuple import NTupleBot
from dropfour_bots.registry import WEIGHTS
from dropfour_bots.solver import Solver
from dropfour_bots.spec import Spec
from dropfour_client.display.progress import note, progress
from dropfour_client.display.words import curve_line
from dropfour_client.lab.training.defender import (
    GAMES_BETWEEN_TESTS,
    TEST_GAMES,
    Opponent,
    perfect_defender,
    play_test,
)
from dropfour_client.local.repeating import new_seed
from dropfour_protocol import Board
from dropfour_protocol.files import FileLock

# A short run is tested more often, so that it still draws a curve.
_STRETCHES = (GAMES_BETWEEN_TESTS, 25_000, 10_000, 5000, 1000, 500, 100)
_FEWEST_STRETCHES = 3


class Point(NamedTuple):
    games: int
    score_against_perfect: float
    score_against_dumb: float


@dataclass
class SelfPlay:
    network: Network
    path: Path
    curve: list[Point] = field(default_factory=list)
    games: int = 0

    async def train(self, games: int) -> None:
        """Being cancelled stops it between games, and keeps them all."""
        network, defender = self.network, perfect_defender(Solver())
        last = network.games + games
        stretch = next((n for n in _STRETCHES if n * _FEWEST_STRETCHES <= games), _STRETCHES[-1])
        try:
            with progress("games", games) as meter:
                await self._test(defender)
                while network.games < last:
                    learn_from_game(network)
                    self.games += 1
                    meter.advance()
                    await asyncio.sleep(0)
                    if network.games % GAMES_BETWEEN_TESTS == 0:
                        save_network(network, self.path)
                    if network.games % stretch == 0 or network.games == last:
                        await self._test(defender)
        finally:
            save_network(network, self.path)

    async def _test(self, defender: Opponent) -> None:
        point = Point(self.network.games, await self._score(defender), await self._score(_dumb))
        self.curve.append(point)
        score = point.score_against_perfect
        note(f"After {point.games:,} games it scores {score:.1%} against a perfect defender")

    async def _score(self, opponent: Opponent) -> float:
        points = 0.0
        for number in range(TEST_GAMES):
            points += play_test(self.network.choose, opponent, number)
            await asyncio.sleep(0)
        return points / TEST_GAMES

    def as_json(self) -> str:
        curve = [point._asdict() for point in self.curve]
        return json.dumps(
            {
                "games": self.games,
                "total_games": self.network.games,
                "curve": curve,
                "seed": self.network.seed,
            }
        )

    def as_text(self) -> str:
        lines = [f"{'Games':>9}  Against dumb  Against a perfect defender"]
        for games, score, against_dumb in self.curve:
            lines.append(curve_line(games, score, f"{against_dumb:12.1%}"))
        lines += [
            "",
            f"Each figure is its share of the points in {TEST_GAMES} games, moving first.",
            f"{self.path} has learned from {self.network.games:,} games.",
        ]
        return "\n".join(lines)


@contextmanager
def resumed(spec: Spec, seed: int | None) -> Iterator[SelfPlay]:
    """Take up the weights that the SPEC names, and keep other trainers from them."""
    options = convert_options(spec.kind, NTupleBot, spec.options)
    path = options.get("weights") or WEIGHTS.default_path()
    lock = FileLock(path, holder="dropfour train")
    try:
        network = load_network(path)
        if network is None:
            network = Network.untrained(new_seed() if seed is None else seed)
        elif seed is not None:
            network.seed = seed
        yield SelfPlay(network, path)
    finally:
        lock.release()


def _dumb(board: Board) -> list[int]:
    return urgent_columns(board) or board.open_columns
