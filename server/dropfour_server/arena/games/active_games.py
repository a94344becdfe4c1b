"""The games in progress, from `start` until their results are committed."""

import time
from collections.abc import Callable, Set
from math import inf

from msgspec.structs import replace

from dropfour_protocol import Board, Outcome, Reason, Rules, Seat
from dropfour_protocol.board import SEATS
from dropfour_protocol.coaching import Abort
from dropfour_protocol.messages import Away, GameRecord, Move, Resign, Unwatch
from dropfour_protocol.uploads import longest_move_ms
from dropfour_server import limits, referee
from dropfour_server.arena.games.aborts import Aborts, may_abort
from dropfour_server.arena.games.active_game import ActiveGame, end_of
from dropfour_server.arena.games.cores import Cores
from dropfour_server.arena.peers import Peer, Player
from dropfour_server.records import FinishedGame, GameSnapshot
from dropfour_server.referee import GameState
from dropfour_server.refusal import Refusal

RESTART_WAIT_MS = 30_000
UNTIMED_ABSENCE_MS = 60_000
# The hosting process resigns for a bot that is late. Silence this much longer is its own failure.
HOST_SILENCE_MS = 10_000
# The most of a move's time that a kill gives back. Less would mean more writes for slow games.
UNSAVED_THINKING_MS = 1_000
# With this share of the games waiting for a commit, it is not worth waiting for more.
_COMMIT_SHARE = 7 / 8


class ActiveGames:
    def __init__(self, now_ms: Callable[[], float]) -> None:
        self._now_ms = now_ms
        self.by_id: dict[str, ActiveGame] = {}
        self.with_people: dict[str, ActiveGame] = {}
        self.aborts = Aborts()
        self.on_enough_finished: Callable[[], None] = lambda: None
        self._finished: list[FinishedGame] = []
        self._cores = Cores()

    # Playing

    def open(self, active: ActiveGame) -> None:
        self.by_id[active.game.id] = active
        for seat, player in zip(SEATS, active.players, strict=True):
            player.games.add(active.game.id)
            player.loaded_for = None
            self._note_person(active, player)
            player.ladder_games += active.from_ladder
            player.send(active.start(seat))
        self._advance(active, active.game)

    def move(self, peer: Peer, move: Move) -> None:
        active = self._running(move.game)
        seat = active.seat_of(peer.player)
        forgiving = active.players[seat].kind == "human"
        now_ms = self._now_ms()
        before = active.having_used(move.used_ms, now_ms)
        game = referee.play(before, seat, move.ply, move.column, now_ms, forgiving=forgiving)
        if game.board is not before.board:
            active.move_times.append(now_ms - before.turn_began_ms)
            if move.thought is not None:
                active.note_thought(move.thought)
        active.saved_thinking_ms = 0
        if game.outcome and game.outcome.reason is Reason.TIMEOUT and not _loses_on_time(active):
            self.abandon(active, active.mover)
        else:
            self._advance(active, game)

    def resign(self, peer: Peer, resign: Resign) -> None:
        active = self._running(resign.game)
        outcome = Outcome(active.seat_of(peer.player).other, Reason(resign.cause or "resigned"))
        self._end(active, outcome)

    def abort(self, peer: Peer, abort: Abort) -> None:
        active = self.find(abort.game)
        player = active.players[active.seat_of(peer.player)]
        if not may_abort(active, player):
            why = "only a person may abort, before their first disc; resign instead"
            raise Refusal("not_allowed", why, abort.game)
        self.abandon(active, player)

    def go_back(self, active: ActiveGame, ply: int) -> None:
        """Time that was spent stays spent."""
        game, now_ms = active.game, self._now_ms()
        if active.saved_ply is not None:
            active.saved_ply = -1  # The same number of moves may soon be other moves.
        charged = replace(game, mover_clock=game.mover_clock.charge(active.thinking_ms(now_ms)))
        active.saved_thinking_ms = 0
        active.forget_from(ply)
        board = Board.after(game.board.moves[:ply], game.board.rules)
        self._advance(active, GameState.begin(game.id, board, charged.clocks, now_ms))

    def abandon(self, active: ActiveGame, loser: Player) -> None:
        if may_abort(active, loser):
            self.aborts.note(active, loser, self._now_ms())
            self.call_off(active)
        elif active.is_untimed_for(loser):
            self.call_off(active)  # The bot goes free, and `Sittings` keeps the position.
        else:
            self.forfeit(active, loser, Reason.ABANDONED)

    def forfeit(self, active: ActiveGame, loser: Player, reason: Reason) -> None:
        self._end(active, Outcome(active.seat_of(loser).other, reason))

    def call_off(self, active: ActiveGame) -> None:
        self._end(active, Outcome(None, Reason.ABORTED))

    def share_cores(self, count: int) -> None:
        self._cores.count = count
        self._ask_hosted()

    def abandon_all(self, loser: Player) -> None:
        for active in self.running(loser):
            self.abandon(active, loser)

    def enforce_deadlines(self, now_ms: float) -> None:
        for active in [active for active in self.by_id.values() if active.deadline_ms < now_ms]:
            if active.mover in active.awaited or active.mover.host_clock:
                self.call_off(active)
            elif _loses_on_time(active):
                self.forfeit(active, active.mover, Reason.TIMEOUT)
            else:
                self.abandon(active, active.mover)

    def find(self, game_id: str) -> ActiveGame:
        """A game that has no result yet."""
        if (active := self._running(game_id)).game.outcome is not None:
            raise referee.game_over(game_id)
        return active

    def games_of(self, player: Player) -> list[ActiveGame]:
        return [self.by_id[game_id] for game_id in player.games if game_id in self.by_id]

    def is_playing(self, player: Player) -> bool:
        """A game lasts until it is announced."""
        return bool(self.games_of(player))

    def running(self, player: Player) -> list[ActiveGame]:
        return [active for active in self.games_of(player) if active.game.outcome is None]

    def _note_person(self, active: ActiveGame, player: Player) -> None:
        if player.is_human:
            self.with_people[active.game.id] = active

    def _running(self, game_id: str) -> ActiveGame:
        try:
            return self.by_id[game_id]
        except KeyError:
            raise referee.game_over(game_id) from None

    def _end(self, active: ActiveGame, outcome: Outcome) -> None:
        now_ms, clock = self._now_ms(), active.game.mover_clock
        used_ms = clock.allowed_ms if outcome.reason is Reason.TIMEOUT else clock.move_ms
        self._advance(active, referee.end(active.having_used(used_ms, now_ms), outcome, now_ms))

    def _advance(self, active: ActiveGame, game: GameState) -> None:
        active.game = game
        if active.hosted:
            self._cores.release(active)
        if game.outcome is None:
            self._ask_mover(active, game.turn_began_ms)
            if active.watchers:
                position = active.position(game.turn_began_ms)
                for watcher in active.watchers:
                    watcher.send(position)
                if not all(player.peer for player in active.players):
                    self._tell_who_is_away(active, active.watchers)
        else:
            # Nobody sees the last move until it is committed, since it would announce the result.
            active.deadline_ms = inf
            self._finished.append(active.finished(time.time()))
            if len(self._finished) >= _COMMIT_SHARE * len(self.by_id):
                self.on_enough_finished()
        if active.hosted:
            self._ask_hosted()

    def _ask_hosted(self) -> None:
        for active in self._cores.grant():
            active.game = game = replace(active.game, turn_began_ms=self._now_ms())
            longest_ms = longest_move_ms(game.mover_clock.allowed_ms)
            active.deadline_ms = game.turn_began_ms + longest_ms + HOST_SILENCE_MS
            active.mover.send(active.turn(game.turn_began_ms))

    def _ask_mover(self, active: ActiveGame, now_ms: float) -> None:
        game = active.game
        mover = active.players[len(game.board.moves) & 1]
        active.deadline_ms = game.turn_began_ms + game.mover_clock.allowed_ms
        if mover.kind == "human":
            begun_by_ms = game.turn_began_ms + active.first_disc_ms(mover)
            active.deadline_ms = min(active.deadline_ms, begun_by_ms)
        if mover.host_clock is not None:
            active.deadline_ms = inf
            self._cores.request(active, now_ms)
        elif mover.peer is not None:
            mover.send(active.turn(now_ms))
        elif mover in active.awaited:
            active.deadline_ms = now_ms + RESTART_WAIT_MS
        elif active.deadline_ms == inf:
            active.deadline_ms = now_ms + UNTIMED_ABSENCE_MS

    # Coming and going

    def restore(
        self, saved: GameSnapshot, players: tuple[Player, Player], rules: Rules
    ) -> ActiveGame:
        board = Board.after(saved.moves, rules)
        game = GameState.begin(saved.game, board, saved.clocks, self._now_ms())
        active = ActiveGame(game, saved.terms, players, awaited=frozenset(players))
        active.saved_ply, active.saved_thinking_ms = len(saved.moves), saved.thinking_ms
        active.move_times, active.reports = list(saved.move_times), saved.reports
        self.open(active)
        return active

    def welcome_back(self, player: Player) -> None:
        now_ms = self._now_ms()
        player.away_since_ms, player.ready_at_ms = inf, now_ms
        player.games = {active.game.id for active in self.games_of(player)}
        for active in self.games_of(player):
            self._note_person(active, player)  # After a restart, only now is its kind known.
            # A game that is over but not committed is shown only when it is announced.
            if active.game.outcome is None:
                player.send(active.start(active.seat_of(player)))
                if active.mover is player:
                    if player in active.awaited:
                        began_ms = now_ms - active.saved_thinking_ms
                        active.game = replace(active.game, turn_began_ms=began_ms)
                    self._ask_mover(active, now_ms)
            active.awaited -= {player}
            self._tell_who_is_away(active, active.watchers)

    def note_absence(self, player: Player) -> None:
        player.away_since_ms = self._now_ms()
        for active in self.games_of(player):
            if active.game.outcome is None and active.mover is player:
                self._ask_mover(active, self._now_ms())
            self._tell_who_is_away(active, active.watchers)

    def _tell_who_is_away(self, active: ActiveGame, watchers: Set[Peer]) -> None:
        if watchers and active.game.outcome is None:
            first, second = (self._time_to_return(active, seat) for seat in SEATS)
            away = Away(active.game.id, (first, second), active.mover in active.awaited)
            for watcher in watchers:
                watcher.send(away)

    def _time_to_return(self, active: ActiveGame, seat: Seat) -> int | None:
        player, clock = active.players[seat], active.game.clocks[seat]
        if player.peer is not None:
            return None
        if player is active.mover:
            left_ms = active.deadline_ms - self._now_ms()
        elif player in active.awaited:
            left_ms = RESTART_WAIT_MS
        else:
            left_ms = UNTIMED_ABSENCE_MS if clock.move_ms == inf else clock.allowed_ms
            left_ms = min(left_ms, active.first_disc_ms(player))
        if player in active.absence_ms and player not in active.awaited:
            away_ms = self._now_ms() - player.away_since_ms
            left_ms = min(left_ms, active.absence_ms[player] - away_ms)
        return int(max(0, left_ms))

    # Watching

    def watch(self, peer: Peer, active: ActiveGame) -> None:
        if len(peer.watching) >= limits.WATCHED_GAMES:
            raise Refusal("limit", f"you may watch {limits.WATCHED_GAMES} games", active.game.id)
        peer.watching.add(active.game.id)
        active.watchers |= {peer}
        if active.game.outcome is None:
            peer.send(active.position(self._now_ms()))
            if not all(player.peer for player in active.players):
                self._tell_who_is_away(active, {peer})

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

    def take_changed(self, *, exactly: bool = False) -> list[GameSnapshot]:
        """The games with a move, or a move's time, to save. For a stop, `exactly` takes all."""
        now_ms = self._now_ms()
        return [
            active.save(now_ms)
            for active in self.by_id.values()
            if active.game.outcome is None and (exactly or _is_unsaved(active, now_ms))
        ]

    def announce(self, record: GameRecord) -> ActiveGame:
        """Tell everyone at a committed game how it ended, and forget it."""
        active = self.by_id.pop(record.game)
        self.with_people.pop(record.game, None)
        end = end_of(record)
        for watcher in active.watchers:
            watcher.watching.remove(record.game)
            watcher.send(active.position(self._now_ms()))
            if watcher.player not in active.players:
                watcher.send(end)
        for player in active.players:
            player.send(end)
            player.ladder_games -= active.from_ladder
            if not player.sends_ready:
                player.games.discard(record.game)
        return active


def _loses_on_time(active: ActiveGame) -> bool:
    """Not a mover who is away, who is untimed, or who never began."""
    is_timed = active.game.mover_clock.move_ms != inf
    return active.mover.peer is not None and is_timed and not may_abort(active, active.mover)


def _is_unsaved(active: ActiveGame, now_ms: float) -> bool:
    if len(active.game.board.moves) != active.saved_ply:
        return True
    has_thought = active.thinking_ms(now_ms) - active.saved_thinking_ms > UNSAVED_THINKING_MS
    return has_thought and active.game.mover_clock.move_ms != inf
