"""A connection as the services see it, and a message that is sent to many."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from functools import cached_property

from dropfour_protocol import codec
from dropfour_protocol.messages import ToPlayer
from dropfour_server.arena import Peer


class Broadcast:
    """A message for many peers, encoded at most once each way."""

    def __init__(self, message: ToPlayer) -> None:
        self.message = message

    @cached_property
    def as_msgpack(self) -> bytes:
        return codec.encode(self.message)

    @cached_property
    def as_json(self) -> bytes:
        return codec.encode_json(self.message)


class ServicePeer(Peer):
    """A peer as the services need it."""

    batches = False

    @property
    @abstractmethod
    def is_behind(self) -> bool:
        """Whether it has yet to read what it was sent."""

    @abstractmethod
    def send_broadcast(self, broadcast: Broadcast) -> None:
        """Send a message without encoding it again."""

    @abstractmethod
    def queue(self, request: Callable[[], Awaitable[None]]) -> None:
        """Requests are answered in order, beside the play, so a slow store delays no move."""
