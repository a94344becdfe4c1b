import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from random import Random
from threading import Event

import pytest

from dropfour_bots import SearchStopped, Solver
from dropfour_bots.engine.solving.book import map_book
from dropfour_protocol import Board, DropfourError, parse_moves
from tests.bots.positions import best_of, brute_force, quiet_position
from tests.support import SHARED

DRAWN_GAME = "455714637617614767242476316455122212535333"


@pytest.fixture(scope="module")
def solver():
    return Solver(table_mb=16)


@pytest.fixture(scope="module")
def bookless():
    return Solver(book=False, table_mb=16)


def test_only_the_centre_wins_on_the_empty_board(solver):
    assert solver.scores(Board()) == [-2, -1, 0, 1, 0, -1, -2]
    assert solver.score(Board()) == 1


@pytest.mark.parametrize("discs", range(28, 42))
def test_endgames_agree_with_brute_force(bookless, discs):
    rng = Random(discs)
    for _ in range(4 if discs < 31 else 20):
        board = quiet_position(rng, discs)
        expected = brute_force(board)
        assert bookless.scores(board) == expected, board
        assert bookless.score(board) == best_of(expected), board


def test_search_agrees_with_the_book(solver, bookless):
    rng = Random(12)
    for _ in range(80):
        board = quiet_position(rng, 12)
        searched = solver.nodes
        assert bookless.score(board) == solver.score(board), board
        assert solver.nodes - searched < 20


def test_a_crowded_table_changes_no_score(solver):
    rng, small = Random(1), Solver(book=False, table_mb=1)
    for _ in range(60):
        board = quiet_position(rng, rng.randint(14, 24))
        mirrored = Board.after(6 - column for column in board.moves)
        assert small.score(board) == best_of(solver.scores(mirrored)), board


@pytest.mark.parametrize(
    "name", ["end-easy", "middle-easy", "middle-medium", "begin-easy", "begin-medium", "begin-hard"]
)
def test_pons_sets(name, solver, bookless, full):
    file = SHARED / "data" / f"{name}.txt"
    if not file.exists():
        pytest.skip("Pons's sets are not beside the checkout")
    lines = [line.split() for line in file.read_text().splitlines()]
    without_book = len(lines) if full else {"begin-medium": 20, "begin-hard": 3}.get(name, 200)

    for each, chosen in (solver, lines), (bookless, lines[:without_book]):
        assert [[moves, str(each.score(parse_moves(moves)))] for moves, _ in chosen] == chosen


def test_node_count_signature():
    """This changes only when the search does. Update it on purpose."""
    rng, solver = Random(7), Solver(book=False, table_mb=4)
    for discs in range(10, 30):
        solver.score(quiet_position(rng, discs))

    assert solver.nodes == 255_148


def test_clearing_forgets_everything():
    solver, board = Solver(book=False, table_mb=1), parse_moves("444444333313")
    solver.score(board)
    first = solver.nodes
    solver.clear()
    solver.score(board)
    assert solver.nodes == 2 * first


def test_reaches_is_true_up_to_the_score(solver):
    board = parse_moves("4453")
    assert [solver.reaches(board, 3, score) for score in (-4, -3, -2)] == [True, True, False]


@pytest.mark.parametrize("moves", ["1212121", DRAWN_GAME])
def test_a_finished_game_is_refused(solver, moves):
    for ask in solver.score, solver.scores:
        with pytest.raises(DropfourError, match=f"move {len(moves)} .* ends the game"):
            ask(parse_moves(moves))


def test_a_search_out_of_time_leaves_the_table_sound(solver, bookless):
    board = parse_moves("4453446")
    with pytest.raises(SearchStopped, match="ran out of time"):
        bookless.score(Board(), seconds=0.05)
    with pytest.raises(SearchStopped):
        bookless.score(board, seconds=0)
    assert bookless.score(board) == solver.score(board)


def test_another_thread_can_stop_a_search():
    class SetOnceSearching(Event):
        def is_set(self):
            return solver.nodes > 0

    solver = Solver(book=False, table_mb=1)
    with ThreadPoolExecutor() as threads, pytest.raises(SearchStopped, match="was stopped"):
        threads.submit(solver.score, Board(), stop=SetOnceSearching()).result()


def test_threads_can_share_a_solver(solver):
    rng, shared = Random(3), Solver(book=False, table_mb=1)
    boards = [quiet_position(rng, 16) for _ in range(40)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(shared.score, boards)) == list(map(solver.score, boards))


def test_table_size_is_checked():
    with pytest.raises(DropfourError, match="must be from 1 to"):
        Solver(table_mb=0)


def test_the_package_loads_no_numba_until_the_solver_is_wanted():
    code = "import sys, dropfour_bots, dropfour_bots.review; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_solver_keeps_its_book_when_another_threads_takes_its_place_in_the_cache():
    solver, book = Solver(table_mb=1), weakref.ref(map_book())

    map_book.cache_clear()

    assert book() is not None
    assert solver.score(parse_moves("4453")) == -2
