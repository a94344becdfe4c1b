"""Queries on events."""

from collections.abc import Mapping

import msgspec
import sqlalchemy as sa

from dropfour_server.events.live_event import LiveEvent
from dropfour_server.store.schema import events
from dropfour_server.store.upsert import upsert


def encode(event: LiveEvent) -> bytes:
    return msgspec.msgpack.encode(event)


def load(connection: sa.Connection) -> list[LiveEvent]:
    states = connection.scalars(sa.select(events.c.state).order_by(events.c.number))
    return [msgspec.msgpack.decode(state, type=LiveEvent) for state in states]


def save(connection: sa.Connection, states: Mapping[int, bytes]) -> None:
    if states:
        upsert(connection, events, [{"number": n, "state": s} for n, s in states.items()])


def rename(connection: sa.Connection, name: str, new_name: str) -> None:
    changed = [event for event in load(connection) if name in event.names]
    for event in changed:
        event.rename(name, new_name)
    save(connection, {event.number: encode(event) for event in changed})
