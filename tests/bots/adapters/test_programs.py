import shlex
from pathlib import Path

import pytest

from dropfour_protocol import DropfourError
from tests.bots.outside import ask, end_game, forfeit, write


def shell(body, *, before=""):
    """A program that answers its trial on the empty board, and runs `body` in other positions."""
    loop = f"while read moves ms; do if [ $moves = - ]; then echo move 2; else {body}; fi; done"
    return f"exec:sh -c {shlex.quote(before + loop)}"


def test_a_program_reads_moves_and_time_and_the_rest_of_its_output_is_its_log(load, log):
    bot = load(spec=shell(r'echo $moves $ms; echo move ordering; printf "Move  7\r\n"'))

    assert ask(bot, "4453", move_ms=30_000) == 6
    assert log == ["4453 29900", "move ordering"]


def test_standard_error_never_holds_an_answer(load, log):
    assert ask(load(spec=shell("echo move 1 >&2; echo move 3")), "4") == 2
    assert log == ["move 1"]


def test_a_second_answer_does_not_pass_for_the_next(load):
    bot = load(spec=shell(r'printf "move 3\nmove 5\n"'))

    assert [ask(bot, "4"), ask(bot)] == [2, 1]


def test_a_megabyte_a_move_is_capped(load, log):
    bot = load(spec=shell("yes chatter | head -n 125000; echo move 3"))

    assert [ask(bot, "4"), ask(bot, "44")] == [2, 2]
    assert sum(map(len, log)) < 66_000


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("0", "a program's columns are 1-7"),
        ("8", "a program's columns are 1-7"),
        ("3.0", "a program's columns are 1-7"),
        ("undefined", "a program's columns are 1-7"),
        ("1", "that column is full"),
    ],
)
def test_a_bad_answer_is_illegal(load, answer, fault):
    cause, explanation = forfeit(load(spec=shell(f"echo move {answer}")), "111111")

    assert cause == "illegal"
    assert explanation.endswith(f" answered 'move {answer}', but {fault} (position 111111)")


@pytest.mark.parametrize("body", ["sleep 100; echo move 7", "yes", "printf 'move 7'"])
def test_silence_or_endless_chatter_loses_on_time_and_the_next_game_is_played(load, body):
    bot = load(spec=shell(body))

    assert forfeit(bot, "4", move_ms=10)[0] == "timeout"
    end_game(bot)
    assert ask(bot) == 1


def test_an_exit_loses_one_game_and_shows_the_last_output(load):
    bot = load(spec=shell("echo oops >&2; exit 9"))

    assert forfeit(bot, "4") == (
        "crashed",
        "sh exited with status 9 (position 4)\nIts last output:\noops",
    )
    end_game(bot)
    assert ask(bot) == 1


def test_a_paused_program_that_exits_when_the_game_is_over_plays_the_next(load):
    bot = load(spec=shell("echo move 3; exit"), shares_cores=True)

    assert ask(bot, "4") == 2
    end_game(bot)
    assert ask(bot) == 1


def test_a_slow_start_is_over_before_the_first_move(load, log):
    load(spec=shell("true", before="sleep 0.5; echo up; "))

    assert log == ["up"]


def test_a_program_that_starts_but_fails_every_move_loses_its_games(load, log):
    bot = load(spec="exec:sh -c 'read line; exit 3'")

    for _ in range(2):
        assert forfeit(bot) == ("crashed", "sh exited with status 3 (position empty)")
        end_game(bot)
    assert log == ["Asked for a trial move, sh exited with status 3"]


@pytest.mark.parametrize(
    ("command", "report"),
    [
        ("no-such-program", "there is no program 'no-such-program'"),
        ("./plain", "is not executable"),
        ("runnable", r"write exec:\./runnable"),
        ("./runnable", "a script needs a good #! line"),
        ("sh -c 'echo no licence >&2; exit 2'", "status 2\nIts last output:\nno licence"),
        ("sh 'open", "no closing quotation"),
        ("''", "there is no program ''"),
    ],
)
def test_a_program_that_cannot_start_is_reported_before_any_game(load, command, report):
    write(Path("plain"), "x")
    write(Path("runnable"), "x").chmod(0o755)

    with pytest.raises(DropfourError, match=report):
        load(spec=f"exec:{command}")


def test_starting_has_a_limit(load):
    with pytest.raises(DropfourError, match=r"not ready in 0\.2 s.*\nIt has not read its input"):
        load(spec="exec:sleep 100", start_seconds=0.2)


def test_words_are_split_without_a_shell(load, log):
    write(Path("é b.sh"), 'echo "$1" "$2"; while read line; do echo move 5; done')
    bot = load(spec="exec:sh 'é b.sh' $HOME ;*")

    assert ask(bot) == 4
    assert log == ["$HOME ;*"]


def test_a_program_that_never_flushes_is_told_so_and_loses_on_time(load, log, monkeypatch):
    monkeypatch.setattr("dropfour_bots.adapters.program.HINT_SECONDS", 0)

    bot = load(spec="exec:sh -c 'read line; sleep 100'", start_seconds=2)

    assert log[0].endswith("and flush its output")
    assert forfeit(bot, move_ms=10)[0] == "timeout"
