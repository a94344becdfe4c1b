import os
import sys
import zipfile
from tempfile import TemporaryFile

import msgspec
import pytest

from dropfour_bots.submissions import archives, bundles, items
from dropfour_client.tournament.intake import entries
from dropfour_protocol import DropfourError
from tests.client.tournament.classes import KAGGLE, RANDOM, write, zipped


@pytest.fixture
def gather(tmp_path, monkeypatch):
    """Returns entries by name. `files` and `said` then hold their bundles and the remarks."""
    monkeypatch.chdir(tmp_path)

    def gather(*arguments, gauntlet=(), main=None):
        gather.said = []
        with TemporaryFile() as file:
            store = bundles.BundleStore(file)
            say = gather.said.append
            found = [
                o.entry
                for o in entries.find_entries(arguments, gauntlet, store, main=main, say=say)
            ]
            gather.files = {
                entry.name: sorted(msgspec.msgpack.decode(store.read(entry.digest)))
                for entry in found
                if entry.digest
            }
        return {entry.name: entry for entry in found}

    return gather


@pytest.fixture
def student(gather, tmp_path):
    def student(files, **options):
        write(tmp_path / "class", {"other.py": RANDOM, "ann/": ""})
        write(tmp_path / "class" / "ann", files)
        return gather("class", **options)["ann"]

    return student


CLASS = {
    "ann.py": "from shared import pick\nWEIGHTS = 'ann.npy'\n" + RANDOM,
    "ann.npy": "1",
    "shared.py": "import random\npick = random.choice\n",
    "random.py": "this is no bot",
    "bob.PY": KAGGLE,
    "Zoe\u0308, 12:30/project/bot.py": "import helper\n" + RANDOM,
    "Zoe\u0308, 12:30/project/helper.py": "",
    "Zoe\u0308, 12:30/.DS_Store": "",
    "dee.zip": zipped({"inner.zip": zipped({"hw/submission.py": KAGGLE, "__MACOSX/hw/a.py": ""})}),
    "eve/": "",
    "fay.ipynb": "{}",
    "gus.pdf": "%PDF",
    "index.html": "",
    "Thumbs.db": "",
    "venv/pyvenv.cfg": "",
}


@pytest.mark.parametrize("packing", ["folder", "zip", "wrapped", "twice", "backslashes"])
def test_a_class_reads_the_same_however_it_is_packed(gather, tmp_path, packing):
    wrapped = {f"HW 3/{name}": content for name, content in CLASS.items()}
    packed = {
        "folder": {f"class.zip/{name}": content for name, content in CLASS.items()},
        "zip": {"class.zip": zipped(CLASS)},
        "wrapped": {"class.zip": zipped(wrapped | {"__MACOSX/._x": "", "grades.csv": ""})},
        "twice": {"class.zip": zipped({"download.zip": zipped(wrapped)})},
        "backslashes": {"class.zip": zipped({k.replace("/", "\\"): v for k, v in wrapped.items()})},
    }
    write(tmp_path, packed[packing])

    found = gather("class.zip")

    assert {name: entry.problem or (entry.kind, entry.target) for name, entry in found.items()} == {
        "ann": ("python", "ann.py"),
        "bob": ("kaggle", "bob.PY"),
        "dee": ("kaggle", "submission.py"),
        "eve": "it is empty",
        "fay": "fay.ipynb is damaged, or is not a notebook; save it again",
        "gus": "it holds no bot, only gus.pdf; a bot is a .py file, a program, or its source",
        "random": ("python", "random.py"),
        "Zoë, 12:30": ("python", "bot.py"),
    }
    assert gather.files["ann"] == ["ann.npy", "ann.py", "shared.py"]
    assert gather.files["Zoë, 12:30"] == ["bot.py", "helper.py"]
    assert sum("shared.py is no entrant: ann.py uses it" in line for line in gather.said) == 1


@pytest.mark.parametrize(
    ("files", "target"),
    [
        ({"player.py": RANDOM, "train.py": "import player", "test_it.py": RANDOM}, "player.py"),
        ({"top.py": "import base\n" + RANDOM, "base.py": RANDOM}, "top.py"),
        ({"v1.py": RANDOM, "submission.py": KAGGLE, "bot.py": RANDOM}, "submission.py"),
        ({"new.py": RANDOM, "old/bot.py": RANDOM}, "new.py"),
        ({"odd.py": "def play(obs, config): ...", "util.py": "X = 1"}, "odd.py"),
        ({"src/mine.py": RANDOM, "README.md": ""}, "src/mine.py"),
        ({"run": "#!/bin/sh\nexec node bot.js", "bot.js": ""}, "./run"),
        ({"bot.py": RANDOM.encode("utf-16"), "a.py": ""}, "bot.py"),
    ],
)
def test_the_bot_is_found_among_a_students_files(student, files, target):
    assert student(files).target == target


def test_a_choice_between_equals_is_left_to_the_instructor(student):
    files = {"v1.py": RANDOM, "v2.py": RANDOM}

    assert student(files).problem.startswith("several files may be the bot (v1.py, v2.py)")
    chosen = student(files, main="V2.py")
    assert chosen.target == "v2.py"
    assert student({"bot.py": RANDOM}).remark == "bot.py plays, and not v1.py, v2.py"


def test_names_that_would_collide_stay_apart(gather, tmp_path):
    long = "é" * 300
    names = ["al.py", "al/bot.py", "minimax.py", "Zoë.py", "Zoe\u0308.py", f"{long}.py", "a\nb.py"]
    write(tmp_path, {"c.zip": zipped(dict.fromkeys(names, RANDOM))})

    found = gather("c.zip", "minimax")

    expected = {"al", "al.py", "minimax", "minimax.py", "c.zip/Zoë.py", "c.zip/Zoë.py (2)"}
    assert found.keys() == expected | {long, "a b"}
    assert found["minimax"].kind == "minimax"
    assert len(found[long].target.encode()) <= 200


def test_a_zip_from_macos_keeps_its_accents(gather, tmp_path):
    unflagged = zipped({"ZoXX.py": RANDOM, "al.py": RANDOM}).replace(b"XX", "ë".encode())
    write(tmp_path, {"c.zip": unflagged})

    assert list(gather("c.zip")) == ["al", "Zoë"]


def test_students_given_one_by_one_are_named_after_their_folders(gather, tmp_path):
    write(tmp_path, {"ann/bot.py": RANDOM, "ann/essay.pdf": "", "bob/": "", "cy.pdf": ""})

    found = gather("ann", "bob", "cy.pdf")

    assert {name: bool(e.problem) for name, e in found.items()} == {"ann": 0, "bob": 1, "cy": 1}


def test_files_given_one_by_one_leave_out_helpers_and_paperwork(gather, tmp_path):
    files = {"ann.py": "import aid\n" + RANDOM, "aid.py": "", "bob.py": "oops", "README.md": ""}
    write(tmp_path, files)

    assert list(gather(*files)) == ["ann", "bob"]


def test_specs_bring_the_files_that_they_name(gather, tmp_path):
    write(tmp_path, {"a/my.py": "import aid\n" + RANDOM, "a/aid.py": "", "a/w.txt": "", "a/x": ""})

    found = gather(
        "a/my.py:weights=a/w.txt", f"exec:{sys.executable} a/my.py -v", "minimax:depth=2"
    )

    assert list(found) == ["minimax:depth=2", "my", "my:weights=a/w.txt"]
    assert found["my"].target == f"{sys.executable} ./my.py -v"
    assert found["my:weights=a/w.txt"].options == {"weights": "./w.txt"}
    assert gather.files["my:weights=a/w.txt"] == ["aid.py", "my.py", "w.txt"]


def test_a_gauntlet_bot_in_the_folder_enters_once(gather, tmp_path):
    write(tmp_path, {"c/ann.py": RANDOM, "c/staff.py": RANDOM})

    found = gather("c", gauntlet=["c/staff.py"])

    assert {name: e.in_gauntlet for name, e in found.items()} == {"ann": False, "staff": True}


def test_the_digest_follows_helpers_and_not_clutter(student, tmp_path):
    before = student({"bot.py": RANDOM, "data.txt": "1"}).digest

    assert student({"__pycache__/bot.pyc": "x", ".git/HEAD": ""}).digest == before
    assert student({"data.txt": "2"}).digest != before


@pytest.mark.parametrize("path", ["../x.py", "/tmp/x.py", "a/../../x.py", "..\\x.py", "C:\\x.py"])
def test_a_path_that_leads_out_of_a_zip_is_refused(gather, student, tmp_path, path):
    bad = zipped({"ok.py": RANDOM, path: RANDOM})
    write(tmp_path, {"bad.zip": bad})

    assert "leads out of it" in student({"hw.zip": bad}).problem
    with pytest.raises(DropfourError, match="leads out of it"):
        gather("bad.zip")


def nested(depth):
    return zipped({"z.zip": nested(depth - 1)} if depth > 1 else {"bot.py": RANDOM})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"bot.py": RANDOM, "zeros": bytes(2 << 20)}), "more than the limit of 1 MB"),
        (zipped({f"{n}.py": "" for n in range(2001)}), "more than the limit of 2,000 files"),
        (zipped({"a/" * 40 + "bot.py": RANDOM}), "nested deeper than the limit of 32"),
        (nested(5), "zips are nested deeper than the limit of 3"),
        (zipped({"bot.py": RANDOM}, zipfile.ZIP_BZIP2), "compressed in an unusual way"),
        (zipped({"bot.py": RANDOM})[:-30], "is damaged"),
        (zipped({"bot.py": RANDOM}, zipfile.ZIP_STORED).replace(b"rng", b"gnr"), "Bad CRC"),
    ],
    ids=["size", "files", "folders", "zips", "method", "cut short", "corrupt"],
)
def test_a_bad_zip_breaks_only_its_own_entry(student, monkeypatch, data, cause):
    monkeypatch.setattr(items, "ENTRY_MB", 1)

    assert cause in student({"hw.zip": data}).problem


def test_a_pipe_or_a_loop_of_links_does_not_hang(gather, tmp_path):
    write(tmp_path, {"c/loop/bot.py": RANDOM})
    os.mkfifo(tmp_path / "c" / "pipe.py")
    (tmp_path / "c" / "loop" / "again").symlink_to(".")

    found = gather("c")

    assert "nested deeper" in found["loop"].problem
    assert "not an ordinary file" in found["pipe"].problem


def test_the_whole_class_has_limits(gather, tmp_path, monkeypatch):
    write(tmp_path, {"big.zip": zipped({f"{n}.py": " " * 400_000 for n in range(3)})})
    write(tmp_path, {"many.zip": zipped({f"{n}/": "" for n in range(1001)})})
    monkeypatch.setattr(bundles, "ALL_ENTRIES_MB", 1)

    with pytest.raises(DropfourError, match="limit of 1 MB in all"):
        gather("big.zip")
    monkeypatch.setattr(archives, "ALL_ENTRIES_MB", 1)
    with pytest.raises(DropfourError, match="zip unpacks to more than the limit of 1 MB"):
        gather("big.zip")
    with pytest.raises(DropfourError, match="1,001 entrants, and the limit is 1,000"):
        gather("many.zip")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["clas"], "no folder, zip or built-in bot called 'clas'"),
        (["random", "gone.py"], "there is no file gone.py"),
        (["random", "minmax"], "did you mean minimax"),
        (["random"], "needs two entrants, and there is only random"),
        (["."], "needs two entrants, and there is none"),
    ],
)
def test_a_mistaken_argument_is_explained(gather, arguments, message):
    with pytest.raises(DropfourError, match=message):
        gather(*arguments)


def test_ntuple_brings_its_default_weights(gather, home):
    home.mkdir(exist_ok=True)
    (home / "ntuple.weights").write_bytes(b"weights")

    assert gather("ntuple", "random")["ntuple"].options == {"weights": "./ntuple.weights"}
    assert gather.files["ntuple"] == ["ntuple.weights"]
