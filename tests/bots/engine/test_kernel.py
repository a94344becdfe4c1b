import os
import subprocess
import sys
import tempfile

import pytest

from dropfour_bots.isolation.folders import users_own_folder

SEARCH = """\
from dropfour_bots.engine.kernel import kernel
from engines.rules import bonus

@kernel
def score(): return bonus()
"""
RULES = """\
from dropfour_bots.engine.kernel import inlined
from engines import constants

@inlined
def bonus(): return constants.BONUS
"""
RUN = "from engines.search import score; print(score(), len(score.stats.cache_hits))"


def test_a_kernel_is_recompiled_when_what_it_imports_changes_and_only_then(tmp_path):
    def write(name, source):
        (tmp_path / "engines" / f"{name}.py").write_text(source)

    def score_and_cache_hits():
        return subprocess.check_output([sys.executable, "-Bc", RUN], cwd=tmp_path, text=True)

    (tmp_path / "engines").mkdir()
    write("search", SEARCH)
    write("rules", RULES)
    write("constants", "BONUS = 1")
    assert score_and_cache_hits() == "1 0\n"

    write("unrelated", "BONUS = 3")
    assert score_and_cache_hits() == "1 1\n"

    write("constants", "BONUS = 2")
    assert score_and_cache_hits() == "2 0\n"


def test_with_nowhere_else_to_write_kernels_are_kept_in_a_private_folder_or_not_at_all(tmp_path):
    def score_and_cache_hits():
        command = [sys.executable, "-Bc", RUN]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)

    for name in ("engines", "tmp"):
        (tmp_path / name).mkdir(mode=0o700)
    for name, source in {"search": SEARCH, "rules": RULES, "constants": "BONUS = 1"}.items():
        (tmp_path / "engines" / f"{name}.py").write_text(source)
    # A file in a folder's place stops root too.
    (blocked := tmp_path / "engines" / "__pycache__").touch()
    environment = os.environ | {"TMPDIR": str(tmp_path / "tmp")}
    environment |= dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))

    assert [score_and_cache_hits(), score_and_cache_hits()] == ["1 0\n", "1 1\n"]

    (folder,) = (tmp_path / "tmp").iterdir()
    folder.chmod(0o777)
    assert score_and_cache_hits() == "1 0\n"


@pytest.mark.parametrize("flaw", ["link", "file", "owner", "open parent"])
def test_a_folder_that_another_user_could_fill_is_not_used(tmp_path, monkeypatch, flaw):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    tmp_path.chmod(0o1777)
    folder = tmp_path / f"dropfour-kernels-{os.getuid()}"
    assert users_own_folder("dropfour-kernels") == str(folder)

    match flaw:
        case "link":
            folder.symlink_to(folder.rename(tmp_path / "elsewhere"))
        case "file":
            folder.rmdir()
            folder.touch(mode=0o700)
        case "owner":
            monkeypatch.setattr(os, "getuid", lambda: os.geteuid() + 1)
        case "open parent":
            tmp_path.chmod(0o777)

    assert users_own_folder("dropfour-kernels") == ""


def test_numbas_settings_file_in_the_working_folder_is_never_read(tmp_path):
    (tmp_path / ".numba_config.yaml").write_text("disable_jit: [not even YAML")
    code = (
        "import dropfour_bots.engine; from numba import config; "
        "config.reload_config(); print(config.DISABLE_JIT)"
    )

    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)

    assert (done.stdout.strip(), done.stderr) == (b"0", b"")
