import pytest

from dropfour_protocol.files import FileError, FileInUse, FileLock, read_text, replacing


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["Zoë", "€", "ÉÈÊËÀÂ", "€5 – “x”", "# coding: cp1252 é"])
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
