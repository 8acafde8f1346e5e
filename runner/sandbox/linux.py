"""Three system calls that conda's Python leaves out of `os` and `signal`, for the sake of older Linux."""

import ctypes
import os

PIDFD_SEND_SIGNAL, PIDFD_OPEN = 424, 434  # the same on every architecture
CLOSE_ON_EXEC = 1


def memory_file() -> int:
    return _call("memfd_create", b"sandbox", CLOSE_ON_EXEC)


def process_handle(pid: int) -> int:
    """Unlike its number, it can't come to mean another process. It is readable once the process has ended."""
    return _call("syscall", *map(ctypes.c_long, (PIDFD_OPEN, pid, 0)))


def send_signal(handle: int, number: int) -> None:
    _call("syscall", *map(ctypes.c_long, (PIDFD_SEND_SIGNAL, handle, number, 0, 0)))


def _call(function: str, *arguments: object) -> int:
    if (result := getattr(_LIBC, function)(*arguments)) < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return int(result)


_LIBC = ctypes.CDLL(None, use_errno=True)
