import codecs
from pathlib import Path

import pytest

from dropfour_bots import Game
from dropfour_bots.faults import LoadError
from dropfour_bots.thinking import make_turn
from dropfour_protocol import DropfourError, Seat, parse_moves
from tests.bots import outside
from tests.bots.outside import ask, end_game, forfeit, returning, write


def test_a_turn_arrives_whole_and_its_work_comes_back(load, log):
    bot = load("""
        def choose(turn):
            print(turn.game, turn.board, turn.seat.other.name, turn.time_ms, turn.rng.random())
            turn.report(work=1234)
            return 6
    """)
    turn = make_turn(parse_moves("445"), move_ms=30_000, seed=1, game="g7")

    assert (bot.choose(turn), turn.reported["work"]) == (6, 1234)
    assert log == ["g7 445 FIRST 29900.0 0.13436424411240122"]


def test_a_subclass_gets_its_options_and_every_hook(load, log):
    source = """
        from __future__ import annotations
        from dataclasses import dataclass
        from dropfour_bots import Bot
        class Base(Bot):
            learns = True
        @dataclass
        class Mine(Base):
            column: int = 0
            loud: bool = False
            def game_started(self, game): print(game.opponent, game.seat.name, game.board)
            def choose(self, turn): return self.column
            def game_ended(self, result): print(result.winner.name, result.reason, result.board)
            def close(self): print("closed", self.loud)
    """
    bot = load(source, "bot.py:column=5,loud=on")

    bot.game_started(Game("g", Seat.SECOND, "rival", parse_moves("4"), rated=False))
    assert (ask(bot, "4"), bot.learns) == (5, True)
    end_game(bot)
    bot.close()

    assert log == ["rival SECOND 4", "FIRST four 1212121", "closed True"]


def test_a_function_gets_its_options(load):
    assert ask(load("def choose(turn, depth=1): return depth", "bot.py:depth=4")) == 4


@pytest.mark.parametrize(
    ("source", "spec", "report"),
    [
        (outside.FAILS_ON_IMPORT, "bot.py", r'bot.py", line 1, in <module>\n +import no_such'),
        ("def choose(turn)\n", "bot.py", r"(?s)line 1\n +def choose\(turn\).*SyntaxError"),
        ("raise SystemExit(2)", "bot.py", "SystemExit: 2"),
        ("import os; print('bye'); os._exit(4)", "bot.py", "status 4\nIts last output:\nbye"),
        ("input()", "bot.py", "asked for keyboard input as it was imported; .* `if __name__ =="),
        ("x = 1", "bot.py", r"holds no bot; define choose\(turn\)"),
        ("def choose(turn, depth): return 0", "bot.py", "missing a required argument: 'depth'"),
        ("def choose(board, player): return 0", "bot.py", "one argument, which has turn.board"),
        ("class A:\n def choose(self, turn): return 0", "bot.py", r"write `class A\(Bot\)`"),
        ("from dropfour_bots import Bot", "bot.py", r"holds no bot; define choose\(turn\)"),
        ("def choose(): return 0", "bot.py", r"cannot call bot.py's choose\(turn\)"),
        (returning(0), "bot.py:depth=3", "no option 'depth'; it takes none"),
        ("def choose(turn, depth=1): ...", "bot.py:depth=x", "must be a whole number"),
        ("from dropfour_bots import Bot\nclass A(Bot): ...", "bot.py", "has no method choose"),
        (
            "from dropfour_bots import Bot\nclass A(Bot): ...\nclass B(Bot): ...",
            "bot.py",
            "more than one bot, A and B",
        ),
        ("", "other.py", "there is no file .*other.py"),
        ("\0\1", "bot.py", "not a text file"),
    ],
)
def test_a_bot_that_cannot_play_is_reported_before_any_game(load, source, spec, report):
    with pytest.raises(DropfourError, match=report) as error:
        load(source, spec)

    assert "adapters" not in str(error.value)


@pytest.mark.parametrize(
    ("source", "headline"),
    [
        ("#\n\ndef f()\n", "bot.py failed to load: SyntaxError: expected ':' (line 3)"),
        ("import aid", "bot.py failed to load: KeyError: 'x' (aid.py, line 2)"),
        ("import json\njson.loads('')", "value: line 1 column 1 (char 0) (line 2)"),
    ],
)
def test_a_fault_has_its_cause_and_the_authors_line(load, tmp_path, source, headline):
    write(tmp_path / "aid.py", "table = {}\ntable['x']")

    with pytest.raises(LoadError) as error:
        load(source)

    assert error.value.fault.headline().endswith(headline)


def test_a_numpy_integer_is_a_column(load):
    column = ask(load(outside.RETURNS_NUMPY))

    assert (column, type(column)) == (3, int)


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("None", "a column is an int from 0 to 6"),
        ("True", "a column is an int from 0 to 6"),
        ("'3'", "a column is an int from 0 to 6"),
        ("3.0", "a column is an int from 0 to 6"),
        ("[3]", "a column is an int from 0 to 6"),
        ("7", "columns are numbered 0-6"),
        ("-1", "columns are numbered 0-6"),
        ("0", "that column is full (column 1 from the left, since bots count from 0)"),
    ],
)
def test_anything_but_an_open_column_is_illegal(load, answer, fault):
    explanation = f"bot.py returned {answer}, but {fault} (position 111111)"

    assert forfeit(load(returning(answer)), "111111") == ("illegal", explanation)


@pytest.mark.parametrize(
    ("fault", "shown"),
    [
        ("1 // 0", "line 3, in choose\n    if turn.board.moves: 1 // 0"),
        ("sys.exit(2)", "SystemExit: 2"),
        ("os._exit(3)", "exited with status 3 (position 44)"),
        ("ctypes.string_at(0)", "line 3 in choose"),
        ("os.killpg(0, 15)", "was ended by signal 15"),
        ("choose(turn)", "RecursionError"),
        ("{}['\\x1b[2J' * 99999]", "KeyError"),
    ],
)
def test_a_crash_loses_one_game_and_says_where(load, fault, shown):
    bot = load(f"""
        import ctypes, os, sys
        def choose(turn):
            if turn.board.moves: {fault}
            return 2
    """)

    cause, explanation = forfeit(bot, "44")
    end_game(bot)

    assert (cause, shown in explanation, len(explanation) < 5000) == ("crashed", True, True)
    assert ask(bot) == 2


def test_a_flood_of_output_is_capped_for_each_game_and_in_all(load, log):
    bot = load(outside.PRINTS)

    assert [ask(bot), ask(bot)] == [6, 6]
    assert log == ["x" * 65536, "bot.py has printed 64 KB; cut until next game"]

    for _ in range(20):
        end_game(bot)
        assert ask(bot) == 6
    assert log[-1] == "bot.py has printed 1 MB; no more is logged"
    assert sum(map(len, log)) < 1_100_000


def test_output_and_errors_cannot_drive_a_terminal(load, log):
    bot = load('def choose(turn):\n print("é\\x1b[2J\\r\\x9b!")\n raise ValueError("\\x1b]0;")')

    assert forfeit(bot)[1].endswith("ValueError: \ufffd]0;")
    assert log == ["é\ufffd[2J\ufffd\ufffd!"]


def test_a_bot_imports_its_helper_from_a_path_with_spaces_and_accents(load, tmp_path):
    write(tmp_path / "Zoë's bot" / "tactics.py", "COLUMN = 5")
    write(tmp_path / "Zoë's bot" / "é 1.py", "import tactics\n" + returning("tactics.COLUMN"))

    assert ask(load(spec="Zoë's bot/é 1.py")) == 5


def test_files_named_like_standard_modules_break_nothing(load, tmp_path):
    for name in ("json", "signal", "fractions"):
        write(tmp_path / f"{name}.py", "raise SystemExit")
    write(tmp_path / "random.py", "import fractions, random\n" + returning("random.choice([4])"))

    assert ask(load(spec="random.py")) == 4


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: b"# coding: mac-roman\n" + text.encode("mac-roman"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(load, save):
    Path("bot.py").write_bytes(save(returning("ord('é') - 230")))

    assert ask(load()) == 3


def test_a_file_with_its_weights_inside_loads(load):
    assert ask(load(f"WEIGHTS = '{'7' * 3_000_000}'\n" + returning("len(WEIGHTS) // 10**6"))) == 3


def test_a_bot_works_in_the_users_folder_and_sees_no_tokens(load, log, tmp_path, monkeypatch, home):
    monkeypatch.setenv("DROPFOUR_TOKEN", "secret")
    monkeypatch.setenv("DROPFOUR_OPERATOR_TOKEN", "secret")
    source = """
        import os, sys
        print(os.getcwd(), os.environ["DROPFOUR_HOME"], "secret" in os.environ.values())
        print(repr(sys.stdin.read()), {"asyncio", "click", "numpy", "websockets"} & {*sys.modules})
        sys.stdout.reconfigure(encoding="utf-8")
        def choose(turn): return 1
        if __name__ == "__main__": raise SystemExit
    """

    assert ask(load(source)) == 1
    assert log == [f"{tmp_path} {home} False", "'' set()"]


def test_a_forgotten_breakpoint_is_skipped(load, log):
    assert ask(load(returning("breakpoint() or 1"))) == 1
    assert "think --debug" in log[0]


def test_a_failure_in_game_started_loses_that_game_only(load):
    bot = load("""
        from dropfour_bots import Bot
        class Mine(Bot):
            def game_started(self, game): raise KeyError(game.opponent)
            def choose(self, turn): return 1
    """)

    bot.game_started(Game("g", Seat.FIRST, "rival", parse_moves(""), rated=False))
    cause, explanation = forfeit(bot)
    end_game(bot)

    assert (cause, explanation.splitlines()[-1]) == ("crashed", "KeyError: 'rival'")
    assert ask(bot) == 1


def test_an_agent_that_shows_only_when_run_gets_a_hint(load, tmp_path):
    (tmp_path / "x").mkdir()
    (tmp_path / "x" / "agent.py").write_text("globals()['agent'] = lambda: 5")

    with pytest.raises(DropfourError, match="name it as") as error:
        load(spec="x/agent.py")

    assert ask(load(spec=str(error.value).split()[-1])) == 5
