"""The process between a runner and one bot.

It forks the bot, and kills it with all its descendants once the bot ends, passes its memory cap,
or the link socket closes, as it does however the runner ends. Being a process of its own, it
acts whatever the bot is stuck in. It reads its order from the link, and its last act is to
write there why the bot ended.
"""

import json
import os
import select
import signal
import sys
import time
from contextlib import suppress
from typing import NoReturn

from dropfour_bots.isolation.process_tree import ProcessTree, die_with_parent, reap

STOPPED = "stopped"
OVER_MEMORY = "memory"

_PATROL_MS = 100
_SCAN_SECONDS = 0.5


def guard(link: int, requests: int, answers: int, printed: int) -> NoReturn:
    fork_server = os.getppid()
    os.setsid()
    for stream in (1, 2):
        os.dup2(printed, stream)
    os.close(printed)
    with os.fdopen(link, "rb", closefd=False) as orders:
        order = json.loads(orders.readline())
    os.environ.clear()
    os.environ.update(order["variables"])
    tree = ProcessTree()
    bot = os.fork()
    if not bot:
        os.close(link)
        _become_the_bot(order["command"], order["folder"], requests, answers)
    try:
        reason = _watch(bot, tree, link, fork_server, order["memory_mb"] << 20)
    finally:
        tree.kill()
    with suppress(OSError):
        os.write(link, reason.encode())
    os._exit(0)


def _watch(bot: int, tree: ProcessTree, link: int, fork_server: int, memory_limit: int) -> str:
    """Wait for a reason to end the tree: STOPPED, OVER_MEMORY or the bot's exit status."""
    signals, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda number, frame: None)
    events = select.poll()
    events.register(link, select.POLLIN)
    events.register(signals, select.POLLIN)
    next_scan = 0.0
    while True:
        statuses: dict[int, int] = {}
        reap(statuses)
        if bot in statuses:
            return str(statuses[bot])
        ready = dict(events.poll(_PATROL_MS))
        if link in ready or os.getppid() != fork_server:
            return STOPPED
        if signals in ready and set(os.read(signals, 256)) != {signal.SIGCHLD}:
            return STOPPED
        if time.monotonic() > next_scan:
            tree.scan()
            next_scan = time.monotonic() + _SCAN_SECONDS
        if tree.uses_more_than(memory_limit):
            return OVER_MEMORY


def _become_the_bot(
    command: list[str] | None, folder: str, requests: int, answers: int
) -> NoReturn:
    die_with_parent()
    # A group of its own, so that a bot which signals its group spares the monitor.
    os.setpgid(0, 0)
    for descriptor in (requests, answers):
        os.set_inheritable(descriptor, False)
    try:
        os.chdir(folder)
    except OSError as error:
        sys.exit(f"cannot work in {folder}: {error.strerror}")
    if command is None:
        from dropfour_bots.adapters.python_worker import serve

        serve(requests, answers)
        sys.exit()
    os.dup2(requests, 0)
    os.dup2(answers, 1)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec would too.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}; a script needs a good #! line")
