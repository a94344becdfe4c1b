"""The terminal client. Importing this package, `model` or `plain` loads no Textual."""

from collections.abc import Callable


async def run_local(url: str, operator_token: str, status: Callable[[], str]) -> None:
    """Open the lobby of an arena that this process runs. It shows `status()` while not empty."""
    from dropfour_client.tui.app import DropfourApp
    from dropfour_client.tui.model.account import ServerAccess
    from dropfour_client.tui.screens.login import LoginScreen

    await DropfourApp(LoginScreen(ServerAccess(url, operator_token, status))).show()
