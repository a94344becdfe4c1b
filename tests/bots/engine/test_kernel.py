import subprocess
import sys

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
