"""A player's page: the rating over time, the record against each opponent, and past games."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label

from dropfour_client.display.words import counted, describe_rating, describe_strength, one_line
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Event, Link
from dropfour_client.tui.screens.base import LinkedScreen
from dropfour_client.tui.screens.dialogs import Waiting
from dropfour_client.tui.screens.terms import ChooseTerms
from dropfour_client.tui.screens.viewer import ViewerScreen
from dropfour_client.tui.widgets.bars import put
from dropfour_client.tui.widgets.chart import RatingChart
from dropfour_client.tui.widgets.listings import history_table, opponents_table
from dropfour_client.tui.widgets.table import VirtualTable
from dropfour_protocol import messages as wire

PAGE_SIZE = 25
_REFRESH_SECONDS = 1.5


class PlayerScreen(LinkedScreen):
    AUTO_FOCUS = "#history"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "challenge(True)", "Challenge"),
        Binding("u", "challenge(False)", "Unrated", tooltip="Challenge, unrated"),
        Binding("o", "choose_terms", "Clock", tooltip="Challenge, choosing clock and seat"),
        Binding("left", "newer", "Newer"),
        Binding("right", "older", "Older"),
        Binding("escape", "dismiss", "Back"),
    ]

    def __init__(self, link: Link, player: str) -> None:
        super().__init__(link)
        self._player = player
        self._opponents = opponents_table()
        self._history = history_table(player)
        # The cursor of each page up to this one, and of the one after it.
        self._cursors: list[int | None] = [None]
        self._next_cursor: int | None = None
        self._awaits_page = False
        self._loaded_at = self._progress()

    @property
    def heading(self) -> str:
        return "Player"

    def compose_body(self) -> ComposeResult:
        with Vertical(classes="body"):
            yield Label(id="summary")
            yield Label(id="about")
            with Horizontal(id="overview"):
                yield RatingChart()
                yield self._opponents
            yield self._history

    def on_mount(self) -> None:
        self._load()
        self.set_interval(_REFRESH_SECONDS, self._keep_current)

    def hear(self, event: Event) -> None:
        match event:
            case wire.Welcome() if self.is_active:
                self._load()
            case wire.Profile() if event.name == self._player:
                self.query_one(RatingChart).show(event.chart)
                self._opponents.show(event.opponents)
                about = self.query_one("#about", Label)
                put(about, Content(one_line(event.about)))
                about.display = bool(event.about)
            case wire.Games() if self._awaits_page and self._is_ours(event):
                self._awaits_page, self._next_cursor = False, event.cursor
                self._history.show(event.games)
                self._history.action_move(-self._history.cursor)
                self._history.border_subtitle = f"page {len(self._cursors)} · enter replays"
                self.refresh_bindings()

    def draw(self) -> None:
        parts = [Content.styled(one_line(self._player), "bold $accent")]
        if row := self.link.standings.get(self._player):
            parts.append(Content(f"{one_line(row.kind)}, {'online' if row.online else 'offline'}"))
            parts.append(Content.styled(describe_rating(row), "bold"))
            if row.games:
                parts += [Content(f"rank {row.rank}")] * (not row.sparring)
                parts.append(Content(counted(row.games, "rated game")))
                strength = f"likely strength {describe_strength(row)}"
                self.query_one(RatingChart).border_subtitle = strength
        put(self.query_one("#summary", Label), Content.styled(" · ", "$quiet").join(parts))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("newer", "older"):
            further = self._cursors[1:] if action == "newer" else self._next_cursor is not None
            return True if further and not self._awaits_page else None
        return action not in ("challenge", "choose_terms") or self.link.name not in (
            "",
            self._player,
        )

    def action_challenge(self, rated: bool) -> None:
        self.open(Waiting(self.link, wire.Challenge(self._player, rated=rated)))

    def action_choose_terms(self) -> None:
        if row := self.link.standings.get(self._player):
            self.open(ChooseTerms(row, lambda request: self.open(Waiting(self.link, request))))

    def action_older(self) -> None:
        self._cursors.append(self._next_cursor)
        self._ask_for_page()

    def action_newer(self) -> None:
        self._cursors.pop()
        self._ask_for_page()

    @on(VirtualTable.Selected, "#history")
    def _replay(self, selected: VirtualTable.Selected) -> None:
        self.open(ViewerScreen(self.link, GameView.from_record(selected.row)))

    @on(VirtualTable.Selected, "#opponents")
    def _open_opponent(self, selected: VirtualTable.Selected) -> None:
        self.open(PlayerScreen(self.link, selected.row.opponent))

    def _progress(self) -> object:
        """It changes whenever the player finishes a game."""
        row, recent = self.link.standings.get(self._player), self.link.live.recent
        latest = next((one.game for one in recent if self._player in one.players), None)
        return row and row.games, latest

    def _keep_current(self) -> None:
        """Not while the user is further down the list, which a bot's games would push away."""
        is_at_top = len(self._cursors) == 1 and not self._history.cursor
        if self.is_active and is_at_top and self._progress() != self._loaded_at:
            self._load()

    def _load(self) -> None:
        self._loaded_at = self._progress()
        self.link.send(wire.GetProfile(self._player))
        self._ask_for_page()

    def _ask_for_page(self) -> None:
        self._awaits_page = True
        self.link.send(wire.GetGames(self._player, cursor=self._cursors[-1], limit=PAGE_SIZE))

    def _is_ours(self, page: wire.Games) -> bool:
        return all(self._player in game.players for game in page.games)
