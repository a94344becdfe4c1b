"""How far a tuning has got. Every later release must open these files, and find them by name."""

import hashlib
import json
from pathlib import Path

import msgspec
from msgspec import Struct

from dropfour_client.lab.tuning.spsa import Spsa
from dropfour_protocol.files import FileError, home, read_text, replacing

_FORMAT = 1
_LIMIT_MB = 1


class Saved(Struct):
    format: int
    seed: int
    spsa: Spsa


class _AnyFormat(Struct):
    format: int


def path_for(settings: list[str]) -> Path:
    """The same command, on the same bot, has the same file."""
    digest = hashlib.sha256(json.dumps(settings).encode()).hexdigest()
    return home() / "tuning" / f"{digest[:16]}.json"


def save(path: Path, seed: int, spsa: Spsa) -> None:
    with replacing(path) as file:
        file.write(msgspec.json.encode(Saved(_FORMAT, seed, spsa)))


def load(path: Path, like: Spsa) -> Saved | None:
    if not path.exists():
        return None
    text, cure = read_text(path, limit_mb=_LIMIT_MB), "add --restart to start again"
    try:
        if msgspec.json.decode(text, type=_AnyFormat).format != _FORMAT:
            raise FileError(f"{path} is from a later release of Dropfour; upgrade, or {cure}")
        saved = msgspec.json.decode(text, type=Saved)
    except msgspec.DecodeError as error:
        raise FileError(f"{path} is damaged ({error}); {cure}") from None
    spsa = saved.spsa
    has_every_option = len(spsa.places) == len(spsa.sums) == len(like.places)
    if not (has_every_option and 0 <= spsa.done <= spsa.trials == like.trials):
        raise FileError(f"{path} does not fit this tuning; {cure}")
    return saved
