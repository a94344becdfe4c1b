import os
import subprocess
import sys

import pytest

from dropfour_protocol.files import FileError, FileInUse, FileLock, read_text, replacing


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "word", ["Zoë", "€", "Hélène Lefèvre", "It costs €5 – “cheap”", "# coding: cp1252 é"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(tmp_path, encoding, word, newline):
    (tmp_path / "f").write_bytes(f"{word}{newline}b{newline}".encode(encoding))

    assert read_text(tmp_path / "f", limit_mb=1) == f"{word}\nb\n"


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "f").write_bytes(b"x" * (2**20 + 1))

    with pytest.raises(FileError, match="limit of 1 MB"):
        read_text(tmp_path / "f", limit_mb=1)


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (tmp_path / "f").write_text("old")

    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "f") as file:
        file.write(b"new")
        raise KeyboardInterrupt

    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_lock_names_its_holder_until_it_is_released(tmp_path):
    lock = FileLock(tmp_path / "f", holder="the learner")

    with pytest.raises(FileInUse, match="in use by the learner"):
        FileLock(tmp_path / "f", holder="another")
    lock.release()
    FileLock(tmp_path / "f", holder="another").release()


@pytest.mark.parametrize(
    ("umask", "private", "mode"),
    [(0o022, False, 0o644), (0o077, False, 0o600), (0o002, False, 0o664), (0, True, 0o600)],
)
def test_a_file_has_its_permissions_from_the_first_byte(tmp_path, umask, private, mode):
    before = os.umask(umask)
    try:
        with replacing(tmp_path / "f", private=private) as file:
            assert os.fstat(file.fileno()).st_mode & 0o777 == mode
    finally:
        os.umask(before)

    assert (tmp_path / "f").stat().st_mode & 0o777 == mode


def test_a_killed_writer_frees_its_lock_and_the_next_write_removes_its_draft(tmp_path):
    killed = """
import os, pathlib
from dropfour_protocol.files import FileLock, replacing
lock = FileLock(pathlib.Path("a"), holder="a learner")
with replacing(pathlib.Path("a")) as file:
    os._exit(9)
"""
    subprocess.run([sys.executable, "-c", killed], cwd=tmp_path, check=False)
    assert len(list(tmp_path.glob("*.partial"))) == 1

    with replacing(tmp_path / "b"):
        FileLock(tmp_path / "a", holder="another").release()

    assert sorted(path.name for path in tmp_path.iterdir()) == [".a.lock", "b"]


def test_a_write_spares_a_living_writers_draft(tmp_path):
    with replacing(tmp_path / "slow") as slow:
        slow.write(b"slow")
        with replacing(tmp_path / "quick") as quick:
            quick.write(b"quick")

    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["quick", "slow"]
