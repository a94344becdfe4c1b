"""The solver, on a thread of its own. It is not imported until a game begins or somebody asks."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from random import Random
from typing import TYPE_CHECKING, TypeVar, cast

from dropfour_bots.review import Review
from dropfour_client.local.processes import compile_solver
from dropfour_protocol import Board, DropfourError
from dropfour_protocol.coaching import Analyse, Analysis, GetPuzzle, PlayPuzzle, Puzzle
from dropfour_protocol.threads import in_thread

if TYPE_CHECKING:
    from dropfour_bots.analysis.coach import Coach
    from dropfour_bots.solver import Solver

T = TypeVar("T")

_one_at_a_time = threading.Lock()
_warm, _asked_to_prepare = threading.Event(), threading.Event()


def waiting_note() -> str:
    return "Solving…" if _warm.is_set() else "Loading the solver. Its first use compiles it…"


async def prepare() -> None:
    """Load the solver before it is wanted. Another process compiles it, or the screen would lag."""
    if not (_warm.is_set() or _asked_to_prepare.is_set()):
        _asked_to_prepare.set()
        with suppress(DropfourError, OSError):  # Whoever asks for a hint is told the cause.
            await compile_solver()
            await _on_thread(lambda stop: _solver())


async def column_scores(board: Board) -> list[int | None]:
    return await _on_thread(lambda stop: _solver().scores(board, stop=stop))


async def review(moves: tuple[int, ...]) -> Review:
    return await _on_thread(lambda stop: _coach().review(moves, stop))


async def analyse(moves: tuple[int, ...], opening: int) -> Analysis:
    question = Analyse(moves, review=True, opening=opening)
    return cast(Analysis, await _on_thread(lambda stop: _coach().answer(question, stop)))


async def puzzle(question: GetPuzzle | PlayPuzzle) -> Puzzle:
    return cast(Puzzle, await _on_thread(lambda stop: _coach().answer(question, stop)))


@cache
def _coach() -> "Coach":
    from dropfour_bots.analysis.coach import Coach

    return Coach(_solver(), Random())


@cache
def _solver() -> "Solver":
    from dropfour_bots.solver import Solver

    return Solver()


async def _on_thread(job: Callable[[threading.Event], T]) -> T:
    stop = threading.Event()

    def work() -> T:
        with _one_at_a_time:
            answer = job(stop)
        _warm.set()
        return answer

    try:
        return await in_thread(work)
    finally:
        stop.set()
