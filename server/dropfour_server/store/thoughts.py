"""What bots reported in finished games. Only the newest games keep it, since it is bulky."""

import zlib
from collections.abc import Sequence

import msgspec
import sqlalchemy as sa

from dropfour_protocol.messages import GameRecord
from dropfour_protocol.thoughts import Thought
from dropfour_server.records import FinishedGame, thoughts_of
from dropfour_server.store.schema import games, thoughts
from dropfour_server.store.upsert import insert_new

# So that no page is more than a client reads in one frame.
_PAGE_BYTES = 500_000
_BYTES_A_MOVE = 30

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(dict[int, Thought]).decode


def save(connection: sa.Connection, finished: Sequence[FinishedGame]) -> None:
    rows = [
        {"game": one.record.game, "lasts": one.lasts, "data": zlib.compress(_encode(one.reports))}
        for one in finished
        if one.reports
    ]
    if rows:
        insert_new(connection, thoughts, rows, unique="game")


def added_to(connection: sa.Connection, records: Sequence[GameRecord]) -> list[GameRecord]:
    """As many of the records as fit a page, and at least one, with their thoughts."""
    query = sa.select(games.c.id, games.c.move_times, thoughts.c.data)
    query = query.outerjoin(thoughts, thoughts.c.game == games.c.id)
    rows = connection.execute(query.where(games.c.id.in_([record.game for record in records])))
    stored = {game: (times, data) for game, times, data in rows}
    page, size = list[GameRecord](), 0
    for record in records:
        times, data = stored[record.game]
        data = zlib.decompress(data) if data else b""
        size += len(data) + _BYTES_A_MOVE * len(record.moves)
        if page and size > _PAGE_BYTES:
            break
        times = msgspec.msgpack.decode(times) if times else ()
        found = thoughts_of(len(record.moves), times, _decode(data) if data else {})
        page.append(msgspec.structs.replace(record, thoughts=found))
    return page


def keep_newest(connection: sa.Connection, most: int) -> None:
    """Games that last are counted apart, so that the ladder cannot push them out."""
    for lasts in (False, True):
        is_kind = thoughts.c.lasts == lasts
        newest_first = (
            sa.select(thoughts.c.number).where(is_kind).order_by(thoughts.c.number.desc())
        )
        last_to_go = newest_first.offset(most).limit(1).scalar_subquery()
        connection.execute(thoughts.delete().where(is_kind, thoughts.c.number <= last_to_go))


def remove_all(connection: sa.Connection, name: str) -> None:
    """Remove the thoughts of all this player's games, since either side's text may name it."""
    played = sa.select(games.c.id).where((games.c.first == name) | (games.c.second == name))
    connection.execute(thoughts.delete().where(thoughts.c.game.in_(played)))
