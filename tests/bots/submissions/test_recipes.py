"""How a program that is handed in as source is built and run. No compiler is needed."""

import zipfile

import pytest

from dropfour_bots.submissions.course import Course
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_bots.submissions.items import Unusable
from dropfour_bots.submissions.versions import bot_version
from tests.client.tournament.classes import RANDOM, write

MAIN = 'int main() { puts("move 4"); }'
JAVA = 'class Aid {}\npublic class MyBot { public static void main(String[] a) { f("move 4"); } }'
GCC = "gcc -fcommon -O2 -pthread -o bot -I./"


@pytest.fixture
def entry(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def entry(files, name="entry", **commands):
        write(tmp_path / "entry", files)
        return Course.read(None, [], **commands).spec(name) if commands else inspect_spec(name)

    return entry


@pytest.mark.parametrize(
    ("files", "build", "run"),
    [
        ({"a.c": MAIN, "plot.py": "", "b.c": "// int main()"}, f"{GCC} ./a.c ./b.c -lm", "./bot"),
        (
            {"src/a.c": MAIN, "src/gui.c": "int main() {}", "inc/b.h": "", "tests/c.c": ""},
            f"{GCC} -I./inc/ ./src/a.c -lm",
            "./bot",
        ),
        ({"a.c": f'#include "b.c"\n{MAIN}', "b.c": "", "old/c.c": ""}, f"{GCC} ./a.c -lm", "./bot"),
        ({"a-1.c": MAIN, "b-1.c": "", "b-2.c": ""}, f"{GCC} ./a.c ./b.c -lm", "./bot"),
        (
            {"a.c": f'#include "my_copy.h"\n{MAIN}', "my_copy.h": "", "my_copy.c": ""},
            f"{GCC} ./a.c ./my_copy.c -lm",
            "./bot",
        ),
        ({"a.c": MAIN, "Makefile": "# CMAKE generated file"}, f"{GCC} ./a.c -lm", "./bot"),
        ({"a.js": "process.stdin", "node_modules/x/run": "#!/bin/sh\n"}, "", "node ./a.js"),
        ({"v1/a.c": MAIN, "v2/a.c": MAIN}, f"{GCC} ./a.c -lm", "./bot"),
        ({"$(x) y.c": MAIN}, f"{GCC} './$(x) y.c' -lm", "./bot"),
        ({"hw/src/a.cpp": MAIN, "hw/Makefile-1": "", "report.pdf": ""}, "make", "./bot"),
        (
            {"Cargo.toml": "", "src/main.rs": "fn main() {}", "build.rs": "fn main() {}"},
            "cargo build --release --offline --quiet",
            "./bot",
        ),
        (
            {"src/x/ann.java": f"package x;\n{JAVA}", "src/x/BotTest.java": ""},
            "javac -encoding UTF-8 -d classes -cp classes:. ./MyBot.java",
            "java -cp classes:. x.MyBot",
        ),
        ({"ai.js": "process.stdin", "board.js": ""}, "", "node ./ai.js"),
        ({"a.c": MAIN, "run": "#!/bin/sh\n"}, "", "./run"),
        ({"a.c": MAIN, "bot.py": RANDOM}, "", "bot.py"),
    ],
)
def test_source_gets_the_usual_commands_of_its_language(entry, files, build, run):
    spec = entry(files)

    assert (spec.build, spec.target, str(spec)) == (build, run, "entry")


def test_a_jar_plays_only_if_it_names_a_main_class(tmp_path):
    for name, manifest in [("yes", "Main-Class: MyBot\n"), ("no", "")]:
        (tmp_path / name).mkdir()
        with zipfile.ZipFile(tmp_path / name / "a.jar", "w") as jar:
            jar.writestr("META-INF/MANIFEST.MF", manifest)

    assert inspect_spec(str(tmp_path / "yes/a.jar")).target == "java -jar ./a.jar"
    with pytest.raises(Unusable, match="names no Main-Class"):
        inspect_spec(str(tmp_path / "no"))


@pytest.mark.parametrize(
    ("files", "name", "build", "run"),
    [
        ({"a.c": MAIN}, "entry", "make all", "./c4 bot.py"),
        ({"a.go": ""}, "entry", "make all", "./c4 bot.py"),
        ({"a.go": ""}, "entry/a.go", "make all", "./c4 bot.py"),
        ({"hw/bot.py": RANDOM}, "entry", "make all", "./c4 bot.py"),
        ({"staff.py": RANDOM}, "entry", "", "staff.py"),
        ({"staff": "#!/bin/sh\n"}, "entry/staff", "", "./staff"),
    ],
)
def test_a_courses_commands_are_for_all_but_bots_that_need_none(entry, files, name, build, run):
    spec = entry(files, name, build="make all", run="./c4 bot.py")

    assert (spec.build, spec.target) == (build, run)


def test_a_change_to_the_source_is_a_new_version(entry):
    assert bot_version(entry({"a.c": MAIN})) != bot_version(entry({"a.c": f"{MAIN} int x;"}))
