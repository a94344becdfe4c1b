import pytest

from dropfour_client.local.processes import private_server
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.screens import player, viewer
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_protocol import messages as wire
from tests.client.tui.driving import finished_game, in_lobby, play_out, rival
from tests.support import eventually


@pytest.fixture(autouse=True)
def beats_by_hand(monkeypatch):
    monkeypatch.setattr(viewer, "BEAT_SECONDS", 3600)


async def test_a_live_game_is_joined_where_it_stands_and_followed_to_its_end(server):
    async with rival(server.url) as one, rival(server.url) as two, in_lobby(server.url) as user:
        one.send(wire.Challenge(two.name, seat=0))
        await two.hears(wire.Offer)
        two.send(wire.Accept(one.name))
        await play_out(one, two, "1212")
        games = user.screen.query_one("#live")
        await eventually(lambda: any(one.name in row.summary.players for row in games.rows))
        games.cursor = [row.summary.players[0] for row in games.rows].index(one.name)
        await user.press("tab", "tab", "enter")
        await user.sees("Watching")
        await eventually(lambda: len(user.screen.game.board.moves) == 4)

        user.screen.beat()
        await user.sees("Watching", f"{one.name} to move", " 2. 1  2")
        assert "Review" not in user.text

        await play_out(one, two, "121")
        await eventually(lambda: user.screen.game.end)
        for ply in (5, 6, 7):
            user.screen.beat()
            assert len(user.screen.board_view.board.moves) == ply
        await user.sees(f"{one.name} wins", "★X★", "Review")


async def test_following_paces_one_finished_game_after_another():
    async with (
        private_server() as server,
        rival(server.url) as one,
        rival(server.url, "bot") as two,
        in_lobby(server.url) as user,
    ):
        await finished_game(one, two, "1212121")
        await finished_game(one, two, "7676767")
        await eventually(lambda: len(user.screen.link.live.recent) >= 2)
        await user.press("w")
        await user.sees("Following the best game")
        screen, first = user.screen, user.screen.game
        await eventually(lambda: first.end)

        plies = []
        while screen.game is first and len(plies) < 60:
            plies.append(screen.ply)
            screen.beat()
        assert plies == [0, 1, 2, 3, 4, 5, 6, 7, 7, 7, 7, 7]
        assert screen.game.id != first.id


async def test_a_players_page_has_a_chart_a_record_and_pages_of_replays(server, monkeypatch):
    monkeypatch.setattr(player, "PAGE_SIZE", 2)
    async with (
        rival(server.url) as one,
        rival(server.url, "bot") as two,
        in_lobby(server.url) as user,
    ):
        for moves in ("1212121", "34343454", "5656565"):
            await finished_game(one, two, moves)
            await one.hears(wire.Rating)
        await user.finds(one.name)
        await user.press("enter")
        await user.sees("human, online", "3 rated games", "2-1-0   67%", "page 1", "▸won", "lost")
        chart = user.screen.query_one("RatingChart")
        assert chart.points
        chart.show([(0, 1400), (60, 1480), (120, 1590)])
        await user.sees("1600", "1500", "1400", "⠉")

        await user.press("right")
        await user.sees("page 2")
        assert "lost" not in user.text
        await user.press("enter")
        await user.sees("Replay")
        await user.press("right", "right", "right", "left")
        await user.sees("[O]")
        assert user.board()[4:] == [". . . . . . .", "X [O] . . . . ."]
        await user.press("end", "v")
        await user.sees("accuracy", "O's first wrong move", "does not block")

        await user.press("escape", "escape", "left")
        await user.sees("page 1", "lost")


async def test_a_review_finds_out_which_moves_were_given(server):
    async with (
        server.as_operator() as operator,
        rival(server.url, "bot") as one,
        rival(server.url, "bot") as two,
        in_lobby(server.url) as user,
    ):
        players = (one.name, two.name)
        operator.send(wire.Schedule(one.name, players, (0, 1) * 3, move_ms=100_000))
        await one.drops(1)
        record = (await anext(m async for m in operator if isinstance(m, wire.Result))).record
        link = user.screen.link
        watched = link.watch(wire.GameSummary(one.name, players, (None, None), 7, False))
        await eventually(lambda: watched.end)

        for game in (watched, GameView.from_record(record)):
            await user.app.push_screen(AnalysisScreen(link, game))
            await user.sees("accuracy n/a", "No move changed")
            await user.press("home")
            await user.sees("X plays 1, as the opening")
            await user.press("escape")


async def test_nobody_is_blamed_for_the_opening_of_a_rated_ladder_game():
    async with (
        private_server() as server,
        rival(server.url, "bot") as one,
        rival(server.url, "bot") as two,
        in_lobby(server.url) as user,
    ):
        one.send(wire.Seek())
        two.send(wire.Seek())
        start = await one.hears(wire.Start)
        assert (start.rated, len(start.moves), start.opening) == (True, 4, 4)
        link = user.screen.link
        summary = wire.GameSummary(start.game, (one.name, two.name), (None, None), 4, True)

        live = link.watch(summary)
        await eventually(lambda: live.position)
        assert live.opening == 4
        one.send(wire.Resign(start.game))
        await eventually(lambda: live.end)
        finished = link.watch(summary)
        await eventually(lambda: finished.end)
        [record] = (await one.connection.ask(wire.GetGames(game=start.game), wire.Games)).games

        for game in (live, finished, GameView.from_record(record)):
            await user.app.push_screen(AnalysisScreen(link, game))
            await user.sees("accuracy n/a")
            assert [move.is_given for move in user.screen.review.moves] == [True] * 4
            await user.press("home")
            await user.sees(f"X plays {start.moves[0] + 1}, as the opening")
            await user.press("escape")
