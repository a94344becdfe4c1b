"""The list of events, and one event's table or bracket."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.widgets import Label

from dropfour_client.display import event_news
from dropfour_client.display import events as words
from dropfour_client.display.words import counted, one_line
from dropfour_client.local.identity import names_at, saved_token
from dropfour_client.tui.model.event_feed import EventFeed
from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.screens.base import LinkedScreen
from dropfour_client.tui.screens.choose_one import ChooseOne
from dropfour_client.tui.screens.dialogs import Confirm
from dropfour_client.tui.screens.viewer import ViewerScreen
from dropfour_client.tui.widgets.bars import put
from dropfour_client.tui.widgets.bracket import draw_bracket
from dropfour_client.tui.widgets.event_tables import entrants_table, events_table, pairings_table
from dropfour_client.tui.widgets.table import VirtualTable
from dropfour_protocol import messages as wire
from dropfour_protocol.names import name_key

_BRACKET_MARGIN = 5
_MOST_WARNINGS = 2


class EventsScreen(LinkedScreen):
    AUTO_FOCUS = "#events"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Back")]

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._table = events_table()

    @property
    def heading(self) -> str:
        return "Events"

    def compose_body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self.link.send(wire.GetEvents(follow=True))

    def on_unmount(self) -> None:
        self.link.send(wire.GetEvents())

    def hear(self, event: Event) -> None:
        if isinstance(event, wire.Welcome):
            self.link.send(wire.GetEvents(follow=True))
        elif isinstance(event, wire.Events):
            self._table.show(event.events)

    def on_virtual_table_selected(self, selected: VirtualTable.Selected) -> None:
        self.open(EventScreen(self.link, selected.row.event))


class EventScreen(LinkedScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("e", "enter", "Join"),
        Binding("x", "leave", "Withdraw"),
        Binding("o", "choose_bot", "Enter a bot"),
        Binding("left", "turn(-1)", "Round", key_display="←→"),
        Binding("right", "turn(1)", show=False),
        Binding("v", "switch", "View"),
        Binding("tab", "app.focus_next", show=False),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, link: Link, number: int) -> None:
        super().__init__(link)
        self._number = number
        self._feed = EventFeed(link, number)
        self._is_switched = False  # From the format's first view to its other.
        self._round: int | None = None  # With none, the latest is shown.
        self._has_drawn_games = False
        self._own_bots = set(names_at(link.url))
        self._summary, self._bracket = Label(id="event"), Label()
        self._entrants, self._pairings = entrants_table(link.name), pairings_table()

    @property
    def _event(self) -> wire.Event | None:
        return self._feed.event

    @property
    def heading(self) -> str:
        return self._event.summary.terms.title if self._event else "Event"

    def compose_body(self) -> ComposeResult:
        yield self._summary
        with Horizontal(classes="body", id="tables"):
            yield self._entrants
            yield self._pairings
        with VerticalScroll(id="bracket"):
            yield self._bracket

    def on_mount(self) -> None:
        self._feed.open()

    def on_unmount(self) -> None:
        self._feed.close()

    def on_resize(self) -> None:
        self.redraw()

    def hear(self, event: Event) -> None:
        before = self._allowed()
        self._feed.hear(event)
        # The footer blinks whenever it is refreshed.
        if self._allowed() != before:
            self.refresh_bindings()

    def draw(self) -> None:
        if self._shows_drawing != self.has_class("-bracket"):
            self.set_class(self._shows_drawing, "-bracket")
            self.query_one("#bracket" if self._shows_drawing else "#pairings").focus()
        if (event := self._event) is None:
            return
        summary = event.summary
        put(self._summary, self._describe(event))
        self._entrants.show(event.rows)
        self._pairings.display = bool(event.pairings)
        if event.pairings and not self._shows_drawing and not self._has_drawn_games:
            self._has_drawn_games = True
            self._pairings.focus()
        if self._shows_drawing:
            put(self._bracket, self._drawing(event))
        elif number := self._round or summary.round:
            pairings = self._feed.round(number)
            self._pairings.border_title = event_news.round_name(
                summary.terms.format, number, summary.rounds
            )
            self._pairings.show(sorted(pairings, key=lambda one: self.link.name not in one.players))

    def _describe(self, event: wire.Event) -> Content:
        summary, own = event.summary, event_news.describe_prospects(event, self.link.name)
        warnings = [
            event_news.describe_absence(one)
            for one in event.absent
            if name_key(one.name) in self._own_bots and not one.is_awaited
        ]
        delays = [line for line in event_news.describe_delays(event) if line not in own]
        tone = "$success" if self._status_of(self.link.name) == "in" else "$warning"
        return Content.assemble(
            (one_line(words.describe_state(summary)), "bold"),
            f" · {counted(summary.entrants, 'entrant')} · unrated\n",
            (words.describe_terms(summary.terms), "$quiet"),
            (f"\n{one_line(own)}" if own else "", tone),
            *((f"\n{one_line(line)}", "$warning") for line in warnings[:_MOST_WARNINGS] + delays),
        )

    def _drawing(self, event: wire.Event) -> Content:
        if self._format == "knockout":
            return draw_bracket(event, self.link.name, self.size.width - _BRACKET_MARGIN)
        rounds = map(self._feed.round, range(1, event.summary.round + 1))
        return Content("\n".join(words.crosstable(event.rows, rounds)))

    @property
    def _format(self) -> str:
        """Empty before the start."""
        return self._event.summary.terms.format if self._event and self._event.pairings else ""

    @property
    def _shows_drawing(self) -> bool:
        """A knockout opens on its bracket, and a round robin switches to its crosstable."""
        return self._format == ("round-robin" if self._is_switched else "knockout")

    def _status_of(self, name: str) -> str:
        rows = self._event.rows if self._event else ()
        return next((row.status for row in rows if name_key(row.name) == name_key(name)), "")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._allowed().get(action, True)

    def _allowed(self) -> dict[str, bool]:
        state = self._event.summary.state if self._event else ""
        only = self._event.summary.terms.only if self._event else None
        own, is_on = self._status_of(self.link.name), state in ("open", "running")
        may_enter = own == "withdrawn" if own else state == "open" and only != "bot"
        return {
            "enter": is_on and may_enter and bool(self.link.name),
            "leave": is_on and own == "in",
            "choose_bot": is_on and only != "human",
            "switch": self._format in ("knockout", "round-robin"),
            "turn": not self._shows_drawing and bool(self._event and self._event.summary.round > 1),
        }

    def action_enter(self) -> None:
        self.link.send(wire.JoinEvent(self._number))

    def action_leave(self) -> None:
        self._withdraw(self.link.name, wire.JoinEvent(self._number, leave=True))

    def action_switch(self) -> None:
        self._is_switched = not self._is_switched
        self.refresh_bindings()
        self.redraw()

    def action_turn(self, step: int) -> None:
        latest = self._event.summary.round if self._event else 0
        number = max(1, (self._round or latest) + step)
        self._round = number if number < latest else None
        self.redraw()

    def action_choose_bot(self) -> None:
        people = {name_key(row.name) for row in self.link.standings.values() if row.kind != "bot"}
        options: dict[str, Callable[[], object]] = {}
        for name in (name for name in names_at(self.link.url) if name not in people):
            is_in = self._status_of(name) == "in"
            request = wire.JoinEvent(self._number, is_in, name, saved_token(self.link.url, name))
            if is_in:
                options[f"Withdraw {name}"] = partial(self._withdraw, name, request)
            else:
                options[f"Enter {name}"] = partial(self.link.send, request)
        note = (
            f"{'These have' if options else 'No bot has'} a token for this server on this machine."
        )
        self.open(ChooseOne("Which bot?", note, options))

    def _withdraw(self, name: str, request: wire.JoinEvent) -> None:
        """Before the start it costs nothing, so only then is there no question."""
        send = partial(self.link.send, request)
        if self._event and self._event.summary.state == "running":
            cost = event_news.describe_withdrawal(self._event.summary.terms.format)
            self.app.push_screen(
                Confirm(f"Withdraw {one_line(name)}?", "Withdraw", send, note=cost)
            )
        else:
            send()

    @on(VirtualTable.Selected, "#pairings")
    def _choose_game(self, selected: VirtualTable.Selected) -> None:
        pairing: wire.Pairing = selected.row
        games = words.describe_games(pairing)
        options: dict[str, Callable[[], object]] = {
            one_line(what): partial(self._watch, pairing, game) for game, what in games.items()
        }
        if len(games) > 1:
            self.open(ChooseOne("Which game?", one_line(words.describe_score(pairing)), options))
        elif games and self.is_active:
            self._watch(pairing, *games)

    def _watch(self, pairing: wire.Pairing, game: str) -> None:
        one, other = pairing.players
        summary = wire.GameSummary(game, (one, other), (None, None), 0, False)
        self.app.push_screen(ViewerScreen(self.link, self.link.watch(summary)))
