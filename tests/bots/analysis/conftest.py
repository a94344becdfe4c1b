import pytest

from dropfour_bots.analysis.values import Values
from dropfour_bots.solver import Solver


@pytest.fixture(scope="session")
def values():
    return Values(Solver())
