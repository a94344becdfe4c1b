"""The standings and the games in progress, sent on request and to those who follow them."""

import heapq

from msgspec.structs import replace

from dropfour_protocol import messages as wire
from dropfour_protocol.names import SPARRING_NAMES
from dropfour_server import limits
from dropfour_server.arena import Arena
from dropfour_server.ladder import matchmaking
from dropfour_server.ladder.fit import Estimate
from dropfour_server.rating_updater import RatingUpdater
from dropfour_server.services.accounts import Accounts
from dropfour_server.services.feeds import Feeds

_LIVE_GAMES_SHOWN = 50


class Lobby:
    def __init__(
        self, arena: Arena, accounts: Accounts, rating_updater: RatingUpdater, feeds: Feeds
    ) -> None:
        self._arena = arena
        self._accounts = accounts
        self._rating_updater = rating_updater
        self._rows: dict[str, wire.Standing] = {}
        self._estimates: dict[str, Estimate] = {}  # Those that the rows were made from.
        self._rows_made_from = (rating_updater.tallies, -1)
        self.standings = feeds.add(self.standings_page)
        self.live_games = feeds.add(self._live_games)

    def rows(self) -> dict[str, wire.Standing]:
        """By name, best first; then those online who have no rating yet."""
        tallies, changes = self._rating_updater.tallies, self._arena.players.changes
        changes += self._accounts.changes
        if self._rows_made_from[0] is not tallies or self._rows_made_from[1] != changes:
            names = self._rating_updater.ratings.in_order()
            names += sorted(self._arena.players.online.keys() - set(names))
            names = [name for name in names if self._accounts.is_listed(name)]
            rows, rank = {}, 1
            for name in names:
                rows[name] = self._row(rank, name)
                rank += not rows[name].sparring  # They are folded away, and must leave no gaps.
            self._rows = rows
            self._rows_made_from = tallies, changes
            self._estimates = self._rating_updater.ratings.players
        return self._rows

    def standings_page(self, skip: int = 0) -> wire.Standings:
        rows = tuple(self.rows().values())
        return wire.Standings(rows[skip : skip + limits.STANDINGS_ROWS], total=len(rows))

    def _row(self, rank: int, name: str) -> wire.Standing:
        ratings = self._rating_updater.ratings
        estimate = ratings.players.get(name)
        # A result changes two rows, and moves a few.
        if name in self._rows and estimate is not None and estimate is self._estimates.get(name):
            return replace(self._rows[name], rank=rank, online=name in self._arena.players.online)
        known = estimate or matchmaking.candidate(name, "", ratings)
        wins, losses, draws = self._rating_updater.tallies.get(name, (0, 0, 0))
        at_least = estimate.at_least if estimate else None
        return wire.Standing(
            rank,
            name,
            self._accounts.named(name).kind,
            round(known.rating),
            round(known.interval),
            wins + losses + draws,
            wins,
            losses,
            draws,
            online=name in self._arena.players.online,
            at_least=None if at_least is None else round(at_least),
            proven=round(estimate.proven) if estimate else None,
            provisional=estimate is None or estimate.provisional,
            shown=round(estimate.shown) if estimate and wins + losses + draws else None,
            sparring=name in SPARRING_NAMES and self._accounts.is_house(name),
        )

    def _live_games(self) -> wire.LiveGames:
        running = [
            self._summary(game.id, active.terms.players, game.board.moves, active.terms.rated)
            for active in self._arena.active_games.by_id.values()
            if (game := active.game).outcome is None
        ]
        best = heapq.nlargest(_LIVE_GAMES_SHOWN, running, key=_weaker_rating)
        recent = [
            replace(self._summary(one.game, one.players, one.moves, one.rated), winner=one.winner)
            for one in self._arena.recent
        ]
        return wire.LiveGames(tuple(best), tuple(reversed(recent)), total=len(running))

    def _summary(
        self, game_id: str, names: tuple[str, str], moves: tuple[int, ...], rated: bool
    ) -> wire.GameSummary:
        estimates = self._rating_updater.ratings.players
        first, second = (round(estimates[n].shown) if n in estimates else None for n in names)
        return wire.GameSummary(game_id, names, (first, second), len(moves), rated)


def _weaker_rating(game: wire.GameSummary) -> int:
    return min(rating or 0 for rating in game.ratings)
