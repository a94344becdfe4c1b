"""Firefox and WebKit as Debian ships them, which Playwright cannot drive.

Firefox speaks WebDriver BiDi by itself, and WebKit has a driver for the older WebDriver. Both take
the same input actions, so each needs only a way to navigate, to run a script and to act.
"""

import asyncio
import itertools
import json
import os
import shutil
import signal
import socket
from contextlib import asynccontextmanager, closing, suppress
from http.client import HTTPConnection

from websockets.asyncio.client import connect

from tests.browser import need
from tests.support import PATIENCE, eventually

_FIND = """(selector, text) => [...document.querySelectorAll(selector)].find((one) =>
  !one.disabled && (one.textContent + (one.getAttribute("aria-label") ?? "")).includes(text))"""
_CENTRE = """(one) => {
  one?.scrollIntoView({ block: "center" });
  const box = one?.getBoundingClientRect();
  const point = box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
  return point && one.contains(document.elementFromPoint(...point)) ? point : null;
}"""
# Firefox would otherwise ask its makers for updates and settings.
_STAY_ON_LOOPBACK = 'user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);'


class Page:
    def __init__(self, goto, run, act):
        self.goto, self._run, self._act = goto, run, act

    async def evaluate(self, expression):
        return json.loads(await self._run(f"JSON.stringify(({expression}) ?? null)"))

    async def shows(self, selector, text=""):
        await self._until(f"Boolean(({_FIND})(...{json.dumps([selector, text])}))", selector, text)

    async def click(self, selector, text=""):
        """With the pointer, so the element must be where a person could reach it."""
        found = f"({_FIND})(...{json.dumps([selector, text])})"
        x, y = await self._until(f"({_CENTRE})({found})", selector, text)
        steps = [{"type": "pointerMove", "x": x, "y": y}]
        steps += [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        await self._act([{"type": "pointer", "id": "mouse", "actions": steps}])

    async def type(self, text):
        steps = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        await self._act([{"type": "key", "id": "keyboard", "actions": steps}])

    async def _until(self, expression, *wanted):
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while not (value := await self.evaluate(expression)):
                    await asyncio.sleep(0.05)
                return value
        raise AssertionError(f"no {wanted} in:\n{await self.evaluate('document.body.innerText')}")


@asynccontextmanager
async def firefox(folder):
    program = need(shutil.which("firefox-esr"), "install firefox-esr to test in Firefox")
    port, numbers = _free_port(), itertools.count()
    (folder / "user.js").write_text(_STAY_ON_LOOPBACK)
    options = ("--headless", "--profile", folder, f"--remote-debugging-port={port}")
    async with (
        _serving(port, folder, program, *options),
        connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=PATIENCE) as wire,
    ):

        async def ask(method, **params):
            number = next(numbers)
            await wire.send(json.dumps({"id": number, "method": method, "params": params}))
            while (answer := json.loads(await wire.recv())).get("id") != number:
                pass
            assert answer["type"] == "success", answer
            return answer["result"]

        async def run(script):
            where = {"context": tab}
            done = await ask("script.evaluate", expression=script, target=where, awaitPromise=False)
            assert done["type"] == "success", done
            return done["result"]["value"]

        await ask("session.new", capabilities={})
        tab = (await ask("browsingContext.create", type="tab"))["context"]
        yield Page(
            lambda url: ask("browsingContext.navigate", context=tab, url=url, wait="complete"),
            run,
            lambda actions: ask("input.performActions", context=tab, actions=actions),
        )


@asynccontextmanager
async def webkit(folder):
    cure = "install webkit2gtk-driver, xvfb and xauth to test in WebKit"
    screen, driver = (need(shutil.which(name), cure) for name in ("xvfb-run", "WebKitWebDriver"))
    port = _free_port()

    def post(path, body):
        with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
            connection.request("POST", path, json.dumps(body))
            answer = connection.getresponse()
            value = json.load(answer)["value"]
        assert answer.status == 200, value
        return value

    async with _serving(port, folder, screen, "--auto-servernum", driver, f"--port={port}"):
        session = (await asyncio.to_thread(post, "/session", {"capabilities": {}}))["sessionId"]

        def ask(command, **body):
            return asyncio.to_thread(post, f"/session/{session}/{command}", body)

        yield Page(
            lambda url: ask("url", url=url),
            lambda script: ask("execute/sync", script=f"return {script}", args=[]),
            lambda actions: ask("actions", actions=actions),
        )


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@asynccontextmanager
async def _serving(port, folder, *command):
    """Run a program that keeps its files in `folder`, and end it with all that it has started."""

    def is_listening():
        assert process.returncode is None, f"{command[0]} ended before it listened"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    own = {"HOME": str(folder), "TMPDIR": str(folder), "no_proxy": "127.0.0.1"}
    process = await asyncio.create_subprocess_exec(
        *command, env=os.environ | own, start_new_session=True
    )
    try:
        await eventually(is_listening)
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        await process.wait()
