"""The errors of the store."""

from dropfour_protocol import DropfourError


class StorageError(DropfourError):
    """The database cannot be opened, read or written."""


class Damaged(StorageError):
    """What is stored is not what was written, so trying again cannot help."""

    def __init__(self, title: str, cause: str) -> None:
        super().__init__(
            f"{title} is damaged ({cause}); keep it as it is, and serve a backup with --db, "
            "or see 'Damage' in docs/guides/storage.md for how to salvage its games"
        )
