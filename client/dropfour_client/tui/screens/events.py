"""The list of events, and one event's table or bracket."""

from collections.abc import Callable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Label, OptionList

from dropfour_client.display import events as words
from dropfour_client.display.words import counted, one_line
from dropfour_client.local.identity import names_at, saved_token
from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.screens.base import LinkedScreen
from dropfour_client.tui.screens.dialogs import Dialog
from dropfour_client.tui.screens.viewer import ViewerScreen
from dropfour_client.tui.widgets.bars import Choice, put
from dropfour_client.tui.widgets.bracket import draw_bracket
from dropfour_client.tui.widgets.event_tables import entrants_table, events_table, pairings_table
from dropfour_client.tui.widgets.table import VirtualTable
from dropfour_protocol import messages as wire
from dropfour_protocol.names import name_key

_OWN_NEWS = {
    "in": "You are in. Stay connected, and each game will open by itself.",
    "out": "You are out.",
    "withdrawn": "You are withdrawn, and lose any game that is due.",
}
_BRACKET_MARGIN = 5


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
        Binding("v", "switch", "Bracket or games"),
        Binding("tab", "app.focus_next", show=False),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, link: Link, number: int) -> None:
        super().__init__(link)
        self._number = number
        self._event: wire.Event | None = None
        self._wants_bracket = True
        self._summary, self._bracket = Label(id="event"), Label()
        self._entrants, self._pairings = entrants_table(link.name), pairings_table()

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
        self.link.send(wire.GetEvent(self._number, follow=True))

    def on_unmount(self) -> None:
        self.link.send(wire.GetEvent(self._number))

    def on_resize(self) -> None:
        self.redraw()

    def hear(self, event: Event) -> None:
        if isinstance(event, wire.Welcome):
            self.link.send(wire.GetEvent(self._number, follow=True))
        elif isinstance(event, wire.Event) and event.summary.event == self._number:
            before, self._event = self._allowed(), event
            # The footer blinks whenever it is refreshed.
            if self._allowed() != before:
                self.refresh_bindings()

    def draw(self) -> None:
        is_bracket = self._wants_bracket and self._has_bracket
        if is_bracket != self.has_class("-bracket"):
            self.set_class(is_bracket, "-bracket")
            self.query_one("#bracket" if is_bracket else "#pairings").focus()
        if (event := self._event) is None:
            return
        summary, own = event.summary, self._status_of(self.link.name)
        news = _OWN_NEWS.get(own, "") if summary.state in ("open", "running") else ""
        put(
            self._summary,
            Content.assemble(
                (one_line(words.describe_state(summary)), "bold"),
                f" · {counted(summary.entrants, 'entrant')} · unrated\n",
                (words.describe_terms(summary.terms), "$quiet"),
                (f"\n{news}" if news else "", "$success" if own == "in" else "$warning"),
            ),
        )
        self._entrants.show(event.rows)
        self._pairings.display = bool(event.pairings)
        for name, pairings in list(words.numbered_rounds(event))[-1:]:
            self._pairings.border_title = name
            self._pairings.show(sorted(pairings, key=lambda one: self.link.name not in one.players))
        if is_bracket:
            width = self.size.width - _BRACKET_MARGIN
            put(self._bracket, draw_bracket(event, self.link.name, width))

    @property
    def _has_bracket(self) -> bool:
        event = self._event
        return bool(event and event.pairings and event.summary.terms.format == "knockout")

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
            "switch": self._has_bracket,
        }

    def action_enter(self) -> None:
        self.link.send(wire.JoinEvent(self._number))

    def action_leave(self) -> None:
        self.link.send(wire.JoinEvent(self._number, leave=True))

    def action_switch(self) -> None:
        self._wants_bracket = not self._wants_bracket
        self.redraw()

    def action_choose_bot(self) -> None:
        people = {name_key(row.name) for row in self.link.standings.values() if row.kind != "bot"}
        names = [name for name in names_at(self.link.url) if name not in people]
        self.open(
            ChooseEntrant({name: self._status_of(name) == "in" for name in names}, self._send)
        )

    def _send(self, name: str, leave: bool) -> None:
        self.link.send(wire.JoinEvent(self._number, leave, name, saved_token(self.link.url, name)))

    @on(VirtualTable.Selected, "#pairings")
    def _watch(self, selected: VirtualTable.Selected) -> None:
        pairing: wire.Pairing = selected.row
        if pairing.game and self.is_active:
            one, other = pairing.players
            summary = wire.GameSummary(pairing.game, (one, other), (None, None), 0, False)
            self.open(ViewerScreen(self.link, self.link.watch(summary)))


class ChooseEntrant(Dialog):
    AUTO_FOCUS = "OptionList"

    def __init__(self, is_in: dict[str, bool], then: Callable[[str, bool], None]) -> None:
        super().__init__()
        self._bots, self._then = list(is_in.items()), then

    def compose(self) -> ComposeResult:
        note = "These have" if self._bots else "No bot has"
        with Vertical(classes="dialog"):
            yield Label("Which bot?", classes="title")
            yield Label(f"{note} a token for this server on this machine.", classes="note")
            yield OptionList(
                *(Content(f"{'Withdraw' if is_in else 'Enter'} {n}") for n, is_in in self._bots)
            )
            with Horizontal(classes="choices"):
                yield Choice("esc", "Cancel", "screen.close")

    def on_option_list_option_selected(self, choice: OptionList.OptionSelected) -> None:
        self.action_close()
        self._then(*self._bots[choice.option_index])
