"""The lobby: ways to play, the standings, and the games in progress."""

from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Label, OptionList

from dropfour_bots.spec import Spec
from dropfour_client.display.words import counted, one_line
from dropfour_client.tui.model.account import ServerAccess, load_preferences, usual_name
from dropfour_client.tui.model.choices import LEVELS, opponents_by_level
from dropfour_client.tui.model.invitations import invitation_code
from dropfour_client.tui.model.link import Event, Link, Request, resumption
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_client.tui.screens.base import LinkedScreen
from dropfour_client.tui.screens.dialogs import ChooseBot, ShowToken, Waiting
from dropfour_client.tui.screens.events import EventScreen, EventsScreen
from dropfour_client.tui.screens.game import open_games, show_game
from dropfour_client.tui.screens.player import PlayerScreen
from dropfour_client.tui.screens.position import AskPosition
from dropfour_client.tui.screens.private import PrivateScreen
from dropfour_client.tui.screens.puzzle import PuzzleScreen
from dropfour_client.tui.screens.terms import ChooseTerms
from dropfour_client.tui.screens.viewer import FollowScreen, ViewerScreen
from dropfour_client.tui.widgets.bars import LOGO, LeftOpen, put
from dropfour_client.tui.widgets.listings import Listed, live_table, standings_table
from dropfour_client.tui.widgets.menu import ENTRIES, EXPLANATIONS, PlayMenu
from dropfour_client.tui.widgets.table import VirtualTable
from dropfour_protocol import messages as wire
from dropfour_protocol.names import name_key

_STATUS_SECONDS = 0.5
_KINDS = {
    "": "Standings",
    "human": "Standings: people",
    "bot": "Standings: bots",
    "sparring": "Standings: sparring levels",
}


class LobbyScreen(LinkedScreen):
    AUTO_FOCUS = "PlayMenu"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(one[1], f"choose('{one[0]}')", one[2], show=False) for one in ENTRIES if one),
        Binding("tab", "app.focus_next", "Panel"),
        Binding("right", "app.focus('standings')", show=False),
        Binding("left,escape", "back_to_menu", show=False),
        Binding("c", "challenge(True)", "Challenge"),
        Binding("u", "challenge(False)", "Unrated", tooltip="Challenge, unrated"),
        Binding("o", "choose_terms", "Clock", tooltip="Challenge or invite, choosing the clock"),
        Binding("g", "filter", "Show people, bots or everyone", show=False),
        Binding("slash", "find", "Find", tooltip="Find a player"),
        Binding("i", "own_page", "My page"),
        Binding("f", "invite", "Invite a friend", show=False),
        Binding("r", "resume", "Resume the paused game", show=False),
        Binding("x", "discard", "Discard the paused game", show=False),
        Binding("k", "show_token", "Show my token", show=False),
        Binding("n", "dismiss", "Switch to another account", show=False),
    ]

    def __init__(self, link: Link, arena: ServerAccess) -> None:
        super().__init__(link)
        self._arena = arena
        self._standings = standings_table(link.name)
        self._live = live_table()
        self._finder = Input(placeholder="Find a player", compact=True, id="finder")
        self._kind = ""
        self._status = Label(id="status")

    @property
    def heading(self) -> str:
        return "Lobby"

    def compose_body(self) -> ComposeResult:
        with Horizontal(classes="body"):
            with Vertical(id="ways"):
                yield Label(LOGO, classes="logo")
                yield PlayMenu()
                yield Label(id="explanation")
            with Vertical():
                yield self._finder
                yield self._standings
                yield self._live
        yield self._status
        yield LeftOpen()

    def on_mount(self) -> None:
        self.link.follow_arena()
        self.set_interval(_STATUS_SECONDS, self._draw_status)
        # A game left running by an earlier connection starts before this screen can listen.
        for game in self.link.games.values():
            self.call_later(show_game, self, self.link, game)

    def hear(self, event: Event) -> None:
        if isinstance(event, wire.Start) and (number := event.event):
            open_games(self, self.link, event, lambda: self._return_to_event(number))
        else:
            open_games(self, self.link, event)
        if isinstance(event, wire.Waiting) and event.code == "event":
            self.app.notify(f"{one_line(event.message)}.", severity="warning", markup=False)
        if isinstance(event, wire.Offer) and load_preferences().bell:
            self.app.bell()

    def _return_to_event(self, number: int) -> None:
        self.call_later(self.open, EventScreen(self.link, number))

    def draw(self) -> None:
        everyone = list(self.link.standings.values())
        wanted = name_key(self._finder.value)
        unfolded = bool(wanted) or self._kind == "sparring"
        rows = (
            row
            for row in everyone
            if self._kind in ("", "sparring" if row.sparring else row.kind)
            and (unfolded or not row.sparring)
        )
        self._standings.show([row for row in rows if wanted in row.name.casefold()])
        self._standings.border_title = _KINDS[self._kind]
        online = sum(row.online for row in everyone)
        subtitle = f"{counted(len(everyone), 'player')}, {online:,} online"
        is_folded = not unfolded and any(row.sparring for row in everyone)
        self._standings.border_subtitle = subtitle + " · g finds sparring" * is_folded
        # The local arena keeps starting each house bot until it is in.
        missing = "starting" if self._arena.is_local else "none online"
        self.query_one(PlayMenu).show_levels(self._levels(), missing)
        self.query_one(LeftOpen).show(self.link.pending)
        self._draw_games()
        self._draw_status()

    def _draw_games(self) -> None:
        live, table = self.link.live, self._live
        rows = [Listed(game, True) for game in live.running]
        rows += [Listed(game, False, has_result=True) for game in live.recent]
        if table.has_focus and (held := table.current):
            # Games come and go by the hundred, so the one under the cursor keeps its place.
            same = [row for row in rows if row.summary.game == held.summary.game]
            rows = [row for row in rows if row not in same]
            rows.insert(table.cursor, same[0] if same else held._replace(running=False))
        find = self.link.standings.get
        table.show([row._replace(standings=tuple(map(find, row.summary.players))) for row in rows])
        table.border_subtitle = f"{live.total:,} in progress"

    def _draw_status(self) -> None:
        status = one_line(self._arena.status())
        self._status.display = bool(status)
        put(self._status, Content(status))

    def _levels(self) -> dict[str, wire.Standing]:
        return opponents_by_level(self.link.standings.values(), house_only=self._arena.is_local)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        explanation = EXPLANATIONS[event.option_id or ""]
        put(self.query_one("#explanation", Label), Content(explanation))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_choose(event.option_id or "")

    def action_choose(self, entry: str) -> None:
        match entry:
            case "quick" | "people":
                self._ask(wire.Seek(humans_only=entry == "people"))
            case "keyboard":
                self._play_privately(None)
            case "learner" if self._arena.is_local:
                self._ask(wire.Challenge("learner", rated=False))
            case "learner":
                self._play_privately(Spec("learner"))
            case "spec":
                self.open(ChooseBot(self._play_privately))
            case "analyse":
                self.action_position()
            case "puzzles":
                self.open(PuzzleScreen(self.link))
            case "events":
                self.open(EventsScreen(self.link))
            case "follow":
                self.open(FollowScreen(self.link))
            case level if bot := self._levels().get(level):
                self._ask(wire.Challenge(bot.name))
            case level if self._arena.is_local:
                self.notify(f"{LEVELS[level][0]} is starting. Try again in a moment.")
            case level:
                self.notify(f"No {level} bot is online just now.", severity="warning")

    def _ask(self, request: Request) -> None:
        if self.link.name:
            self.open(Waiting(self.link, request))
        else:
            self.notify("You are only watching. To play, press n and choose a name.")

    def _play_privately(self, opponent: Spec | None) -> None:
        self.open(
            PrivateScreen(opponent, name=self.link.name or usual_name(), rules=self.link.rules)
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("own_page", "show_token"):
            return bool(self.link.name)
        if action in ("resume", "discard"):
            return self.link.pending.paused is not None
        return action != "challenge" or self.focused is self._standings

    def action_challenge(self, rated: bool) -> None:
        if row := self._standings.current:
            self._ask(wire.Challenge(row.name, rated=rated))

    def action_choose_terms(self) -> None:
        self.open(
            ChooseTerms(self._standings.current if self._standings.has_focus else None, self._ask)
        )

    def action_filter(self) -> None:
        has_levels = any(row.sparring for row in self.link.standings.values())
        kinds = [kind for kind in _KINDS if has_levels or kind != "sparring" or kind == self._kind]
        self._kind = kinds[(kinds.index(self._kind) + 1) % len(kinds)]
        self.on_input_changed()

    def action_invite(self) -> None:
        """A new invitation would spoil a link that has been sent."""
        invitation = self.link.pending.invitation
        self._ask(wire.GetInvitation(invitation.code) if invitation else wire.Invite())

    def action_resume(self) -> None:
        if paused := self.link.pending.paused:
            self._ask(resumption(paused))

    def action_discard(self) -> None:
        self.link.send(wire.Discard("paused"))

    def action_show_token(self) -> None:
        self.open(ShowToken(self.link))

    def action_own_page(self) -> None:
        self.open(PlayerScreen(self.link, self.link.name))

    def action_position(self, text: str = "") -> None:
        self.open(
            AskPosition(
                text,
                self.link.rules,
                lambda game: self.open(AnalysisScreen.of_saved(self.link, game)),
            )
        )

    def on_paste(self, paste: events.Paste) -> None:
        if code := invitation_code(paste.text):
            self._ask(wire.AcceptInvitation(code))
            return
        self.action_position(paste.text)

    def action_find(self) -> None:
        self._finder.display = True
        self._finder.focus()

    def action_back_to_menu(self) -> None:
        self._finder.clear()
        self._finder.display = False
        self.query_one(PlayMenu).focus()

    def on_input_changed(self) -> None:
        self._standings.action_move(-self._standings.cursor)
        self.redraw()

    def on_input_submitted(self) -> None:
        self._standings.focus()

    @on(VirtualTable.Selected, "#standings")
    def _open_player(self, selected: VirtualTable.Selected) -> None:
        self.open(PlayerScreen(self.link, selected.row.name))

    @on(VirtualTable.Selected, "#live")
    def _watch(self, selected: VirtualTable.Selected) -> None:
        if self.is_active:
            self.open(ViewerScreen(self.link, self.link.watch(selected.row.summary)))
