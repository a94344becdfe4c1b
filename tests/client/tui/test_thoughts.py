"""Bots' thoughts in the terminal, and in a review of a saved game."""

import json

import msgspec
import pytest

from dropfour_client.display.thoughts import brief
from dropfour_client.formats.positions import read_file, read_position
from dropfour_client.tui.model.link import Link
from dropfour_client.tui.screens.analysis import AnalysisScreen
from dropfour_client.tui.screens.player import PlayerScreen
from dropfour_protocol import messages as wire
from tests.client.thinkers import FIRST_WRONG, LABEL, MOVES, idea, played, thoughts
from tests.client.tui.driving import in_lobby, opened, rival, start_game
from tests.support import dropfour_here
from tests.wire import OPERATOR, server_here


def saved(**changes):
    record = {"players": ["red", "yellow"], "moves": MOVES, "thoughts": thoughts()}
    return json.dumps(msgspec.to_builtins(record | changes))


@pytest.mark.parametrize(
    ("number", "narrow", "wide"),
    [(0, "0", "0"), (-0.0001, "0", "0"), (0.534, "0.5", "0.534"), (-12_345, "--", "-12k"),
     (999_990, "1M", "1M"), (100, "100", "100"), (2**53, "∞", "∞")],
)  # fmt: skip
def test_a_number_is_shortened_to_fit_its_column(number, narrow, wide):
    assert (brief(number, 3), brief(number, 5)) == (narrow, wide)


@pytest.mark.parametrize("bad", ["text", [None], [{"ms": "x"}, {"line": [9]}, 3] + [None] * 5])
def test_a_saved_game_with_bad_thoughts_opens_without_them(bad):
    game = read_position(saved(thoughts=bad))

    assert (game.moves, any(game.thoughts)) == (MOVES, False)


def test_a_review_shows_the_thoughts_and_ends_with_a_line_for_a_file_of_positions(tmp_path):
    (tmp_path / "games.jsonl").write_text(saved())

    lines = dropfour_here("review", "games.jsonl", cwd=tmp_path).stdout.splitlines()

    assert "  said   700   701   702   703   704   705   706   1.5 ms, score 7" in lines
    assert lines[-1] == "414141  # X was first wrong here, at move 4"
    assert read_file(lines[-1], "positions")[0].game.moves == MOVES[:FIRST_WRONG]


async def test_a_bots_saved_loss_opens_on_its_first_wrong_move():
    screen = AnalysisScreen.of_saved(Link.to_nowhere(), read_position(saved()))
    async with opened(screen) as user:
        await user.sees("X's first wrong move", "700   701", "W1", "X chose 7. 6</script>", "[/x]")
        await user.sees("x ▅", "o   ▃")
        await user.press("s")
        await user.sees("The moves are copied")
        assert user.app.clipboard == "414141"


async def test_a_past_game_is_replayed_with_its_thoughts_beside_the_truth():
    async with server_here() as url, in_lobby(url, size=(120, 40)) as user:
        await played(url)
        await user.app.push_screen(PlayerScreen(user.screen.link, "red"))
        await user.sees("yellow")
        await user.press("enter")
        await user.sees("Replay")
        await user.press("end", "left")

        await user.sees("X chose 7.", "706", "W1", LABEL)


async def test_a_person_switches_on_a_house_bots_thoughts_and_reads_its_page():
    async with (
        server_here() as url,
        in_lobby(url) as user,
        rival(url, "bot", name="house", token=OPERATOR) as house,
    ):
        house.send(wire.Describe("It is [/x]simple."))
        await start_game(user, house, rated=False)
        await user.drops(4)
        turn = await house.hears(wire.Turn)
        house.send(wire.Move(turn.game, 1, 0, thought=idea(1)))

        await user.sees("Thoughts")
        assert "chose" not in user.text
        await user.press("t")
        await user.sees("O chose 1.", "200   201")

        await user.app.push_screen(PlayerScreen(user.screen.link, "house"))
        await user.sees("It is [/x]simple.")
