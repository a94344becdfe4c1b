import subprocess
import sys
import tempfile
from pathlib import Path

from dropfour_protocol.temporary import private_folder

HOLDER = """
import sys, tempfile
from dropfour_protocol.temporary import private_folder
tempfile.tempdir = sys.argv[1]
with private_folder() as folder:
    (folder / "weights").touch(0o400)
    print(folder, flush=True)
    sys.stdin.read()
"""


def test_a_killed_processs_folder_goes_at_the_next_use_and_no_other(tmp_path, monkeypatch):
    (root := tmp_path / "tmp").mkdir()
    (unrelated := root / "dropfour-kernels" / "tmp").mkdir(parents=True)
    command, pipe = [sys.executable, "-c", HOLDER, root], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as living:
        in_use = Path(living.stdout.readline().strip())
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as killed:
            left = Path(killed.stdout.readline().strip())
            killed.kill()
        assert (left / "weights").exists()

        monkeypatch.setattr(tempfile, "tempdir", str(root))
        with private_folder() as own:
            assert (own.exists(), left.parent.exists()) == (True, False)
        assert (in_use / "weights").exists()

    assert [*root.iterdir()] == [unrelated.parent]
