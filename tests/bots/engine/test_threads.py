"""The engines on several threads, however few cores this machine has."""

import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from random import Random

import numpy as np
import pytest

from dropfour_bots import SearchStopped, Solver
from dropfour_bots.engine import threads
from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.threads import Threads
from dropfour_bots.players import mcts
from dropfour_protocol import Board, DropfourError, Rules, parse_moves
from tests.bots.players.test_montecarlo import fast_totals
from tests.bots.playing import AMPLE_MS, ask, bot
from tests.bots.positions import quiet_position
from tests.support import PATIENCE


@pytest.fixture(autouse=True)
def cores(monkeypatch):
    def pretend(count):
        monkeypatch.setattr(threads, "usable_cores", lambda: count)

    pretend(8)
    return pretend


def run(jobs, *, count=3, milliseconds=AMPLE_MS, watch=True):
    return Threads("threads", count).run(jobs, deadline=deadline_after(milliseconds), watch=watch)


def until_stopped(worker):
    deadline = deadline_after(PATIENCE * 1000)
    while not worker.stop_flag[0]:
        assert deadline_after(0) < deadline


def searching():
    return [thread for thread in threading.enumerate() if thread.name == "search"]


@pytest.mark.parametrize("watch", [False, True])
def test_jobs_run_at_once_and_answer_in_order(watch):
    together = threading.Barrier(3, timeout=PATIENCE)
    jobs = [lambda worker, name=name: (together.wait(), name, worker.number) for name in "abcdef"]

    _, names, numbers = zip(*run(jobs, watch=watch), strict=True)

    assert names == tuple("abcdef")
    assert sorted(numbers) == [0, 0, 1, 1, 2, 2]


def test_no_more_threads_run_than_there_are_cores(cores):
    cores(2)

    assert set(run([lambda worker: worker.number] * 500, count=100)) <= {0, 1}


def test_after_the_deadline_only_the_first_job_is_begun():
    assert list(run([lambda worker: "done"] * 9, milliseconds=-1)) == ["done"]


def test_an_error_reaches_the_caller_and_stops_the_other_threads():
    with pytest.raises(ZeroDivisionError):
        list(run([until_stopped, lambda worker: 1 / 0]))
    assert searching() == []


def test_a_seed_gives_montecarlo_the_same_games_whichever_threads_play_them():
    first, *others = (fast_totals(Board(), 300_000, threads=5) for _ in range(6))

    assert others == [first] * 5
    assert first == pytest.approx(fast_totals(Board(), 300_000), abs=1200)
    assert ask(bot("montecarlo:playouts=50001,threads=5"), "") == (3, 50_001)


@pytest.mark.parametrize("nodes", [400, 3_000_000])
@pytest.mark.parametrize("simulations", [1, 70, 30_001])
def test_threads_in_one_tree_lose_no_visit(simulations, nodes, monkeypatch):
    monkeypatch.setattr(mcts, "_MOST_NODES", nodes)
    player = mcts.MctsBot(simulations=simulations, threads=4)

    assert ask(player, "")[1] == simulations
    assert player._tree[1:8]["visits"].sum() == simulations
    assert not player._is_taken.any()


def test_what_threads_prove_in_one_tree_is_true(full):
    rng, solver, player = Random(1), Solver(), mcts.MctsBot(simulations=10**6, threads=3)
    shared = 0
    for board in (quiet_position(rng, 22) for _ in range(300 if full else 12)):
        column, simulations = ask(player, board)
        if simulations < 10**6:
            shared += simulations > 5000
            assert np.sign(solver.scores(board)[column]) == np.sign(solver.score(board)), board
    assert shared


@pytest.mark.parametrize(
    "spec", ["mcts", "mcts:threads=2", "montecarlo:playouts=1000000000000,threads=2"]
)
def test_ctrl_c_ends_a_search_and_its_threads(spec):
    script = f"""if True:
        import signal, threading, time
        from tests.bots.playing import ask, bot
        from dropfour_bots.engine import threads

        def interrupt_the_search():
            while threading.active_count() < 3:
                time.sleep(0.01)
            signal.pthread_kill(threading.main_thread().ident, {signal.SIGINT:d})

        threads.usable_cores = lambda: 2
        player = bot({spec!r})
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt_the_search).start()
        try:
            ask(player, "")
        except KeyboardInterrupt:
            while threading.active_count() > 1:
                time.sleep(0.01)
            print("stopped")
    """

    assert subprocess.check_output([sys.executable, "-c", script], timeout=PATIENCE) == b"stopped\n"


@pytest.mark.parametrize("count", [2, 8])
def test_threads_in_a_crowded_table_give_the_scores_of_one(count, full):
    rng, one, several = Random(count), Solver(), Solver(book=False, table_mb=1, threads=count)
    boards = [quiet_position(rng, rng.randint(12, 18)) for _ in range(600 if full else 30)]
    expected = list(map(one.score, boards))

    assert list(map(several.score, boards)) == expected
    several.clear()
    assert list(several.score_each(boards * 2)) == expected * 2
    several.clear()
    for board in boards[:5]:
        scores, column = one.scores(board), board.open_columns[0]
        assert not several.reaches(board, column, scores[column] + 1), board
        assert several.reaches(board, column, scores[column]), board
        assert several.scores(board) == scores, board


def test_threads_search_down_to_the_book():
    assert Solver(threads=4).scores(Board()) == [-2, -1, 0, 1, 0, -1, -2]


def test_your_own_threads_can_share_a_solver_that_has_threads():
    rng, shared = Random(3), Solver(book=False, table_mb=1, threads=3)
    boards = [quiet_position(rng, 14) for _ in range(20)]
    with ThreadPoolExecutor(3) as callers:
        assert list(callers.map(shared.score, boards)) == list(map(Solver().score, boards))


@pytest.mark.parametrize("count", [1, 3])
class TestManyPositions:
    def test_scores_come_before_a_long_search_ends(self, count):
        boards = parse_moves("4455"), parse_moves("444444333313"), Board()
        scores = Solver(book=False, threads=count).score_each(boards)

        assert [next(scores), next(scores)] == list(map(Solver().score, boards[:2]))
        del scores
        assert searching() == []

    def test_a_stop_ends_a_long_search(self, count):
        solver, stop = Solver(book=False, threads=count), threading.Event()
        stop.is_set = lambda: bool(searching()) or solver.nodes > 1 << 17

        with pytest.raises(SearchStopped):
            list(solver.score_each([Board()], stop=stop))
        assert searching() == []

    @pytest.mark.parametrize("moves", ["", "121212"])
    def test_the_time_is_for_them_all(self, count, moves):
        boards = repeat(parse_moves(moves), 10**7)
        with pytest.raises(SearchStopped, match="ran out of time"):
            list(Solver(book=False, threads=count).score_each(boards, seconds=0.05))

    def test_what_cannot_be_solved_is_refused(self, count):
        solver = Solver(threads=count)

        assert list(solver.score_each([])) == []
        with pytest.raises(DropfourError, match="move 7 of '1212121' ends the game"):
            list(solver.score_each([parse_moves("1212121")]))
        with pytest.raises(DropfourError, match="this solver is for 7x6"):
            list(solver.score_each([Board(rules=Rules(8, 7, 4))]))


def test_one_thread_compiles_nothing_for_several():
    script = """if True:
        import sys
        from dropfour_bots import Solver
        from dropfour_protocol import Board
        list(Solver().score_each([Board()]))
        sys.exit("dropfour_bots.engine.solving.sharing" in sys.modules)
    """

    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
