"""Reads Gradescope's export: a folder for each submission, and a file that says whose it is."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import msgspec
from msgspec import Struct, field

from dropfour_bots.submissions.items import File, Folder, Item, Unusable
from dropfour_bots.submissions.submission import Person
from dropfour_client.tournament.intake.platforms.download import (
    Download,
    HandIn,
    gathered,
    read_time,
)
from dropfour_protocol.files import decode_text

_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")


class _Submitter(Struct):
    name: str = field(name=":name", default="")
    sid: str = field(name=":sid", default="")
    email: str = field(name=":email", default="")


class _Record(Struct):
    submitters: list[_Submitter] = field(name=":submitters", default_factory=list)
    # Text, or a Ruby object that has it under `utc`.
    created: str | dict[str, Any] = field(name=":created_at", default="")


def read(folder: Folder) -> Download | None:
    if not isinstance(metadata := folder.find(PurePath(_METADATA)), File):
        return None
    records = _records(metadata)
    work = {item.stem: item for item in folder.items if _FOLDER.fullmatch(item.stem)}
    hand_ins = [
        _hand_in(key, records.get(key, _Record()), work.get(key))
        for key in sorted(work.keys() | set(filter(_FOLDER.fullmatch, records)))
    ]
    strays = [item for item in folder.items if item.stem not in work and item.name != _METADATA]
    return Download("Gradescope", hand_ins, strays)


def _records(metadata: File) -> dict[str, _Record]:
    import yaml  # Takes 20 ms, and most commands read none.

    # This loader leaves every value as text, so that an id keeps its zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        records = yaml.load(decode_text(metadata.read()), loader)
        by_folder = msgspec.convert(records, dict[str, _Record])
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError) as error:
        cause = " ".join(str(error).split())[:200]
        raise Unusable(f"{_METADATA} is damaged ({cause}); export it again") from error
    return {PurePath(key).stem: record for key, record in by_folder.items()}


def _hand_in(key: str, record: _Record, work: Item | None) -> HandIn:
    people = tuple(map(_person, record.submitters))
    who = "; ".join(", ".join([person.name, *person.ids.values()]) for person in people)
    files = gathered([work] if work else [])
    created = record.created if isinstance(record.created, str) else record.created.get("utc")
    return HandIn(
        name=" and ".join(person.name for person in people) or key,
        key=next((value for person in people for value in person.ids.values()), key),
        source=f"{key} ({who})" if who else key,
        people=people or (Person(key),),
        files=replace(work, name=files.name) if isinstance(work, Folder) else files,
        problem="" if work else f"the export has no folder {key}",
        time=read_time(str(created)),
    )


def _person(submitter: _Submitter) -> Person:
    ids = {"student": submitter.sid, "email": submitter.email}
    known = {kind: value for kind, value in ids.items() if value not in ("", "~", "null")}
    return Person(submitter.name, known)
