import pytest

from dropfour_client.games.stalls import Stalls
from dropfour_protocol.messages import GameRecord


@pytest.mark.parametrize(
    ("stall", "reason", "ended_at", "is_spoiled"),
    [
        (0.1, "timeout", 100.5, False),
        (0.5, "timeout", 100.5, True),
        (0.5, "four", 100.5, False),
        (3600, "four", 3700.5, True),
        (3600, "timeout", 99, False),
        (3600, "timeout", 3702, False),
    ],
)
def test_a_stall_spoils_only_the_games_that_it_may_have_decided(
    stall, reason, ended_at, is_spoiled
):
    stalls = Stalls(iter([100, 100 + stall]).__next__)
    game = GameRecord("g", ("a", "b"), (), 0, reason, used_ms=(500, 500), ended_at=ended_at)

    assert stalls.spoiled(game) == is_spoiled
