"""What a move is charged, from made-up readings of the system's counters."""

import pytest

from dropfour_bots.isolation import stopwatch
from dropfour_bots.isolation.stopwatch import Stopwatch, Usage


@pytest.fixture
def charged(monkeypatch):
    """Takes the real seconds and the usage at each look, and returns the last look's ms."""

    def look_at(*looks, step=float("inf"), reports_waiting=True):
        now = [0, Usage(0, {} if reports_waiting else None)]
        monkeypatch.setattr(stopwatch, "perf_counter", lambda: now[0])
        watch = Stopwatch(lambda: now[1], step)
        watch.start()
        for now[:] in looks:
            ms = watch.look()
        return round(ms)

    return look_at


@pytest.mark.parametrize(
    ("seconds", "usage", "ms"),
    [
        pytest.param(0.05, Usage(0.05, {1: 0.05}), 50, id="thinks on a quiet machine"),
        pytest.param(0.25, Usage(0.015, {1: 0.25}), 15, id="waits for a core"),
        pytest.param(0.30, Usage(0.015, {1: 0.25}, ours=0.05), 15, id="we wait for one too"),
        pytest.param(0.50, Usage(0, {1: 0.02}), 480, id="sleeps"),
        pytest.param(0.40, Usage(0.4, {1: 0.4, 2: 0.4, 3: 0.4}), 400, id="crowds itself"),
        pytest.param(0.40, Usage(0.1, {1: 0.1, 2: 0.1, 3: 0.1}), 400, id="and then sleeps"),
        pytest.param(0.10, Usage(0.2, {1: 0.1, 2: 0.1}), 100, id="uses two cores"),
        pytest.param(0.25, Usage(0.015, {1: 0, 2: 0.25}), 15, id="waits for its starved child"),
        pytest.param(60.0, Usage(0, {1: 60}), 600, id="never gets a core"),
    ],
)
def test_only_waiting_for_a_core_is_free(charged, seconds, usage, ms):
    assert charged((seconds, usage)) == ms


def test_a_thread_that_has_ended_still_counts(charged):
    assert charged((0.2, Usage(0.02, {1: 0, 2: 0.2})), (0.21, Usage(0.02, {1: 0}))) == 30


def test_a_frozen_machine_costs_one_step(charged):
    assert charged((5.0, Usage(0.01, {1: 0.01})), step=0.05) == 50


def test_a_bot_cannot_pass_off_starving_us_as_a_freeze(charged):
    assert charged((5.0, Usage(5.0, {1: 5.0}, ours=5.0)), step=0.05) == 5000


def test_with_no_report_of_waiting_it_is_processor_time_and_long_idleness(charged):
    starved = [(step / 20, Usage(step / 400)) for step in range(1, 11)]
    asleep = [(step / 20, Usage(0)) for step in range(1, 11)]

    assert charged(*starved, reports_waiting=False) == 25
    assert charged(*asleep, reports_waiting=False) == 500
