"""A job object: processes that end together, and with us however we end."""

import ctypes
import struct
import sys
from ctypes import wintypes
from typing import Any

assert sys.platform == "win32"

_PROCESS_IDS, _EXTENDED_LIMITS = 3, 9
_LIMIT_MEMORY, _NO_CRASH_DIALOG, _KILL_ON_CLOSE = 0x200, 0x400, 0x2000
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which we set LimitFlags and JobMemoryLimit.
_LIMITS = struct.Struct("16xI100xQ16x")
_SET_QUOTA, _TERMINATE = 0x100, 0x1
_MOST_PROCESSES = 4096

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = wintypes.HANDLE


class Job:
    """Beyond `memory_bytes` of committed memory in all, its processes' allocations fail."""

    def __init__(self, memory_bytes: int) -> None:
        self._handle = wintypes.HANDLE(_checked(_kernel32.CreateJobObjectW(None, None)))
        limits = _LIMITS.pack(_LIMIT_MEMORY | _NO_CRASH_DIALOG | _KILL_ON_CLOSE, memory_bytes)
        _checked(
            _kernel32.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, limits, len(limits))
        )

    def add(self, pid: int) -> None:
        process = wintypes.HANDLE(_checked(_kernel32.OpenProcess(_SET_QUOTA | _TERMINATE, 0, pid)))
        try:
            _checked(_kernel32.AssignProcessToJobObject(self._handle, process))
        finally:
            _kernel32.CloseHandle(process)

    def pids(self) -> list[int]:
        # Two counts share the first word, and the ids follow.
        words = (ctypes.c_uint64 * (1 + _MOST_PROCESSES))()
        size = ctypes.sizeof(words)
        _kernel32.QueryInformationJobObject(self._handle, _PROCESS_IDS, words, size, None)
        return list(words[1 : 1 + (words[0] >> 32)])

    def kill(self) -> None:
        _kernel32.TerminateJobObject(self._handle, 1)

    def close(self) -> None:
        handle, self._handle = self._handle, wintypes.HANDLE()
        _kernel32.CloseHandle(handle)


def _checked(result: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
