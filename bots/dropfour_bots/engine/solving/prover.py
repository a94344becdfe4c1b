"""Runs the solver's kernels within limits, on one thread or several."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from threading import Event
from typing import Any, NamedTuple, cast

from dropfour_bots.engine import for_rules
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.solving.budget import NEVER
from dropfour_bots.engine.threads import Threads, Worker
from dropfour_bots.scores import Bounds
from dropfour_protocol import Rules

# A search this short is over before anyone could want to interrupt it.
_SHORT_SEARCH_NODES = 1 << 16
# This many take as long as starting threads.
_NODES_BEFORE_THREADS = 1 << 12

_Kernel = Callable[..., tuple[int, int]]


class Question(NamedTuple):
    """A position, and the least and the most that its score may be, or that matter of it."""

    mover_discs: Any
    all_discs: Any
    low: int
    high: int
    weak: bool  # Only the result is wanted.

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.low, self.high)

    @property
    def answer(self) -> int | None:
        return self.bounds.result if self.weak else self.bounds.score


class Limit(NamedTuple):
    """When to give up: at a time, when the prover's count of nodes reaches a number, or if told."""

    deadline: int = NEVER
    last_node: int = NEVER
    stop: Event | None = None


class Prover:
    """Narrows the bounds of questions. What it cannot settle within a limit comes back open."""

    def __init__(self, rules: Rules, *, book: bool, table_mb: int, threads: int) -> None:
        self.threads = Threads("the number of threads", threads)
        self.workspace = for_rules(rules, "solving.workspace").Workspace(
            size=table_mb << 20, book=book, threads=self.threads.count
        )
        self.solve = self._solve_long = _compiled(for_rules(rules, "solving.search").solve)
        self.short_nodes = _SHORT_SEARCH_NODES
        if self.threads.count > 1:
            self._solve_long = _compiled(for_rules(rules, "solving.sharing").solve_together)
            self.short_nodes = _NODES_BEFORE_THREADS

    def is_past(self, limit: Limit) -> bool:
        is_stopped = limit.stop is not None and limit.stop.is_set()
        return is_stopped or deadline_after(0) >= limit.deadline or self._nodes_left(limit) <= 0

    def narrow(self, questions: list[Question], limit: Limit) -> Iterator[Question]:
        """The questions in order, each as soon as it is done with."""
        if self.threads.count == 1 and len(questions) > 1:
            for question in questions:
                yield from self.narrow([question], limit)
            return
        # A short search is done here, and a long one on threads while we watch.
        tried = [self._try(q, self.short_nodes // len(questions), limit) for q in questions]
        left = [question for question in tried if question.answer is None]
        if not left or self.is_past(limit):
            yield from tried
            return
        with closing(self._on_threads(left, limit)) as found:
            for question in tried:
                yield next(found) if question.answer is None else question

    def narrow_fairly(self, questions: list[Question], limit: Limit) -> list[Question]:
        """The questions take ever longer turns, so that a hard one cannot starve the rest."""
        questions, turn = list(questions), _NODES_BEFORE_THREADS
        while open_ones := [i for i, question in enumerate(questions) if question.answer is None]:
            for index in open_ones:
                last_node = min(limit.last_node, self.workspace.nodes + turn)
                this_turn = limit._replace(last_node=last_node) if open_ones[1:] else limit
                [questions[index]] = self.narrow([questions[index]], this_turn)
            if self.is_past(limit):
                break
            turn *= 2
        return questions

    def _nodes_left(self, limit: Limit) -> int:
        return NEVER if limit.last_node == NEVER else limit.last_node - int(self.workspace.nodes)

    def _try(self, question: Question, nodes: int, limit: Limit) -> Question:
        if limit.stop and limit.stop.is_set():
            return question
        nodes, address = min(nodes, self._nodes_left(limit)), self.workspace.addresses[0]
        return _narrowed(question, self.solve(address, *question, nodes, limit.deadline, 0))

    def _on_threads(
        self, questions: list[Question], limit: Limit
    ) -> Generator[Question, None, None]:
        """Each thread takes a question. When none is left to take, it helps with the others'."""
        unanswered = dict.fromkeys(questions)

        def search(question: Question, worker: Worker) -> Question:
            address, flag = self.workspace.addresses[worker.number], worker.stop_flag.ctypes.data
            nodes = self._nodes_left(limit) // self.threads.count
            bounds = self._solve_long(address, *question, nodes, limit.deadline, flag)
            unanswered.pop(question, None)
            return _narrowed(question, bounds)

        def help_others(worker: Worker) -> Question:
            for question in list(unanswered):
                if question in unanswered:
                    search(question, worker)
            return questions[0]

        jobs = [partial(search, q) for q in questions] + [help_others] * (self.threads.count - 1)
        running = self.threads.run(jobs, deadline=limit.deadline, watch=True, stop=limit.stop)
        with closing(running) as found:
            for question in questions:
                yield next(found, question)


def _narrowed(question: Question, bounds: tuple[int, int]) -> Question:
    return Question(question.mover_discs, question.all_discs, *bounds, question.weak)


def _compiled(kernel: Any) -> _Kernel:
    """The function itself: Numba's dispatcher takes as long as a whole endgame."""
    return cast(_Kernel, kernel.get_overload(kernel.signatures[0]))
