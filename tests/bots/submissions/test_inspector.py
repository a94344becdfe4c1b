import pytest

from dropfour_bots.spec import Spec, parse_spec
from dropfour_bots.submissions.inspector import inspect_spec
from dropfour_bots.submissions.versions import bot_version
from tests.bots.outside import write


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("def choose(turn): ...", "python"),
        ("def choose(t): ...", "python"),
        ("from dropfour_bots import Bot\nclass A(Bot): ...\ndef act(x): ...", "python"),
        ("def agent(obs, config): ...\ndef choose(turn): ...", "python"),
        ("# Ported from Kaggle, where it read obs.mark and inarow\ndef choose(t): ...", "python"),
        ("class Cell:\n def f(self): return self.mark\ndef choose(state): ...", "python"),
        ("def score(observed): ...\ndef choose(t): ...", "python"),
        ("raise SystemExit", "python"),
        ("def agent(a, b): ...", "kaggle"),
        ("def my_agent(obs, config)\n  syntax error", "kaggle"),
        ("def clever(observation, configuration): ...", "kaggle"),
        ("def clever(o, c): return 3", "kaggle"),
        ("act = lambda o, c: 3", "kaggle"),
        ("def choose(t): ...\ndef agent(obs, config): ...", "python"),
        ("def choose(columns): ...\ndef agent(obs, config):\n choose([1])", "kaggle"),
        ("def choose(t): t.board.open_columns\ndef agent(obs):\n choose(obs)", "python"),
        ("def act(b): ...\nchoose = lambda t: act(t)", "python"),
        ("def act(b): ...\nchoose: Callable = make()", "python"),
        ("def act(b): ...\ntry:\n  from a import (\n b as choose,\n)\nfinally: pass", "python"),
        ("def act(b): ...\nif True:\n    def choose(\n  t,\n    ): ...", "python"),
        ("'''\ndef choose(turn):\n'''\ndef agent(obs): ...", "kaggle"),
        ("class A:\n    def choose(self, turn): ...\ndef agent(obs): ...", "kaggle"),
        ("from dropfour_protocol import Board\ndef agent(obs, config): ...", "kaggle"),
        ("def generate_move(board, player): return 0", "python"),
        ("def choose(obs, config): ...", "kaggle"),
    ],
)
def test_kaggle_agents_are_told_from_ours_without_being_run(tmp_path, source, kind):
    path = write(tmp_path / "entry.py", source)

    assert inspect_spec(str(path)) == Spec(kind, str(path))


@pytest.mark.parametrize("spec", ["bot.py", "kaggle:bot.py", "exec:python3 bot.py"])
def test_a_changed_file_or_helper_is_a_new_version(tmp_path, monkeypatch, spec):
    monkeypatch.chdir(tmp_path)
    files = {
        "bot.py": "def f():\n    import helper, random",
        "helper.py": "from tools.search import best\nimport bot",
        "tools/__init__.py": "",
        "tools/search.py": "try: from . import (\n  tables,\n)\nfinally: pass",
        "tools/tables.py": "",
    }
    for name, source in files.items():
        write(tmp_path / name, source)
    versions = [bot_version(parse_spec(spec))]

    write(tmp_path / "unrelated.py", "x = 1")
    assert bot_version(parse_spec(spec)) == versions[0]

    for name, source in files.items():
        write(tmp_path / name, source + "\nchanged = True")
        versions.append(bot_version(parse_spec(spec)))
    assert len(set(versions)) == 6


def test_options_are_part_of_a_version_and_the_folder_is_not(tmp_path):
    here, there = (write(tmp_path / folder / "bot.py", "x = 1") for folder in "ab")

    assert bot_version(parse_spec(str(here))) == bot_version(parse_spec(str(there)))
    assert bot_version(parse_spec(str(here))) != bot_version(parse_spec(f"{here}:depth=2"))


def test_a_rebuilt_program_is_a_new_version(tmp_path):
    spec = parse_spec(f"exec:{write(tmp_path / 'bot', 'one')}")
    before = bot_version(spec)

    write(tmp_path / "bot", "two")

    assert bot_version(spec) != before


def test_ntuples_version_follows_its_weights(home):
    home.mkdir(exist_ok=True)
    weights, versions = home / "ntuple.weights", []
    for contents in (b"early", b"late"):
        weights.write_bytes(contents)
        versions.append(bot_version(parse_spec("ntuple")))

    assert versions[0] != versions[1] == bot_version(parse_spec(f"ntuple:weights={weights}"))


@pytest.mark.parametrize("spec", ["ntuple:weights=/private/w", "learner:memory=/private/m"])
def test_a_version_names_no_local_path(spec):
    assert "private" not in bot_version(parse_spec(spec))
