import subprocess
import sys

import psutil
import pytest

from tests.bots.outside import is_gone

WITHOUT_LINUX = """
import os, subprocess
from dropfour_bots.isolation import process_tree
process_tree._prctl = None
ours = process_tree.ProcessTree()
subprocess.run("sleep 100 >&- 2>&- & echo $!", shell=True, start_new_session=True)
input()
ours.kill()
"""
# The first two looks at each process find it in the middle of exec.
DURING_EXEC = """
import psutil
looks, environ = [], psutil.Process.environ
def slow_to_show(process):
    looks.append(process.pid)
    return environ(process) if looks.count(process.pid) > 2 else {}
psutil.Process.environ = slow_to_show
"""


@pytest.mark.parametrize("trouble", ["", DURING_EXEC], ids=["at rest", "during exec"])
def test_an_orphan_in_its_own_session_is_found_where_the_system_does_not_hand_it_over(trouble):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", trouble + WITHOUT_LINUX]
    with subprocess.Popen(command, start_new_session=True, **pipes) as monitor:
        orphan = psutil.Process(int(monitor.stdout.readline()))
        assert not is_gone(orphan)

        monitor.communicate(b"\n")

    assert is_gone(orphan)
