import io
import re
import shlex
import signal
import subprocess

import pytest
from click.testing import CliRunner

from dropfour_client.cli import dropfour as commands
from tests.support import DROPFOUR, PATIENCE, ROOT


def solve(*arguments, lines=""):
    stdin = io.BufferedReader(io.BytesIO(lines.encode()))
    return CliRunner().invoke(commands, ["solve", *arguments], input=stdin, catch_exceptions=False)


def test_each_argument_is_a_position_in_any_spelling():
    result = solve("4453", "4 4 5 3", "4,4,5,3", "DDEC")
    assert (result.stdout, result.stderr, result.exit_code) == ("4453 -2\n" * 4, "", 0)


def test_unquoted_moves_get_a_hint():
    result = solve("4", "3")
    assert result.stdout == "4 -1\n3 0\n"
    assert "quotes" in result.stderr


def test_all_marks_a_full_column():
    assert solve("--all", "444444").stdout.split()[4] == "-"


def test_bad_lines_are_named_and_the_rest_are_solved():
    result = solve(lines=f"1111111\n4453\n1212121\n\n403\n{'4' * 50_000}\n4\n")

    assert (result.stdout, result.exit_code) == ("4453 -2\n4 -1\n", 1)
    full, over, zero, long = result.stderr.splitlines()
    assert "line 1: move 7 of '1111111' is in column 1, which is full" in full
    assert "line 3: move 7 of '1212121' ends the game" in over
    assert "line 5: move 2" in zero and "--base 0" in zero
    assert "line 6: it has over 1000 characters" in long


def test_files_may_count_from_zero():
    assert solve("--base", "0", lines="3342\n3 3 4 2\n3342 -2\n").stdout == "4453 -2\n" * 3


@pytest.mark.parametrize(
    "line",
    [
        "4453 -2",
        "4453\t-2",
        '"4453";-2',
        "4 4 5 3 -2",
        "44 53",
        "4 4 5 3",
        "4453 # hard",
        "moves,score\n4,4,5,3,-2",
    ],
)
def test_plain_lines_need_no_remark(line):
    result = solve(lines=line)
    assert (result.stdout, result.stderr) == ("4453 -2\n", "")


def test_a_number_that_could_be_a_move_is_never_taken_for_a_score_in_silence():
    result = solve(lines="4453 2\n")
    assert result.stdout == "4453 -2\n"
    assert "4453 scores -2, not 2; if 2 was more of the moves" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_spreadsheet_export_reads_like_a_clean_file(encoding):
    command = [*DROPFOUR, "solve"]
    lines = "Moves;Score\r\n4453;-2\r\n;\r\n-;1\r\n".encode(encoding)
    result = subprocess.run(command, input=lines, capture_output=True, timeout=PATIENCE)
    assert (result.stdout, result.returncode) == (b"4453 -2\n- 1\n", 0)


def test_a_heading_says_which_column_is_the_score():
    assert solve(lines="score,moves\n2,443\n").output == "443 2\n"
    assert solve(lines="moves,score\n1,2\n").output == "1 2\n"


def test_a_title_is_a_failure_unless_a_heading_follows():
    assert solve(lines="Hard ones\nmoves\n443\n").exit_code == 0
    result = solve(lines="Hard ones\n443\n")
    assert (result.stdout, result.exit_code) == ("443 2\n", 1)
    assert "line 1: 'Hard ones' is not a position" in result.stderr


@pytest.mark.parametrize("options", [[], ["--all"]])
def test_threads_change_nothing_in_the_output(options):
    lines = "444444333313 -9\n4455\n1111111\n44444433331 \n4453 -2\n44444433331"
    one, two = (solve(*options, f"--threads={threads}", lines=lines) for threads in (1, 2))

    assert [line.split()[0] for line in two.output.splitlines()] == [
        "444444333313", "line", "4455", "Error:", "44444433331", "4453", "44444433331"
    ]  # fmt: skip
    assert (two.output, two.exit_code) == (one.output, 1)


@pytest.mark.parametrize("threads", [1, 2])
def test_answers_line_by_line_and_stops_at_ctrl_c(threads):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
        [*DROPFOUR, "solve", "--no-book", "--table-mb=1", f"--threads={threads}"],
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        try:
            print("4455\n1", file=process.stdin, flush=True)
            assert process.stdout.readline() == "4455 18\n"
            process.send_signal(signal.SIGINT)
            output, errors = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (output, errors.strip(), process.returncode) == ("", "", 130)


def test_the_examples_in_the_manual():
    page = (ROOT / "docs/guides/solver.md").read_text()
    examples = re.findall(r"^\$ dropfour (.*)\n((?:(?![$`]).*\n)*)", page, re.MULTILINE)
    assert len(examples) >= 3
    for arguments, output in examples:
        assert CliRunner().invoke(commands, shlex.split(arguments)).stdout == output
    reference = (ROOT / "docs/reference/solver.md").read_text()
    exec(re.search(r"```python\n(.*?)```", reference, re.DOTALL)[1], {})


def test_a_weak_search_gives_only_the_result_and_checks_only_that():
    result = solve("--weak", lines="4453 -2\n4453 -1\n445566 -3\n")

    assert result.stdout == "4453 -1\n4453 -1\n445566 1\n"
    assert result.stderr == "line 3: 445566 scores 1, not -3\n"


@pytest.mark.parametrize("limit", [[], ["--seconds=600"]])
def test_a_small_board_is_solved_from_its_start(limit):
    assert solve("--rules=5x4:3", "--all", "-", *limit).stdout == "- -5 6 6 6 -5\n"
    assert solve("--rules=5x4:3", "--all", "--weak", "-", *limit).stdout == "- -1 1 1 1 -1\n"


def test_what_is_not_proved_in_time_is_no_number():
    result = solve("--rules=8x7", "--seconds=0.01", "-", "445566")

    assert (result.stdout, result.exit_code) == ("- unknown\n445566 25\n", 0)
    assert "--seconds allows more" in result.stderr


@pytest.mark.parametrize("unproved", ["unknown", "3..12", "-7..0"])
def test_what_was_not_proved_is_read_back_as_no_score(unproved):
    for lines in (f"4453 {unproved}\n", f"moves,score\n4453,{unproved}\n"):
        result = solve(lines=lines)

        assert (result.stdout, result.stderr) == ("4453 -2\n", "")


def test_a_file_may_name_its_rules_but_not_against_the_option():
    lines = "moves,rules\n3,5x4:3\n4453,7x6\n445566,8x7\n"

    assert solve(lines=lines).stdout == "3 -6\n4453 -2\n445566 25\n"
    refused = solve("--rules=5x4:3", lines=lines)
    assert (refused.stdout, refused.exit_code) == ("3 -6\n", 1)
    assert "line 4: that game was played on 8x7, not 5x4:3" in refused.stderr
