from msgspec.structs import replace

from dropfour_client.local.identity import user_name
from dropfour_client.tui.model.account import ServerAccess, load_preferences
from dropfour_client.tui.screens.login import LoginScreen
from dropfour_client.tui.widgets import listings
from dropfour_protocol import messages as wire
from tests.client.tui.driving import fresh, in_lobby, opened, rival
from tests.support import eventually


async def test_a_newcomer_is_in_a_game_after_two_keys_and_is_remembered(server, monkeypatch):
    monkeypatch.setenv("LOGNAME", fresh("newcomer"))
    async with rival(server.url, "bot") as bot:
        bot.send(wire.Seek())
        async with opened(LoginScreen(ServerAccess(server.url))) as user:
            await user.sees("What shall the ladder call you?", user_name())
            await user.press("enter")
            await user.sees("Quick play")
            await user.press("enter")
            await user.sees("Rated game", bot.name)

    monkeypatch.setenv("LOGNAME", "someone-else")
    async with opened(LoginScreen(ServerAccess(server.url))) as user:
        await user.sees("Lobby", "newcomer")


async def test_humans_only_pairs_two_terminals(server):
    async with in_lobby(server.url) as user, rival(server.url) as other:
        await user.press("h")
        await user.sees("Looking for a person")
        assert user.screen._link.request == wire.Seek(humans_only=True)
        other.send(wire.Seek())

        assert (await other.hears(wire.Start)).opponent == user.name
        await user.sees("Rated game")


async def test_challenges_are_declined_withdrawn_and_cancelled(server):
    async with in_lobby(server.url) as user, rival(server.url) as other:
        other.send(wire.Challenge(user.name))
        await user.sees(f"{other.name} challenges you: rated, as O, 30 s + 5:00")
        await user.pilot.click("#decline")
        assert (await other.hears(wire.Error)).code == "declined"

        other.send(wire.Challenge(user.name))
        await user.sees("challenges you")
        other.send(wire.Cancel())
        await eventually(lambda: "challenges you" not in user.text)

        await user.finds(other.name)
        await user.press("u")
        assert not (await other.hears(wire.Offer)).rated
        await user.press("escape")
        await other.hears(wire.Withdrawn)

        await user.press("c")
        assert (await other.hears(wire.Offer)).rated
        other.send(wire.Decline(user.name))
        await user.sees("declined your", "Quick play")


async def test_levels_use_house_bots_and_the_local_lobby_shows_its_status(server):
    status = ["Compiling mcts"]
    local = {"operator_token": server.operator_token, "status": lambda: status[0]}
    async with (
        rival(server.url, "bot", name="dumb", token=server.operator_token) as dumb,
        rival(server.url, "bot", name="learner", token=server.operator_token) as learner,
        in_lobby(server.url, **local) as user,
    ):
        await user.sees("Easy   dumb", "Hard   starting", "Compiling mcts")
        status[0] = ""
        await eventually(lambda: "Compiling" not in user.text)
        await user.press("3")
        await user.sees("mcts is starting")

        await user.press("1")
        start = await dumb.hears(wire.Start)
        assert start.rated
        dumb.send(wire.Resign(start.game))
        await user.sees("dumb resigned")
        await user.press("escape", "5")
        assert not (await learner.hears(wire.Start)).rated


async def test_help_and_a_remembered_theme(server):
    async with in_lobby(server.url) as user:
        await user.press("question_mark")
        await user.sees("Four in a row wins", "light or dark theme")
        await user.press("l", "escape")
        assert not load_preferences().dark

    async with in_lobby(server.url) as user:
        assert user.app.theme == "dropfour-light"


def in_place_of_the_server(link):
    """For what our own server would never say, or not without thousands of players."""
    take_in, listeners = link._take_in, link.listeners
    link._take_in = link._session.send = lambda message: None

    def tell(event):
        take_in(event)
        for listener in tuple(listeners):
            listener(event)

    return tell


async def test_a_crowded_ladder_formats_only_what_is_in_view(server, monkeypatch):
    rows = [
        wire.Standing(n + 1, f"bot-{n}", "bot", 0, 9, 5, 3, 1, 1, shown=5100 - n)
        for n in range(5000)
    ]
    formatted = set()
    monkeypatch.setattr(listings, "_record", lambda row: formatted.add(row.name) or "3-1-1")
    async with in_lobby(server.url) as user:
        tell = in_place_of_the_server(user.screen.link)
        tell(wire.Standings(tuple(rows), 5000))
        await user.press("tab", "end", "up")
        await user.sees("5,000 players", "▸4999 ○ bot-4998", " 102 ")
        assert len(formatted) < 40

        rows[-2:] = [replace(rows[-1], rank=4999), replace(rows[-2], rank=5000)]
        tell(wire.Standings(tuple(rows), 5000))
        await user.sees("▸5000 ○ bot-4998")


async def test_text_from_the_server_is_neither_markup_nor_an_escape(server):
    name = "[/x]\x1b[2J[@click=q]"
    shown = "[/x]\ufffd[2J"
    summary = wire.GameSummary("g", (name, name), (None, None), 0, True)
    async with in_lobby(server.url, size=(160, 50)) as user:
        tell = in_place_of_the_server(user.screen.link)
        tell(wire.LiveGames((summary,), (), 1))
        tell(wire.Standings((wire.Standing(1, name, "bot", 1, 1, 1, 1, 0, 0, True),), 1))
        tell(wire.Offer(name, 0, True))
        tell(wire.Error("odd", name))
        await user.sees(f"Easy   {shown}", f"● {shown}", "[@click=q] challenges you", "[@click=q].")

        tell(wire.Start("g", 0, name, (), False, 0))
        tell(wire.End("g", (), name, 1))
        await user.sees(f"O {shown}", "[@click=q] wins")
        assert "\x1b" not in user.text


async def test_escape_from_the_name_screen_goes_back_to_the_lobby_if_there_is_one(server):
    async with opened(LoginScreen(ServerAccess(server.url))) as user:
        await user.sees("What shall the ladder call you?", "Quit")
        await user.press("escape")
        assert user.app.return_code == 0

    async with in_lobby(server.url) as user:
        await user.press("n")
        await user.sees("What shall the ladder call you?", "Back")
        await user.press("x", "escape")
        await user.sees("Lobby", "Quick play")
        assert user.screen.link.name == user.name


async def test_the_games_show_the_ratings_of_the_standings_which_fold_the_sparring_levels(server):
    unbeaten = wire.Standing(1, "mcts", "bot", 1932, 600, 3, 3, 0, 0, True, 1291, 1280, True, 1310)
    level = replace(unbeaten, name="sparring-9", sparring=True, online=False)
    async with in_lobby(server.url) as user:
        tell = in_place_of_the_server(user.screen.link)
        tell(wire.LiveGames((wire.GameSummary("g", ("mcts", "bob"), (1310, 800), 0, True),), (), 1))
        tell(wire.Standings((level, unbeaten), 2))
        await user.sees("mcts 1310?", "bob 800", "g finds sparring")
        assert not any(text in user.text for text in ("1932", "1280", "1291", "sparring-9"))
        await user.press("g", "g", "g")
        await user.sees("sparring-9")
