"""An arena with no sockets, no store and a clock that the test turns."""

from random import Random

from dropfour_protocol import messages as wire
from dropfour_protocol import parse_moves
from dropfour_server.arena import Arena, Peer
from dropfour_server.records import Registration
from dropfour_server.refusal import Refusal


class Guest(Peer):
    def __init__(self, room):
        super().__init__()
        self.room = room
        self.inbox = []

    def send(self, message):
        self.inbox.append(message)

    def says(self, message):
        arena = self.room.arena
        try:
            if isinstance(message, wire.Schedule):
                arena.scheduled_games.order(self, message, arena.active_games.by_id)
                arena.scheduled_games.confirm(
                    dict(arena.scheduled_games.unconfirmed), self.room.stored
                )
            else:
                arena.handlers[type(message)](self, message)
        except Refusal as refusal:
            self.send(refusal.error)

    def heard(self, kind):
        return [message for message in self.inbox if isinstance(message, kind)]

    def last(self, kind):
        return self.heard(kind)[-1]

    @property
    def errors(self):
        return [error.code for error in self.heard(wire.Error)]

    def leaves(self):
        self.room.arena.leave(self)


class Room:
    def __init__(self, seed=0):
        self.now_ms = 0.0
        self.names = set()
        self.stored = {}
        self.arena = Arena(
            lambda: self.now_ms,
            grace_ms=100,
            is_registered=self.names.__contains__,
            rng=Random(seed),
        )

    def join(self, name=None, kind="bot", **hello):
        guest = Guest(self)
        self.names.add(name)
        self.arena.join(guest, name and Registration(name, kind, ""), wire.Hello(1, **hello))
        return guest

    def wait(self, ms):
        self.now_ms += ms
        self.arena.tick(self.now_ms)
        self.commit()

    def commit(self):
        finished = self.arena.active_games.take_finished()
        for game in finished:
            assert game.record.game not in self.stored
            self.stored[game.record.game] = game.record
        self.arena.announce(finished)

    def play(self, game, moves):
        active = self.arena.active_games.by_id[game]
        for column in parse_moves(moves).moves:
            active.mover.peer.says(wire.Move(game, len(active.game.board.moves), column))

    def restarted(self):
        room = Room(seed=1)
        room.arena.restore(self.arena.active_games.take_changed(exactly=True))
        return room


def start_game(room, first_kind="bot", second_kind="bot", **challenge):
    """Return the two guests, `a` moving first, and their game's id."""
    a, b = room.join("a", first_kind), room.join("b", second_kind)
    a.says(wire.Challenge("b", **challenge))
    if second_kind == "human":
        b.says(wire.Accept("a"))
    return a, b, a.last(wire.Start).game
