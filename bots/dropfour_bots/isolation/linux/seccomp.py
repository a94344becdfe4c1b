"""Seccomp: writing and installing a filter, and answering the calls that it holds."""

import ctypes
import errno
import fcntl
import struct
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

assert sys.platform == "linux"

from dropfour_bots.isolation.linux.system_calls import ARCHITECTURE, LAST_KNOWN, NUMBERS, call

# A piece of classic BPF, every way through which ends in a verdict.
Rule = bytes

_INSTRUCTION = struct.Struct("HBBI")
_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16

_PR_SET_NO_NEW_PRIVS = 38
_SET_FILTER = 1
# Without the first, kernels before 5.16 slow a filtered process down, as a defence against Spectre.
_SPEC_ALLOW, _NEW_LISTENER, _WAIT_KILLABLE = 1 << 2, 1 << 3, 1 << 5

_RECEIVE, _SEND, _ADD_DESCRIPTOR, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40182103, 0x40082104
_HELD_CALL = struct.Struct("QIIiIQ6Q")
_CONTINUE = _WAKE_ON_THIS_CORE = _AT_THIS_NUMBER = 1
_NAMES = {number: name for name, number in NUMBERS.items()}


def _step(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return _INSTRUCTION.pack(code, if_true, if_false, value)


def _length(rule: Rule) -> int:
    return len(rule) // _INSTRUCTION.size


ALLOW = _step(_RETURN, 0x7FFF0000)
HOLD = _step(_RETURN, 0x7FC00000)


def fail(number: int) -> Rule:
    return _step(_RETURN, 0x00050000 | number)


def when(
    argument: int, values: Iterable[int], then: Rule, otherwise: Rule, *, mask: int = 0xFFFFFFFF
) -> Rule:
    """Choose by the low 32 bits of an argument."""
    load = _step(_LOAD, _ARGUMENTS_AT + 8 * argument) + _step(_AND, mask)
    return load + b"".join(_case(value, then) for value in values) + otherwise


def _case(value: int, then: Rule) -> bytes:
    return _step(_IF_EQUAL, value, if_false=_length(then)) + then


def assemble(rules: Mapping[str, Rule]) -> bytes:
    """Calls with no rule are allowed, unless they are 32-bit calls, or newer than the rules."""
    absent = fail(errno.ENOSYS)
    cases = [_case(n, rule) for name, rule in rules.items() if (n := NUMBERS[name]) is not None]
    return b"".join(
        [
            *(_step(_LOAD, _ARCHITECTURE_AT), _step(_IF_EQUAL, ARCHITECTURE, if_true=1), absent),
            *(_step(_LOAD, _NUMBER_AT), _step(_IF_ABOVE, LAST_KNOWN, if_false=1), absent),
            *cases,
            ALLOW,
        ]
    )


def forbid_new_privileges() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def install(program: bytes) -> int:
    """Filter this thread and all that it starts. Return the descriptor for a Listener."""
    flags = _SPEC_ALLOW | _NEW_LISTENER
    with suppress(OSError):  # From 5.19, a signal does not cut short a call that is being judged.
        return _set_filter(program, flags | _WAIT_KILLABLE)
    return _set_filter(program, flags)


def install_plain(program: bytes) -> None:
    """The same for a filter that holds no call. It uses no flags, since gVisor refuses them."""
    _set_filter(program, 0)


def _set_filter(program: bytes, flags: int) -> int:
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", _length(program), ctypes.addressof(code))
    return call("seccomp", _SET_FILTER, flags, header)


class HeldCall(NamedTuple):
    id: int
    thread: int
    name: str
    arguments: list[int]


class Listener:
    """Its methods raise FileNotFoundError if the caller has been interrupted or has gone."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        with suppress(OSError):  # From 6.6.
            fcntl.ioctl(descriptor, _SET_FLAGS, _WAKE_ON_THIS_CORE)

    def receive(self) -> HeldCall:
        fcntl.ioctl(self.descriptor, _RECEIVE, data := bytearray(_HELD_CALL.size))
        call_id, thread, _, number, _, _, *arguments = _HELD_CALL.unpack(data)
        return HeldCall(call_id, thread, _NAMES[number], arguments)

    def answer(self, held: HeldCall, result: int | None) -> None:
        """A negative result is an errno. With None, the kernel makes the call."""
        value, flags = (0, _CONTINUE) if result is None else (result, 0)
        answer = struct.pack("QqiI", held.id, max(value, 0), min(value, 0), flags)
        fcntl.ioctl(self.descriptor, _SEND, answer)

    def give(
        self, held: HeldCall, descriptor: int, flags: int, replacing: int | None = None
    ) -> int:
        """Copy a descriptor of ours to the caller, and return its number there."""
        how = 0 if replacing is None else _AT_THIS_NUMBER
        request = bytearray(struct.pack("QIIII", held.id, how, descriptor, replacing or 0, flags))
        return int(fcntl.ioctl(self.descriptor, _ADD_DESCRIPTOR, request))
