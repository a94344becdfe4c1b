from dropfour_client.tui.screens.events import EventScreen
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import connected
from tests.client.tui.driving import in_lobby, rival


async def test_a_person_joins_is_taken_to_the_game_and_comes_back_to_the_bracket(server):
    terms = wire.EventTerms("[/x] Cup", "knockout", 60_000, games=1)
    async with (
        connected(server.url, wire.Hello(1, token=server.operator_token)) as operator,
        rival(server.url, "bot") as other,
        in_lobby(server.url) as user,
    ):
        number = (await operator.ask(wire.CreateEvent(terms), wire.Event)).summary.event
        await other.connection.ask(wire.JoinEvent(number), wire.Event)
        await user.press("e")
        await user.sees("[/x] Cup", "Open to join")
        await user.press("enter")
        await user.sees(other.name)
        await user.press("e")
        await user.sees("You are in")

        await operator.ask(wire.StartEvent(number), wire.Event)
        await user.sees("Event game", "0–0", "[/x] Cup · Final")
        other.send(wire.Resign((await other.hears(wire.Start)).game))
        await user.sees("You win", "esc Event", "You have won the event.")
        await user.press("escape")
        await user.sees("Final", f"Won by {user.name}")
        await user.press("v", "enter")
        await user.sees("Replay", "[/x] Cup · Final")


async def test_a_round_robin_says_whom_it_awaits_and_asks_before_a_withdrawal(server):
    terms = wire.EventTerms("League", "round-robin", 60_000, games=1, wait_ms=600_000)
    async with (
        connected(server.url, wire.Hello(1, token=server.operator_token)) as operator,
        in_lobby(server.url) as user,
    ):
        number = (await operator.ask(wire.CreateEvent(terms), wire.Event)).summary.event
        async with rival(server.url, "bot") as gone:
            await gone.connection.ask(wire.JoinEvent(number), wire.Event)
        user.app.push_screen(EventScreen(user.screen.link, number))
        await user.sees(gone.name)
        await user.press("e")
        await user.sees("You are in")

        await operator.ask(wire.StartEvent(number), wire.Event)
        await user.sees(f"Waiting for {gone.name}, who is not connected", "s left")
        await user.press("x")
        await user.sees(f"Withdraw {user.name}?", "That forfeits")
        await user.press("y")
        await user.sees(f"Won by {gone.name}", "Your place is 2 of 2.")
        await user.press("v")
        await user.sees(f"1   ×   1  {gone.name}", f"2   0   ×  {user.name}")
