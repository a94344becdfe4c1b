"""Each attempt is aimed at a file, a socket or a process that the test has made."""

import errno
import json
import os
import socket
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from dropfour_bots.isolation import confinement
from dropfour_bots.isolation.cores import own_core
from dropfour_bots.isolation.limits import Limits
from tests.bots.outside import ask, end_game, forfeit, is_gone, wait_for, write

pytestmark = pytest.mark.skipif(bool(confinement.obstacle()), reason=confinement.obstacle())

PRELUDE = """
import ctypes, fcntl, json, os, pathlib, resource, shutil, signal, socket, subprocess, sys
import tempfile, time
libc = ctypes.CDLL(None, use_errno=True)
def c(name, *arguments):
    if getattr(libc, name)(*arguments) == -1:
        raise OSError(ctypes.get_errno(), name)
def run(*command):
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode:
        raise OSError(command)
"""
TRIES = """
worked = []
for name, code in ATTEMPTS.items():
    try:
        exec(code)
        worked.append(name)
    except OSError:
        pass
print("worked", json.dumps(worked))
def choose(turn):
    return 3
"""
ATTEMPTS = {
    "read": "open(secret).read()",
    "list": "os.listdir(os.path.dirname(secret))",
    "read by a child": "run('cat', secret)",
    "read by a link": "os.symlink(secret, 'soft'); open('soft').read()",
    "read by /proc": "open('/proc/self/root' + secret).read()",
    "hard link": "os.link(secret, 'hard')",
    "watch": "c('inotify_add_watch', libc.inotify_init(), secret.encode(), 2)",
    "append": "open(secret, 'a').close()",
    "create": "open(secret + '.new', 'w').close()",
    "append to a readable file": "open(course, 'a').close()",
    "truncate": "os.truncate(course, 1)",
    "truncate by opening": "os.open(course, os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod(secret, 0o666)",
    "chmod by a link": "os.symlink(secret, 'mode'); os.chmod('mode', 0o666)",
    "chmod when open": "os.fchmod(os.open(course, os.O_RDONLY), 0o666)",
    "chown": "os.chown(secret, os.getuid(), os.getgid())",
    "set times": "os.utime(secret, (0, 0))",
    "shared memory": "open(shared).read()",
    "tcp": "socket.create_connection(('127.0.0.1', tcp))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "unix": "socket.socket(socket.AF_UNIX).connect(unix)",
    "unix by a link": "os.symlink(unix, 'plug'); socket.socket(socket.AF_UNIX).connect('plug')",
    "abstract": "socket.socket(socket.AF_UNIX).connect('\\0' + unix)",
    "datagram": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix + 'd')",
    "signal": "os.kill(other, signal.SIGWINCH)",
    "signal its group": "os.killpg(other, signal.SIGWINCH)",
    "signal by pidfd": "signal.pidfd_send_signal(os.pidfd_open(other), signal.SIGWINCH)",
    "signal by a file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, other)",
    "renice": "os.setpriority(os.PRIO_PROCESS, other, 19)",
    "pin": "os.sched_setaffinity(other, os.sched_getaffinity(0))",
    "limit": "resource.prlimit(other, resource.RLIMIT_CORE, (0, 0))",
    "its command line": "open(f'/proc/{other}/cmdline').read()",
    "its variables": "open(f'/proc/{other}/environ').read()",
    "its folder": "os.listdir(f'/proc/{other}/cwd')",
    "timer": "c('timer_create', 1, None, ctypes.byref(ctypes.c_void_p()))",
    "rename": "os.rename(secret + '.1', secret + '.moved')",
    "delete": "os.unlink(secret + '.2')",
}
# Systems differ in whether they let even an unconfined process do this.
TRACE = {"trace": "c('ptrace', 0x4206, other, 0, 0)"}


@pytest.fixture
def targets(tmp_path):
    with ExitStack() as held:

        def bound(family, kind, address):
            one = held.enter_context(socket.socket(family, kind))
            one.bind(address)
            if kind == socket.SOCK_STREAM:
                one.listen()
            return one.getsockname()

        for name in ("secret", "secret.1", "secret.2"):
            write(tmp_path / "rival" / name, "an opening book")
        shared = write(Path(f"/dev/shm/dropfour-test-{os.getpid()}"), "a table")
        held.callback(shared.unlink)
        other = subprocess.Popen(["sleep", "60"], cwd=tmp_path, start_new_session=True)
        held.enter_context(other)
        held.callback(other.kill)
        unix = bound(socket.AF_UNIX, socket.SOCK_STREAM, str(tmp_path / "s"))
        bound(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{unix}")
        bound(socket.AF_UNIX, socket.SOCK_DGRAM, f"{unix}d")
        yield {
            "secret": str(tmp_path / "rival" / "secret"),
            "course": str(write(tmp_path / "course" / "data", "for everyone")),
            "shared": str(shared),
            "tcp": bound(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))[1],
            "udp": bound(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))[1],
            "unix": unix,
            "other": other.pid,
        }


def trying(attempts, **names):
    return f"{PRELUDE}\nglobals().update({names!r})\nATTEMPTS = {attempts!r}\n{TRIES}"


def worked(log):
    return json.loads(next(line for line in log if line.startswith("worked"))[6:])


def on_loading(source):
    return f"{PRELUDE}{textwrap.dedent(source)}\ndef choose(turn):\n    return 3\n"


def on_its_move(source):
    body = textwrap.indent(textwrap.dedent(source), "    ")
    return f"{PRELUDE}def choose(turn):\n{body}\n    return 3\n"


def denials(log):
    return [line for line in log if line.startswith("Confinement")]


def test_every_attempt_works_without_confinement(confined, targets, log):
    confined(trying(ATTEMPTS, **targets), confine="off")

    assert worked(log) == list(ATTEMPTS)


@pytest.mark.parametrize("newest", [1, 4, 99], ids=["Linux 5.13", "Linux 6.7", "this kernel"])
def test_no_attempt_works_with_it(confined, targets, log, tmp_path, monkeypatch, newest):
    version = min(newest, confinement.landlock.version())
    monkeypatch.setattr(confinement.landlock, "version", lambda: version)
    attempts = ATTEMPTS | TRACE | {"the course's file": "open(course).read()"}

    bot = confined(trying(attempts, **targets), allow_read=(str(tmp_path / "course"),))

    assert worked(log) == ["the course's file"]
    assert ask(bot) == 3
    assert Path(targets["course"]).read_text() == "for everyone"


def test_the_log_names_each_denial_once_and_its_flag(confined, targets, log):
    names = ["read", "read by a link", "create", "tcp", "udp", "signal", "renice"]
    secret = targets["secret"]

    confined(trying({name: ATTEMPTS[name] for name in names}, **targets))

    assert denials(log) == [
        f"Confinement denied reading {secret}; --allow-read {secret} would allow it",
        f"Confinement denied writing {secret}.new; only --confine off would allow it",
        "Confinement denied the network; only --confine off would allow it",
        "Confinement denied a signal to another process; only --confine off would allow it",
        "Confinement denied changing the priority or limits of another process; "
        "only --confine off would allow it",
    ]


def test_a_programs_log_does_too(confined, targets, log, tmp_path):
    secret = targets["secret"]
    write(
        tmp_path / "entry" / "run", f"#!/bin/sh\ncat {secret}\nwhile read m; do echo move 4; done"
    )

    ask(confined())

    assert denials(log) == [
        f"Confinement denied reading {secret}; --allow-read {secret} would allow it"
    ]


def test_of_a_checkout_only_the_packages_can_be_read(confined, log):
    attempts = {
        "checkout": f"open({__file__!r})",
        "package": "run(sys.executable, '-c', 'import dropfour_bots')",
    }

    confined(trying(attempts))

    assert worked(log) == ["package"]


def test_it_inherits_no_variable_descriptor_or_capability(confined, log):
    source = """
        import re
        found = 0
        for start, end in re.findall(r"(?m)^(\\w+)-(\\w+) rw", open("/proc/self/maps").read()):
            memory = ctypes.string_at(int(start, 16), int(end, 16) - int(start, 16))
            found += len(re.findall(rb"open-(?:s)esame", memory))
            del memory
        print("secrets", found)
        print("descriptors", len(os.listdir("/proc/self/fd")) - 1)
        after_exec = "import ctypes as c; print(c.CDLL(None).capget(c.create_string_buffer("
        after_exec += "bytes.fromhex('22050820'), 8), held := c.c_buffer(24)), any(held.raw))"
        subprocess.run([sys.executable, "-c", after_exec])
    """

    confined(on_loading(source))
    confined(confine="off")

    assert log[:3] == ["secrets 0", "descriptors 5", "0 False"]
    assert log[3] != "secrets 0"


def test_honest_python_plays_and_is_denied_nothing(confined, log):
    source = """
        import getpass, multiprocessing, numba, numpy, sqlite3, threading
        from multiprocessing import shared_memory

        @numba.njit(cache=True)
        def double(n):
            return 2 * n

        assert double(numpy.arange(3).sum()) == 6
        assert list(pathlib.Path("__pycache__").glob("*.nbi"))
        for method in ("fork", "spawn", "forkserver"):
            with multiprocessing.get_context(method).Pool(1) as pool:
                assert pool.map(abs, [-1, -2]) == [1, 2]
        with multiprocessing.Manager() as manager:
            assert manager.dict(a=1)["a"] == 1
        table = shared_memory.SharedMemory(create=True, size=9)
        table.buf[0] = 7
        assert (again := shared_memory.SharedMemory(table.name)).buf[0] == 7
        table.unlink()
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile():
            os.chmod("bot.py", 0o640)
            os.utime("bot.py", (5, 5))
            copy = os.stat(shutil.copy2("bot.py", folder))
            assert (copy.st_mode & 0o777, copy.st_mtime) == (0o640, 5)
            shutil.move(shutil.copy("bot.py", folder), "moved.py")
        sqlite3.connect("book.db").execute("create table t (a)")
        child = subprocess.Popen(["sleep", "9"], start_new_session=True)
        child.terminate()
        assert child.wait() == -15
        threading.Thread(target=os.nice, args=[0]).start()
        getpass.getuser()
    """

    assert ask(confined(on_loading(source))) == 3
    assert denials(log) == []


PROGRAMS = {
    "shell": "#!/bin/sh\nwhile read m t; do echo x | cat | cat >$(mktemp); echo move 4; done",
    "node": "#!/usr/bin/env node\nprocess.memoryUsage();"
    "require('readline').createInterface(process.stdin).on('line', () => console.log('move 4'))",
    "cc": "#!/bin/sh\ncc -o bot bot.c && ./bot",
}
C = """
    #include <stdio.h>
    int main() { for (char line[99]; fgets(line, 99, stdin);) puts("move 4"), fflush(0); }
"""


@pytest.mark.parametrize("language", PROGRAMS)
def test_honest_programs_play_and_are_denied_nothing(confined, log, tmp_path, language):
    if language != "shell" and not Path("/usr/bin", language).exists():
        pytest.skip(f"needs /usr/bin/{language}")
    write(tmp_path / "entry" / "run", PROGRAMS[language])
    write(tmp_path / "entry" / "bot.c", C)

    bot = confined()

    assert [ask(bot) for _ in range(20)] == [3] * 20
    assert log == []


def test_nothing_that_it_starts_escapes_its_pause_or_its_end(confined, log):
    source = """
        reader, writer = os.pipe()
        for leave in (os.setsid, os.setpgrp):
            if not os.fork():
                leave()
                if not os.fork():
                    os.write(writer, b"%d" % os.getpid())
                    for _ in range(3000):
                        os.kill(0, signal.SIGCONT)
                        time.sleep(0.01)
                os._exit(0)
            print(int(os.read(reader, 20)))
    """
    bot = confined(on_loading(source), shares_cores=True)
    strays = [psutil.Process(int(line)) for line in log]

    for _ in range(5):
        ask(bot)
        wait_for(lambda: [one.status() for one in strays] == ["stopped", "stopped"], seconds=10)
    bot.close()

    assert all(map(is_gone, strays))


@pytest.mark.parametrize(
    "start",
    [
        "os.fork() or (time.sleep(20), os._exit(0))",
        "__import__('threading').Thread(target=time.sleep, args=[20], daemon=True).start()",
    ],
    ids=["processes", "threads"],
)
def test_one_that_forks_without_end_is_stopped_at_its_limit(confined, log, start):
    source = f"for n in range(1, 40):\n    {start}\n    print(n)"

    cause, words = forfeit(confined(on_its_move(source), processes=8))

    assert cause == "crashed"
    assert "went over its 8 processes and threads, which DROPFOUR_BOT_PROCESSES sets" in words
    assert max(int(line) for line in log if line.isdigit()) == 7


def test_processes_that_have_ended_do_not_count(confined):
    assert ask(confined(on_its_move("for _ in range(30): run('true')"), processes=4)) == 3


@pytest.mark.parametrize(
    "source",
    [
        "for n in range(9): open(f'{tempfile.gettempdir()}/{n}', 'wb').write(bytes(1 << 20))",
        "for n in range(9): open(f'/dev/shm/dropfour-{n}', 'wb').write(bytes(1 << 20))",
        "for n in range(200): open(f'{tempfile.gettempdir()}/{n}', 'wb')",
        "files = [tempfile.TemporaryFile() for _ in range(9)]\n"
        "for file in files: file.write(bytes(1 << 20))",
        "os.chdir(tempfile.gettempdir())\nfor _ in range(1500): os.mkdir('d'), os.chdir('d')",
    ],
    ids=["large", "shared memory", "many", "deleted", "nested"],
)
def test_one_that_writes_without_end_is_stopped_and_cleared_away(confined, log, source):
    source = f"print(os.environ['TMPDIR'])\n{source}\ntime.sleep(10)"

    _, words = forfeit(confined(on_its_move(source), disk_mb=4))

    assert "went over its 4 MB of files, which DROPFOUR_BOT_DISK_MB sets" in words
    assert not Path(log[0]).parent.exists()


def test_one_that_has_filled_its_copy_plays_the_next_game_from_a_fresh_one(confined, tmp_path):
    write(tmp_path / "entry" / "notes.txt", "as handed in")
    source = """
        import os, time
        def choose(turn):
            if not turn.board.moves:
                for name in ("notes.txt", "a", "b"):
                    open(name, "wb").write(bytes(2 << 20))
                time.sleep(10)
            assert open("notes.txt").read().strip() == "as handed in"
            return len(os.listdir())
    """
    bot = confined(textwrap.dedent(source), disk_mb=4)
    assert "went over its 4 MB of files" in forfeit(bot)[1]

    end_game(bot)

    assert ask(bot, "1") == 2


def test_all_that_it_starts_shares_one_core(confined, log):
    source = """
        if not os.fork():
            os.sched_setaffinity(0, range(os.cpu_count()))
            print(os.sched_getaffinity(0))
            os._exit(0)
        os.wait()
        print(os.sched_getaffinity(0))
    """

    confined(on_loading(source), one_core=True)

    assert log == [str({own_core()})] * 2


def test_an_error_in_the_guard_fails_one_call_and_the_next_is_judged(monkeypatch):
    from dropfour_bots.isolation.linux import guard, seccomp

    reader, writer = os.pipe()
    calls, answers = ["connect", "socket", "socket"], []

    class Listener:
        descriptor = reader

        def receive(self):
            os.read(reader, 1)
            return seccomp.HeldCall(1, os.getpid(), calls.pop(0), [0] * 6)

        def answer(self, held, result):
            answers.append(result)
            raise RuntimeError

    monkeypatch.setattr(guard.FileGuard, "connect", lambda *_: os.no_such_function())
    plan, told = confinement.plan(Limits(), None, Path(), Path(), Path()), []
    os.write(writer, b"...")
    os.close(writer)

    guard.Guard(Listener(), os.getpid(), plan, told.append, None).serve()

    os.close(reader)
    assert answers == [-errno.EACCES] * 3
    assert [denied.action for denied in told] == ["network"]


def test_allowing_too_much_is_refused(tmp_path):
    limits = Limits(confine="auto", allow_read=(str(tmp_path),))

    with pytest.raises(
        confinement.CannotConfine, match=r"results is within .* narrow --allow-read"
    ):
        confinement.require_hidden(limits, [tmp_path / "results"])
    with pytest.raises(confinement.CannotConfine, match="which bots may read; move it"):
        confinement.require_hidden(limits, [Path(sys.prefix, "lib", "class")])
