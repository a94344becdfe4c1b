"""What a back end is told about a bot, and what it tells of it."""

from typing import Literal, TypedDict

from msgspec import Struct

Action = Literal["read", "solver", "write", "connect", "network", "signal", "trace", "adjust"]


class Confinement(TypedDict):
    """Paths are real, and cover all beneath them. The folder `shared` stands in for /dev/shm.

    Nothing `withheld` is readable. With a `core`, all of the bot's threads share that one.
    """

    landlock: int
    listable: list[str]
    readable: list[str]
    withheld: list[str]
    writable: list[str]
    devices: list[str]
    shared: str
    processes: int
    disk_mb: int
    core: int | None


class Account(TypedDict):
    """The user that a bot runs as, where it cannot be confined."""

    user: int
    groups: list[int]
    processes: int


class Order(TypedDict):
    """With no `command`, the bot is our Python worker. An `untrusted` one gets no secrets."""

    command: list[str] | None
    folder: str
    variables: dict[str, str]
    memory_mb: int
    untrusted: bool
    confinement: Confinement | None
    account: Account | None


class Answered(Struct):
    data: bytes


class Printed(Struct):
    data: bytes


class Denied(Struct, frozen=True, tag=True):
    action: Action
    path: str = ""


class Members(Struct, tag=True):
    """The bot leads a process group. `strays` are its descendants that have left the group."""

    leader: int
    strays: list[int]


class Ending(Struct, tag=True):
    """The bot's exit `status`, or the `limit` that it passed; with neither, it was stopped."""

    status: int | None = None
    limit: str = ""


News = Answered | Printed | Denied | Ending
