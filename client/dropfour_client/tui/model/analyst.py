"""The solver, on a thread of its own. It is not imported until a game begins or somebody asks."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, TypeVar, cast

from dropfour_bots.analysis.generator import NoPuzzle
from dropfour_bots.review import Columns, Review
from dropfour_client.local.processes import compile_solver
from dropfour_protocol import Board, DropfourError, Rules
from dropfour_protocol.coaching import Analyse, Analysis, GetPuzzle, PlayPuzzle, Puzzle
from dropfour_protocol.threads import in_thread

if TYPE_CHECKING:
    from dropfour_bots.analysis.coach import Coach

T = TypeVar("T")

_MOST_TRIES = 10

_one_at_a_time = threading.Lock()
_warm: set[Rules] = set()
_asked_to_prepare: set[Rules] = set()


def waiting_note(rules: Rules) -> str:
    return "Solving…" if rules in _warm else "Loading the solver. Its first use compiles it…"


async def prepare(rules: Rules) -> None:
    """Load the solver before it is wanted. Another process compiles it, or the screen would lag."""
    if rules not in _warm | _asked_to_prepare:
        _asked_to_prepare.add(rules)
        with suppress(DropfourError, OSError):  # Whoever asks for a hint is told the cause.
            await compile_solver(rules)
            await _on_thread(rules, lambda coach, stop: None)


async def columns(board: Board, *, quick: bool = False) -> Columns:
    return await _on_thread(
        board.rules, lambda coach, stop: coach.columns(board, stop, quick=quick)
    )


async def review(game: Board) -> Review:
    return await _on_thread(game.rules, lambda coach, stop: coach.review(game, stop))


async def analyse(board: Board, opening: int) -> Analysis:
    question = Analyse(board.moves, review=True, opening=opening)
    answer = await _on_thread(board.rules, lambda coach, stop: coach.answer(question, stop))
    return cast(Analysis, answer)


async def puzzle(question: GetPuzzle | PlayPuzzle, rules: Rules) -> Puzzle:
    """Where puzzles are rare, it is asked for several times, as the browser does."""

    def ask(coach: "Coach", stop: threading.Event) -> Puzzle:
        for _ in range(_MOST_TRIES - 1):
            with suppress(NoPuzzle):
                return cast(Puzzle, coach.answer(question, stop))
        return cast(Puzzle, coach.answer(question, stop))

    return await _on_thread(rules, ask)


@lru_cache(maxsize=2)  # The arena's board, and that of a game which was pasted.
def _coach(rules: Rules) -> "Coach":
    from dropfour_bots.analysis.coach import Coach
    from dropfour_bots.solver import Solver

    return Coach(Solver(rules=rules), Random())


async def _on_thread(rules: Rules, job: Callable[["Coach", threading.Event], T]) -> T:
    stop = threading.Event()

    def work() -> T:
        with _one_at_a_time:
            coach = _coach(rules)
            _warm.add(rules)
            return job(coach, stop)

    try:
        return await in_thread(work)
    finally:
        stop.set()
