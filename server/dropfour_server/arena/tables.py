"""The games in progress, from `start` until their results are committed."""

import time
from collections.abc import Callable
from math import inf

from msgspec.structs import replace

from dropfour_protocol import Board, Outcome, Reason
from dropfour_protocol.board import SEATS
from dropfour_protocol.messages import End, GameRecord, Move, Resign, Unwatch
from dropfour_server import limits, referee
from dropfour_server.arena.people import Peer, Player
from dropfour_server.arena.table import Table
from dropfour_server.records import FinishedGame, SavedGame
from dropfour_server.referee import Game
from dropfour_server.refusal import Refusal

RESTART_WAIT_MS = 30_000
UNTIMED_ABSENCE_MS = 60_000
# How long an untimed player may sit on the last slot of a bot that wants ladder games.
BLOCKING_MS = 600_000
# With this share of the tables waiting for a commit, it is not worth waiting for more.
_COMMIT_SHARE = 1 / 2


class Tables:
    def __init__(self, now_ms: Callable[[], float]) -> None:
        self._now_ms = now_ms
        self.by_id: dict[str, Table] = {}
        self.on_enough_finished: Callable[[], None] = lambda: None
        self._finished: list[FinishedGame] = []

    # Playing

    def open(self, table: Table) -> None:
        self.by_id[table.game.id] = table
        for seat, player in zip(SEATS, table.players, strict=True):
            player.games.add(table.game.id)
            player.send(table.start(seat))
        self._advance(table, table.game)

    def move(self, peer: Peer, move: Move) -> None:
        table = self._running(move.game)
        seat = table.seat_of(peer.player)
        forgiving = table.players[seat].kind == "human"
        game = referee.play(
            table.game, seat, move.ply, move.column, self._now_ms(), forgiving=forgiving
        )
        self._advance(table, game)

    def resign(self, peer: Peer, resign: Resign) -> None:
        table = self._running(resign.game)
        outcome = Outcome(table.seat_of(peer.player).other, Reason(resign.cause or "resigned"))
        self._advance(table, referee.end(table.game, outcome, self._now_ms()))

    def enforce_deadlines(self, now_ms: float) -> None:
        for table in [table for table in self.by_id.values() if table.deadline_ms < now_ms]:
            if table.mover in table.awaited:
                outcome = Outcome(None, Reason.ABORTED)
            else:
                is_timed = table.game.mover_clock.move_ms != inf
                reason = Reason.TIMEOUT if table.mover.peer and is_timed else Reason.ABANDONED
                outcome = Outcome(table.game.board.to_move.other, reason)
            self._advance(table, referee.end(table.game, outcome, now_ms))

    def _running(self, game_id: str) -> Table:
        try:
            return self.by_id[game_id]
        except KeyError:
            raise referee.game_over(game_id) from None

    def _advance(self, table: Table, game: Game) -> None:
        table.game = game
        if game.outcome is None:
            self._ask_mover(table, game.turn_began_ms)
            if table.watchers:
                position = table.position(game.turn_began_ms)
                for watcher in table.watchers:
                    watcher.send(position)
        else:
            # Nobody sees the last move until it is committed, since it would announce the result.
            table.deadline_ms = inf
            record = table.record(time.time())
            self._finished.append(FinishedGame(record, table.terms, table.saved_ply is not None))
            if len(self._finished) >= _COMMIT_SHARE * len(self.by_id):
                self.on_enough_finished()

    def _ask_mover(self, table: Table, now_ms: float) -> None:
        game = table.game
        mover = table.players[len(game.board.moves) & 1]
        table.deadline_ms = game.turn_began_ms + game.mover_clock.allowed_ms
        if mover.peer is not None:
            mover.peer.send(table.turn(now_ms))
            if table.deadline_ms == inf and any(p.seeking and not p.is_free for p in table.players):
                table.deadline_ms = game.turn_began_ms + BLOCKING_MS
        elif mover in table.awaited:
            table.deadline_ms = now_ms + RESTART_WAIT_MS
        elif table.deadline_ms == inf:
            table.deadline_ms = now_ms + UNTIMED_ABSENCE_MS

    # Coming and going

    def restore(self, saved: SavedGame, players: tuple[Player, Player]) -> None:
        game = Game.begin(saved.game, Board.after(saved.moves), saved.clocks, self._now_ms())
        self.open(
            Table(
                game, saved.terms, players, saved_ply=len(saved.moves), awaited=frozenset(players)
            )
        )

    def welcome_back(self, player: Player) -> None:
        now_ms = self._now_ms()
        player.games = {table.game.id for table in self._tables_of(player)}
        for table in self._tables_of(player):
            # A game that is over but not committed is shown only when it is announced.
            if table.game.outcome is None:
                player.send(table.start(table.seat_of(player)))
                if table.mover is player:
                    if player in table.awaited:
                        table.game = replace(table.game, turn_began_ms=now_ms)
                    self._ask_mover(table, now_ms)
            table.awaited -= {player}

    def note_absence(self, player: Player) -> None:
        for table in self._tables_of(player):
            if table.game.outcome is None and table.mover is player:
                self._ask_mover(table, self._now_ms())

    def _tables_of(self, player: Player) -> list[Table]:
        return [self.by_id[game_id] for game_id in player.games if game_id in self.by_id]

    # Watching

    def watch(self, peer: Peer, table: Table) -> None:
        if len(peer.watching) >= limits.WATCHED_GAMES:
            raise Refusal("limit", f"you may watch {limits.WATCHED_GAMES} games", table.game.id)
        peer.watching.add(table.game.id)
        table.watchers |= {peer}
        if table.game.outcome is None:
            peer.send(table.position(self._now_ms()))

    def unwatch(self, peer: Peer, unwatch: Unwatch) -> None:
        if unwatch.game in peer.watching:
            peer.watching.remove(unwatch.game)
            self.by_id[unwatch.game].watchers -= {peer}

    # Saving

    @property
    def any_finished(self) -> bool:
        return bool(self._finished)

    def take_finished(self) -> list[FinishedGame]:
        finished, self._finished = self._finished, []
        return finished

    def take_changed(self) -> list[SavedGame]:
        changed = []
        for table in self.by_id.values():
            ply = len(table.game.board.moves)
            if ply != table.saved_ply and table.game.outcome is None:
                table.saved_ply = ply
                changed.append(table.saved())
        return changed

    def announce(self, record: GameRecord) -> Table:
        """Tell everyone at a committed game how it ended, and clear its table away."""
        table = self.by_id.pop(record.game)
        end = End(record.game, record.moves, record.reason, record.winner)
        for watcher in table.watchers:
            watcher.watching.remove(record.game)
            watcher.send(table.position(self._now_ms()))
            if watcher.player not in table.players:
                watcher.send(end)
        for player in table.players:
            player.send(end)
            if not player.sends_ready:
                player.games.discard(record.game)
        return table
