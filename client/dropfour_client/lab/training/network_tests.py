"""The tests behind a learning curve. Some use the solver, and nothing is learned from any."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from random import Random
from statistics import fmean
from typing import TYPE_CHECKING

from dropfour_bots.engine.ntuple.agent import Searcher, learn_from_games
from dropfour_bots.engine.ntuple.network import Network
from dropfour_bots.players.dumb import urgent_columns
from dropfour_bots.players.mcts import MctsBot
from dropfour_bots.review import exact_columns, plies_to_end
from dropfour_bots.thinking import make_turn
from dropfour_client.games.openings import random_opening
from dropfour_client.games.solvable import Solved, solvable_choices
from dropfour_client.lab.training.curve import MCTS_SIMULATIONS, SIMULATIONS, Point
from dropfour_client.lab.training.defender import TEST_GAMES, Opponent, perfect_defender, play_test
from dropfour_protocol import Board
from dropfour_protocol.messages import MAX_CLOCK_MS

if TYPE_CHECKING:
    from dropfour_bots.solver import Solver

_HARD_OPENINGS = 400
# The book knows every position after these, so the answers cost nothing.
_DISCS = range(4, 12)
_FEWEST_PLIES_LEFT = 28
_BRIEF_GAMES = 50
_SOLVED_POSITIONS = 100


class NetworkTests:
    """Tests a network as it learns. Making one compiles what training and its tests need.

    A timed run's tests are brief, since they take their time from it.
    """

    def __init__(self, network: Network, *, is_brief: bool) -> None:
        self._games = _BRIEF_GAMES if is_brief else TEST_GAMES
        self._network = network
        learn_from_games(network, range(0))
        if network.rules.is_standard:
            from dropfour_bots.solver import Solver

            self._defender = perfect_defender(solver := Solver())
            self._questions = list(islice(hard_openings(solver), _HARD_OPENINGS))
        else:
            self._mcts = MctsBot(network.rules, simulations=MCTS_SIMULATIONS)
            drawn = solvable_choices(network.rules, "tests")
            self._questions = list(islice(drawn, _SOLVED_POSITIONS))
        self._searcher = Searcher(network, SIMULATIONS)

    async def run(self, seconds: float) -> Point:
        games, against_dumb = self._network.games, await self._score(_dumb, self._games)
        errors = [partial(self._errs, question) for question in self._questions]
        point = Point(games, round(seconds, 1), against_dumb)
        point = point._replace(mistakes=await _mean(errors) if errors else None)
        if self._network.rules.is_standard:
            return point._replace(
                score_against_perfect=await self._score(self._defender, self._games)
            )
        return point._replace(score_against_mcts=await self._score(self._mcts_move, _BRIEF_GAMES))

    async def _score(self, opponent: Opponent, games: int) -> float:
        play = partial(play_test, self._network.choose, opponent, rules=self._network.rules)
        return await _mean(partial(play, number) for number in range(games))

    def _errs(self, question: Solved) -> bool:
        return self._searcher.choose(question.board).line[0] not in question.right_columns

    def _mcts_move(self, board: Board) -> list[int]:
        """Two seeds, so that the games differ."""
        turns = (make_turn(board, move_ms=MAX_CLOCK_MS, seed=seed) for seed in (0, 1))
        return list(map(self._mcts.choose, turns))


def hard_openings(solver: "Solver") -> Iterator[Solved]:
    """Like Pascal Pons's begin-hard: few discs, and at least 28 plies of perfect play to come."""
    rng = Random("hard openings")
    while True:
        board = Board.after(random_opening(rng, rng.choice(_DISCS)))
        if plies_to_end(solver.score(board), len(board.moves), board.rules) >= _FEWEST_PLIES_LEFT:
            yield Solved(board, exact_columns(solver.scores(board)))


async def _mean(tasks: Iterable[Callable[[], float]]) -> float:
    """Ctrl-C, and a ladder's messages, get their turn between tasks."""
    results = []
    for task in tasks:
        results.append(task())
        await asyncio.sleep(0)
    return fmean(results)


def _dumb(board: Board) -> list[int]:
    return urgent_columns(board) or board.open_columns
