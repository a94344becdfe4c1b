import pytest

from dropfour_bots.submissions.archives import opened
from dropfour_bots.submissions.items import File, Folder, Unusable, files_in, on_disk
from tests.client.tournament.classes import write, zipped


@pytest.mark.parametrize("name", ["c", "c.zip"])
def test_a_students_folder_may_be_a_virtual_environment_too(tmp_path, name):
    environment = {"pyvenv.cfg": "", "lib/python3.11/site-packages/six.py": ""}
    files = {f"{owner}/{path}": "" for owner in ("ann", "venv") for path in environment}
    files |= {"ann/bot.py": "", "bob/bot.py": "", "bob/journal.jsonl": ""}
    write(write(tmp_path, {"c.zip": zipped(files)}) / "c", files)

    found = files_in(opened(on_disk(tmp_path / name)).items)

    assert sorted(found) == ["ann/bot.py", "ann/pyvenv.cfg", "bob/bot.py", "bob/journal.jsonl"]


def test_folders_do_not_count_towards_the_limit_on_files():
    def entry(count):
        files = [File(f"{number}.txt", 0, None) for number in range(count)]
        return [files[0], Folder("data", lambda: [Folder("more", lambda: files[1:])])]

    assert len(files_in(entry(2000))) == 2000
    with pytest.raises(Unusable, match="limit of 2,000 files"):
        files_in(entry(2001))
