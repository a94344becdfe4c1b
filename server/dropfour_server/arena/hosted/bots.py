"""The hosted bots: each player's upload in play, and whether it is resting or banned."""

from collections.abc import Callable
from dataclasses import dataclass, field

from dropfour_protocol.uploads import HOSTED_BANK_MS, HOSTED_MOVE_MS, Hosted
from dropfour_server.arena.peers import Player, PlayerIndex
from dropfour_server.clock import TimeControl

FAILURES_TO_REST = 3
REST_MS = 3_600_000


@dataclass(eq=False, slots=True)
class HostedBot:
    upload: Hosted | None = None
    since_ms: float = 0.0
    loading_ms: float = 0.0
    failures: int = 0
    resting: str = ""
    rests_until_ms: float = 0.0
    interruptions_ms: list[float] = field(default_factory=list)


class HostedBots:
    """A change holds from the bot's next loading, so a game or a pair ends as it began."""

    def __init__(
        self, players: PlayerIndex, now_ms: Callable[[], float], on_change: Callable[[Player], None]
    ) -> None:
        self.is_enabled = False
        self.clock = TimeControl(HOSTED_MOVE_MS, HOSTED_BANK_MS)
        self.is_banned: Callable[[str], bool] = lambda name: False
        self.unsaved_rests: set[Player] = set()
        self._in_events: set[Player] = set()
        self._has_host = False
        self._on_change = on_change
        self._next_tick_ms = 0.0
        self._players = players
        self._now_ms = now_ms
        self._bots: dict[Player, HostedBot] = {}

    def __getitem__(self, player: Player) -> HostedBot:
        return self._bots.get(player) or HostedBot()

    def put(self, upload: Hosted) -> None:
        player = self._players.named(upload.name)
        bot = self._bots.setdefault(player, HostedBot())
        bot.upload, bot.since_ms, bot.loading_ms = upload, self._now_ms(), 0
        bot.failures, bot.resting = 0, ""
        if player.version != upload.key:
            player.ladder_due_ms = 0
        self.update(player)

    def withdraw(self, name: str) -> None:
        if (player := self._players.find(name)) in self._bots:
            self._bots[player].upload, self._bots[player].resting = None, ""
            self.update(player)

    def keep_for_events(self, bots: set[Player]) -> None:
        """These play an event's own versions, whatever their authors have done since it began."""
        changed, self._in_events = bots ^ self._in_events, bots
        for player in changed:
            self._bots.setdefault(player, HostedBot())
            self.update(player)

    def set_host(self, has_host: bool) -> None:
        self._has_host = has_host
        for player in self._bots:
            self.update(player)

    def note_success(self, player: Player) -> None:
        self[player].failures = 0

    def note_failure(self, player: Player, upload: Hosted, how: str) -> None:
        bot = self[player]
        if bot.upload and bot.upload.key == upload.key:
            bot.failures += 1
            if bot.failures >= FAILURES_TO_REST:
                self.rest(player, f"it failed {bot.failures} times in a row (last time, it {how})")

    def note_interruption(self, player: Player) -> None:
        """No new upload clears these, so that stopping a worker is no way out of losses."""
        times_ms, now_ms = self[player].interruptions_ms, self._now_ms()
        times_ms[:] = [*(ms for ms in times_ms if now_ms - ms < REST_MS), now_ms]
        if len(times_ms) >= FAILURES_TO_REST:
            self.rest(player, "its worker keeps stopping while it is to move")

    def rest(self, player: Player, why: str) -> None:
        self.resume_rest(player, why, REST_MS)
        self.unsaved_rests.add(player)

    def resume_rest(self, player: Player, why: str, left_ms: float) -> None:
        self[player].resting, self[player].rests_until_ms = why, self._now_ms() + left_ms
        self.update(player)

    def tick(self, now_ms: float) -> None:
        """Notice bans. A rest ends by itself, in case the trouble was the machine's."""
        if now_ms >= self._next_tick_ms:
            self._next_tick_ms = now_ms + 1000
            for player, bot in self._bots.items():
                if bot.resting and bot.rests_until_ms <= now_ms:
                    bot.resting = ""
                if player.is_hosted != self._may_play(player):
                    self.update(player)

    def update(self, player: Player) -> None:
        """Its author's own connection, if one is still there, plays in its place."""
        player.is_hosted = self._may_play(player)
        if player.host_clock is None:
            if player.peer is not None:
                return
            if upload := self[player].upload:
                player.version, player.learns, player.slots = upload.key, False, 1
        self._players.show(player, online=player.is_hosted and self._has_host)
        self._on_change(player)

    def _may_play(self, player: Player) -> bool:
        bot = self[player]
        has_version = player in self._in_events or (bot.upload is not None and not bot.resting)
        return has_version and not self.is_banned(player.name)
