import pytest

from tests.server.arena.room import Room


@pytest.fixture
def room():
    return Room()
