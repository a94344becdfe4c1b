"""`montecarlo` beside OpenSpiel's C++ random playouts, and the built-in bots on a short clock.

Rates are games per CPU-second from the empty board, on one thread: the median of five rounds that
take turns. Ours is the whole of the bot's `choose`. OpenSpiel's is its `RandomRolloutEvaluator`,
driven by an `MCTSBot` with two simulations of many rollouts each, so that no Python is timed.
One thread and two then take 100 turns, timed by the wall clock.

The clock rows give each bot more work than it can do, or the learner a full memory that is being
saved, and a limit of 10 ms. They count the moves that took longer by the wall clock.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median

import pyspiel

from benchmarks import Row
from dropfour_bots import Bot, Result
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.loading import load_bot
from dropfour_bots.move_tree.text import format_tree
from dropfour_bots.move_tree.tree import MOST_MOVES, MoveTree, leaf_value
from dropfour_bots.players.learner import LearnerBot
from dropfour_bots.spec import parse_spec
from dropfour_bots.thinking import make_turn
from dropfour_protocol import Board, Rules, Seat
from dropfour_protocol.messages import LADDER_MOVE_MS

ROUNDS = 5
THREAD_ROUNDS = 100
LIMIT_MS = 10
ENDLESS = (
    "minimax:depth=42",
    *(f"montecarlo:playouts=1000000000,threads={threads}" for threads in (1, 2, 16)),
    *(f"mcts:threads={threads}" for threads in (1, 2, 16)),
)


def measure() -> Iterator[Row]:
    yield from playout_rows(Rules())
    yield from clock_rows(Rules())
    yield from _learner_rows()


def clock_rows(rules: Rules) -> Iterator[Row]:
    for spec in ENDLESS:
        bot, rng = load_bot(parse_spec(spec), conditions=Conditions(rules=rules)), Random(1)
        games = (_random_game(rng, rules) for _ in range(500))
        boards = [Board.after(game.moves[: rng.randrange(7)], rules) for game in games]
        yield _clock_row(f"`{spec}`", [_move_ms(bot, board) for board in boards])


def playout_rows(rules: Rules) -> Iterator[Row]:
    one, two = (
        load_bot(
            parse_spec(f"montecarlo:playouts=1000000,threads={threads}"),
            conditions=Conditions(rules=rules),
        )
        for threads in (1, 2)
    )
    rounds = [
        (
            _our_rate(one, rules, seed, time.process_time),
            _open_spiels_rate(rules, seed),
        )
        for seed in range(ROUNDS)
    ]
    ours, theirs = map(median, zip(*rounds, strict=True))
    turns = [
        [_our_rate(bot, rules, seed, time.perf_counter) for bot in (one, two)]
        for seed in range(THREAD_ROUNDS)
    ]
    alone, together = map(median, zip(*turns, strict=True))
    yield Row(
        "`montecarlo` playouts a second, against OpenSpiel's",
        f"{ours / theirs:.0f} times ({ours:,.0f} against {theirs:,.0f})",
    )
    yield Row("`montecarlo`, 1,000,000 games a move", f"{1e9 / ours:.0f} ms")
    yield Row(
        "`montecarlo:threads=2`, against one thread and against OpenSpiel",
        f"{together / alone:.2f} and {together / theirs:.0f} times ({together:,.0f} a second)",
    )


def _our_rate(bot: Bot, rules: Rules, seed: int, clock: Callable[[], float]) -> float:
    turn = make_turn(Board(rules=rules), move_ms=LADDER_MOVE_MS, seed=seed)
    started = clock()
    bot.choose(turn)
    return turn.reported["work"] / (clock() - started)


def _open_spiels_rate(rules: Rules, seed: int) -> float:
    size = {"columns": rules.columns, "rows": rules.rows, "x_in_row": rules.connect}
    game, rollouts = pyspiel.load_game("connect_four", size), 2_100_000 // rules.cells
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, seed)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 2, 1000, False, seed, False)
    started = time.process_time()
    root = bot.mcts_search(game.new_initial_state())
    return root.explore_count * rollouts / (time.process_time() - started)


def full_memory() -> bytes:
    """Random games, with room for one more."""
    rng, tree = Random(1), MoveTree()
    while len(tree) < MOST_MOVES - 100:
        board = _random_game(rng, Rules())
        tree.add_game(board.moves, leaf_value(board.outcome()))
    return b"".join(format_tree(tree))


def _learner_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "memory.txt")
        size = path.write_bytes(full_memory())
        with closing(LearnerBot(memory=path)) as learner:
            board, times = _random_game(Random(2), Rules()), []
            learner.game_ended(Result("", Seat.FIRST, "", board, *board.outcome()))
            while path.stat().st_size == size:
                # Waking is timed too: that is when a move would wait for the saver's thread.
                due = time.perf_counter() + 0.001
                time.sleep(0.001)
                times.append((time.perf_counter() - due) * 1000 + _move_ms(learner, Board()))
            yield _clock_row("`learner` while saving a full memory", times)


def _random_game(rng: Random, rules: Rules) -> Board:
    board = Board(rules=rules)
    while not board.outcome():
        board = board.drop(rng.choice(board.open_columns))
    return board


def _move_ms(bot: Bot, board: Board) -> float:
    started = time.perf_counter()
    bot.choose(make_turn(board, move_ms=LIMIT_MS))
    return (time.perf_counter() - started) * 1000


def _clock_row(subject: str, times: list[float]) -> Row:
    late = sum(milliseconds > LIMIT_MS for milliseconds in times)
    result = f"{late} of {len(times):,} (slowest {max(times):.1f} ms)"
    return Row(f"{subject}, moves over {LIMIT_MS} ms", result)
