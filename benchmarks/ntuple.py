"""The n-tuple learner beside AlphaZero.jl's published results, and beside the bots that search.

Each seed runs `dropfour train ntuple --minutes 10 --threads 2` from nothing. The network then moves
with 600 simulations in Pascal Pons's six sets, from `position_sets`. A mistake is
a move that gives a worse result than another would. Lost positions count, and cannot be got
wrong. A figure is the median over the seeds. The settings were tuned on seed 1, with positions from
`dropfour dataset`.

The first seed's network then plays `mcts` and `minimax` at equal time, by SPRT, from balanced
openings. A network for each of two other boards is trained on one thread, and plays `mcts` there.

Last, the write-ups' two bots and the network move in begin-hard, and docs/learners.svg is drawn.
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import Row
from benchmarks.position_sets import SETS, Positions, load
from dropfour_bots.built_in import build_built_in
from dropfour_bots.solver import Solver
from dropfour_bots.spec import parse_spec
from dropfour_bots.thinking import make_turn
from dropfour_client.games.statistics import Share, share
from dropfour_client.lab.experiments.charts import ChartRow, chart, diamond, dot
from dropfour_protocol import Rules

SEEDS = (101, 102, 103)
MINUTES = 10
OTHER_BOARDS = ("8x7", "11x9:5")
ALPHAZERO = {"middle-medium": 0.017, "begin-medium": 0.015, "begin-hard": 0.063}
_UNLIMITED = "simulations=1000000000"
_CHART = Path(__file__).parent.parent / "docs" / "learners.svg"


def measure() -> Iterator[Row]:
    sets = {kind.name: load(kind._replace(size=1000)) for kind in SETS}
    mistakes = partial(_mistakes, Solver())
    with TemporaryDirectory() as folder:
        specs = [f"ntuple:weights={folder}/{seed}" for seed in SEEDS]
        games = [_train(spec, seed, "--threads=2") for spec, seed in zip(specs, SEEDS, strict=True)]
        yield Row(f"ntuple: games in {MINUTES} minutes", ", ".join(f"{n:,}" for n in games))
        for name, (title, positions) in sets.items():
            each = [mistakes(f"{spec},simulations=600", positions) for spec in specs]
            figures = ", ".join(f"{count / len(positions):.1%}" for count in each)
            yield Row(
                f"ntuple: mistakes in {title}",
                f"{median(each) / len(positions):.1%} ({figures}); "
                f"AlphaZero.jl {ALPHAZERO.get(name, 0):.1%}",
            )
        for opponent in ("mcts", "minimax:depth=42"):
            yield from _matches(specs[0], opponent, "--openings=balanced:6")
        yield from _on_other_boards(folder)
        yield from _learners(folder, specs[0], mistakes, sets["begin-hard"][1])


def _on_other_boards(folder: str) -> Iterator[Row]:
    specs = {
        board: f"ntuple:weights={folder}/{Rules.parse(board).file_name('w')}"
        for board in OTHER_BOARDS
    }
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda board: _train(specs[board], SEEDS[0], f"--rules={board}"), specs))
    for board, spec in specs.items():
        yield from _matches(spec, "mcts", f"--rules={board}")


def _learners(
    folder: str, spec: str, mistakes: Callable[[str, Positions], int], hard: Positions
) -> Iterator[Row]:
    tree = f"learner:memory={folder}/tree"
    _dropfour("train", tree, "--games=5000", "--seed=1")
    players = {
        "The move tree, after 5,000 games": f"{tree},learn=off",
        "Monte Carlo, 1,000 games a move": "montecarlo",
        "Monte Carlo, 1,000,000 games a move": "montecarlo:playouts=1000000",
        "ntuple, with no search": spec,
        "ntuple, with 600 simulations": f"{spec},simulations=600",
    }
    shares = {title: share(mistakes(player, hard), len(hard)) for title, player in players.items()}
    _CHART.write_text(_mistakes_chart(shares), encoding="utf-8")
    for title, found in shares.items():
        yield Row(f"Mistakes in begin-hard: {title}", f"{found.value:.1%}")


def _mistakes_chart(mistakes: Mapping[str, Share]) -> str:
    rows = [ChartRow(title, dot(found)) for title, found in mistakes.items()]
    rows.append(ChartRow("AlphaZero.jl, with 600 simulations", diamond(ALPHAZERO["begin-hard"])))
    return chart("Mistakes in hard openings", "ours", "published", rows)


def _train(spec: str, seed: int, option: str) -> int:
    return int(_dropfour("train", spec, f"--minutes={MINUTES}", f"--seed={seed}", option)["games"])


def _matches(spec: str, opponent: str, option: str) -> Iterator[Row]:
    for ms in (10, 100):
        terms = f"--move-ms={ms}", "--sprt", "--elo1=50", "--parallel=2", "--seed=1", option
        result = _dropfour("match", f"{spec},{_UNLIMITED}", opponent, *terms)
        record = "+{wins} -{losses} ={draws}".format_map(result)
        yield Row(
            f"ntuple against {opponent}, {option}, {ms} ms",
            f"{result['sprt']['accepted']}: {record}, "
            f"forfeits {result['forfeits']}, ms a move {result['ms_per_move']}",
        )


def _mistakes(solver: Solver, spec: str, positions: Positions) -> int:
    bot = build_built_in(parse_spec(spec), Rules())
    return sum(
        not solver.reaches(
            board, bot.choose(make_turn(board, move_ms=60_000, seed=n)), min(score, 1)
        )
        for n, (board, score) in enumerate(positions)
        if score >= 0
    )


def _dropfour(*arguments: str) -> Any:
    command = [sys.executable, "-m", "dropfour_client", *arguments, "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
