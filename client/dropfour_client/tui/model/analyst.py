"""The solver, on a thread of its own. Nothing is imported or compiled until somebody asks."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from random import Random
from typing import TYPE_CHECKING, TypeVar, cast

from dropfour_bots.review import Review, review_game
from dropfour_protocol import Board
from dropfour_protocol.coaching import Analyse, Analysis, GetPuzzle, PlayPuzzle, Puzzle

if TYPE_CHECKING:
    from dropfour_bots.analysis.coach import Coach
    from dropfour_bots.solver import Solver

T = TypeVar("T")

_one_at_a_time = threading.Lock()
_warm = threading.Event()


def waiting_note() -> str:
    return "Solving…" if _warm.is_set() else "Loading the solver. Its first use compiles it…"


async def column_scores(board: Board) -> list[int | None]:
    return await _on_thread(lambda stop: _solver().scores(board, stop=stop))


async def review(moves: tuple[int, ...]) -> Review:
    return await _on_thread(lambda stop: review_game(moves, _solver(), stop=stop))


async def analyse(board: Board) -> Analysis:
    question = Analyse(board.moves, review=True)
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
    answer: Future[T] = Future()
    stop = threading.Event()

    def work() -> None:
        with _one_at_a_time:
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(job(stop))
                    _warm.set()
                except Exception as error:
                    answer.set_exception(error)

    # Not an executor's thread, which would hold up quitting until the compiler had finished.
    threading.Thread(target=work, name="solver", daemon=True).start()
    try:
        return await asyncio.wrap_future(answer)
    finally:
        stop.set()
