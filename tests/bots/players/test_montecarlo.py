import math
from random import Random

import pytest

from dropfour_bots.engine.deadline import deadline_after
from dropfour_bots.engine.plain_playouts import GameFunctions, totals_by_first_move
from dropfour_bots.engine.threads import Threads
from dropfour_bots.players import montecarlo
from dropfour_protocol import Board, parse_moves
from tests.bots.playing import (
    AMPLE_MS,
    DRAWN_GAME,
    ask,
    bot,
    choices,
    positions,
    share_of_points,
)

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def noughts_and_crosses_result(moves):
    last_movers_squares = set(moves[::-2])
    if any(last_movers_squares.issuperset(line) for line in LINES):
        return 1
    return 0 if len(moves) == 9 else None


def connect_four_result(board):
    outcome = board.outcome()
    return outcome and int(outcome.winner is not None)


NOUGHTS_AND_CROSSES = GameFunctions(
    legal_moves=lambda moves: [square for square in range(9) if square not in moves],
    play=lambda moves, square: (*moves, square),
    result=noughts_and_crosses_result,
)
CONNECT_FOUR = GameFunctions(lambda board: board.open_columns, Board.drop, connect_four_result)


def plain_choice(moves, games, rng):
    totals = totals_by_first_move(NOUGHTS_AND_CROSSES, moves, games, rng)
    return max(totals, key=totals.get)


def fast_totals(board, games, threads=1):
    seed, deadline = Random(1).getrandbits(64), deadline_after(AMPLE_MS)
    threads = Threads("threads", threads)
    results = montecarlo.results_by_first_move(board, games, seed, deadline, threads)
    return {column: wins - losses for column, (wins, losses, _) in results.items()}


def expected_result(board):
    """Exactly, for the last mover, if both sides play at random."""
    if (result := connect_four_result(board)) is not None:
        return result
    columns = board.open_columns
    return -sum(expected_result(board.drop(column)) for column in columns) / len(columns)


def test_the_plain_version_opens_noughts_and_crosses_in_the_centre():
    assert plain_choice((), 5000, Random(1)) == 4


def test_the_plain_version_beats_a_random_player_at_noughts_and_crosses():
    rng, wins = Random(1), 0
    for _ in range(20):
        moves = ()
        while (result := NOUGHTS_AND_CROSSES.result(moves)) is None:
            free = NOUGHTS_AND_CROSSES.legal_moves(moves)
            moves += (rng.choice(free) if len(moves) % 2 else plain_choice(moves, 300, rng),)
        wins += result == 1 and len(moves) % 2 == 1

    assert wins >= 18


@pytest.mark.parametrize("moves", ["", "12121", "44444433333355"])
def test_the_kernel_agrees_with_the_plain_version(moves):
    board, games = parse_moves(moves), 7000

    plain = totals_by_first_move(CONNECT_FOUR, board, games, Random(1))
    fast = fast_totals(board, 100 * games)

    four_deviations = 4 * math.sqrt(games / len(plain))
    assert {c: total / 100 for c, total in fast.items()} == pytest.approx(
        plain, abs=four_deviations
    )


def test_the_kernel_agrees_with_exact_odds_in_endgames():
    for board in positions(12, range(33, 40)):
        games, columns = 200_000, board.open_columns

        means = {c: total * len(columns) / games for c, total in fast_totals(board, games).items()}

        exact = {column: expected_result(board.drop(column)) for column in columns}
        assert means == pytest.approx(exact, abs=0.02), board


@pytest.mark.parametrize("games", [1, 63, 64, 65, 1000, 12_345])
def test_exactly_the_games_asked_for_are_played(games):
    # With one column open there is one way on, so the total counts the games.
    board = next(
        board
        for board in positions(200, [38, 39, 40])
        if len(board.open_columns) == 1
        and not board.winning_columns(board.to_move)
        and expected_result(board) == 1
    )

    assert list(fast_totals(board, games).values()) == [-games]
    assert ask(bot(f"montecarlo:playouts={games}"), "")[1] == games


def test_a_draw_counts_nothing():
    assert fast_totals(parse_moves(DRAWN_GAME[:-3]), 1000) == {3: 0}


def test_it_plays_a_thousand_games_by_default_and_takes_a_win():
    assert ask(bot("montecarlo"), "121212") == (0, 1000)


def test_with_a_million_games_it_opens_in_the_centre():
    assert choices(bot("montecarlo:playouts=1000000"), "", seeds=3) == {3}


def test_it_beats_dumb():
    assert share_of_points(bot("montecarlo"), bot("dumb"), 60) > 0.9


def test_signature():
    assert list(fast_totals(Board(), 10_000).values()) == [36, 152, 187, 347, 152, 104, 5]
