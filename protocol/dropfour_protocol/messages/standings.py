"""The standings, profiles and finished games."""

from typing import Annotated

from msgspec import Meta, Struct

from dropfour_protocol.messages.base import MAX_PAGE, Count, GameId, Text, ToPlayer, ToServer
from dropfour_protocol.rules import STANDARD, Rules
from dropfour_protocol.thoughts import Thoughts


class Standing(Struct, frozen=True, gc=False):
    rank: int
    name: str
    kind: str
    rating: int
    interval: int
    games: int
    wins: int
    losses: int
    draws: int
    online: bool = False
    at_least: int | None = None  # A lower bound, for a player who has never lost.
    proven: int | None = None  # What luck cannot explain.
    provisional: bool = False  # With too little evidence, and so after all who have enough.
    shown: int | None = None  # The one rating that people see, which decides the order.
    sparring: bool = False  # One of the house's levels. It has the rank of the next player.


class GameSummary(Struct, frozen=True, gc=False):
    game: str
    players: tuple[str, str]
    ratings: tuple[int | None, int | None]
    ply: int
    rated: bool
    winner: int | None = None


class GameRecord(Struct, frozen=True, gc=False):
    game: str
    players: tuple[str, str]
    moves: tuple[int, ...]
    winner: int | None
    reason: str
    rated: bool = False
    opening: int = 0  # How many of the moves were given, not played.
    used_ms: tuple[float, float] = (0.0, 0.0)
    ended_at: float = 0.0  # Seconds since 1970.
    rules: Rules = STANDARD  # A saved record may have none.
    thoughts: Thoughts = ()  # Empty where they were not asked for.


class HeadToHead(Struct, frozen=True, gc=False):
    opponent: str
    wins: int
    losses: int
    draws: int


class GetStandings(ToServer, tag="get_standings"):
    follow: bool = False
    skip: Count = 0
    season: Text | None = None  # A past one.


class Standings(ToPlayer, tag="standings"):
    rows: tuple[Standing, ...]
    total: int


class GetLiveGames(ToServer, tag="get_live_games"):
    follow: bool = False


class LiveGames(ToPlayer, tag="live_games"):
    """The best running games, and the latest finished ones: bots' games are over in a blink."""

    running: tuple[GameSummary, ...]
    recent: tuple[GameSummary, ...]
    total: int


class GetProfile(ToServer, tag="get_profile"):
    name: Text


class Profile(ToPlayer, tag="profile"):
    name: str
    kind: str
    chart: tuple[tuple[float, int], ...]  # Seconds since 1970 and rating, oldest first.
    opponents: tuple[HeadToHead, ...]
    standing: Standing | None = None
    about: str = ""  # How a house bot works, in its own words.


class GetGames(ToServer, tag="get_games"):
    """A page of finished games: everyone's, one player's, or the one with the id `game`."""

    player: Text | None = None
    game: GameId | None = None
    oldest_first: bool = False
    cursor: Count | None = None
    limit: Annotated[int, Meta(ge=1, le=MAX_PAGE)] = 50
    thoughts: bool = False  # They make a page shorter. One game comes with them anyway.


class Games(ToPlayer, tag="games"):
    games: tuple[GameRecord, ...]
    cursor: int | None = None  # Asks for the next page; nil on the last.
