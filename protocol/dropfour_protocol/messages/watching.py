"""Following one game, move by move."""

from dropfour_protocol.messages.base import GameId, ToPlayer, ToServer
from dropfour_protocol.thoughts import Thoughts


class Watch(ToServer, tag="watch"):
    """Ask for a `position` now and after every move, then the `end`. A finished game works too."""

    game: GameId


class Unwatch(ToServer, tag="unwatch"):
    game: GameId


class Position(ToPlayer, tag="position"):
    """`move_ms` and `bank_ms` are what each seat has left now; nil for an untimed seat."""

    game: str
    players: tuple[str, str]
    moves: tuple[int, ...]
    rated: bool
    move_ms: tuple[int | None, int | None]
    bank_ms: tuple[int | None, int | None]
    opening: int
    line: tuple[int, ...] = ()  # Which of the moves make the winning line.
    clock: tuple[int, int] | None = None  # The move_ms and bank_ms that its challenge named.
    score: tuple[float, float] = (0.0, 0.0)  # From the games that these two have just played.
    first_disc_ms: int | None = None  # Until the game is called off, if the mover has yet to begin.
    thoughts: Thoughts = ()  # Empty while they could help a player.


class Away(ToPlayer, tag="away"):
    """How long each seat has to come back, counted on its turn; nil for one who is here."""

    game: str
    left_ms: tuple[int | None, int | None]
    clock_waits: bool = False  # After a restart, until the mover is back.
