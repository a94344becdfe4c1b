"""Building a program before it plays. A test that needs a compiler skips without it."""

import os
import shutil
from contextlib import closing

import pytest

from dropfour_bots.adapters.lacking import NOT_INSTALLED
from dropfour_bots.faults import LoadError
from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.loading import load_bot
from dropfour_bots.submissions.course import Course
from tests.bots.outside import ask
from tests.client.tournament.classes import write

C = """#include <stdio.h>
int main() { char s[99]; while (fgets(s, 99, stdin)) { puts("move 3"); fflush(stdout); } }"""
JAVA = """public class MyBot { public static void main(String[] words) {
    var in = new java.util.Scanner(System.in);
    while (in.hasNextLine()) { in.nextLine(); System.out.println("move 3"); } } }"""
RUST = """use std::io::BufRead;
fn main() { for _ in std::io::stdin().lock().lines() { println!("move 3"); } }"""
CARGO = '[package]\nname = "c4"\nversion = "0.1.0"\n'
NODE = 'require("readline").createInterface(process.stdin).on("line", () => console.log("move 3"))'
SCRIPT = "#!/bin/sh\nwhile read line; do echo move 3; done\n"

needs_confinement = pytest.mark.skipif(bool(confinement.obstacle()), reason="needs confinement")


def require(*tools):
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing and os.environ.get("TEST_COMPILERS") != "required":
        pytest.skip(f"needs {missing[0]}")


@pytest.fixture
def load(tmp_path):
    def load(files, build="", log=lambda line: None, confine="auto", **limits):
        write(tmp_path / "entry", files)
        spec = Course.read(None, [], build).spec(str(tmp_path / "entry"))
        return closing(load_bot(spec, log=log, limits=Limits(confine=confine, **limits)))

    return load


@pytest.mark.parametrize(
    ("tools", "files"),
    [
        ("gcc", {"ann.c": C}),
        ("g++", {"ann.cpp": C, "aid.c": "int class;"}),
        ("gcc make", {"ann.c": C, "ann.o": "stale", "Makefile": "c4: ann.o\n\tgcc -o c4 ann.o\n"}),
        ("javac", {"ann.java": f"\ufeffpackage edu.c4;\n{JAVA}"}),
        ("cargo", {"Cargo.toml": CARGO, "src/main.rs": RUST}),
        ("node", {"ann.js": NODE}),
    ],
    ids=["c", "c++", "make", "java", "cargo", "node"],
)
def test_source_is_built_and_plays(load, tools, files):
    require(*tools.split())

    with load(files) as bot:
        assert ask(bot) == 2


def test_the_compilers_error_goes_to_the_student(load):
    require("gcc")
    log = []

    with pytest.raises(LoadError, match=r"failed to build: ann\.c:1:\d+: error: .*oops"):
        load({"ann.c": "int main() { return oops; }"}, log=log.append)

    assert any("return oops" in line for line in log)


@pytest.mark.parametrize(
    ("build", "limits", "cause"),
    [
        ("no-such-cc ann.x", {}, f"it needs no-such-cc, {NOT_INSTALLED}"),
        ("sleep 20", {"start_seconds": 0.2}, "it took more than 0.2 s"),
        ("mkfifo bot", {}, "once built, cannot read bot"),
        ("echo 'ld: /tmp/a.o: undefined reference to f'; exit 1", {}, "undefined reference to f$"),
        ("exit 3", {}, "its command exited with status 3"),
    ],
)
def test_a_build_that_fails_says_why(load, build, limits, cause):
    with pytest.raises(LoadError, match=f"failed to build: {cause}"):
        load({"ann.x": SCRIPT}, build, **limits)


def test_the_same_files_are_built_once_and_other_files_afresh(load, tmp_path):
    build = f"cp ann.x bot && echo >> {tmp_path}/builds"
    columns = []

    for script in [SCRIPT, SCRIPT, SCRIPT.replace("3", "5")]:
        with load({"ann.x": script}, build, confine="off") as bot:
            columns.append(ask(bot))

    assert (columns, (tmp_path / "builds").read_text()) == ([2, 2, 4], "\n\n")


@needs_confinement
@pytest.mark.parametrize("taking", ["cp", "ln -s"])
def test_a_build_cannot_take_a_rivals_file(load, tmp_path, taking):
    write(tmp_path, {"rival": SCRIPT})

    with pytest.raises(Exception, match=r"failed to build|made no program"):
        load({"ann.x": ""}, f"{taking} {tmp_path}/rival bot")
