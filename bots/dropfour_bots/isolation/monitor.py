"""The process between a runner and one bot.

It forks the bot, and kills it with all its descendants once the bot ends, passes a limit, or the
link to the runner closes, as it does however the runner ends. Being a process of its own, it acts
whatever the bot is stuck in. On the link it reads an Order, and writes Members, what
was Denied and an Ending.
"""

import json
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NoReturn

assert sys.platform != "win32"

from dropfour_bots.isolation.news import Denied, Ending, Members, Order
from dropfour_bots.isolation.no_sandbox import NoSandbox
from dropfour_bots.isolation.parent_link import as_line
from dropfour_bots.isolation.process_tree import ProcessTree, die_with_parent

if sys.platform == "linux":
    from dropfour_bots.isolation.linux.other_user import OtherUser
    from dropfour_bots.isolation.linux.sandbox import Sandbox

_PATROL_SECONDS = 0.1
_SCAN_SECONDS = 0.5

ServePython = Callable[[int, int], None]


def monitor(*descriptors: int, serve_python: ServePython) -> NoReturn:
    link, (requests, answers, printed) = socket.socket(fileno=descriptors[0]), descriptors[1:]
    fork_server = os.getppid()
    os.setsid()
    for stream in (1, 2):
        os.dup2(printed, stream)
    os.close(printed)
    with link.makefile("rb") as lines:
        # Unlike msgspec, json takes names and variables that are not valid Unicode.
        order: Order = json.loads(lines.readline())
    os.environ.clear()
    os.environ.update(order["variables"])
    tree = ProcessTree()
    sandbox = NoSandbox()
    if sys.platform == "linux" and order["confinement"]:
        sandbox = Sandbox(order["confinement"])
    elif sys.platform == "linux" and order["account"]:
        sandbox = OtherUser(order["account"])
    bot = os.fork()
    if not bot:
        link.close()
        _become_the_bot(order, sandbox, requests, answers, serve_python)
    try:
        ending = _watch(bot, tree, sandbox, link, fork_server, order)
    finally:
        sandbox.kill(bot)
        tree.kill()
    with suppress(OSError):
        link.sendall(as_line(ending))
    os._exit(0)


def _watch(
    bot: int,
    tree: ProcessTree,
    sandbox: NoSandbox,
    link: socket.socket,
    fork_server: int,
    order: Order,
) -> Ending:
    endings: SimpleQueue[Ending] = SimpleQueue()

    def await_exit() -> None:
        # Not by SIGCHLD, which would wake us each time that the bot is paused.
        with suppress(ChildProcessError):
            while (ended := os.wait())[0] != bot:
                pass
            endings.put(Ending(os.waitstatus_to_exitcode(ended[1])))

    def await_runner() -> None:
        with suppress(OSError):
            link.recv(1)
        endings.put(Ending())

    def tell(denied: Denied) -> None:
        with suppress(OSError):
            link.sendall(as_line(denied))

    sandbox.guard(bot, tell, endings.put)
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda number, frame: endings.put(Ending()))
    for wait in (await_exit, await_runner):
        Thread(target=wait, daemon=True).start()
    told, members, next_scan = None, Members(bot, []), 0.0
    while os.getppid() == fork_server:
        if members != told:
            with suppress(OSError):
                link.send(as_line(members), socket.MSG_DONTWAIT)
                told = members
        if sandbox.has_filled_its_disk(tree.pids):
            return Ending(limit="disk_mb")
        with suppress(Empty):
            return endings.get(timeout=_PATROL_SECONDS)
        if time.monotonic() > next_scan:
            tree.scan()
            members = Members(bot, tree.outside_group(bot))
            next_scan = time.monotonic() + _SCAN_SECONDS
        if tree.uses_more_than(order["memory_mb"] << 20):
            return Ending(limit="memory_mb")
    return Ending()


def _become_the_bot(
    order: Order, sandbox: NoSandbox, requests: int, answers: int, serve_python: ServePython
) -> NoReturn:
    die_with_parent()
    # A group of its own, so that a bot which signals its group spares the monitor.
    os.setpgid(0, 0)
    for descriptor in (requests, answers):
        os.set_inheritable(descriptor, False)
    try:
        os.chdir(order["folder"])
    except OSError as error:
        sys.exit(f"cannot work in {order['folder']}: {error.strerror}")
    try:
        sandbox.enter(is_python=order["command"] is None)
    except OSError as error:
        sys.exit(f"cannot confine it: {error.strerror}")
    if (command := order["command"]) is None:
        serve_python(requests, answers)
        sys.exit()
    os.dup2(requests, 0)
    os.dup2(answers, 1)
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec would too.
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}; a script needs a good #! line")
