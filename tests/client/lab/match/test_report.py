import json
from itertools import product
from typing import get_args

import pytest

from dropfour_bots.analysis.values import Values
from dropfour_bots.review import review_of
from dropfour_bots.scores import Bounds
from dropfour_bots.solver import Solver
from dropfour_bots.spec import parse_spec
from dropfour_client.games.openings import Openings
from dropfour_client.lab.experiments.threats import threats
from dropfour_client.lab.match.blunders import CAUSES, Blunders
from dropfour_client.lab.match.match import Match
from dropfour_client.lab.match.plan import MatchPlan
from dropfour_client.lab.match.report import as_json, as_text, introduction, verdict
from dropfour_client.lab.match.sprt import Sprt
from dropfour_client.lab.match.tally import A, B, Played
from dropfour_protocol import Board, Rules, parse_moves
from dropfour_protocol.coaching import CauseKind
from dropfour_protocol.messages import GameRecord


def played(number, moves, winner, reason="four", **fields):
    return Played(
        number, GameRecord("g", ("x", "y"), parse_moves(moves).moves, winner, reason, **fields)
    )


def match_of(results="", *, a="v2.py", b="v1.py", repeats=False, parallel=1, **fields):
    """`results` has a letter for each game: A's Win, Loss or Draw."""
    plan = MatchPlan((parse_spec(a), parse_spec(b)), 1000, 100, 1, parallel)
    match = Match(plan, Openings("empty"), stopped="games", **fields)
    for number, (letter, moves) in enumerate(
        zip(results, product("1234567", repeat=4), strict=False)
    ):
        winner = {"W": number % 2, "L": 1 - number % 2, "D": None}[letter]
        match.tally.add(played(number, "44" if repeats else "".join(moves), winner))
    return match


def test_counts_are_from_as_side_and_an_odd_game_joins_no_pair():
    result = as_json(match_of("WWWLDLW"))

    assert [result[key] for key in ("games", "wins", "losses", "draws")] == [7, 4, 2, 1]
    assert result["first_player_wins"] == 5
    assert result["pairs"] == [0, 1, 1, 0, 1]
    assert result["elo"] == pytest.approx(58.45, abs=0.01)


def test_time_a_move_leaves_out_the_opening_and_counts_the_move_that_forfeited():
    match = match_of()
    match.tally.add(played(0, "4444333", 0, "timeout", opening=3, used_ms=(20, 120)))

    assert as_json(match)["ms_per_move"] == [10, 40]
    assert as_json(match)["forfeits"] == [0, 1]


@pytest.mark.parametrize(
    ("results", "sentence"),
    [
        ("WW" * 50, "v2.py is stronger than v1.py, by at least 563 Elo."),
        ("LL" * 30 + "WL" * 20, "v1.py is stronger than v2.py, by 174 to 321 Elo."),
        ("WWWL", "These games do not show whether v2.py or v1.py is stronger."),
        ("W", "It takes at least a pair of games to compare two bots."),
    ],
)
def test_verdicts(results, sentence):
    assert verdict(match_of(results)) == sentence


@pytest.mark.parametrize(
    ("results", "superiority", "finding"),
    [
        ("WW" * 14 + "LL" * 6, "undecided: 96.5% for v2.py, and a verdict needs 97.5%", "These"),
        ("LL" * 14 + "WW" * 6, "undecided: 96.5% for v1.py, and a verdict needs 97.5%", "These"),
        ("WW" * 15 + "LL" * 5, "98.9% likely that v2.py is stronger", "v2.py is stronger"),
    ],
)
def test_superiority_agrees_with_the_verdict(results, superiority, finding):
    lines = as_text(match_of(results)).splitlines()

    assert f"Superiority    {superiority}" in lines
    assert lines[-1].startswith(finding)


def test_an_sprt_has_no_second_verdict_beside_it():
    match = match_of("WW" * 15 + "LL" * 5, sprt=Sprt())

    assert "Superiority" not in as_text(match)
    assert as_json(match)["los"] == 0.9889


def test_a_hundred_wins_in_two_games_prove_nothing():
    match = match_of("WW" * 50, repeats=True)

    assert as_json(match)["distinct_games"] == 2
    assert verdict(match).startswith("These games do not show")
    assert "only 2 of the 100 games were distinct, and repeats are no evidence" in verdict(match)


@pytest.mark.parametrize(
    ("sprt", "accepted", "results", "words"),
    [
        (Sprt(), "H1", "WW" * 40, "passes the test: it is stronger than"),
        (Sprt(-30, 0), "H1", "WL" * 40, "passes the test: it is less than 30 Elo weaker than"),
        (Sprt(), "H0", "WL" * 40, "fails the test: it is not 30 Elo stronger than"),
        (Sprt(), "H0", "LL" * 40, "fails the test: it is weaker than"),
        (Sprt(), None, "WW", "stopped before it had an answer"),
    ],
)
def test_an_sprt_claims_no_more_than_it_showed(sprt, accepted, results, words):
    assert words in verdict(match_of(results, sprt=sprt, accepted=accepted))


@pytest.mark.parametrize("results", ["", "W", "WW" * 9, "LL" * 9, "WL" * 9, "DD" * 9])
def test_every_extreme_is_valid_json_and_text(results):
    match = match_of(results, sprt=Sprt())

    result = json.loads(json.dumps(as_json(match), allow_nan=False))

    assert result["elo_interval"] > 0
    assert "nan" not in as_text(match)
    assert "2400" not in as_text(match)


@pytest.mark.parametrize(
    ("a", "b", "tables", "note"),
    [
        ("random", "learner", 1, "Playing 1 at a time, not 64: these bots answer sooner"),
        ("random", "mcts", 4, "Playing 4 at a time, not 64: a bot that thinks needs a core"),
        ("v2.py", "v1.py", 4, "Playing 4 at a time"),
        ("learner", "mcts", 1, "Playing 1 at a time, not 64: a learner has one memory"),
    ],
)
def test_bots_that_think_never_share_a_core(monkeypatch, a, b, tables, note):
    monkeypatch.setattr("dropfour_bots.isolation.cores.usable_cores", lambda most: 4)
    match = match_of(a=a, b=b, parallel=64)

    assert match.plan.tables == tables
    assert note in introduction(match)


def test_a_review_finds_the_block_that_was_missed():
    game, solver = played(0, "1212131", 0, opening=5), Solver(table_mb=16)
    match = match_of("WL", blunders=[Blunders(A), Blunders(B)])
    for blunders in match.blunders:
        blunders.add(game, Values(solver))

    first, second = as_json(match)["review"]
    assert [(side["moves_judged"], side["blunders"]) for side in (first, second)] == [
        (1, 0),
        (1, 1),
    ]
    assert "12121: played 3, a loss; 1 was a win (missed a block)" in as_text(match)
    assert second["by_cause"] == {"missed_block": 1}
    assert second["by_stage"]["opening"] == {"blunders": 1, "moves_judged": 1}
    assert set(get_args(CauseKind)) < CAUSES.keys()


@pytest.mark.parametrize(
    ("moves", "cause"), [("1414147", "missed_win"), ("44557", "missed_forced_win")]
)
def test_a_four_that_was_passed_over_is_counted_apart_from_a_deeper_win(moves, cause):
    blunders = Blunders(A)

    blunders.add(played(0, moves, 1, "resign", opening=len(moves) - 1), Values(Solver(table_mb=16)))

    assert blunders.by_cause == {cause: 1}


def test_a_move_that_is_unknown_is_neither_a_blunder_nor_judged():
    board, blunders = Board(rules=Rules(11, 9, 5)), Blunders(A)
    unknown, win, loss = Bounds(-9, 9), Bounds(1, 9), Bounds(-9, -1)
    for columns in ((unknown, win), (loss, unknown), (loss, win), (win, unknown)):
        blunders.add_move(board, review_of(board, 0, columns))
    match = match_of("WL", blunders=[blunders])

    (side,) = as_json(match)["review"]
    assert (side["moves_judged"], side["moves_unknown"], side["blunders"]) == (2, 2, 1)
    assert "could not judge 2 more" in as_text(match)
    assert "-: played a, a loss; b was a win" in as_text(match)


@pytest.mark.parametrize(
    ("moves", "missed"),
    [("1212131", [True]), ("121211", [False]), ("4455361", []), ("27171717", [])],
    ids=["missed", "blocked", "two threats at once", "a win of its own"],
)
def test_only_threats_that_a_block_would_stop_are_counted(moves, missed):
    assert threats(played(0, moves, 0), B) == missed
