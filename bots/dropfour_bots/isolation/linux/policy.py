"""What becomes of each system call that could reach beyond a bot, where Landlock would let it."""

import errno
import os
import signal
import socket
import sys

assert sys.platform == "linux"

from dropfour_bots.isolation.linux.python_reads import HOLD_FLAG
from dropfour_bots.isolation.linux.seccomp import ALLOW, HOLD, Rule, assemble, fail, when

_F_SETOWN, _F_SETSIG, _F_SETOWN_EX, _F_SETLEASE, _F_NOTIFY = 8, 10, 15, 1024, 1026
_TERMINAL_IOCTLS, _IOCTL_FAMILY = 0x5400, 0xFF00
_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE = 1, 4
_SOCKET_TYPE = 0xF
_TRUNCATE_SINCE = 3
_BEYOND_READING = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC | HOLD_FLAG


def program(abi: int, is_python: bool) -> bytes:
    """The filter to go with this version of Landlock. Held calls are the guard's to judge."""
    # A datagram socket can send to any address, with no call to connect.
    streams = [socket.SOCK_STREAM, socket.SOCK_SEQPACKET]
    local_socket = when(0, [socket.AF_UNIX], when(1, streams, ALLOW, HOLD, mask=_SOCKET_TYPE), HOLD)
    reading = ALLOW if is_python else HOLD
    refuse, pretend = fail(errno.EPERM), fail(0)
    rules: dict[str, Rule] = {
        "open": when(1, [os.O_RDONLY], reading, HOLD, mask=_BEYOND_READING),
        "openat": when(2, [os.O_RDONLY], reading, HOLD, mask=_BEYOND_READING),
        "creat execve mkdir mkdirat rename renameat renameat2": HOLD,
        "link linkat unlink unlinkat chmod fchmod fchmodat utimensat": HOLD,
        "truncate": ALLOW if abi >= _TRUNCATE_SINCE else refuse,
        "chown fchown lchown fchownat utime utimes futimesat inotify_add_watch": refuse,
        # Libraries do without these. fallocate fills a disk faster than the monitor looks.
        "getxattr lgetxattr setxattr lsetxattr fsetxattr": fail(errno.EOPNOTSUPP),
        "removexattr lremovexattr fremovexattr fallocate": fail(errno.EOPNOTSUPP),
        # The others include a file system's own, which change files that are open only to read.
        "ioctl": when(1, [_TERMINAL_IOCTLS], ALLOW, fail(errno.ENOTTY), mask=_IOCTL_FAMILY),
        "socket socketpair": local_socket,
        "connect": HOLD,
        "clone fork vfork kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo": HOLD,
        "ptrace process_vm_readv process_vm_writev setpriority sched_setaffinity": HOLD,
        "sched_setattr sched_setparam sched_setscheduler": HOLD,
        "prlimit64": when(0, [0], ALLOW, HOLD),
        "rt_sigaction": when(0, [signal.SIGCHLD], HOLD, ALLOW),
        # One process group holds the whole bot, so that one signal pauses or ends it.
        "setsid setpgid sync syncfs": pretend,
        # Each of these has the kernel send a signal later, which could end a pause.
        "fcntl": when(
            1, [_F_SETOWN, _F_SETSIG, _F_SETOWN_EX, _F_SETLEASE, _F_NOTIFY], refuse, ALLOW
        ),
        "prctl": when(0, [_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE], pretend, ALLOW),
        # The rest seem not to exist, which makes libraries fall back on the calls above.
        **dict.fromkeys(
            [
                "timer_create clone3 openat2 io_setup io_uring_setup unshare setns",
                "pidfd_open pidfd_getfd pidfd_send_signal process_madvise process_mrelease",
                "ioprio_set migrate_pages move_pages memfd_create memfd_secret",
                "shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl",
                "mq_open mq_unlink add_key request_key keyctl",
                "bpf perf_event_open userfaultfd fanotify_init syslog",
            ],
            fail(errno.ENOSYS),
        ),
    }
    return assemble({name: rule for names, rule in rules.items() for name in names.split()})


def no_network() -> bytes:
    """The filter for a bot that has no guard. io_uring could open a socket without the call."""
    local_socket = when(0, [socket.AF_UNIX], ALLOW, fail(errno.EACCES))
    return assemble({"socket": local_socket, "io_uring_setup": fail(errno.ENOSYS)})
