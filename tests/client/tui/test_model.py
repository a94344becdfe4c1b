import pytest

from dropfour_bots.analysis.sentences import describe_score
from dropfour_bots.scores import Bounds
from dropfour_client.tui.model import wording
from dropfour_client.tui.model.choices import best_game, opponents_by_level
from dropfour_client.tui.model.game import GameView
from dropfour_protocol import Rules, Seat
from dropfour_protocol import messages as wire


def position(*moves, move_ms=(30_000, 2000), bank_ms=(300_000, None)):
    return wire.Position("g", ("ada", "bob"), moves, True, move_ms, bank_ms, 0)


@pytest.fixture
def game():
    return GameView("g", ("ada", "bob"), True, (Seat.FIRST,))


def test_our_move_survives_news_that_crossed_it_and_a_reconnection(game):
    game.play(3)
    game.hear(position(), now=1)
    assert (game.board.moves, game.awaits_us) == ((3,), False)

    game.hear(wire.Start("g", 0, "bob", (), True, 0), now=2)
    assert (game.board.moves, game.awaits_us) == ((3,), False)


def test_a_clock_runs_for_the_mover_until_the_end(game):
    game.hear(position(), now=100)
    assert [game.seconds_left(seat, now=110) for seat in Seat] == [320, 2]

    game.hear(wire.End("g", (), "resigned", 1), now=120)
    assert game.seconds_left(Seat.FIRST, now=999) == 310


@pytest.mark.parametrize(
    ("reason", "winner", "words"),
    [
        ("four", 0, ("You win", "Four in a row")),
        ("timeout", 1, ("bob wins", "You ran out of time")),
        ("crashed", 0, ("You win", "bob crashed")),
        ("full", None, ("A draw", "The board is full")),
        ("aborted", None, ("No result", "The game was called off")),
    ],
)
def test_results_say_who_won_and_why(game, reason, winner, words):
    assert wording.describe_result(game, wire.End("g", (), reason, winner)) == words


@pytest.mark.parametrize(
    ("score", "ply", "text"), [(18, 6, "W1"), (18, 7, "W1"), (-18, 5, "L1"), (-18, 6, "L1")]
)
def test_scores_count_the_winners_remaining_moves(score, ply, text):
    assert describe_score(Bounds(score, score), ply, Rules()) == text


def test_other_bots_stand_in_for_missing_house_bots():
    ratings = {"weak": 500, "fair": 1000, "mcts": 1200, "strong": 2000, "away": 100}
    rows = [
        wire.Standing(1, name, "bot", rating, 9, 1, 1, 0, 0, online=name != "away")
        for name, rating in ratings.items()
    ]

    chosen = opponents_by_level(rows, house_only=False)

    assert [row.name for row in chosen.values()] == ["weak", "fair", "mcts"]
    assert list(opponents_by_level(rows, house_only=True)) == ["hard"]


def test_on_a_local_arena_a_level_waits_for_its_own_bot():
    rows = [wire.Standing(1, "random", "bot", 500, 9, 1, 1, 0, 0, online=True)]

    assert opponents_by_level(rows, house_only=True) == {}


def test_the_best_game_is_running_unseen_and_between_strong_players():
    uneven, even, ended = (
        wire.GameSummary(name, ("a", "b"), ratings, 0, True)
        for name, ratings in [("u", (2500, None)), ("e", (1400, 1500)), ("d", (2000, 2000))]
    )
    live = wire.LiveGames((uneven, even), (ended,), 2)

    assert best_game(live, seen=[]) == even
    assert best_game(live, seen=["u", "e"]) == ended
    assert best_game(live, seen=["u", "e", "d"]) is None
