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
        await user.sees("Event game")
        other.send(wire.Resign((await other.hears(wire.Start)).game))
        await user.sees("You win", "esc Event")
        await user.press("escape")
        await user.sees("Final", f"Won by {user.name}")
