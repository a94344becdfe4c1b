import pytest
from confusable_homoglyphs.confusables import confusables_data

from dropfour_server.lookalikes import Lookalikes
from dropfour_server.records import Registration
from dropfour_server.store import players
from dropfour_server.store.database import open_database
from tests.wire import OPERATOR, join, knock, server_here, token_of

TAKEN = Lookalikes(["minimax", "learner", "Zoë", "Ian", "bot1", "李雷", "Student 10"])


@pytest.mark.parametrize(
    ("name", "taken"),
    [
        ("minim\u0430x", "minimax"),
        ("\u041cINIMAX", "minimax"),
        ("rninimax", "minimax"),
        ("m\u0131nimax", "minimax"),
        ("Iearner", "learner"),
        ("Z\u03bf\u0451", "Zoë"),
        ("Student lO", "Student 10"),
    ],
)
def test_a_name_that_only_looks_like_a_taken_one_is_found(name, taken):
    assert TAKEN.find(name) == taken


@pytest.mark.parametrize("name", ["minimax2", "Zoe", "Lan", "boti", "bot2", "李梅", "Вера", "علي"])
def test_a_name_that_looks_different_is_not(name):
    assert TAKEN.find(name) is None


def test_every_confusable_letter_can_be_looked_up():
    letters = [text for text in confusables_data if text.isalpha()]

    assert all(Lookalikes([letter]).find(letter) for letter in letters)


async def test_new_lookalikes_are_refused_and_existing_ones_stay(tmp_path):
    async with server_here(location := tmp_path / "arena.db") as url:
        await join(url, "ada")
    with open_database(str(location)) as database:
        (ada,) = await database.read(players.load_registrations)
        await database.write(
            players.save_registration, Registration("\u0430da", "bot", ada.token_hash)
        )

    async with server_here(location, house_names={"minimax"}) as url:
        await join(url, "\u0430da", token=token_of("ada"))
        await join(url, "bob")
        refusals = [
            (await knock(url, name))[1] for name in ("minim\u0430x", "ad\u0430", "b\u043eb")
        ]
        operator = await join(url, token=OPERATOR)
        await operator.send("set_token", name="b\u043eb", token=token_of("bob"))

        assert (await operator.next())["code"] == "name_taken"
    assert [refusal["code"] for refusal in refusals] == ["bad_name"] * 3
    assert "looks like the taken name minimax" in refusals[0]["message"]
