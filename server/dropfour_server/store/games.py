"""Queries on games, finished and running."""

import hashlib
from collections.abc import Collection, Sequence
from typing import Any

import msgpack
import msgspec
import sqlalchemy as sa

from dropfour_protocol import Reason, Rules, format_moves
from dropfour_protocol.messages import GameRecord, Games
from dropfour_server.ladder.ledger import Entrant, RatedGame
from dropfour_server.records import FinishedGame, GameSnapshot
from dropfour_server.store import thoughts
from dropfour_server.store.schema import games, players, running_games, seasons
from dropfour_server.store.upsert import insert_new, upsert

_IDS_PER_QUERY = 1024
# Values written into a statement stay in memory until a garbage collection, and those are rare.
_IDS: sa.BindParameter[list[str]] = sa.bindparam("ids", expanding=True)
_BY_IDS = games.select().where(games.c.id.in_(_IDS))
_EARLIER = games.alias()
_IS_REPEAT = sa.exists().where(
    _EARLIER.c.fingerprint == games.c.fingerprint,
    _EARLIER.c.number < games.c.number,
    _EARLIER.c.number
    > sa.select(sa.func.coalesce(sa.func.max(seasons.c.last_game), 0)).scalar_subquery(),
)
_REPEATS = sa.select(games.c.id).where(_IS_REPEAT, games.c.id.in_(_IDS))
_FORGET = running_games.delete().where(running_games.c.id.in_(_IDS))


def save(
    connection: sa.Connection, finished: Sequence[FinishedGame], running: Sequence[GameSnapshot]
) -> None:
    """Safe to repeat, as when a commit went through but its acknowledgement was lost."""
    if running:
        states = map(msgspec.msgpack.encode, running)
        rows = [{"id": s.game, "state": state} for s, state in zip(running, states, strict=True)]
        upsert(connection, running_games, rows)
    if finished:
        pack = msgpack.Packer(use_single_float=True).pack
        rows = [_row(game, pack(game.move_times)) for game in finished]
        insert_new(connection, games, rows, unique="id")
        thoughts.save(connection, finished)
    for ids in _in_groups([game.record.game for game in finished if game.was_saved]):
        connection.execute(_FORGET, {"ids": ids})


def number_versions(connection: sa.Connection, name: str) -> None:
    """Replace a player's versions by numbers. Their author wrote them, so they may name it."""
    seats = (games.c.first, games.c.first_version), (games.c.second, games.c.second_version)
    used = sa.union(*(sa.select(version).where(player == name) for player, version in seats))
    numbers = {old: str(n) for n, old in enumerate(connection.scalars(used).all(), 1) if old}
    for player, version in seats if numbers else ():
        renumbered = sa.case(numbers, value=version, else_=version)
        connection.execute(games.update().where(player == name).values({version: renumbered}))


def load_running(connection: sa.Connection) -> list[GameSnapshot]:
    states = connection.scalars(sa.select(running_games.c.state))
    return [msgspec.msgpack.decode(state, type=GameSnapshot) for state in states]


def find(connection: sa.Connection, ids: Collection[str], rules: Rules) -> dict[str, GameRecord]:
    # Ours are all printable, and PostgreSQL would refuse to look for a NUL.
    possible = [game_id for game_id in ids if game_id.isprintable()]
    return {
        row.id: _record(row, rules)
        for group in _in_groups(possible)
        for row in connection.execute(_BY_IDS, {"ids": group})
    }


def whole(connection: sa.Connection, game_id: str, rules: Rules) -> GameRecord | None:
    """One game, with its thoughts."""
    record = find(connection, [game_id], rules).get(game_id)
    return record and thoughts.added_to(connection, [record])[0]


def page(
    connection: sa.Connection,
    rules: Rules,
    *,
    player: str | None,
    cursor: int | None,
    limit: int,
    oldest_first: bool,
    with_thoughts: bool = False,
) -> Games:
    number = games.c.number
    query = games.select().where(games.c.reason != Reason.ABORTED.value)
    query = query.order_by(number if oldest_first else number.desc()).limit(limit + 1)
    if cursor is not None:
        query = query.where(number > cursor if oldest_first else number < cursor)
    # One query for each seat lets each walk its own index, and stop at the limit.
    queries = [query.where(seat == player) for seat in (games.c.first, games.c.second)]
    rows = [row for query in (queries if player else [query]) for row in connection.execute(query)]
    rows.sort(key=lambda row: row.number, reverse=not oldest_first)
    records = [_record(row, rules) for row in rows[:limit]]
    if with_thoughts:
        records = thoughts.added_to(connection, records)
    more = rows[len(records) - 1].number if len(rows) > len(records) else None
    return Games(tuple(records), cursor=more)


def count(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.count()).select_from(games)) or 0


def last_number(connection: sa.Connection) -> int:
    return connection.scalar(sa.select(sa.func.max(games.c.number))) or 0


def rated_between(connection: sa.Connection, after: int, through: int) -> list[RatedGame]:
    c = games.c

    def is_human(name: sa.Column[str]) -> sa.ScalarSelect[bool]:
        return sa.select(players.c.kind == "human").where(players.c.name == name).scalar_subquery()

    query = (
        sa.select(c.first, c.first_version, c.first_fades, is_human(c.first))
        .add_columns(c.second, c.second_version, c.second_fades, is_human(c.second))
        .add_columns(c.winner, _IS_REPEAT)
        .where(c.number > after, c.number <= through, c.fingerprint.is_not(None))
        .order_by(c.number)
    )
    return [
        RatedGame(Entrant(*row[:4]), Entrant(*row[4:8]), *row[8:])
        for row in map(tuple, connection.execute(query).all())
    ]


def repeats_among(connection: sa.Connection, ids: list[str]) -> set[str]:
    return {
        game_id
        for group in _in_groups(ids)
        for game_id in connection.scalars(_REPEATS, {"ids": group})
    }


def _row(game: FinishedGame, move_times: bytes) -> dict[str, Any]:
    record, terms = game.record, game.terms
    moves = format_moves(record.moves, record.rules)
    return {
        "id": record.game,
        "first": record.players[0],
        "second": record.players[1],
        "first_version": terms.versions[0],
        "second_version": terms.versions[1],
        "first_fades": terms.fading[0],
        "second_fades": terms.fading[1],
        "first_used_ms": record.used_ms[0],
        "second_used_ms": record.used_ms[1],
        "moves": moves,
        "opening": record.opening,
        "winner": record.winner,
        "reason": record.reason,
        "ended_at": record.ended_at,
        "fingerprint": _fingerprint(game, moves),
        "move_times": move_times,
    }


def _fingerprint(game: FinishedGame, moves: str) -> int | None:
    if not game.record.rated or game.record.reason == Reason.ABORTED:
        return None
    parts = (*game.record.players, *game.terms.versions, moves, str(game.record.winner))
    digest = hashlib.blake2b("\n".join(parts).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _record(row: Any, rules: Rules) -> GameRecord:
    columns = bytes.maketrans(rules.column_names.encode(), bytes(range(rules.columns)))
    return GameRecord(
        row.id,
        (row.first, row.second),
        tuple(row.moves.encode().translate(columns)),
        row.winner,
        row.reason,
        rated=row.fingerprint is not None,
        opening=row.opening,
        used_ms=(row.first_used_ms, row.second_used_ms),
        ended_at=row.ended_at,
        rules=rules,
    )


def _in_groups(ids: list[str]) -> list[list[str]]:
    """Each is padded to a power of two, since the driver keeps a statement for every length."""
    groups = (ids[start : start + _IDS_PER_QUERY] for start in range(0, len(ids), _IDS_PER_QUERY))
    return [one + one[:1] * (2 ** (len(one) - 1).bit_length() - len(one)) for one in groups]
