"""What the arena hands to the store, and gets back from it."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from dropfour_protocol.messages import GameRecord, Invitation, Kind
from dropfour_protocol.thoughts import Thought, Thoughts
from dropfour_server.clock import Clock


class Account(Struct, frozen=True, gc=False):
    """One person's players, which share a token. Only one that differs from this is stored."""

    token_hash: str
    joined: bool = False  # By the join link.
    most_bots: int | None = None  # If the operator has said.
    extra_days: float = 0.0


class Registration(Struct, frozen=True, gc=False):
    """A player's name, and the account that owns it."""

    name: str
    kind: Kind
    token_hash: str
    banned: bool = False
    voided: bool = False
    former_names: str = ""  # One key a line.
    issued: bool = False  # The operator gave out this very name, and so knows whose it is.


class Terms(Struct, frozen=True, gc=False, array_like=True):
    """What is settled when a game starts. It is stored as part of a GameSnapshot."""

    players: tuple[str, str]
    versions: tuple[str, str]
    fading: tuple[bool, bool]
    rated: bool
    scheduled: bool
    opening: int
    seed: int
    challenger: int | None = None  # The seat that asked for the game.
    opens_pair: bool = False
    event: int | None = None
    clock: tuple[int, int] | None = None  # The move_ms and bank_ms that its challenge named.
    score: tuple[float, float] = (0.0, 0.0)  # By seat, from the sitting's earlier games.
    invitation: Invitation | None = None  # The one whose link leads to it.

    @property
    def counts(self) -> bool:
        """For a rating, an event or the operator, so that nobody may be advised in it."""
        return self.rated or self.scheduled


class GameSnapshot(Struct, frozen=True, gc=False, array_like=True):
    """A running game, with its clocks as of its last move.

    It and its parts are stored by position, so a new field goes last and has a default.
    """

    game: str
    terms: Terms
    moves: tuple[int, ...]
    clocks: tuple[Clock, Clock]
    thinking_ms: float = 0.0  # What the mover has spent on the next move.
    move_times: tuple[float, ...] = ()
    reports: dict[int, Thought] = {}


class FinishedGame(Struct, frozen=True, gc=False):
    """A game that has ended, ready to be stored.

    Its thoughts are kept as `thoughts_of` takes them, which costs a silent game least.
    """

    record: GameRecord
    terms: Terms
    was_saved: bool = True  # Quick games end before they are ever saved as running.
    move_times: Sequence[float] = ()
    reports: Mapping[int, Thought] = {}
    lasts: bool = False  # A person's game, or a scheduled one, keeps its reports for longer.


def thoughts_of(
    plies: int, move_times: Sequence[float], reports: Mapping[int, Thought]
) -> Thoughts:
    """A thought for each ply, from the times of the last moves and the `reports` by ply."""
    untimed = plies - len(move_times)
    timed = (
        reports.get(ply) or Thought(round(ms, 2)) for ply, ms in enumerate(move_times, untimed)
    )
    return (*[None] * untimed, *timed)
