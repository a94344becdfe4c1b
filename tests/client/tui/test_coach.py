"""The analysis board, puzzles, and what helps at the board."""

import pytest

from dropfour_client.formats.saved_games import SavedGame
from dropfour_client.tui.model import notebook
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.model.study import Study
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_protocol import coaching, parse_moves
from dropfour_protocol import messages as wire
from dropfour_protocol.rules import STANDARD
from tests.client.tui.driving import in_game, in_game_from_lobby, in_lobby, opened, play_out, rival
from tests.support import eventually


def test_a_study_follows_the_game_until_another_move_is_played():
    study = Study(STANDARD, (3, 3, 4), (3, 3, 4), 1)

    study.play(3)
    assert (study.line, study.ply) == ((3, 3, 4), 2)
    study.play(0)
    study.play(1)
    assert (study.line, study.fork) == ((3, 3, 0, 1), 2)
    study.switch()
    assert (study.line, study.ply) == ((3, 3, 4), 2)
    study.switch()
    assert (study.line, study.ply) == ((3, 3, 0, 1), 4)


async def test_a_loss_is_explained_retried_played_on_and_met_again_as_a_puzzle(server):
    async with in_game_from_lobby(server.url, rated=False) as (user, other):
        await play_out(user, other, "12121272")  # Only column 1 wins, where 7 is played.
        await user.sees("wins", "Review")
        await user.press("v")
        await user.sees("X to move", "missed a win", "Show why")
        assert not user.screen.board_view.scores
        position = user.screen.study.board
        await user.press("6")
        await user.sees("Not that one", "misses a win at once", "!X!")
        await user.press("1")
        await user.sees("That keeps the win", "Before each move", "Variation", "Moves")

        await user.press("left", "p")
        await user.sees("Play on as X")
        assert user.screen.query_one("Input").value == other.name
        await user.press("enter")
        assert (await other.hears(wire.Offer)).moves == position.moves
        await user.press("escape", "escape", "escape")

        await user.sees("Quick play")
        await user.press("z")
        await user.sees("Find the win", "from a game that you lost")
        assert user.screen.board_view.board == position
        await user.press("6")
        await user.sees("Not that one")
        await user.press("v")
        await user.sees("The deciding mistake", "Column 6 misses")
        await user.press("escape", "1")
        await user.sees("It will come back")
        assert notebook.load_progress(STANDARD).missed == 1

        await user.press("escape")
        notebook.save_progress("", STANDARD)  # As on another machine.
        await user.press("z")
        await user.sees("a new puzzle")
        assert notebook.load_progress(STANDARD).missed == 1


async def test_an_oversight_is_explained_even_in_a_game_that_was_lost_already():
    game = SavedGame(parse_moves("4444355433552162").moves)
    async with opened(AnalysisScreen.of_saved(Link.to_nowhere(), game)) as user:
        await user.sees("X to move", "overlooked a threat")
        await user.press("w")
        await user.sees("X was lost already", "Column 6 does not block", "!O!")
        await user.press("d")
        await user.sees("The deciding mistake", "stacked in column 5")
        await user.press("w", "end")
        await user.sees("stacked in column 5", "★O★", "Variation")


async def test_the_smallest_window_keeps_the_values_apart_and_shows_the_moves():
    screen = AnalysisScreen.of_saved(Link.to_nowhere(), SavedGame(()))
    async with opened(screen, size=(80, 22)) as user:
        await user.sees("L20 L21  =  W21  =  L21 L20", "W3 wins in 3")
        await user.press(*"3352617")
        await user.sees("4. 7")
        assert str(screen.study.board) == "3352617"


async def test_a_take_back_between_people_needs_consent(server):
    async with in_game(server.url, rated=False) as (user, other):
        await play_out(user, other, "12")
        await user.sees("[O]", "Take back")
        game = user.screen.game
        other.send(coaching.TakeBack(game.id))
        await user.sees("They ask to take", "Allow")
        await user.press("y")
        await eventually(lambda: game.board == parse_moves("1"))

        await user.press("u")
        await user.sees("You asked")
        other.send(coaching.AnswerTakeBack(game.id, agree=False))
        await user.sees("No take-back")


async def test_leaving_before_a_first_disc_aborts_and_a_game_can_be_saved(server, home):
    async with in_game(server.url) as (user, other):
        await user.press("escape", "y")
        assert (await other.hears(wire.End)).reason == "aborted"
        await user.sees("No result", "Rematch")

        await user.press("s")
        await user.sees("The moves are copied")
        assert (home / "saved-games.txt").read_text().startswith(f"-  # {user.name} v {other.name}")


async def test_terms_the_filter_and_the_bell(server, monkeypatch):
    async with in_lobby(server.url) as user, rival(server.url) as other:
        rings = []
        monkeypatch.setattr(user.app, "bell", lambda: rings.append(1))
        await user.finds(other.name)
        await user.press("g", "g")
        await user.sees("Standings: bots")
        assert user.screen.query_one("#standings").current is None

        await user.press("g", "o")
        await user.sees("First move")
        await user.press("c", "f", "f", "enter")
        assert await other.hears(wire.Offer) == wire.Offer(user.name, 0, False, 0, 60_000)

        other.send(wire.Challenge(user.name))
        await eventually(lambda: rings)


def test_a_damaged_progress_file_is_named_and_left_alone(home):
    (home / "puzzles.json").write_text("{")

    with pytest.raises(notebook.BadProgress, match=r"damaged.*puzzles\.json"):
        notebook.load_progress(STANDARD)


async def test_the_footer_leaves_out_whole_keys_that_do_not_fit_but_never_help():
    game = SavedGame.of(parse_moves("4455667"))
    async with opened(AnalysisScreen.of_saved(Link.to_nowhere(), game)) as user:
        await user.sees("w Show why")
        await user.press("w", "1")
        await user.sees("t Try again g Other line ? Help  ")

        await user.pilot.resize_terminal(100, 24)
        await user.sees("t Try again g Other line p Play on ? Help q Quit", "^p More")
