"""A server that takes uploads, with the test in the place of the hosting process."""

from contextlib import asynccontextmanager

import pytest

from dropfour_client.local.uploading import upload
from dropfour_protocol import uploads as wire
from dropfour_protocol.connection import Refused, connected
from dropfour_server.clock import TimeControl
from tests.support import eventually
from tests.wire import OPERATOR, join, server_here, token_of

ADA = token_of("ada")


@asynccontextmanager
async def league(database=":temporary:", **settings):
    async with (
        server_here(database, hosted_clock=TimeControl(100, 1000), **settings) as url,
        connected(url) as author,
    ):
        host = await join(url, token=OPERATOR)
        await host.send("host", cores=1)
        yield url, author, host


async def state(author, name="ada"):
    return await author.ask(wire.GetUploads(name, token_of(name)), wire.Uploads)


async def judged(author, host, data=b"code", name="ada", **report):
    await upload(author, name, token_of(name), "bot.py", data)
    while not (load := await host.expect("load"))["trial"]:
        pass  # Bots that have their verdicts are loaded for the ladder meanwhile.
    await host.send("report", job=load["job"], bot=load["bots"][0], **report)

    async def has_verdict():
        return (now := await state(author, name)).versions[0].verdict != "waiting" and now

    return await eventually(has_verdict)


async def refusal(asking):
    with pytest.raises(Refused) as caught:
        await asking
    assert not caught.value.fatal
    return caught.value.code
