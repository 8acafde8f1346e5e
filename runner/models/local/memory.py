"""Tuning of glibc's allocator, where that is the one in use."""

import ctypes
import platform

TRIM_THRESHOLD, TOP_PAD, MMAP_THRESHOLD = -1, -2, -3
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_freed_memory() -> None:
    """Or each layer's tensors would be handed back to the kernel, and faulted in again page by page."""
    if _glibc:
        for option, megabytes in ((TRIM_THRESHOLD, 256), (TOP_PAD, 64), (MMAP_THRESHOLD, 32)):
            _glibc.mallopt(option, megabytes << 20)


def return_freed_memory() -> None:
    if _glibc:
        _glibc.malloc_trim(0)
