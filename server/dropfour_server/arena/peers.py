"""Connections, and the players behind them."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

from msgspec.structs import replace

from dropfour_protocol import Seat
from dropfour_protocol.messages import Kind, Pending, RequestId, ToPlayer
from dropfour_protocol.names import name_key
from dropfour_server.arena.pace import Pace
from dropfour_server.clock import TimeControl
from dropfour_server.rate_limit import MessageBudget
from dropfour_server.refusal import Refusal


class Peer(ABC):
    """One connection: a player's, a spectator's or the operator's."""

    def __init__(self, connected_at: float = 0.0) -> None:
        self.player: Player | None = None
        self.address: str | None = None  # None for this machine.
        self.is_operator = False
        self.has_left = False
        self.is_shared = False  # Whether it lets its person's other connections stay.
        self.budget = MessageBudget(connected_at)
        self.watching: set[str] = set()

    @abstractmethod
    def send(self, message: ToPlayer) -> None:
        """Queue a message, without ever waiting. A fatal error also ends the connection."""

    @property
    def request_id(self) -> RequestId | None:
        """That of the message being handled, to keep for an `answer` that comes later."""
        return None

    def answer(self, message: ToPlayer, request_id: RequestId | None) -> None:
        self.send(message)

    def require_operator(self) -> None:
        if not self.is_operator:
            raise Refusal(
                "not_operator", "only the operator may do that; check the operator's token"
            )

    def playing(self) -> "Player":
        if self.player is None:
            raise Refusal("not_a_player", "a spectator cannot do that; say hello with a name")
        return self.player


@dataclass(eq=False, slots=True)
class Player:
    """Outlives its connections, because games do."""

    name: str
    kind: Kind = "bot"
    account: str | None = None  # An id, or None for the house.
    peer: Peer | None = None
    # A person's other tabs and devices, oldest first. `peer` is the last that asked for a game.
    other_peers: list[Peer] = field(default_factory=list)
    version: str = ""
    about: str = ""
    learns: bool = False
    slots: int = 1
    sends_ready: bool = False
    # Games that hold a slot: running, being committed, or waiting for `ready`.
    games: set[str] = field(default_factory=set)
    games_owed: int = 0  # Second games of pairs, which hold a slot before they start.
    away_since_ms: float = 0.0  # Infinite while it is here.
    ready_at_ms: float = 0.0  # When it last came, or said `ready`.
    must_wait: bool = False  # For having aborted games.
    is_reserved: bool = False  # An event keeps one of its slots.
    seeking: bool = False
    ladder_due_ms: float = 0.0
    recent_opponents: "deque[Player]" = field(default_factory=deque)
    pace: Pace = field(default_factory=Pace)
    ladder_games: int = 0
    forfeits_in_a_row: int = 0
    last_thinking_ms: float = 0.0
    # Whether it has an upload in play, so that it can be booked although it has no connection.
    is_hosted: bool = False
    host_clock: TimeControl | None = None  # Set while the hosting process has it.
    loaded_for: object = None  # The one booking that may then start.
    last_seat_against: dict["Player", Seat] = field(default_factory=dict)
    pending: Pending = field(default_factory=Pending)

    @property
    def is_human(self) -> bool:
        return self.kind == "human"

    @property
    def is_house(self) -> bool:
        """Whether it is a bot that the operator runs."""
        return self.peer is not None and self.peer.is_operator and not self.is_human

    @property
    def is_free(self) -> bool:
        has_slot = len(self.games) + self.games_owed < self.slots
        return has_slot and self.peer is not None and not self.must_wait

    @property
    def is_kept_for_event(self) -> bool:
        return self.is_reserved and len(self.games) + self.games_owed + 1 >= self.slots

    def shares_account_with(self, other: "Player") -> bool:
        return other is self or (self.account is not None and self.account == other.account)

    def send(self, message: ToPlayer) -> None:
        if self.peer is not None:
            self.peer.send(message)
            for peer in self.other_peers:
                peer.send(message)

    def set_pending(self, **changes: object) -> None:
        self.pending = replace(self.pending, **changes)
        self.send(self.pending)

    def bring_forward(self, peer: Peer) -> None:
        if self.peer is not None and self.peer is not peer:
            self.other_peers.remove(peer)
            self.other_peers.append(self.peer)
            self.peer = peer


class PlayerIndex:
    """Every player met since the server started."""

    def __init__(self) -> None:
        self._players: dict[str, Player] = {}
        self.online: dict[str, Player] = {}
        self.changes = 0
        self.account_of: Callable[[str], str | None] = lambda name: None

    def named(self, name: str) -> Player:
        """The player of that name, who need not have come yet."""
        if (player := self.find(name)) is None:
            player = self._players[name_key(name)] = Player(name, account=self.account_of(name))
        return player

    def look_up_account(self, player: Player) -> None:
        player.account = self.account_of(player.name)

    def find(self, name: str) -> Player | None:
        return self.online.get(name) or self._players.get(name_key(name))

    def show(self, player: Player, *, online: bool) -> None:
        self.changes += online != (player.name in self.online)
        if online:
            self.online[player.name] = player
        else:
            self.online.pop(player.name, None)

    def attach(self, player: Player, peer: Peer) -> None:
        self.look_up_account(player)
        peer.player = player
        if player.peer is not None:
            player.other_peers.append(peer)
        else:
            player.peer = peer
            self.show(player, online=True)

    def detach(self, player: Player, peer: Peer) -> None:
        peer.player = None
        if peer in player.other_peers:
            player.other_peers.remove(peer)
        elif player.other_peers:
            player.peer = player.other_peers.pop()
        else:
            player.peer = None
            self.show(player, online=False)
