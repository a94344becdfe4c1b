from dropfour_client.local.identity import save_token, saved_token
from dropfour_client.tui.model.account import ServerAccess
from dropfour_client.tui.screens.login import LoginScreen
from tests.client.tui.driving import TOKEN, opened, rival


async def test_a_moved_server_gets_the_old_token_only_once_the_user_chooses_it(server):
    async with rival(server.url, token=TOKEN) as owner:
        save_token("ws://10.0.0.5:7604", owner.name, TOKEN)
    async with opened(LoginScreen(ServerAccess(server.url), owner.name)) as user:
        await user.sees("is taken", "press k", "F3")
        await user.press("f3")
        await user.sees("10.0.0.5:7604", "Send nothing")
        assert saved_token(server.url, owner.name) != TOKEN

        await user.press("enter")
        await user.sees("Lobby")
        assert saved_token(server.url, owner.name) == TOKEN
        await user.press("n")
        await user.sees("Another name is another account")
