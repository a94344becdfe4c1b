from threading import Timer

import msgspec
import pytest

from dropfour_bots.submissions.bundles import unpack
from dropfour_bots.submissions.items import Unusable
from dropfour_protocol.files import FileInUse, FileLock, replacing


def test_a_lock_names_its_holder_until_it_is_released(tmp_path):
    lock = FileLock(tmp_path / "memory", holder="a learner")

    with pytest.raises(FileInUse, match="in use by a learner"):
        FileLock(tmp_path / "memory", holder="another")

    lock.release()
    FileLock(tmp_path / "memory", holder="another").release()


def test_replacing_waits_for_a_reader(tmp_path):
    (path := tmp_path / "results").write_bytes(b"old\n")
    Timer(0.2, path.open("rb").close).start()

    with replacing(path) as file:
        file.write(b"new\n")

    assert path.read_bytes() == b"new\n"


def test_forbidden_names_are_changed_and_stay_in_the_folder(tmp_path):
    names = ["aux.txt", "what?.md", "C:notes", "con/dot."]

    unpack(msgspec.msgpack.encode(dict.fromkeys(names, b"")), tmp_path)

    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert files == {"_aux.txt", "what_.md", "C_notes", "_con", "_con/dot_"}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"aux.py": b""}, "allows no file to be called aux.py"),
        ({"Util.py": b"a", "util.py": b"b"}, "takes util.py and Util.py for one name"),
    ],
)
def test_names_that_would_change_the_bot_are_refused(tmp_path, files, cause):
    with pytest.raises(Unusable, match=cause):
        unpack(msgspec.msgpack.encode(files), tmp_path)
