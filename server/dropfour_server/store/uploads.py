"""Queries on uploaded bots, their files and their logs."""

import hashlib
from collections.abc import Callable, Container, Sequence
from functools import partial
from typing import IO, Any, NamedTuple

import sqlalchemy as sa

from dropfour_protocol.uploads import PIECE_BYTES, Hosted, LoggedGame, UploadPiece, Verdict, Version
from dropfour_server import limits
from dropfour_server.store import version_changes
from dropfour_server.store.schema import games, upload_logs, upload_pieces, uploads

_C = uploads.c
_IN_EVENT = upload_logs.c.game.startswith("event")
_VERSION = (_C.version, _C.file, _C.size, _C.uploaded_at, _C.verdict, _C.summary, _C.note)


class GameLog(NamedTuple):
    upload: Hosted
    game: str
    at: float
    problem: str
    log: str


def add(
    connection: sa.Connection,
    name: str,
    file: str,
    content: IO[bytes],
    at: float,
    note: str = "",
    kept: Container[int] = (),
) -> Hosted:
    """Any earlier upload of the name that still waits for its trial is refused."""
    refuse_waiting(connection, name, "a newer upload came before its verdict")
    version = 1 + (
        connection.scalar(sa.select(sa.func.max(_C.version)).where(_C.name == name)) or 0
    )
    digest = hashlib.sha256(f"{file}\n".encode())
    content.seek(0)
    for piece in iter(partial(content.read, PIECE_BYTES), b""):
        digest.update(piece)
    upload = Hosted(name, version, digest.hexdigest()[:16])
    row = {"name": name, "version": version, "key": upload.key, "file": file, "uploaded_at": at}
    row["note"] = note
    row |= {"size": content.tell(), "verdict": "waiting", "summary": "", "log": "", "plays": False}
    number = connection.scalar(uploads.insert().values(row).returning(_C.number))
    content.seek(0)
    for index, piece in enumerate(iter(partial(content.read, PIECE_BYTES), b"")):
        connection.execute(upload_pieces.insert().values(upload=number, piece=index, data=piece))
    _prune(connection, name, kept)
    return upload


def judge(
    connection: sa.Connection,
    upload: Hosted,
    verdict: Verdict,
    summary: str,
    log: str,
    kept: Container[int] = (),
) -> bool:
    """Return whether it was still waiting. An accepted one plays from now on.

    It counts as handed in when it was uploaded, so a queue of trials makes nobody late.
    """
    waiting = uploads.update().where(_is(upload.name, upload.version), _C.verdict == "waiting")
    if not connection.execute(waiting.values(verdict=verdict, summary=summary, log=log)).rowcount:
        return False
    if verdict == "accepted":
        at = connection.scalar(sa.select(_C.uploaded_at).where(_is(upload.name, upload.version)))
        use(connection, upload.name, upload.version, at or 0)
    _prune(connection, upload.name, kept)
    return True


def refuse_waiting(connection: sa.Connection, name: str, why: str) -> None:
    waiting = uploads.update().where(_C.name == name, _C.verdict == "waiting")
    connection.execute(waiting.values(verdict="refused", summary=why))


def use(connection: sa.Connection, name: str, version: int | None, at: float) -> Hosted | None:
    """With no version, none plays. One that was not accepted changes nothing."""
    chosen = _hosted(connection, _is(name, version or 0), _C.verdict == "accepted")
    if chosen or version is None:
        refuse_waiting(connection, name, "its author chose otherwise before its verdict")
        mine = uploads.update().where(_C.name == name)
        connection.execute(mine.values(plays=_C.version == (version or 0), rests_until=0))
        version_changes.add(connection, name, version, at)
    return chosen[0] if chosen else None


def set_note(connection: sa.Connection, name: str, version: int, note: str) -> bool:
    """Return whether there is such a version."""
    change = uploads.update().where(_is(name, version)).values(note=note)
    return bool(connection.execute(change).rowcount)


def remove_all(connection: sa.Connection, name: str) -> None:
    """Their files and logs go with them."""
    connection.execute(uploads.delete().where(_C.name == name))
    version_changes.remove_all(connection, name)


def mask_opponents_logs(connection: sa.Connection, name: str, masked: Callable[[str], str]) -> None:
    """A bot is told its opponent's name, and may have printed it in any later game too."""
    g, c = games.c, upload_logs.c
    opponents = sa.union(
        sa.select(g.second).where(g.first == name), sa.select(g.first).where(g.second == name)
    )
    for opponent in connection.scalars(opponents).all():
        for row in connection.execute(_logs(opponent, c.number, c.problem, c.log)).all():
            problem, log = masked(row.problem), masked(row.log)
            if (problem, log) != (row.problem, row.log):
                change = upload_logs.update().where(c.number == row.number)
                connection.execute(change.values(problem=problem, log=log))


def rest(connection: sa.Connection, upload: Hosted, why: str, until: float) -> None:
    change = uploads.update().where(_is(upload.name, upload.version))
    connection.execute(change.values(resting=why, rests_until=until))


def rests(connection: sa.Connection, now: float) -> dict[str, tuple[str, float]]:
    """By name, why each resting bot rests, and the seconds that it has left."""
    query = sa.select(_C.name, _C.resting, _C.rests_until).where(_C.plays, _C.rests_until > now)
    return {name: (why, until - now) for name, why, until in connection.execute(query)}


def playing(connection: sa.Connection) -> list[Hosted]:
    return _hosted(connection, _C.plays)


def waiting(connection: sa.Connection) -> list[Hosted]:
    return _hosted(connection, _C.verdict == "waiting")


def stored_bytes(connection: sa.Connection) -> int:
    return int(
        connection.scalar(sa.select(sa.func.sum(_C.size)).where(_C.verdict != "refused")) or 0
    )


def versions(connection: sa.Connection, name: str) -> tuple[int | None, list[Version]]:
    """The one that plays, and all of them."""
    query = sa.select(_C.plays, *_VERSION).where(_C.name == name).order_by(_C.version.desc())
    rows = connection.execute(query).all()
    return next((row.version for row in rows if row.plays), None), [Version(*r[1:]) for r in rows]


def latest(connection: sa.Connection) -> dict[str, Version]:
    """Each name's last upload."""
    last = sa.select(sa.func.max(_C.number)).group_by(_C.name).correlate(None)
    query = sa.select(_C.name, *_VERSION).where(_C.number.in_(last))
    return {name: Version(*fields) for name, *fields in connection.execute(query)}


def with_uploads(connection: sa.Connection, names: Sequence[str]) -> set[str]:
    return set(connection.scalars(sa.select(_C.name).where(_C.name.in_(names))))


def keys(connection: sa.Connection, name: str) -> dict[int, str]:
    """What each accepted version is called on the ladder."""
    found = _hosted(connection, _C.name == name, _C.verdict == "accepted")
    return {one.version: one.key for one in found}


def piece_at(connection: sa.Connection, name: str, version: int, offset: int) -> UploadPiece | None:
    index, skipped = divmod(min(offset, 2**31), PIECE_BYTES)
    query = sa.select(_C.file, _C.size, upload_pieces.c.data).join_from(uploads, upload_pieces)
    row = connection.execute(
        query.where(_is(name, version), upload_pieces.c.piece == index)
    ).first()
    return UploadPiece(row.file, row.size, row.data[skipped:]) if row else None


def add_logs(connection: sa.Connection, logs: Sequence[GameLog]) -> None:
    c = upload_logs.c
    for upload, game, at, problem, log in logs:
        number = connection.scalar(sa.select(_C.number).where(_is(upload.name, upload.version)))
        if number is not None:
            row = {"upload": number, "game": game, "at": at, "problem": problem, "log": log}
            connection.execute(upload_logs.insert().values(row))
    for name in {log.upload.name for log in logs}:
        # Apart, so that the ladder's good games do not push out those that an author needs.
        for kind, kept in (
            (_IN_EVENT, limits.KEPT_EVENT_LOGS),
            (~_IN_EVENT & (c.problem == ""), limits.KEPT_GAME_LOGS),
            (~_IN_EVENT & (c.problem != ""), limits.KEPT_FAILURE_LOGS),
        ):
            old = _logs(name, c.number).where(kind).offset(kept)
            connection.execute(upload_logs.delete().where(c.number.in_(old)))


def logged_games(connection: sa.Connection, name: str) -> list[LoggedGame]:
    c = upload_logs.c
    query = _logs(name, c.game, _C.version, c.at, c.problem, _IN_EVENT.label("in_event"))
    return [LoggedGame(**row) for row in connection.execute(query).mappings()]


def game_log(connection: sa.Connection, name: str, game: str) -> str | None:
    query = _logs(name, upload_logs.c.log).where(upload_logs.c.game == game)
    log: str | None = connection.scalar(query) if game.isprintable() else None
    return log


def trial_log(connection: sa.Connection, name: str, version: int) -> str | None:
    log: str | None = connection.scalar(sa.select(_C.log).where(_is(name, version)))
    return log


def _is(name: str, version: int) -> sa.ColumnElement[bool]:
    return sa.and_(_C.name == name, _C.version == version)


def _hosted(connection: sa.Connection, *conditions: sa.ColumnElement[bool]) -> list[Hosted]:
    query = sa.select(_C.name, _C.version, _C.key).where(*conditions).order_by(_C.number)
    return [Hosted(*row) for row in connection.execute(query)]


def _logs(name: str, *columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
    query = sa.select(*columns).join_from(upload_logs, uploads).where(_C.name == name)
    return query.order_by(upload_logs.c.number.desc()).correlate(None)


def _prune(connection: sa.Connection, name: str, kept: Container[int]) -> None:
    """A refused upload keeps only its verdict, and never pushes out one that works."""
    query = sa.select(_C.number, _C.version, _C.verdict, _C.size, _C.plays).where(_C.name == name)
    rows = connection.execute(query.order_by(_C.version.desc())).all()
    refused = [row.number for row in rows if row.verdict == "refused"]
    connection.execute(upload_pieces.delete().where(upload_pieces.c.upload.in_(refused)))
    gone, size = refused[limits.KEPT_VERSIONS :], 0
    for count, row in enumerate((row for row in rows if row.verdict == "accepted"), 1):
        size += row.size
        is_needed = row.plays or row.version in kept
        if (count > limits.KEPT_VERSIONS or size > limits.KEPT_BYTES) and not is_needed:
            gone.append(row.number)
    connection.execute(uploads.delete().where(_C.number.in_(gone)))
