"""Whatever players do, in whatever order, the arena's promises hold."""

from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from dropfour_protocol import Board
from dropfour_protocol import messages as wire
from tests.server.arena.room import Room

KINDS = {"ann": "human", "ben": "human", "cog": "bot", "dot": "bot", "eel": "bot"}
SLOTS = {"ann": 1, "ben": 2, "cog": 1, "dot": 3, "eel": 2}
NAMES = st.sampled_from(sorted(KINDS))
PICKS = st.integers(0, 100)


class ArenaMachine(RuleBasedStateMachine):
    @initialize()
    def open(self):
        self.room = Room()
        self.everyone, self.guests = [], {}
        self.operator = self.room.join()
        for name in KINDS:
            self.connect(name)

    @rule(name=NAMES)
    def connect(self, name):
        guest = self.room.join(name, KINDS[name], slots=SLOTS[name], sends_ready=name == "eel")
        self.guests[name] = guest
        self.everyone.append(guest)

    @rule(name=NAMES)
    def disconnect(self, name):
        self.guests[name].leaves()

    @rule(
        name=NAMES,
        message=st.one_of(
            st.builds(wire.Challenge, NAMES, move_ms=st.sampled_from([None, 100])),
            st.builds(wire.Accept, NAMES),
            st.builds(wire.Decline, NAMES),
            st.builds(wire.Seek, st.booleans()),
            st.builds(wire.Cancel),
        ),
    )
    def arrange(self, name, message):
        self.guests[name].says(message)

    @rule(game=st.sampled_from("pqrs"), players=st.tuples(NAMES, NAMES), anew=st.booleans())
    def schedule(self, game, players, anew):
        previous = self.operator
        self.operator = self.room.join() if anew else previous
        self.operator.says(wire.Schedule(game, players))
        if anew:
            previous.leaves()

    @rule(pick=PICKS, columns=st.lists(st.integers(0, 7), min_size=1, max_size=12))
    def play(self, pick, columns):
        for active in self.picked(pick):
            for column in columns:
                move = wire.Move(active.game.id, len(active.game.board.moves), column)
                self.guests[active.mover.name].says(move)

    @rule(name=NAMES, pick=PICKS, ply=st.integers(0, 5))
    def move_regardless(self, name, pick, ply):
        for active in self.picked(pick):
            before, mover = active.game, active.mover
            self.guests[name].says(wire.Move(before.id, ply, 0))
            if self.guests[name] is not mover.peer or ply != len(before.board.moves):
                assert active.game is before

    @rule(name=NAMES, pick=PICKS, kind=st.sampled_from([wire.Resign, wire.Ready, wire.Unwatch]))
    def speak_of_a_game(self, name, pick, kind):
        if starts := self.guests[name].heard(wire.Start):
            self.guests[name].says(kind(starts[pick % len(starts)].game))

    @rule(name=NAMES, pick=PICKS)
    def watch(self, name, pick):
        for active in self.picked(pick):
            if self.guests[name].player:
                self.room.arena.active_games.watch(self.guests[name], active)

    @rule(ms=st.sampled_from([0, 60, 3000, 70_000]))
    def wait_and_commit(self, ms):
        self.room.wait(ms)

    @rule(down=st.booleans())
    def storage(self, down):
        self.room.arena.bookings.pause(down)

    def picked(self, pick):
        active_games = list(self.room.arena.active_games.by_id.values())
        return [active_games[pick % len(active_games)]] if active_games else []

    @invariant()
    def nobody_plays_more_games_than_slots(self):
        active_games = self.room.arena.active_games.by_id.values()
        for name, games in Counter(
            n for active in active_games for n in active.terms.players
        ).items():
            assert games <= SLOTS[name]

    @invariant()
    def each_end_is_heard_once_and_matches_the_store(self):
        for guest in self.everyone:
            ends = guest.heard(wire.End)
            assert len(ends) == len({end.game for end in ends})
            for end in ends:
                record = self.room.stored[end.game]
                assert end == wire.End(record.game, record.moves, record.reason, record.winner)

    @invariant()
    def a_result_agrees_with_its_board(self):
        for record in self.room.stored.values():
            on_the_board = record.reason in ("four", "full")
            expected = (record.winner, record.reason) if on_the_board else None
            assert Board.after(record.moves).outcome() == expected

    @invariant()
    def a_connected_mover_has_been_asked(self):
        for game, active in self.room.arena.active_games.by_id.items():
            if active.game.outcome is None and active.mover.peer:
                turns = [turn for turn in active.mover.peer.heard(wire.Turn) if turn.game == game]
                assert turns[-1].moves == active.game.board.moves

    def teardown(self):
        if hasattr(self, "room"):
            for guest in self.everyone:
                guest.leaves()
            self.room.wait(10**7)
            assert not self.room.arena.active_games.by_id


TestArena = ArenaMachine.TestCase
TestArena.settings = settings(max_examples=40, stateful_step_count=60)
