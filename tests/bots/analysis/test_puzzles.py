import json
from random import Random

import pytest

from dropfour_bots.analysis import generator
from dropfour_bots.analysis.progress import BadProgress, Card, Progress
from dropfour_bots.analysis.puzzles import play_puzzle, set_puzzle
from dropfour_protocol import Board, IllegalMove, parse_moves
from dropfour_protocol.coaching import GetPuzzle, LostGame, PlayPuzzle

# As release 1.1 stores it. Every later release must open it.
STORED = (
    '{"format":1,"points":5,"solved":7,"missed":2,"current":{"moves":"445"},"is_counted":true,'
    '"cards":[{"moves":"12121","is_own":true,"due":9,"is_repeat":true,"owed":2}],'
    '"lost":[{"moves":[3,3],"seat":0,"opening":0}],"seen":[17]}'
)


def test_stored_progress_opens_whole():
    progress = Progress.parse(STORED)

    assert (progress.level, progress.due_cards[0].moves) == (3, "12121")
    added = {"is_joined": False, "rules": {"columns": 7, "rows": 6, "connect": 4}}
    assert json.loads(str(progress)) == json.loads(STORED) | added


def test_a_device_and_an_account_go_on_from_whichever_is_further_and_lose_no_card():
    device = Progress(solved=2, cards=(Card("44"),)).with_loss(LostGame((0, 1), 0))
    joined = device.joined_with(Progress.parse(STORED))

    assert (joined.solved, len(joined.lost)) == (7, 2)
    assert [card.moves for card in joined.cards] == ["12121", "44"]
    assert joined.joined_with(Progress()) == joined
    solved_elsewhere = Progress(solved=20, is_joined=True)
    assert joined.joined_with(solved_elsewhere).cards == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"format":2,"cards":{}}', "later release"), ("[", "damaged"), ('{"points":-1}', "damaged")],
)
def test_other_progress_is_refused(text, cause):
    with pytest.raises(BadProgress, match=cause):
        Progress.parse(text)


def test_a_miss_comes_back_until_it_is_solved_twice_and_successes_raise_the_level():
    progress, met = Progress().starting(Card("1")).counting(solved=False), ""
    for _ in range(30):
        card = next(iter(progress.due_cards), Card("2"))
        progress, met = progress.starting(card).counting(solved=True), met + card.moves

    assert met == "222" + "1" + "2" * 10 + "1" + "2" * 15
    assert progress.level == 10


def test_puzzles_that_are_always_missed_leave_room_for_new_ones():
    progress, met = Progress(), ""
    for number in range(30):
        card = next(iter(progress.due_cards), Card("1" * number))
        progress, met = progress.starting(card).counting(solved=False), met + "nr"[card.is_repeat]

    assert met == "nnnn" + "rn" * 13


@pytest.mark.parametrize("level", [1, 4])
def test_a_new_puzzle_has_one_answer_at_its_levels_depth(values, level):
    board = generator.generate(level, values, Random(level))

    scores = sorted(one.score for one in values.columns(board) if one)
    assert scores[-2] < 0 <= scores[-1] or scores[-2] == 0 < scores[-1]
    assert generator.depth(board, values) == level + 1


def test_an_easy_puzzle_leaves_room_to_choose(values):
    boards = [generator.generate(1, values, Random(seed)) for seed in range(10)]

    assert min(len(board.open_columns) for board in boards) == 4


@pytest.mark.parametrize(("seed", "goal", "title"), [(0, "win", "Won"), (1, "save", "Saved")])
def test_a_puzzle_is_played_out_and_no_move_is_beyond_its_level(values, seed, goal, title):
    puzzle = set_puzzle(GetPuzzle(), values, Random(seed))
    assert puzzle.goal == goal
    assert set_puzzle(GetPuzzle(puzzle.progress), values, Random(9)) == puzzle

    while puzzle.state == "open":
        assert generator.fits(Board.after(puzzle.moves), 1, values)
        column = values.keeping_columns(Board.after(puzzle.moves))[0]
        puzzle = play_puzzle(PlayPuzzle(puzzle.progress, puzzle.moves, column), values)

    assert (puzzle.state, puzzle.title, puzzle.solved) == ("done", title, 1)


def test_a_lost_game_gives_its_puzzle_once_and_a_wrong_move_counts_once(values):
    lost = (LostGame(parse_moves("12121272").moves, seat=0),)
    puzzle = set_puzzle(GetPuzzle(lost=lost), values, Random(0))
    assert (puzzle.origin, puzzle.moves) == ("own", parse_moves("121212").moves)

    for _ in range(2):
        puzzle = play_puzzle(PlayPuzzle(puzzle.progress, puzzle.moves, 6), values)

    assert (puzzle.state, puzzle.text) == ("wrong", "Column 7 misses a win at once in column 1.")
    assert Progress.parse(puzzle.progress).missed == 1
    assert set_puzzle(GetPuzzle(puzzle.progress, lost), values, Random(0)).moves != puzzle.moves
    with pytest.raises(IllegalMove, match="not part of"):
        play_puzzle(PlayPuzzle(puzzle.progress, (3, 3), 0), values)


def test_a_mistake_with_several_cures_gives_the_only_move_that_follows_the_best(values):
    game = LostGame(parse_moves("151142377327317221155444323357255666766").moves, seat=1)
    mistake = Board.after(game.moves[:33])

    (puzzle,) = generator.from_lost_game(game, values)

    assert len(values.keeping_columns(mistake)) > 1
    assert (puzzle.moves[:33], len(puzzle.moves)) == (mistake.moves, 35)
    assert values.keeping_columns(puzzle) == [6]


def test_a_mistake_that_is_too_deep_for_every_level_gives_no_puzzle(values):
    game = LostGame(parse_moves("4444355433552162").moves, seat=0)

    assert parse_moves("4444") not in generator.from_lost_game(game, values)


def test_an_own_mistake_waits_until_the_level_is_high_enough(values):
    card = Card("13536336477", is_own=True)  # Only one move wins, in 5.
    beginner = Progress(current=Card("", is_own=True), cards=(card,))

    first = set_puzzle(GetPuzzle(str(beginner)), values, Random(0))
    later = set_puzzle(GetPuzzle(str(Progress(points=4, cards=(card,)))), values, Random(0))

    assert (first.origin, Progress.parse(first.progress).cards) == ("new", (card,))
    assert later.origin == "own"


def test_a_missed_puzzle_can_be_resumed(values):
    missed = str(Progress().starting(Card("121212")).counting(solved=False))
    moves = parse_moves("121212").moves

    resumed = set_puzzle(GetPuzzle(missed, resume=moves), values, Random(0))

    assert (resumed.moves, resumed.state, resumed.progress) == (moves, "open", missed)
    assert set_puzzle(GetPuzzle(missed, resume=(3,)), values, Random(0)).moves != moves


def test_a_puzzle_far_from_the_end_is_solved_in_four_moves(values):
    start = Progress().starting(Card("57256716212"))
    puzzle = set_puzzle(GetPuzzle(str(start)), values, Random(0))
    assert puzzle.text == "Only one move wins, in 15. Find it, and keep the win for 4 moves."

    while puzzle.state == "open":
        column = values.keeping_columns(Board.after(puzzle.moves))[0]
        puzzle = play_puzzle(PlayPuzzle(puzzle.progress, puzzle.moves, column), values)

    assert (puzzle.title, puzzle.solved, len(puzzle.moves)) == ("Still winning", 1, 19)
