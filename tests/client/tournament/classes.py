"""Submissions to test with."""

import csv
import io
import json
import tarfile
import zipfile

RANDOM = "def choose(turn):\n    return turn.rng.choice(turn.board.open_columns)\n"
KAGGLE = "def agent(obs, config):\n    return obs.board[:7].index(0)\n"
# The first of these to begin a third game says where it is, and waits for the gate to open.
WAITS_MIDWAY = """
import os, time
from pathlib import Path
from dropfour_bots import Bot

class Waiter(Bot):
    games = 0

    def game_started(self, game):
        self.games += game.game != "warm-up"

    def choose(self, turn):
        gate = Path({gate!r})
        while self.games == 3 and not gate.exists():
            gate.with_name(f"waiting-{{os.getpid()}}").touch()
            time.sleep(0.02)
        return turn.rng.choice(turn.board.open_columns)
"""


def write(folder, files):
    """A name that ends in a slash is an empty folder."""
    for name, content in files.items():
        path = folder / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if not name.endswith("/"):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def games_in(results):
    return [json.loads(line) for line in (results / "games.jsonl").read_text().splitlines()]


def outcomes(results):
    return sorted((g["players"], g["round"], g["moves"], g["reason"]) for g in games_in(results))


def tarred(files, mode="w:gz"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as archive:
        for name, content in files.items():
            content = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot"}, *code]})


def grades_in(results):
    """The cells of a run with no roster, by name."""
    with (results / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["name"]: row["grade"] for row in csv.DictReader(file)}
