"""`mcts` beside OpenSpiel's C++ MCTSBot, and against it and `montecarlo` at equal time.

OpenSpiel's bot has the settings of its own example: UCT constant 2, one rollout, solving on.

Speed is simulations per CPU-second on one thread, with 100,000 simulations from each of the empty
board and nine random 4-ply openings, the two programs taking turns.

A match is 200 games: 100 random 2-ply openings, each played from both seats, with a draw as half a
point. Both sides may think for 20 ms a move, one at a time in this process. The row gives the CPU
time that each really used, because either may stop early.

Two threads are set against one by the simulations that fit into 20 ms, from 100 random 4-ply
openings, and by `dropfour match --sprt` with its defaults, at 20 ms a move.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from random import Random

import pyspiel

from benchmarks import Row
from dropfour_bots import Bot, Turn
from dropfour_bots.players.mcts import MctsBot
from dropfour_bots.players.montecarlo import MonteCarloBot
from dropfour_protocol import Board

SIMULATIONS = 100_000
GAMES = 200
MOVE_MS = 20
ENDLESS = 10**9


class OpenSpielBot(Bot):
    def __init__(self, *, simulations: int) -> None:
        self._game = pyspiel.load_game("connect_four")
        self._simulations = simulations

    def choose(self, turn: Turn) -> int:
        state = self._game.new_initial_state()
        for column in turn.board.moves:
            state.apply_action(column)
        root = pyspiel.MCTSBot(
            self._game,
            pyspiel.RandomRolloutEvaluator(1, turn.seed),
            uct_c=2.0,
            max_simulations=self._simulations,
            max_memory_mb=1000,
            solve=True,
            seed=turn.seed,
            verbose=False,
            # Given a time, it ignores the number of simulations.
            max_wall_clock_time=turn.time_ms / 1000 if self._simulations == ENDLESS else -1,
        ).mcts_search(state)
        turn.report(work=root.explore_count)
        return root.best_child().action


class Timed:
    """Adds up a bot's moves, work and CPU time."""

    def __init__(self, bot: Bot, move_ms: int) -> None:
        self._bot, self._move_ms = bot, move_ms
        self.moves = self.work = 0
        self.seconds = 0.0

    def play(self, board: Board, rng: Random) -> Board:
        limit, seed = self._move_ms, rng.getrandbits(31)
        turn = Turn(game="", board=board, time_ms=limit, move_ms=limit, bank_ms=0, seed=seed)
        started = time.process_time()
        column = self._bot.choose(turn)
        self.seconds += time.process_time() - started
        self.moves += 1
        self.work += turn.reported["work"]
        return board.drop(column)


def measure() -> Iterator[Row]:
    yield _speed()
    yield _match("OpenSpiel's MCTSBot", OpenSpielBot(simulations=ENDLESS))
    yield _match("`montecarlo`", MonteCarloBot(playouts=ENDLESS))
    yield _speed_of_threads()
    yield _strength_of_threads()


def _speed() -> Row:
    rng = Random(1)
    players = [Timed(kind(simulations=SIMULATIONS), 60_000) for kind in (MctsBot, OpenSpielBot)]
    for board in [Board(), *(_opening(rng, 4) for _ in range(9))]:
        for player in players:
            player.play(board, rng)
    ours, theirs = (player.work / player.seconds for player in players)
    return Row(
        "`mcts` simulations a second, against OpenSpiel's MCTSBot",
        f"{ours / theirs:.1f} times ({ours:,.0f} against {theirs:,.0f})",
    )


def _speed_of_threads() -> Row:
    rng = Random(1)
    one, two = (Timed(MctsBot(threads=threads), MOVE_MS) for threads in (1, 2))
    for board in [_opening(rng, 4) for _ in range(100)]:
        one.play(board, rng)
        two.play(board, rng)
    return Row(
        "`mcts:threads=2` simulations, against one thread's", f"{two.work / one.work:.2f} times"
    )


def _strength_of_threads() -> Row:
    command = [sys.executable, "-m", "dropfour_client", "match", "mcts:threads=2", "mcts"]
    command += ["--sprt", f"--move-ms={MOVE_MS}", "--seed=1", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return Row(
        f"`mcts:threads=2` against one thread, {MOVE_MS} ms a move",
        f"{result['sprt']['accepted']} after {result['games']} games, at {result['elo']:+.0f} ± "
        f"{result['elo_interval']:.0f} Elo, with {sum(result['forfeits'])} forfeits",
    )


def _match(name: str, opponent: Bot) -> Row:
    rng, points = Random(1), 0.0
    ours, theirs = Timed(MctsBot(), MOVE_MS), Timed(opponent, MOVE_MS)
    for _ in range(GAMES // 2):
        opening = _opening(rng, 2)
        for players in ((ours, theirs), (theirs, ours)):
            board = opening
            while not (outcome := board.outcome()):
                board = players[board.to_move].play(board, rng)
            points += 0.5 if outcome.winner is None else players[outcome.winner] is ours
    used = " against ".join(f"{p.seconds / p.moves * 1000:.1f}" for p in (ours, theirs))
    return Row(
        f"`mcts` against {name}, {MOVE_MS} ms a move",
        f"{points / GAMES:.1%} of the points in {GAMES} games ({used} ms used)",
    )


def _opening(rng: Random, plies: int) -> Board:
    return Board.after(rng.choices(range(7), k=plies))
