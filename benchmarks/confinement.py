"""What confinement adds to a bot's start and to a move.

The same bot is run with and without it, on one core and in alternating turns. Each turn gives a
pair of times, and the medians of their differences and ratios are reported. A start is the CPU
time of the runner, the monitor and the bot. A move is the wall-clock time that the runner waits.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks import Row
from dropfour_bots import Bot
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.isolation.fork_server import FORK_SERVER
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.spec import Spec
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Board
from dropfour_protocol.temporary import private_folder

_INSTANT = "def choose(turn):\n    return turn.board.open_columns[0]\n"
_SEARCHING = """
def count(board, depth):
    if not depth or board.outcome():
        return 1
    return sum(count(board.drop(column), depth - 1) for column in board.open_columns)

def choose(turn):
    count(turn.board, 4)
    return turn.board.open_columns[0]
"""
_STARTING = "import os\ndef choose(turn):\n    return os.system('true')\n"
_STARTS = {"a plain Python bot": (_INSTANT, 60), "a NumPy bot": (f"import numpy\n{_INSTANT}", 30)}
_MOVES = {
    "that is instant": (_INSTANT, 1000),
    "that searches": (_SEARCHING, 40),
    "that starts a process": (_STARTING, 40),
}
# The same code runs a little faster in one process than in the next, so many are tried.
_PROCESSES = 10
_BOTH = [Limits(shares_cores=True, confine=confine) for confine in ("off", "require")]
_counted: set[int] = set()


def measure() -> Iterator[Row]:
    with FORK_SERVER.in_use(), private_folder() as folder, _on_one_core():
        spec = Spec("python", "bot.py", folder=folder)
        for title, (source, turns) in _STARTS.items():
            spec.file.write_text(source)
            pairs = _in_turns([partial(_time_start, spec, limits) for limits in _BOTH], turns)
            added = median(confined - free for free, confined in pairs)
            yield Row(f"Confinement, added to the start of {title}", f"{added:.1f} ms{_of(pairs)}")
        for title, (source, turns) in _MOVES.items():
            spec.file.write_text(source)
            pairs = [pair for _ in range(_PROCESSES) for pair in _time_moves(spec, turns)]
            share = median(confined / free for free, confined in pairs) - 1
            yield Row(f"Confinement, added to a move {title}", f"{share:+.1%}{_of(pairs)}")


@contextmanager
def _on_one_core() -> Iterator[None]:
    """Processes that only take turns would otherwise lose a third of their speed to waking."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {psutil.Process().cpu_num()})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _of(pairs: list[tuple[float, float]]) -> str:
    return f" (of {median(free for free, _ in pairs):.3g} ms)"


def _in_turns(timers: list[Callable[[], float]], turns: int) -> list[tuple[float, float]]:
    free, confined = timers
    free(), confined()
    return [
        (free(), confined()) if turn % 2 else (confined(), free())[::-1] for turn in range(turns)
    ]


def _time_start(spec: Spec, limits: Limits) -> float:
    began = time.process_time()
    with closing(load_bot(spec, limits=limits, conditions=Conditions(warms_up=False))):
        ours = 1000 * (time.process_time() - began)
        servers = psutil.Process().children()
        return ours + sum(_cpu_ms(fork) for one in servers for fork in one.children(recursive=True))


def _cpu_ms(process: psutil.Process) -> float:
    """To the nanosecond, where psutil counts in ticks. An earlier bot's monitor may be leaving."""
    with suppress(OSError):
        if process.pid not in _counted:
            _counted.add(process.pid)
            threads = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
            return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6
    return 0


def _time_moves(spec: Spec, turns: int) -> list[tuple[float, float]]:
    with ExitStack() as held:
        bots = [held.enter_context(closing(load_bot(spec, limits=limits))) for limits in _BOTH]
        return _in_turns([partial(_time_move, bot) for bot in bots], turns)


def _time_move(bot: Bot) -> float:
    turn, began = make_turn(Board(), move_ms=60_000), time.perf_counter()
    bot.choose(turn)
    return 1000 * (time.perf_counter() - began)
