"""Who is online and which games run. No I/O: messages come in by calls and leave by `Peer.send`."""

from dropfour_server.arena.arena import Arena
from dropfour_server.arena.peers import Peer

__all__ = ["Arena", "Peer"]
