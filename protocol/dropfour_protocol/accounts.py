"""The messages about accounts, and about the league that an operator runs for them."""

from typing import Annotated

from msgspec import Meta, Struct

from dropfour_protocol.messages import Count, Text, ToPlayer, ToServer
from dropfour_protocol.uploads import Version

MOST_BOTS = 100
MOST_EXTRA_DAYS = 366

Time = Annotated[float, Meta(ge=0, le=2**32)]  # Seconds since 1970.


def sign_in_link(url: str, token: str) -> str:
    """The token follows the `#`, which a browser never sends, so it reaches no server's log."""
    return f"{url}#/signin/{token}"


def join_link(url: str, code: str) -> str:
    return f"{url}#/join/{code}"


def projector_link(joining: str) -> str:
    """The projector is anyone's to open, so it shows a join link only if its address has one."""
    return joining.replace("#/join/", "#/projector?join=")


# An account's owner. Each is answered with `account`.


class GetAccount(ToServer, tag="get_account"):
    token: Text


class UseJoinCode(ToServer, tag="use_join_code"):
    """Let this token's account upload. It need not have a name yet."""

    token: Text
    code: Text


class TakeName(ToServer, tag="take_name"):
    """Rename the account's person, which they may do once."""

    token: Text
    name: Text


class AccountState(ToPlayer, tag="account"):
    """An account, as its owner sees it.

    `deadline` includes any extra time, and `issued_to` is the name on the operator's list.
    """

    person: str | None
    bots: tuple[str, ...]
    issued_to: str | None
    may_upload: bool
    may_add_bot: bool
    may_take_name: bool
    deadline: float | None
    is_frozen: bool
    people: tuple[str, ...] = ()  # More than `person` only where several names took one token.
    is_operator: bool = False


class GetQr(ToServer, tag="get_qr"):
    """Ask for a QR code of a link with a secret, which must not be in the address of an image."""

    text: Annotated[str, Meta(min_length=1, max_length=512)]


class Qr(ToPlayer, tag="qr"):
    rows: tuple[str, ...]  # A 1 for each dark square and a 0 for each light one, with the margin.


# The operator


class GetLeague(ToServer, tag="get_league"):
    """Ask for a page of the league's bots.

    Without `as_of`, what was handed in is as of each account's deadline, or of now.
    """

    skip: Count = 0
    as_of: Time | None = None


class LeagueRow(Struct, frozen=True):
    """A bot that has been issued or uploaded, or an issued person who has no such bot."""

    name: str
    issued_to: str | None
    person: str | None
    latest: Version | None
    handed_in: int | None
    banned: bool
    most_bots: int
    extra_days: float


class League(ToPlayer, tag="league"):
    """A page of the league's bots.

    `url` is what browsers open. `join_link` is nil where none is needed, or none would work.
    """

    url: str
    join_link: str | None
    deadline: float | None
    rows: tuple[LeagueRow, ...]
    total: int


class Freeze(ToServer, tag="freeze"):
    """Take no upload or change of version from `at`, or from now."""

    at: Time | None = None
    lift: bool = False


class SetAccount(ToServer, tag="set_account"):
    """Change what is given, for the account that has this name."""

    name: Text
    extra_days: Annotated[float, Meta(ge=0, le=MOST_EXTRA_DAYS)] | None = None
    most_bots: Annotated[int, Meta(ge=1, le=MOST_BOTS)] | None = None
    issued: bool | None = None
