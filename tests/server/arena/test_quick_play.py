import pytest

from dropfour_protocol.messages import Seek, Start
from dropfour_server.ladder.fit import Estimate, Ratings

BOTS = {"sparring-2": 900, "sparring-5": 1600, "sparring-6": 1700, "minimax": 1690}


@pytest.mark.parametrize(("rating", "level"), [(None, "sparring-2"), (1690, "sparring-5")])
def test_a_person_meets_the_houses_nearest_sparring_level(room, rating, level):
    ratings = BOTS | ({"ada": rating} if rating else {})
    estimates = {name: Estimate(elo, 10, None, "", 100) for name, elo in ratings.items()}
    room.arena.matchmaker.ratings = Ratings(estimates, 0)
    for name in BOTS:
        bot = room.join(name, slots=64)
        bot.is_operator = name != "sparring-6"  # A player had that name first.
        bot.says(Seek())
    ada = room.join("ada", "human")

    ada.says(Seek())
    room.wait(3000)

    assert ada.last(Start).opponent == level
