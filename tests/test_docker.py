"""The containers' commands and environments, run as plain processes."""

import asyncio
import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import yaml

from dropfour_client.display.standings import fetch_standings
from dropfour_client.local.house import HOUSE_SPECS
from tests.faults.rig import free_port
from tests.support import ROOT, eventually

DOCKERFILE = (ROOT / "docker/Dockerfile").read_text().replace("\\\n", "")
SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
BOTS = {name: s for name, s in SERVICES.items() if s.get("command", [""])[0] in ("bot", "house")}


def instruction(name):
    return re.findall(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)[-1]


def test_compose_runs_the_house_bots():
    assert {service["command"][1] for service in BOTS.values()} == set(HOUSE_SPECS)


async def test_the_services_make_a_healthy_arena(postgres, home):
    port = free_port()
    url = f"ws://127.0.0.1:{port}"
    image = dict(pair.split("=") for pair in instruction("ENV").split())
    # What a container's network, volumes and files would provide.
    stand_ins = {
        "/opt/dropfour/bin:$PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "/data": str(home),
        "/data/kernels": str(home / "kernels"),
        "0.0.0.0": "127.0.0.1",
        "7604": str(port),
        "${DROPFOUR_PUBLIC_URL:-http://127.0.0.1:7604}": f"http://127.0.0.1:{port}",
        "${DROPFOUR_UPLOADS:-false}": "false",
        "ws://server:7604": url,
        "postgresql://dropfour@database:5432/dropfour": postgres,
    }

    def environment(service):
        variables = image | service["environment"]
        return {
            name: stand_ins.get(value) or re.sub(r"\$\{(\w+):\?.*\}", r"a-secret-for-\1", value)
            for name, value in variables.items()
        }

    def start(service):
        command = json.loads(instruction("ENTRYPOINT")) + service["command"]
        process = processes.enter_context(subprocess.Popen(command, env=environment(service)))
        processes.callback(process.terminate)

    def is_healthy():
        check = json.loads(instruction("HEALTHCHECK").partition("CMD")[2])
        return subprocess.run(check, env=environment(SERVICES["server"])).returncode == 0

    async def rated():
        await asyncio.sleep(0.2)
        return {row.name for row in await fetch_standings(url) if row.games} == quick_to_start

    # The others would spend a minute compiling into the empty volume.
    quick_to_start = {"random", "dumb", "learner"}
    with ExitStack() as processes:
        assert not is_healthy()
        start(SERVICES["server"])
        await eventually(is_healthy)
        for name in quick_to_start:
            start(BOTS[name])
        await eventually(rated)

    assert (home / "connect4data.txt").exists()
