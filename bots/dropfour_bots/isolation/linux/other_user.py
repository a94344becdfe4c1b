"""What root can do with no Landlock: run each bot as a user of its own, with no network.

A private file is shut by giving it to one of the bots' groups, with no rights for that group.
Nobody else is in those groups, so a run that is killed before it can undo this locks nobody out.
"""

import atexit
import os
import resource
import stat
import sys
import tempfile
import zlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

assert sys.platform == "linux"

from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.linux import policy, seccomp
from dropfour_bots.isolation.linux.system_calls import call
from dropfour_bots.isolation.news import Account
from dropfour_bots.isolation.no_sandbox import NoSandbox
from dropfour_bots.isolation.process_tree import die_with_parent
from dropfour_bots.isolation.readable import installed_paths, our_packages, withheld_paths
from dropfour_protocol.files import home

# Containers have the ids up to 65,535, and ordinary accounts start at 1,000.
EVERY_BOT, WITHOUT_SOLVER = 20_000, 20_001
_USERS = range(20_002, 60_000)
_PR_SET_DUMPABLE = 4


def account_for(limits: Limits, copy: Path, temporary: Path) -> Account:
    """Hand a bot's two folders to its user. The copy's path is random, and so is the user."""
    user = _USERS[zlib.crc32(os.fsencode(copy)) % len(_USERS)]
    for folder in (copy, temporary):
        # Only once, since the bot could link a file of ours into a folder that it has had.
        if folder.stat().st_uid != user:
            _hand_over(folder, user)
    groups = [EVERY_BOT] if limits.allow_solver else [EVERY_BOT, WITHOUT_SOLVER]
    return Account(user=user, groups=groups, processes=limits.processes)


def _hand_over(folder: Path, user: int) -> None:
    for path in [*folder.rglob("*"), folder]:
        os.chown(path, user, user, follow_symlinks=False)
    temporary = Path(tempfile.gettempdir()).resolve()
    for above in folder.parents:
        if temporary in above.parents:
            above.chmod(above.stat().st_mode | stat.S_IXOTH)


def shut_out(limits: Limits, private: Iterable[Path]) -> str:
    """Hide these paths, their neighbours and all that we write from now on; or say why not."""
    try:
        with ThreadPoolExecutor(1) as thread:  # A filter binds only its own thread.
            thread.submit(_leave_the_network).result()
    except OSError as error:
        return f"whom seccomp cannot keep off the network ({error.strerror})"
    temporary = Path(tempfile.gettempdir()).resolve()
    for path in [temporary / "bot", Path(sys.executable).resolve(), *our_packages()]:
        for folder in path.parents:
            if not folder.stat().st_mode & stat.S_IXOTH:
                return f"who needs {path.parent} but cannot enter {folder}; move it out of there"
    readable = [Path(path) for path in [*installed_paths(), *limits.allow_read]]
    needed = [temporary, Path("/dev/shm"), *readable]
    os.umask(0o077)
    try:
        for path in map(Path.resolve, [*private, home()]):
            if path.parent.is_dir() and not any(map(path.is_relative_to, readable)):
                _shut(_surroundings(path, needed), EVERY_BOT)
        if not limits.allow_solver:
            _shut(map(Path, withheld_paths()), WITHOUT_SOLVER)
    except OSError as error:
        return f"who cannot be shut out of {error.filename} ({error.strerror})"
    return ""


def _leave_the_network() -> None:
    seccomp.forbid_new_privileges()
    seccomp.install_plain(policy.no_network())


def _surroundings(private: Path, needed: list[Path]) -> list[Path]:
    """What to shut to hide a file and its neighbours, though bots still reach what is `needed`."""

    def is_spare(path: Path) -> bool:
        return not any(one.is_relative_to(path) for one in needed)

    folder = private.parent
    if is_spare(folder):
        return [folder]
    is_the_systems = folder in needed or folder == folder.parent
    return list(filter(is_spare, [private] if is_the_systems else folder.iterdir()))


def _shut(paths: Iterable[Path], group: int) -> None:
    """Until this process ends. Links, devices and missing files are passed over. Raises OSError."""
    for path in paths:
        if not path.is_symlink() and (path.is_dir() or path.is_file()):
            before = path.stat()
            atexit.register(_reopen, path, before)
            os.chown(path, -1, group)
            path.chmod(before.st_mode & ~stat.S_IRWXG)


def _reopen(path: Path, before: os.stat_result) -> None:
    with suppress(OSError):
        if os.path.samestat(path.lstat(), before):
            os.chown(path, -1, before.st_gid)
            path.chmod(before.st_mode)


class OtherUser(NoSandbox):
    def __init__(self, account: Account) -> None:
        self._account = account

    def enter(self, *, is_python: bool) -> None:
        user, processes = self._account["user"], self._account["processes"]
        _leave_the_network()
        resource.setrlimit(resource.RLIMIT_NPROC, (processes, processes))
        os.setgroups(self._account["groups"])
        os.setgid(user)
        os.setuid(user)
        # A change of user clears both. Without the first, it could not read its own /proc/self.
        call("prctl", _PR_SET_DUMPABLE, 1, 0, 0, 0)
        die_with_parent()
