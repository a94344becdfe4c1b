"""Analysis and sparring, as a real server runs them."""

import psutil
import pytest

from dropfour_client.local.processes import house_process, private_server
from dropfour_protocol import coaching
from dropfour_protocol import messages as wire
from dropfour_protocol.connection import Refused, connected
from dropfour_protocol.names import SPARRING_NAMES
from dropfour_server.records import Registration
from dropfour_server.services.accounts import hashed
from dropfour_server.store import players
from dropfour_server.store.database import open_database
from tests.support import eventually
from tests.wire import OPERATOR, server_here

TOKEN = "a-token-for-the-tests"


async def test_analysis_starts_when_it_is_wanted_and_again_when_it_dies():
    async with private_server() as server, connected(server.url) as guest:
        children = psutil.Process(server.command.pid).children
        assert not children()

        found = await guest.ask(coaching.ReadPosition("d1 d2 e1"), coaching.Moved)
        with pytest.raises(Refused, match="damaged"):
            await guest.ask(coaching.GetPuzzle("{"), coaching.Puzzle)
        (first,) = children()
        first.kill()
        await eventually(lambda: children() not in ([], [first]))
        analysis = await guest.ask(coaching.Analyse(found.moves), coaching.Analysis)

        assert analysis.text == "Best is 3 or 6, which wins in 19."


async def test_the_levels_share_a_process_and_leave_earlier_players_their_names(tmp_path):
    with open_database(str(path := tmp_path / "arena.db")) as database:
        for name in ("sparring", "Sparring-3"):
            await database.write(
                players.save_registration, Registration(name, "bot", hashed(TOKEN))
            )

    async def online():
        rows = (await guest.ask(wire.GetStandings(), wire.Standings)).rows
        return {row.name for row in rows if row.online} == set(SPARRING_NAMES) - {"sparring-3"}

    async with server_here(path) as url, connected(url) as guest:
        with pytest.raises(Refused, match="kept for a house bot"):
            await connected(url, wire.Hello(1, "sparring-4", TOKEN, "bot")).__aenter__()
        async with house_process("sparring", url, OPERATOR):
            await eventually(online)
            for name in ("sparring", "Sparring-3"):
                async with connected(url, wire.Hello(1, name, TOKEN, "bot")) as owner:
                    assert owner.welcome.name == name
