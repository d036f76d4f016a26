"""Makes glibc give freed memory back. Left alone, it keeps each thread's peak for good."""

import ctypes
import linecache
import sys

_M_ARENA_MAX = -8
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None
_glibc = _libc if hasattr(_libc, "malloc_trim") else None


def share_one_heap() -> None:
    """Call it before any thread starts."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def release_freed() -> None:
    linecache.clearcache()  # Qt's bindings read the source of each module imported: 5 MB in all.
    if _glibc:
        _glibc.malloc_trim(0)
