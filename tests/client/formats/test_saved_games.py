import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dropfour_client.formats.positions import read_file, read_position
from dropfour_client.formats.saved_games import SavedGame
from dropfour_protocol import Board, DropfourError, Rules, draw_board, format_moves
from tests.boards import any_rules
from tests.support import SHARED

GAME = SavedGame((3, 3, 4), "g-1", ("ann", "bob"))
RECORD = {"game": "g-1", "players": ["ann", "bob"], "moves": [3, 3, 4], "winner": None}


def read_games(text, name):
    return [found.game for found in read_file(text, name)]


def episode(actions, *, last_status="DONE", rows=6):
    """As Kaggle writes one: the idle seat shows action 0."""
    steps = [[{"action": 0, "status": "ACTIVE"}, {"action": 0, "status": "INACTIVE"}]]
    for ply, action in enumerate(actions):
        step = [{"action": action, "status": "INACTIVE"}, {"action": 0, "status": "ACTIVE"}]
        steps.append(step[::-1] if ply % 2 else step)
    steps[-1][(len(actions) - 1) % 2]["status"] = last_status
    info = {"EpisodeId": "g-1", "TeamNames": ["ann", "bob"]}
    return json.dumps({"steps": steps, "configuration": {"rows": rows}, "info": info})


@pytest.mark.parametrize(
    "text",
    [
        f"\n{json.dumps(RECORD)}\n\n",
        json.dumps([RECORD], indent=2),
        "game,first,second,moves,winner\ng-1,ann,bob,445,\n",
        'Our games\n\n"Moves"; Game; First; Second\n"445"; g-1; ann; bob\n;;;\n',
        "2 games\n2025-01-09\ngame,first,second,moves\ng-1,ann,bob,445\n",
        "game\tfirst\tsecond\tmoves\ng-1\tann\tbob\t'445",
        episode([3, 3, 4]),
        episode([3, 3, 4, None], last_status="TIMEOUT"),
        episode([3, 3, 4, 9], last_status="INVALID"),
    ],
)
def test_every_form_gives_the_same_game(text):
    assert read_games(text, "file") == [GAME]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"moves": [3]}\n{"moves": [3,', "line 2: broken JSON"),
        ('{"moves": [3]}\n{"moves": [7]}', "line 2: there is no column 7"),
        ('{"rank": 1}', "line 1: this is not a game"),
        ("[" * 100_000, "this is not a game"),
        ("game,moves\ng,4\ng,4.45E+20\n", "line 3: a spreadsheet has rounded"),
        ("game,moves\ng\n", "line 2: this row ends before its moves"),
        (episode([3], rows=17), "4 to 16 rows, not 17"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(text, cause):
    with pytest.raises(DropfourError, match=cause):
        read_games(text, "file")


def test_a_real_kaggle_episode():
    file = SHARED / "data" / "kaggle-episode.json"
    if not file.exists():
        pytest.skip("the episode is not beside the checkout")
    [game] = read_games(file.read_text(), "file")
    assert format_moves(game.moves) == "44444333313347557776555766571112221122266"


WIDE = Rules(11, 9, 5)
KAGGLES_WIDE = {"configuration": {"columns": 11, "rows": 9, "inarow": 5}}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORD | {"moves": [10, 3], "rules": {"columns": 11, "rows": 9, "connect": 5}}),
        json.dumps(RECORD | {"moves": "kd", "rules": "11x9:5"}),
        "game;first;second;moves;Rules\ng-1;ann;bob;KD; 11X9:5\n",
        json.dumps(json.loads(episode([10, 3])) | KAGGLES_WIDE),
    ],
)
def test_a_saved_game_carries_its_rules(text):
    assert read_games(text, "file") == [GAME._replace(moves=(10, 3), rules=WIDE)]


@pytest.mark.parametrize("text", [json.dumps(RECORD), "game,moves\ng-1,445", episode([3, 3, 4])])
def test_a_saved_game_that_names_no_rules_is_standard_wherever_it_is_read(text):
    assert read_position(text, rules=WIDE).rules == Rules()


@settings(max_examples=40)
@given(any_rules(), st.randoms(use_true_random=True))
def test_moves_drawings_and_cells_read_back_on_any_board(rules, rng):
    board = Board(rules=rules)
    for _ in range(rng.randrange(1, 12)):
        board = board.drop(rng.choice(board.open_columns)) if board.open_columns else board
    cells = [0 if seat is None else seat + 1 for row in board.grid for seat in row]

    for text in (str(board), draw_board(board), str(cells), json.dumps({"moves": board.moves})):
        assert read_position(text, rules=rules).board.grid == board.grid, text


def test_a_heading_is_not_taken_for_moves_on_the_widest_board():
    (found,) = read_file("Opening\nop\n", "file", Rules(16, 16))

    assert found.game.moves == (14, 15)


def test_a_grid_with_too_many_orders_to_search_is_refused():
    board = Board.after([*range(16)] * 2, Rules(16, 16, 8))

    with pytest.raises(DropfourError, match="too many discs to find their order; give its moves"):
        read_position(draw_board(board), rules=board.rules)
