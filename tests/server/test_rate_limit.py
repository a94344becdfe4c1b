import pytest

from dropfour_protocol import messages as wire
from dropfour_server.rate_limit import MessageBudget, price


@pytest.mark.parametrize(
    ("kind", "is_request", "points"),
    [
        (wire.Move, False, 0),
        (wire.Ready, False, 1),
        (wire.Challenge, False, 1),
        (wire.Resign, False, 10),
        (wire.GetGames, True, 200),
    ],
)
def test_prices(kind, is_request, points):
    assert price(kind, is_request=is_request) == points


def test_debt_begins_one_point_past_the_savings():
    budget = MessageBudget(now=0)

    budget.spend(40_000)
    assert not budget.in_debt
    budget.spend(1)
    assert budget.in_debt


def test_a_debt_is_paid_off_with_time():
    budget = MessageBudget(now=100)
    budget.spend(60_000)

    assert (budget.settle(now=100), budget.in_debt) == (1, True)
    assert (budget.settle(now=100.75), budget.in_debt) == (0.25, True)
    assert (budget.settle(now=101), budget.in_debt) == (0, False)


def test_a_long_silence_saves_no_more_than_the_limit():
    budget = MessageBudget(now=0)
    budget.settle(now=3600)

    budget.spend(50_000)

    assert budget.settle(now=3600) == 0.5


def test_excess_bytes_cost_a_message_and_a_point_for_each_twenty():
    budget = MessageBudget(now=0)
    budget.spend(40_000)

    budget.spend_on_excess(199_800)

    assert budget.settle(now=0) == 0.5


def test_a_refill_forgives_any_debt():
    budget = MessageBudget(now=0)
    budget.spend(1e9)

    budget.refill()

    assert not budget.in_debt and budget.settle(now=0) == 0
