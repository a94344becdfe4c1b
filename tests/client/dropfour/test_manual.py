"""The Python examples of the manual, the example notebook, and the package's promises."""

import re
import subprocess
import sys

import pytest

import dropfour
import dropfour_bots
import dropfour_protocol
from tests.support import ROOT


@pytest.mark.parametrize(("page", "count"), [("python.md", 4), ("training.md", 5)])
def test_the_manuals_examples_run(page, count):
    manual = (ROOT / "docs/guides" / page).read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    names = {}

    for example in examples:
        exec(example, names)

    assert len(examples) == count


def test_the_notebook_trains_a_bot_that_beats_dumb_and_passes_its_check(tmp_path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    notebook = nbformat.read(ROOT / "examples/train_a_policy.ipynb", as_version=4)

    nbclient.execute(notebook, cwd=str(tmp_path), startup_timeout=200)

    *_, match, replay, check = (cell.outputs[-1] for cell in notebook.cells if cell.get("outputs"))
    assert re.search(r"policy is stronger than dumb, by \d{3} to \d+ Elo", match.data["text/html"])
    assert "<iframe" in replay.data["text/html"]
    assert "ok    plays legally" in check.text
    assert "ok    strength" in check.text


def test_the_public_names_are_those_of_the_other_packages_and_four_more():
    ours = {"match", "observe", "play", "policy_bot"}

    assert set(dropfour.__all__) == {*dropfour_protocol.__all__, *dropfour_bots.__all__, *ours}
    assert all(getattr(dropfour, name) for name in dropfour.__all__)
    with pytest.raises(AttributeError):
        dropfour.tournament  # noqa: B018


def test_importing_and_playing_load_nothing_heavy():
    code = (
        "import sys, dropfour; dropfour.match('dumb', 'random', games=2);"
        "print({'numba', 'textual', 'gymnasium', 'distributed'} & set(sys.modules))"
    )

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
