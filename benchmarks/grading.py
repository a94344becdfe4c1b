"""A Canvas download of 200 students, a fifth of it broken, from the zip to grades.csv.

Each student hands in a 300-line bot and a 200 kB write-up: as loose files, resubmitted with a
helper and data, in a zip or a tarball, or as a notebook. Reading is the whole of `--dry-run`,
beside `python -m zipfile --extract` on the same zip. Grading is a gauntlet against `random`, after
which every student's grade is checked against that student's own games.
"""

import csv
import io
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import Row
from dropfour_client.tournament.copies.evidence import gather
from dropfour_client.tournament.copies.page import page
from dropfour_client.tournament.intake.likeness import Source
from dropfour_client.tournament.model import PlayedGame
from dropfour_protocol import Board
from dropfour_protocol.rules import STANDARD

_STUDENTS = 200
_LOOSE_FILES = 1_000
_POINTS = 20
_CHOOSE = "def choose(turn):\n    return turn.rng.choice(turn.board.open_columns)\n"
_COMMAND = "-m dropfour_client tournament all.zip --roster=book.csv --gauntlet=random --games=2"

Files = dict[str, bytes]


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        _write_class(folder)
        unzipping = _seconds(folder, "-m zipfile --extract all.zip unzipped")
        reading = _seconds(folder, f"{_COMMAND} --dry-run")
        grading = _seconds(folder, f"{_COMMAND} --move-ms=1000 --aliases=off")
        _check(folder / "all-results")
    yield Row(
        f"Reading a Canvas download of {_STUDENTS} students, against unzipping it",
        f"{reading / unzipping:.1f} times ({reading:.1f} s against {unzipping:.1f})",
    )
    yield Row("Grading it against `random`, with every grade checked", f"{grading:.0f} s")
    yield _loose_files()
    yield _copies()


def _loose_files() -> Row:
    """The same bots, as a folder of loose files and as a Canvas download."""
    bots = [f"{_code(n)}{_CHOOSE}".encode() for n in range(_LOOSE_FILES)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "loose").mkdir()
        for n, bot in enumerate(bots):
            (folder / "loose" / f"n{n}student.py").write_bytes(bot)
        download = {f"n{n}student_{1000 + n}_{50_000 + n}_bot.py": b for n, b in enumerate(bots)}
        (folder / "canvas.zip").write_bytes(_zipped(download))
        loose, canvas = (
            _seconds(folder, f"-m dropfour_client tournament {name} --games=2 --dry-run")
            for name in ("loose", "canvas.zip")
        )
    return Row(
        f"Reading {_LOOSE_FILES:,} loose files, against a Canvas download of the same",
        f"{loose / canvas:.1f} times ({loose:.1f} s against {canvas:.1f})",
    )


def _copies() -> Row:
    """Each has 100 lines of starter code, 400 made-up lines and 200 games. One in ten is a copy."""
    rng = random.Random(1)
    starter, own = _made_up(rng, 100), [_made_up(rng, 400) for _ in range(_STUDENTS)]
    planted = {(str(n), str(n + 1)) for n in range(0, _STUDENTS, 10)}
    for author, copier in planted:
        own[int(copier)] = own[int(author)].replace("v", "renamed").replace("\n", "  # Mine.\n")
    code = {str(n): [Source("bot.py", starter + text)] for n, text in enumerate(own)}
    openings = [tuple(rng.sample(range(7), 6)) for _ in range(100)]
    games = [
        PlayedGame(players, 1, _played_on(rng, opening), len(opening), None, "full")
        for name in code
        for opening in openings
        for players in ((name, "random"), ("random", name))
    ]
    began = time.process_time()
    page(evidence := gather(code, [], games, STANDARD))
    seconds = time.process_time() - began
    if {pair.names for pair in evidence.pairs} != planted or evidence.near_perfect:
        raise RuntimeError("the copies that were found are not those that were planted")
    return Row(
        f"Looking for copies among {_STUDENTS} students", f"{seconds:.0f} s of processor time"
    )


def _made_up(rng: random.Random, lines: int) -> str:
    forms = ("v{} = v{}[v{}] {} v{}", "if v{}(v{}, v{}) {} v{}: pass", "v{}.v{}(v{} {} v{})")
    signs = ("+", "-", "*", "<", "==", "and")
    return "".join(
        rng.choice(forms).format(*rng.choices(range(9), k=3), rng.choice(signs), rng.randrange(9))
        + "\n"
        for _ in range(lines)
    )


def _played_on(rng: random.Random, opening: tuple[int, ...]) -> tuple[int, ...]:
    board = Board.after(opening)
    while not board.outcome():
        board = board.drop(rng.choice(board.open_columns))
    return board.moves


def _code(number: int) -> str:
    return "".join(f"def f{i}(x):\n    return x * {number} + {i}\n\n" for i in range(100))


def _seconds(folder: Path, arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, *arguments.split()],
        cwd=folder,
        env=os.environ | {"DROPFOUR_HOME": str(folder / "home")},
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - began


def _is_broken(number: int) -> bool:
    return number % 5 == 0


def _write_class(folder: Path) -> None:
    rows = ["Student,ID,Section,Bot (7001)", f"    Points Possible,,,{_POINTS}.00"]
    download: Files = {}
    for n in range(_STUDENTS):
        rows.append(f'"N{n}, Student",{1000 + n},A,')
        ways = _broken(_code(n)) if _is_broken(n) else _working(_code(n))
        files = ways[n // 5 % len(ways)]
        write_up = {"write up.pdf": random.Random(n).randbytes(200_000)} if files else {}
        for name, data in (files | write_up).items():
            late = "_LATE" * (n % 7 == 0)
            download[f"n{n}student{late}_{1000 + n}_{50_000 + len(download)}_{name}"] = data
    (folder / "all.zip").write_bytes(_zipped(download))
    (folder / "book.csv").write_text("\n".join(rows))


def _working(code: str) -> list[Files]:
    bot, helped = (code + _CHOOSE).encode(), f"import aid\nopen('w.txt')\n{_CHOOSE}".encode()
    cells = [{"cell_type": "code", "source": text} for text in (code, _CHOOSE, "train()")]
    return [
        {"bot.py": bot},
        {"bot-2.py": helped, "aid-1.py": code.encode(), "w-1.txt": b"1"},
        {"hw.zip": _zipped({"hw/bot.py": bot, "__MACOSX/hw/._bot.py": b""})},
        {"hw.tar-1.gz": _tarred("bot.py", bot)},
        {"bot.ipynb": json.dumps({"cells": cells}).encode()},
    ]


def _broken(code: str) -> list[Files]:
    return [
        {},
        {"bot.docx": b"PK"},
        {"hw.zip": _zipped({"bot.py": code.encode()})[:-40]},
        {"bot.py": f"{code}def choose(turn)\n".encode()},
        {"bot.py": f"import forgotten\n{code}{_CHOOSE}".encode()},
        {"bot.py": f"{code}def choose(turn):\n    return 1 / 0\n".encode()},
        {"bot.py": f"{code}def choose(turn):\n    pass\n".encode()},
        {"bot.py": f"{code}{_CHOOSE}input('Your move: ')\n".encode()},
    ]


def _zipped(files: Files) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def _tarred(name: str, data: bytes) -> bytes:
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


def _check(results: Path) -> None:
    half_points, finished = Counter[str](), Counter[str]()
    for game in map(json.loads, (results / "games.jsonl").read_text().splitlines()):
        for seat, name in enumerate(game["players"]):
            half_points[name] += 1 if game["winner"] is None else 2 * (game["winner"] == seat)
            finished[name] += game["reason"] in ("four", "full")
    rows = list(csv.reader((results / "grades.csv").read_text().splitlines()))[2:]
    grades = {int(row[1]) - 1000: float(row[3]) for row in rows}
    for n in range(_STUDENTS):
        name = f"n{n}student"
        if _is_broken(n):  # It gets 0, or is left to the teacher.
            is_right = grades.get(n, 0) == 0
        else:
            is_right = finished[name] == 2 and grades.get(n) == _POINTS * half_points[name] / 4
        if not is_right:
            raise RuntimeError(f"{name} has {grades.get(n)} from {finished[name]} whole games")
