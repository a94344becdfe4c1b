"""What an entrant is told comes next, in a knockout of four."""

import pytest

from dropfour_client.display.event_news import describe_delays, describe_prospects
from dropfour_protocol import messages as wire

SUMMARY = wire.EventSummary(1, wire.EventTerms("Cup", "knockout", 1000), "running", 4, 1, 2)
ROWS = tuple(
    wire.EventRow(1, name, "human", seed, status="out" if name == "b" else "in")
    for seed, name in enumerate("abcd", 1)
)
ROUND = (
    wire.Pairing(("a", "b"), (2, 0), 0, "finished"),
    wire.Pairing(("c", "d"), (1, 0), None, "waiting"),
)
LATE = (wire.Absence("d", "is not connected", True, 42),)


@pytest.mark.parametrize(
    ("name", "absent", "breaks", "told"),
    [
        ("a", (), (), "You go through. Next: Final, after 1 more pairing."),
        ("a", (), (wire.Break((), 4),), "You go through. Next: Final, in 4 s."),
        ("b", (), (), "You are out."),
        ("c", (), (wire.Break(("c", "d"), 3),), "Next: a game against d, in 3 s."),
        ("c", LATE, (), "Waiting for d, who is not connected: 42 s left."),
        ("stranger", LATE, (), ""),
    ],
)
def test_an_entrant_is_told_what_comes_next_and_when(name, absent, breaks, told):
    assert describe_prospects(wire.Event(SUMMARY, ROWS, (ROUND,), absent, breaks), name) == told


def test_of_many_who_are_awaited_those_who_may_forfeit_are_named_first():
    loading = tuple(wire.Absence(name, "is not loaded yet", True) for name in "abc")

    assert describe_delays(wire.Event(SUMMARY, ROWS, (ROUND,), loading + LATE)) == [
        "Waiting for d, who is not connected: 42 s left.",
        "Waiting for a, who is not loaded yet.",
        "Waiting for b, who is not loaded yet.",
        "And 1 more.",
    ]
