import csv
import itertools
import re
from html.parser import HTMLParser

import pytest

from dropfour_client.tournament.journal import open_journal
from dropfour_client.tournament.logs import log_names
from dropfour_client.tournament.model import (
    UNPLAYED,
    Entry,
    PlayedGame,
)
from dropfour_client.tournament.outputs import print_table, write_for_class, write_gradebook
from tests.client.tournament.results import HOSTILE, game, standings_of


def test_points_decide_and_the_broken_come_last():
    games = [
        *(game("bc", 0), game("cb", 0), game("bd", 0), game("db", None, "full")),
        *(game("cd", None, "full"), game("dc", 1, "timeout")),
    ]
    problem = "a.py failed to load: NameError: code\nTraceback\n    secret = code()"

    rows = standings_of("abcd", games, problems={"a": problem}).rows

    assert [(r.rank, r.name, r.points, r.games, r.forfeits, r.note) for r in rows] == [
        (1, "b", 2.5, 4, 0, ""),
        (1, "c", 2.5, 4, 0, ""),
        (3, "d", 1.0, 4, 1, "out of time ×1"),
        (None, "a", 0.0, 0, 0, "a.py failed to load: NameError: code"),
    ]
    assert rows[0].rating > 1500 > rows[2].rating
    assert (rows[3].status, rows[3].rating) == ("broken", None)


def test_two_retired_bots_both_lose_and_are_not_rated_for_it():
    drawn = game("ba", None, "full")
    rows = standings_of("ab", [drawn, PlayedGame(("a", "b"), 1, (), 0, None, UNPLAYED)]).rows

    assert [(r.status, r.points, r.losses) for r in rows] == [("retired", 0.5, 1)] * 2
    assert [row.rating for row in rows] == [row.rating for row in standings_of("ab", [drawn]).rows]


def test_an_entry_that_never_moves_earns_nothing_and_gives_nothing_in_any_order():
    games = [game("ab", 0), game("ba", 1)]
    for stub, other in itertools.product("xy", "abxy"):
        if stub != other:
            games.append(PlayedGame((stub, other), 1, (), 0, 1, "crashed"))
        if other in "ab":
            games.append(PlayedGame((other, stub), 1, (3,), 0, 0, "crashed"))

    for order in (games, games[::-1]):
        results = standings_of("abxy", order)

        assert [(r.name, r.status, r.points, r.games) for r in results.rows] == [
            ("a", "ok", 2, 2),
            ("b", "ok", 0, 2),
            ("x", "broken", 0, 0),
            ("y", "broken", 0, 0),
        ]
        assert len(list(results.counted(order))) == results.games == 2


def test_the_gauntlets_own_bots_have_no_rank():
    games = [game("aX", 1), game("Xa", 0), game("bX", 0), game("Xb", 0)]

    rows = standings_of("abX", games, gauntlet="X").rows

    assert [(row.rank, row.name, row.score) for row in rows] == [
        (None, "X", 0.75),
        (1, "b", 0.5),
        (2, "a", 0.0),
    ]


def test_a_repeated_game_scores_again_but_is_no_more_evidence():
    def row(rounds):
        games = [game(pair, 0, round=n + 1) for n in range(rounds) for pair in ("ab", "ba")]
        return standings_of("ab", games, rounds=rounds).rows[0]

    assert (row(50).points, row(50).interval) == (50, row(1).interval)


def test_logs_have_safe_names_that_differ_in_more_than_case():
    names = ["ann", "Bob", "bob", "../x", "..", "a:b", "a?b", "x" * 300, "x" * 301]

    logs = log_names(Entry(name, "") for name in names)

    assert logs["ann"] == "logs/ann.log"
    assert len({log.casefold() for log in logs.values()}) == len(names)
    assert all(re.fullmatch(r"logs/[\w-]{1,50}\.log", log) for log in logs.values())


@pytest.fixture
def results(tmp_path):
    a, b, c = HOSTILE
    games = [game((a, b), 0), game((b, a), 1, "crashed")]
    standings = standings_of(HOSTILE, games, problems={c: b})
    with open_journal(tmp_path) as journal:
        journal.rewrite(standings.plan, games)
        write_gradebook(standings, journal.folder)
        write_for_class(standings, journal.games(), journal.folder, title=b)
    print_table(standings)
    return tmp_path


def test_hostile_names_stay_text_in_spreadsheets_and_terminals(capsys, results):
    def table(name):
        with (results / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    a, b, c = f"'{HOSTILE[0]}", *HOSTILE[1:]
    assert table("standings.csv")[1][:4] == ["1", a, "ok", "2.0"]
    assert table("crosstable.csv") == [
        ["name", a, b, c],
        [a, "", "2", ""],
        [b, "0", "", ""],
        [c, "", "", ""],
    ]
    assert (results / "standings.csv").read_bytes().startswith(b"\xef\xbb\xbfrank,name,")
    printed = capsys.readouterr().out
    assert all(name in printed for name in HOSTILE)


def test_the_report_holds_names_as_text_and_refers_to_nothing(results):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append

    parser.feed((results / "report.html").read_text())

    assert set(HOSTILE) <= set(texts)
    assert [tag for tag, _ in tags].count("script") == 3
    sources = [found.get("src") or found["href"] for _, found in tags if {"src", "href"} & {*found}]
    assert {source.partition(":")[0] for source in sources} == {"data"}


def test_a_score_is_rounded_once(capsys, tmp_path):
    games = [game("ab", int(number >= 9), round=number) for number in range(44)]
    standings = standings_of("ab", games, rounds=22)

    write_for_class(standings, games, tmp_path, "Class")
    print_table(standings)

    assert ">20.5%<" in (tmp_path / "report.html").read_text()
    assert " 20.5% " in capsys.readouterr().out
