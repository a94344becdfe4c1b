"""The lines at the edges of every screen."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Button, Label

from dropfour_client.display.words import describe_rating, one_line
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.model.wording import describe_offer
from dropfour_protocol.messages import Offer, Pending

BRAND = Content.assemble(("●", "$first"), ("●", "$second"), (" Dropfour", "bold"))
LOGO = Content("\n").join(
    Content.assemble((drop, "$first"), (four, "$second"))
    for drop, four in (
        ("█▀▀▄ █▀▀▄ ▄▀▀▄ █▀▀▄ ", "█▀▀▀ ▄▀▀▄ █  █ █▀▀▄"),
        ("█  █ █▄▄▀ █  █ █▄▄▀ ", "█▄▄  █  █ █  █ █▄▄▀"),
        ("█▄▄▀ █  █ ▀▄▄▀ █    ", "█    ▀▄▄▀ ▀▄▄▀ █  █"),
    )
)


class Choice(Button, can_focus=False):
    """A button for the mouse, labelled with the key that does the same."""

    def __init__(self, key: str, label: str, action: str) -> None:
        text = Content.assemble((key, "bold $accent"), " ", label)
        super().__init__(text, action=action, compact=True, id=action.rpartition(".")[2])


class TopBar(Horizontal):
    """Where we are, who we are, and whether the connection holds."""

    def compose(self) -> ComposeResult:
        yield Label(BRAND)
        yield Label(id="place")
        yield Label(id="user")

    def show(self, link: Link, title: str) -> None:
        title += "" if link.rules.is_standard else f" · {link.rules}"
        place = f"{title} · {link.place}" if link.online else "Connection lost. Reconnecting…"
        standing = link.standings.get(link.name)
        rating = f"  {describe_rating(standing)}" if standing else ""
        user = Content.assemble((one_line(link.name), "bold"), rating)
        self.set_class(not link.online, "-offline")
        put(self.query_one("#place", Label), Content(one_line(place)))
        put(self.query_one("#user", Label), user)


class OfferBar(Horizontal):
    """The oldest challenge that awaits an answer. It never takes the keyboard's focus."""

    def compose(self) -> ComposeResult:
        yield Label()
        yield Choice("a", "Accept", "screen.accept")
        yield Choice("d", "Decline", "screen.decline")

    def show(self, offers: list[Offer]) -> None:
        self.display = bool(offers)
        if offers:
            more = f" (+{len(offers) - 1} more)" if offers[1:] else ""
            terms = f" challenges you{more}: {describe_offer(offers[0])}"
            name = one_line(offers[0].challenger)
            put(self.query_one(Label), Content.assemble((name, "bold"), terms))


class LeftOpen(Vertical):
    """The paused game and the invitation that the server keeps for this person."""

    def compose(self) -> ComposeResult:
        with Horizontal(id="paused"):
            yield Label()
            yield Choice("r", "Resume", "screen.resume")
            yield Choice("x", "Discard", "screen.discard")
        with Horizontal(id="invited"):
            yield Label("Your invitation is open.")
            yield Choice("f", "Show or withdraw", "screen.invite")

    def show(self, pending: Pending) -> None:
        self.query_one("#invited").display = pending.invitation is not None
        self.query_one("#paused").display = pending.paused is not None
        if pending.paused:
            text = f"Your game with {one_line(pending.paused.opponent)} is paused."
            put(self.query_one("#paused Label", Label), Content(text))


def put(label: Label, text: Content) -> None:
    """Update a label only if it would change, since each update lays the screen out again."""
    if not (isinstance(label.content, Content) and label.content.is_same(text)):
        label.update(text)
