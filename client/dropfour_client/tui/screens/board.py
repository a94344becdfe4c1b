"""The layout that playing and watching share: the board, and a panel beside it."""

import time
from dataclasses import replace

from textual.app import ComposeResult
from textual.binding import Binding, BindingsMap
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label

from dropfour_client.display.thoughts import has_reports
from dropfour_client.display.words import describe_rating, one_line
from dropfour_client.tui.model.event_feed import EventFeed, place_of
from dropfour_client.tui.model.game import GameView
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.model.wording import describe_clock
from dropfour_client.tui.screens.base import Heard, LinkedScreen
from dropfour_client.tui.widgets.bars import put
from dropfour_client.tui.widgets.board import BoardView, Opinion
from dropfour_client.tui.widgets.panel import MoveList, News, PlayerCard
from dropfour_client.tui.widgets.thought import ThoughtView
from dropfour_protocol import Seat
from dropfour_protocol.board import SEATS
from dropfour_protocol.rules import MOST_CELLS

STEP_BINDINGS = (
    Binding("left", "step(-1)", "Step", key_display="←→"),
    Binding("right", "step(1)", show=False),
    Binding("home", f"step(-{MOST_CELLS})", show=False),
    Binding("end", f"step({MOST_CELLS})", show=False),
)

_TICK_SECONDS = 0.1


class BoardScreen(LinkedScreen):
    def __init__(self, link: Link, game: GameView) -> None:
        super().__init__(link)
        self.game = game
        self.set_class(game.rules.column_names.isalpha(), "-lettered")
        self.board_view = BoardView(game.rules)
        self.move_list = MoveList(game.rules)
        self.news = News()
        self._thought_view = ThoughtView()
        self._event_line = Label(id="in-event")
        self._event_feed: EventFeed | None = None
        self._cards = [PlayerCard(seat) for seat in SEATS]

    @property
    def shows_clocks(self) -> bool:
        return True

    def bind_columns(self, verb: str) -> None:
        """They go first: in the footer, and before whatever else a wide board's letters mean.

        What such a letter otherwise does is then done by its capital.
        """
        rules = self.game.rules
        drops = BindingsMap(
            Binding(name, f"drop({n})", verb, n == 0, rules.column_span, priority=True)
            for n, name in enumerate(rules.column_names)
        )
        own = [binding for _, binding in self._bindings]
        taken = [binding for binding in own if binding.key in {*rules.column_names}]
        hidden = [replace(one, show=False) if one in taken else one for one in own]
        capitals = [replace(one, key=one.key.upper()) for one in taken]
        self._bindings = BindingsMap.merge([drops, BindingsMap(hidden + capitals)])

    def action_drop(self, column: int) -> None:
        """A column's key was pressed, or the column was clicked."""

    def on_board_view_chosen(self, chosen: BoardView.Chosen) -> None:
        self.action_drop(chosen.column)

    def compose_choices(self) -> ComposeResult:
        return ()

    def compose_body(self) -> ComposeResult:
        with Horizontal(classes="body"):
            yield self.board_view
            with Vertical(id="panel"):
                yield from self._cards
                yield self.news
                yield self._thought_view
                yield from self.compose_choices()
                yield self.move_list
        yield self._event_line

    def on_mount(self) -> None:
        self.set_interval(_TICK_SECONDS, self._tick)

    def on_unmount(self) -> None:
        if self._event_feed:
            self._event_feed.close()

    def on_heard(self, heard: Heard) -> None:
        if self._event_feed:
            self._event_feed.hear(heard.event)

    def on_board_view_landed(self) -> None:
        self.redraw()

    def draw_thought(self, ply: int, *, is_wanted: bool = True, is_blank: bool = False) -> None:
        """That of the move after `ply` discs. A blank keeps its room, so the board stands still."""
        is_shown = is_wanted and has_reports(self.game.thoughts)
        self.set_class(is_shown, "-thinking")
        self._thought_view.show(self.game, None if is_blank else ply)
        opinion = Opinion(ply)
        if not is_blank and (thought := self.game.thought_at(ply)):
            opinion = Opinion(ply, thought.columns, self.game.board.moves[ply])
        self.board_view.opinion = opinion if is_shown else None

    def draw_players(self, *, over: bool) -> None:
        for seat, card in zip(SEATS, self._cards, strict=True):
            to_move = not over and seat == self.board_view.board.to_move
            card.show(self.game.players[seat], [self.about(seat)], to_move=to_move)
        self._draw_clocks()
        self._draw_event(over=over)

    def _draw_event(self, *, over: bool) -> None:
        """What comes next, the score and the round. A second line would shrink the board."""
        place, feed = place_of(self.game.id), self._event_feed
        if (place and place.event) != (feed and feed.number):
            if feed:
                feed.close()
            self._event_feed = feed = EventFeed(self.link, place.event) if place else None
            self._event_line.display = feed is not None
            if feed:
                feed.open()
        if feed:
            round, score, prospects = map(one_line, feed.describe_game(self.game))
            where = (f" · {round}" if round else "", "$quiet")
            next_up = (f"{prospects} " if over and prospects else "", "bold")
            put(self._event_line, Content.assemble(next_up, score, where))

    def about(self, seat: Seat) -> str:
        if (left := self.game.seconds_to_return(seat, time.monotonic())) is not None:
            return f"away, {describe_clock(left)} left"
        row = self.link.standings.get(self.game.players[seat])
        return describe_rating(row) if row else f"moves {seat.name.lower()}"

    def _tick(self) -> None:
        if any(self.game.seconds_to_return(seat, time.monotonic()) is not None for seat in SEATS):
            self.redraw()
        self._draw_clocks()

    def _draw_clocks(self) -> None:
        if self.is_showing:
            for card in self._cards:
                card.show_clock(self.game if self.shows_clocks else None)
