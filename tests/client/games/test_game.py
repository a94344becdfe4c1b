"""The one loop, with bots whose times are made up."""

import pytest

from dropfour_bots.adapters.timed import TimedBot
from dropfour_client.games import replays
from dropfour_client.games.replays import Replays, TooBusy
from dropfour_protocol.messages import Schedule
from dropfour_protocol.rules import STANDARD

ORDER = Schedule("g", ("ann", "bob"), move_ms=100, bank_ms=0, seed=1)


class Scripted(TimedBot):
    """Each of its games has one `(used_ms, real_ms)` for every move. The last goes on for ever."""

    name = "ann"

    def __init__(self, *times, watches_clock=True, is_kaggle=False):
        self.times, self.reasons = list(times or [(1, 1)]), []
        self.watches_clock, self.is_kaggle = watches_clock, is_kaggle

    def start(self):
        pass

    def choose(self, turn):
        self.used_ms, self.real_ms = self.times[min(len(self.reasons), len(self.times) - 1)]
        return turn.seat

    def game_ended(self, result):
        self.reasons.append(result.reason)


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(replays.time, "sleep", lambda seconds: None)


def play(bot, say=None, **options):
    return Replays(say, **options).play([bot, Scripted()], ORDER, STANDARD)


def test_a_late_move_loses_and_says_by_how_much():
    record, fault = play(Scripted((512, 512)))

    assert (record.winner, record.reason, fault.needed_ms) == (1, "timeout", 512)
    assert fault.headline() == "ann took 512 ms of its 100 (position empty)"


def test_a_late_kaggle_agent_is_told_of_kaggles_clock():
    _, fault = play(Scripted((512, 512), is_kaggle=True))

    assert fault.headline().endswith("; for Kaggle's longer clock, add --like-kaggle")


@pytest.mark.parametrize(
    "bot",
    [Scripted((15, 250), watches_clock=False), Scripted((0.1, 40)), Scripted((70, 80))],
    ids=["does fixed work", "answers at once", "lost little"],
)
def test_waiting_that_cost_no_thought_spoils_nothing(bot):
    record, _ = play(bot, for_a_grade=True)

    assert (record.winner, bot.reasons) == (0, ["four"])


def test_a_starved_game_is_played_again_and_teaches_nothing():
    bot = Scripted((10, 80), (80, 80))

    record, _ = play(bot)

    assert (record.game, record.used_ms[0], bot.reasons) == ("g", 320, ["aborted", "four"])


def test_a_machine_that_stays_busy_gives_no_grade():
    with pytest.raises(TooBusy):
        play(Scripted((10, 80)), for_a_grade=True)


def test_a_match_on_a_busy_machine_says_so_once_and_goes_on():
    bot, said = Scripted((10, 80)), []
    table = Replays(said.append)

    for _ in range(2):
        table.play([bot, Scripted()], ORDER, STANDARD)

    assert (bot.reasons, len(said)) == (["aborted", "aborted", "four", "four"], 1)
