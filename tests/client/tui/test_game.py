import pytest

from dropfour_client.tui.model.account import load_preferences, remember
from dropfour_client.tui.screens.game import GameScreen
from dropfour_protocol import messages as wire
from tests.client.tui.driving import in_game, in_lobby, play_out, rival, start_game
from tests.support import eventually

EMPTY = ". . . . . . ."


async def test_a_win_is_marked_explained_rated_and_replayed_with_seats_swapped(server):
    async with in_game(server.url) as (user, other):
        await play_out(user, other, "4455667")

        await user.sees("You win", "Four in a row", "First rating", "Rematch", "New game", "Quit")
        assert user.board()[4:] == [". . . O O O .", ". . . ★X★ ★X★ ★X★ ★X★"]
        assert " 1. 4  4   2. 5  5   3. 6  6" in user.text

        await user.press("r")
        assert (await other.hears(wire.Offer)).seat == 0
        other.send(wire.Accept(user.name))
        await user.sees(f"{other.name} to move")
        assert user.board() == [EMPTY] * 6

        other.send(wire.Resign((await other.hears(wire.Start)).game))
        await user.sees("You win", f"{other.name} resigned", "Rating ", "(+", "You lead 2-0")
        await user.press("n")
        await user.sees("Looking for an opponent")


@pytest.mark.parametrize("size", [(80, 24), (160, 50), (68, 20)])
async def test_mouse_shows_the_landing_slot_and_drops_there(server, size):
    async with in_game(server.url, size=size) as (user, other):
        await play_out(user, other, "21")
        await user.sees("Your move", " 1. 2  1")
        line = next(line for line in user.text.splitlines() if "▲2▲" in line)
        x = line.index("1")

        await user.pilot.hover(offset=(x, 10))
        await user.sees("▲1▲")
        last = "O" if size == (160, 50) else "[O]"  # A large disc has a ring for brackets.
        assert user.board() == [EMPTY] * 4 + ["▼ . . . . . .", f"{last} X . . . . ."]

        await user.pilot.click(offset=(x, 10))
        assert (await other.hears(wire.Turn)).moves == (1, 0, 0)


async def test_arrows_play_but_nothing_does_on_the_opponents_turn(server):
    async with in_game(server.url) as (user, other):
        await user.press("right", "right", "left", "enter")
        await user.press("1", "left", "enter")
        await user.pilot.click("BoardView")
        await other.drops(7)

        await user.sees("[O]")
        assert user.board()[4:] == [". . . . ▼ . .", ". . . . X . [O]"]


async def test_a_key_pressed_while_the_game_opens_is_dropped(server):
    async with in_game(server.url) as (user, other):
        opening = GameScreen(user.screen.link, user.screen.game)
        mounting = user.app.push_screen(opening)
        await user.app.run_action("drop(0)", opening)
        await mounting

        await user.drops(2)
        assert (await other.hears(wire.Turn)).moves == (1,)


async def test_a_full_column_is_refused_and_a_rated_game_gives_no_hint(server):
    async with in_game(server.url) as (user, other):
        await play_out(user, other, "1111111")
        await user.sees("Column 1 is full.")
        assert "Hint" not in user.text
        await user.press("h", "2")

        assert (await other.hears(wire.Turn)).moves == (0, 0, 0, 0, 0, 0, 1)
        await user.sees("Hints are for unrated games")


async def test_discs_fall_through_the_rows_unless_animation_is_off(server):
    remember(animation=True)
    async with in_game(server.url) as (user, other):
        view, frames = user.screen.board_view, []
        view._gravity.stop()  # The test steps the animation itself.
        await user.drops(4)
        while not view.is_settled:
            await user.pilot.pause(0.02)
            frames.append(user.board().index(". . . X . . ."))
            view._fall()
        assert frames == [0, 1, 2, 3, 4]

        await user.press("m")
        await other.drops(1)
        await user.sees("[O]")
        assert not load_preferences().animation


async def test_only_the_movers_clock_ticks_and_a_game_that_is_never_begun_has_no_result(server):
    async with in_game(server.url, move_ms=600_000) as (user, other):
        mine, theirs = user.screen.query("Digits")
        await eventually(lambda: mine.value.startswith("9:"))
        assert theirs.value == "10:00"
        await play_out(user, other, "44")
        await user.sees("[O]")
        await user.press("escape", "y")
        await user.sees(f"{other.name} wins", "You resigned")

        other.send(wire.Challenge(user.name, seat=1, move_ms=50))
        await user.sees("challenges you: unrated, as X, 0.05 s")
        await user.press("a")
        await user.sees("No result", "called off")


async def test_resigning_and_quitting_ask_first(server):
    async with rival(server.url) as other:
        async with in_lobby(server.url) as user:
            await start_game(user, other)
            await user.press("escape")
            await user.sees("Leave? The game will have no result.")
            await user.press("n", "q")
            await user.sees("Quit? This game will have no result.")
            await user.press("escape")
            await play_out(user, other, "44")
            await user.sees("[O]")

            await user.press("r", "escape")
            await user.sees("Resign this game?")
            await user.press("n", "q")
            await user.sees("Quit? That resigns this game.")
            await user.press("y")
            assert user.app.return_code == 0

        end = await other.hears(wire.End)
        assert (end.moves, end.reason, end.winner) == ((3, 3), "resigned", 1)


async def test_hints_in_an_unrated_game_and_a_review_after_it(server):
    async with in_game(server.url, rated=False) as (user, other):
        await user.press("h")
        await user.sees("You both see it. Best is 4", "L20   L21   draw  W21   draw  L21   L20")
        await play_out(user, other, "1212127")
        await other.drops(2)
        await user.sees(f"{other.name} wins")
        assert "W21" not in user.text

        await user.press("v")
        await user.sees("X to move", "missed a win")
        await user.press("w")
        await user.sees("The deciding mistake", "Column 7 misses", "accuracy", "7?")
        assert user.board()[3:] == ["!X! [O] . . . . .", "!X! O . . . . .", "!X! O . . . . ▼"]
        await user.press("n")
        await user.sees("A mistake", "Column 1 gives up the centre")
        assert user.screen.study.ply == 0
        await user.press("escape")
        await user.sees("Rematch")


async def test_sides_differ_without_colour(server, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with in_game(server.url) as (user, other):
        await play_out(user, other, "123")
        await user.sees("[X]")

        assert user.board()[5] == "X O [X] . . . ."
        strips = user.screen._compositor.render_strips()
        papers = {segment.style.bgcolor.triplet for strip in strips for segment in strip}
        assert all(red == green == blue for red, green, blue in papers)


async def test_a_new_game_keeps_to_humans_only(server):
    async with in_lobby(server.url) as user, rival(server.url) as other:
        link, seek = user.screen.link, wire.Seek(humans_only=True)
        link.ask_for_game(seek)
        other.send(seek)
        other.send(wire.Resign((await other.hears(wire.Start)).game))
        await user.sees("You win", "New game")

        await user.press("n")

        await eventually(lambda: link.request)
        assert link.request == seek


async def test_the_review_of_a_loss_with_no_blunder_opens_on_an_oversight(server):
    async with in_game(server.url) as (user, other):
        await play_out(user, other, "414112414")
        await user.sees("You win", "Rematch")
        await user.press("v")
        await user.sees("overlooked a threat")
        await user.press("w")
        await user.sees("O was lost from the start", "does not block", "n/a")
        assert user.screen.study.ply == 7
