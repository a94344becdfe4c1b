from abc import abstractmethod
from collections.abc import Awaitable, Callable

from dropfour_server.arena import Peer


class ServicePeer(Peer):
    """A peer as the services need it. `address` is None for this machine."""

    address: str | None
    batches = False

    @property
    @abstractmethod
    def is_behind(self) -> bool:
        """Whether it has yet to read what it was sent."""

    @abstractmethod
    def send_frame(self, frame: bytes) -> None:
        """Send a message that was encoded once for many peers."""

    @abstractmethod
    def queue(self, request: Callable[[], Awaitable[None]]) -> None:
        """Requests are answered in order, beside the play, so a slow store delays no move."""
