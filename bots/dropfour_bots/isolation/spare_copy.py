"""A confined bot's files as they were handed in, for when it has filled the copy that it uses."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dropfour_protocol.temporary import private_folder


@contextmanager
def spare_copy(folder: Path) -> Iterator[Callable[[], None]]:
    """Yield a function that puts the folder back as it is now. Both raise OSError."""

    def restore() -> None:
        # Removing a private folder copes with anything that a bot can make.
        with private_folder() as rubbish:
            for path in list(folder.iterdir()):
                path.rename(rubbish / path.name)
        shutil.copytree(spare, folder, symlinks=True, dirs_exist_ok=True)

    with private_folder() as spare:
        shutil.copytree(folder, spare, symlinks=True, dirs_exist_ok=True)
        yield restore
