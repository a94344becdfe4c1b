"""Limits on challenges to a bot that seeks, so that challengers cannot keep it off the ladder."""

from collections.abc import Collection, Iterator
from math import inf

from dropfour_server.arena.games.active_game import ActiveGame
from dropfour_server.arena.games.active_games import ActiveGames
from dropfour_server.arena.peers import Player
from dropfour_server.clock import HUMAN_LADDER, TimeControl

LONGEST_CLOCK = TimeControl(10_000, 60_000)
ABSENCE_MS = 20_000
# An untimed person's longest move, until their hour is spent. Take-backs give none of it back.
UNTIMED_MOVE_MS, UNTIMED_GAME_MS = 600_000, 3_600_000
# The ladder gets a little more than challenges took, so that their share stays under a half.
_REPAYMENT = 1.2


class ChallengeLimits:
    """Time is counted for the bot that is challenged, so more names win a challenger nothing."""

    def __init__(self, active_games: ActiveGames, seekers: Collection[Player]) -> None:
        self._active_games = active_games
        self._seekers = seekers
        self._slots_taken: dict[Player, set[str]] = {}
        self._loaded: dict[Player, Player] = {}  # The challenger for whom a hosted bot is loaded.
        self._held: dict[Player, Player] = {}  # The challenger in each bot's only slot.
        self._holders: set[Player] = set()
        self._debts_ms: dict[Player, float] = {}  # Time that each bot owes to the ladder.
        self._ticked_ms = 0.0
        self.turned_away: dict[Player, set[Player]] = {}

    def admits(self, challenger: Player, bot: Player) -> bool:
        """Whether a challenge to a free bot may start. If not, `tick` says when to ask again."""
        if not bot.seeking:
            return True
        if 2 * len(challenger.games & bot.games) >= bot.slots:
            return False
        if self.has_time(bot) and (bot.slots > 1 or challenger not in self._holders):
            return True
        self.turned_away.setdefault(bot, set()).add(challenger)
        return False

    def has_time(self, bot: Player) -> bool:
        taken = 1 + len(self._slots_taken.get(bot, set()) & bot.games)
        if 2 * taken <= bot.slots or len(self._seekers) < 2:
            return True
        if bot in self._debts_ms:
            return False
        return taken < bot.slots if bot.slots > 1 else 2 * len(self._held) < len(self._seekers)

    def note(self, active: ActiveGame) -> None:
        """Call this for each game before it opens."""
        for bot in active.challenged_bots():
            self._slots_taken.setdefault(bot, set()).add(active.game.id)
            if bot.seeking:
                self._limit(active, bot)

    def note_loading(self, bot: Player, challenger: Player) -> None:
        """A hosted bot is held from now, even if the game never begins."""
        self._loaded[bot] = self._held[bot] = challenger
        self._holders.add(challenger)

    def note_unloading(self, bot: Player) -> None:
        self._loaded.pop(bot, None)

    def tick(self, now_ms: float) -> list[Player]:
        """Return the bots that have time again for the challenges that they turned away."""
        elapsed_ms, self._ticked_ms = now_ms - self._ticked_ms, now_ms
        self._held, self._holders = dict(self._loaded), set(self._loaded.values())
        for bot in [*(self._slots_taken | self._debts_ms | self._loaded)]:
            taken = self._slots_taken.pop(bot, set()) & bot.games
            if taken:
                self._slots_taken[bot] = taken
            is_wanted = bot.seeking and len(self._seekers) > 1
            excess = 2 * max(len(taken), bot in self._loaded) * is_wanted / bot.slots - 1
            debt_ms = self._debts_ms.pop(bot, 0) + elapsed_ms * max(excess, _REPAYMENT * excess)
            if debt_ms > 0:
                self._debts_ms[bot] = debt_ms
            if bot.seeking:
                for active in self._running(taken):
                    self._limit(active, bot)
                    self._enforce(active, bot, now_ms)
        ready = [bot for bot in self.turned_away if not bot.seeking or self.has_time(bot)]
        for bot in ready:
            del self.turned_away[bot]
        return ready

    def _running(self, game_ids: set[str]) -> Iterator[ActiveGame]:
        for active in map(self._active_games.by_id.get, sorted(game_ids)):
            if active is not None and active.game.outcome is None:
                yield active

    def _limit(self, active: ActiveGame, bot: Player) -> None:
        """A bot may begin to seek in the middle of a game, so this is repeated."""
        challenger = active.opponent_of(bot)
        active.shorten_bots_clocks(LONGEST_CLOCK)
        if bot.slots == 1:
            self._held[bot] = challenger
            self._holders.add(challenger)
        if bot.slots == 1 or not challenger.is_human:
            active.absence_ms[challenger] = ABSENCE_MS

    def _enforce(self, active: ActiveGame, bot: Player, now_ms: float) -> None:
        challenger = active.opponent_of(bot)
        if challenger in active.awaited:
            return
        if now_ms - challenger.away_since_ms > active.absence_ms.get(challenger, inf):
            self._active_games.abandon(active, challenger)
        elif active.deadline_ms == inf and (not bot.is_free or bot in self.turned_away):
            left_ms = max(UNTIMED_GAME_MS - active.game.mover_clock.used_ms, HUMAN_LADDER.move_ms)
            active.deadline_ms = active.game.turn_began_ms + min(left_ms, UNTIMED_MOVE_MS)
